// One fence as its customer sees it: its shape, and what happened there.

import { call, path } from '../client/api.js';
import { FENCES } from '../client/names.js';
import { recentEvents } from '../events/event-views.js';
import { nameOf } from '../map/fence-shape.js';
import { href } from '../shell/address.js';
import { actions, heading, link } from '../ui/widgets.js';

export async function customerFence(app, page) {
  const { id = '' } = page.params;
  const fence = await call('GET', path`fences/${id}`, { signal: page.lifetime });
  FENCES.learn([fence]);
  if (!page.keepMap) app.fences.fit([fence]);
  return [
    heading(nameOf(fence), app.backTo('fences', 'Fences')),
    actions(
      link('Visits', href('report', { fence_id: id, by: 'visit' }), { kind: 'button primary' }),
      link('Report', href('report', { fence_id: id, by: 'asset' }), { kind: 'button' }),
    ),
    recentEvents(page, { fence_id: id }),
  ];
}
