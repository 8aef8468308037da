// Starts the console: signs in, then joins the map and the panel.

import { knowAssetsByEventsOnly } from './client/names.js';
import { AssetLayer } from './map/asset-layer.js';
import { acceptDroppedFiles } from './fences/fence-import.js';
import { FenceLayer } from './map/fence-layer.js';
import { Stage } from './map/stage.js';
import { currentAddress } from './shell/address.js';
import { ignoreSecondClicks } from './shell/clicks.js';
import { keepFocus } from './shell/focus.js';
import { Panel } from './shell/panel.js';
import { searchBox } from './shell/search.js';
import { signIn } from './shell/sign-in.js';
import { CUSTOMER_SECTIONS, SECTIONS } from './shell/views.js';
import { el, fill } from './ui/dom.js';
import { badge } from './ui/widgets.js';
import { troubledReceivers } from './webhooks/health.js';

const caller = await signIn();
const canEdit = caller.scope === 'admin';
const isCustomer = Boolean(caller.consumer);
if (isCustomer) knowAssetsByEventsOnly();
const opening = currentAddress();
document.getElementById('console').hidden = false;
fill(document.getElementById('caller'), caller.consumer ?? caller.owner, !canEdit && badge('read only', 'neutral'));

const stage = new Stage();
if (opening.map) stage.moveTo(opening.map);
const staleNotice = el('div', { role: 'alert' });

/** What every view is given. Views reach each other by name, which keeps imports one-way. */
const app = {
  canEdit,
  isCustomer,
  stage,
  go: (view, params, options) => panel.go(view, params, options),
  backTo: (view, label) => panel.backTo(view, label),
  fences: new FenceLayer(stage, (id) => app.go('fence', { id }, { keepMap: true })),
  assets: new AssetLayer(stage, staleNotice, (id) => app.go('asset', { id }, { keepMap: true })),
};
const panel = new Panel(app, isCustomer ? CUSTOMER_SECTIONS : SECTIONS);

ignoreSecondClicks();
keepFocus();
fill(document.getElementById('search'), searchBox(app));
fill(document.getElementById('alerts'), staleNotice, !isCustomer && troubledReceivers(app));
if (canEdit) acceptDroppedFiles(app);

// With no position in the address, the map opens on the fences, or else on the assets.
if (!opening.map && !(await app.fences.fitAll()) && !isCustomer) await app.assets.fitAll();
app.fences.start();
if (!isCustomer) app.assets.start();
panel.start(opening);
