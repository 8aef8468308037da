// A place that was searched for, and the fences around it.

import { list } from '../client/api.js';
import { readPlace, whyNoPlace } from '../map/coordinates.js';
import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { meters, place } from '../ui/format.js';
import { actions, empty, heading, link, rows } from '../ui/widgets.js';
import { fenceRow } from './fence-list.js';

const NEARBY_METERS = 2000;
const MAX_FENCES = 20;

export async function placeDetail(app, { params: { at = '' }, keepMap, lifetime }) {
  const position = readPlace(at);
  if (!position) throw new Error(whyNoPlace(at));
  if (!keepMap) app.stage.closeIn(position);
  app.stage.ring(lifetime)(position);
  const query = { near: `${position.lng},${position.lat}`, within_meters: NEARBY_METERS };
  const { items } = await list('fences', MAX_FENCES, { query, signal: lifetime });
  const distance = ({ distance_meters: away }) => (away > 0 ? `${meters(away, 0)} away` : 'here');
  return [
    heading(place(position), app.backTo('fences', 'Fences')),
    actions(
      app.canEdit && link('New fence here', href('edit-fence', { at }), { kind: 'button primary', keepMap: true }),
      !app.isCustomer && link('Test ping here', href('test-ping', { at }), { kind: 'button', keepMap: true }),
    ),
    el('h3', {}, 'Fences nearby'),
    items.length === 0 && empty(`None within ${NEARBY_METERS / 1000} km.`),
    rows(
      'Fences nearby',
      items.map((fence) => fenceRow(fence, distance(fence))),
    ),
  ];
}
