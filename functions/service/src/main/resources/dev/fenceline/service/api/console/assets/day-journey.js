// The stops and trips of an asset's day.

import { list, LONG_TIMEOUT_MILLIS, path } from '../client/api.js';
import { FENCES } from '../client/names.js';
import { href } from '../shell/address.js';
import { iso } from '../ui/calendar.js';
import { place } from '../ui/format.js';
import { link } from '../ui/widgets.js';

/** More than a day can hold, since a stop lasts five minutes. */
const MAX_PARTS = 1000;

/** As entries of the day's story, of the kinds `stop`, `unknown-stop` and `trip`. Each has the API's item as `part`. */
export async function loadJourney(assetId, { since, until }, signal) {
  const options = { query: { since: iso(since), until: iso(until) }, signal, timeoutMillis: LONG_TIMEOUT_MILLIS };
  const { items } = await list(path`assets/${assetId}/trips`, MAX_PARTS, options).catch((error) => {
    if (error.status === 404) return { items: [] };
    throw error;
  });
  await FENCES.load(
    items.flatMap((part) => part.fence_ids ?? []),
    signal,
  );
  return items.map((part) => ({
    kind: part.kind === 'stop' && part.fence_ids.length === 0 ? 'unknown-stop' : part.kind,
    key: `${part.kind} ${part.start}`,
    part,
    from: Math.max(since, Date.parse(part.start)),
    to: Math.min(until, Date.parse(part.end)),
  }));
}

/** The editor offers the stop's day as the date from which the fence could hold. */
export function fenceMaker({ part }, { since }) {
  const params = { at: place(part).replace(' ', ''), since: iso(Math.min(since, Date.parse(part.start))) };
  return link('Make a fence here', href('edit-fence', params), { kind: 'row-action' });
}
