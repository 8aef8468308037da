// Starts the console: signs in, then joins the map and the panel.

import { AssetLayer } from './asset-layer.js';
import { assetDetail, assetList } from './asset-views.js';
import { deliveryList } from './delivery-views.js';
import { fill } from './dom.js';
import { eventFeed } from './event-views.js';
import { fenceDetail } from './fence-detail.js';
import { acceptDroppedFiles } from './fence-import.js';
import { FenceLayer } from './fence-layer.js';
import { fenceList } from './fence-list.js';
import { keyList } from './key-views.js';
import { Panel } from './panel.js';
import { settings } from './settings-view.js';
import { signIn } from './sign-in.js';
import { Stage } from './stage.js';
import { subscriptionList } from './subscription-views.js';
import { badge } from './widgets.js';

const caller = await signIn();
const canEdit = caller.scope === 'admin';
document.getElementById('console').hidden = false;
fill(document.getElementById('caller'), caller.owner, !canEdit && badge('read only', 'neutral'));

const stage = new Stage();

/** What every view is given. Views reach each other's sections through `show…`, which keeps imports one-way. */
const app = {
  canEdit,
  stage,
  open: (view, ...parameters) => panel.open(view, ...parameters),
  askBeforeLeaving: (question) => panel.askBeforeLeaving(question),
  showFences: () => app.open(fenceList),
  showFence: (id, options) => app.open(fenceDetail, id, options),
  showAsset: (id) => app.open(assetDetail, id),
  fences: new FenceLayer(stage, (id) => app.showFence(id, { keepMap: true })),
  assets: new AssetLayer(stage, (id) => app.showAsset(id)),
};

const panel = new Panel(app, {
  Fences: fenceList,
  Assets: assetList,
  Events: eventFeed,
  Webhooks: subscriptionList,
  Deliveries: deliveryList,
  ...(canEdit && { Keys: keyList }),
});
document.getElementById('open-settings').addEventListener('click', () => app.open(settings));
if (canEdit) acceptDroppedFiles(app);
app.showFences();
if (!(await app.fences.start())) app.assets.fitOnce();
