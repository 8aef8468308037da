// Every view by its name in the address, under the section whose tab it lights. A section opens on its first view.

import { assetDay } from '../assets/asset-day.js';
import { assetDetail, assetList } from '../assets/asset-views.js';
import { profileEditor } from '../assets/profile-editor.js';
import { eventDetail, eventFeed } from '../events/event-views.js';
import { customerFence } from '../fences/customer-fence.js';
import { fenceDetail } from '../fences/fence-detail.js';
import { fenceEditor } from '../fences/fence-editor.js';
import { fenceImport } from '../fences/fence-import.js';
import { fenceList } from '../fences/fence-list.js';
import { placeDetail } from '../fences/place-view.js';
import { testPing } from '../fences/test-ping.js';
import { auditLog } from '../keys/audit-view.js';
import { keyList } from '../keys/key-views.js';
import { shareView } from '../keys/share-view.js';
import { fenceHistory } from '../past/fence-history.js';
import { restoreView } from '../past/restore-view.js';
import { report } from '../reports/report.js';
import { deliveryDetail, deliveryList } from '../webhooks/delivery-views.js';
import { subscriptionEditor } from '../webhooks/subscription-editor.js';
import { subscriptionDetail, subscriptionList } from '../webhooks/subscription-views.js';
import { settings } from './settings-view.js';

export const SECTIONS = [
  {
    tab: 'Fences',
    views: { fences: fenceList, fence: fenceDetail, history: fenceHistory, place: placeDetail, 'test-ping': testPing },
    adminViews: { 'edit-fence': fenceEditor, import: fenceImport, restore: restoreView, share: shareView },
  },
  {
    tab: 'Assets',
    views: { assets: assetList, asset: assetDetail, day: assetDay },
    adminViews: { 'edit-asset': profileEditor },
  },
  { tab: 'Events', views: { events: eventFeed, event: eventDetail } },
  { tab: 'Reports', views: { report } },
  {
    tab: 'Webhooks',
    views: {
      subscriptions: subscriptionList,
      subscription: subscriptionDetail,
      deliveries: deliveryList,
      delivery: deliveryDetail,
    },
    adminViews: { 'edit-subscription': subscriptionEditor },
  },
  { tab: 'Keys', adminViews: { keys: keyList, audit: auditLog } },
  { views: { settings } },
];

/** A customer key may read only its fences, their events and their visits. */
export const CUSTOMER_SECTIONS = [
  { tab: 'Fences', views: { fences: fenceList, fence: customerFence, place: placeDetail } },
  { tab: 'Events', views: { events: eventFeed, event: eventDetail } },
  { tab: 'Reports', views: { report } },
  { views: { settings } },
];
