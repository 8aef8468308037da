// Says that a report may still change, while the past of any of its assets is being judged again.

import { find, list, path } from '../client/api.js';
import { poll } from '../client/poll.js';
import { el, update } from '../ui/dom.js';
import { count, listed, number } from '../ui/format.js';
import { hint, note } from '../ui/widgets.js';

const CHECK_MILLIS = 4000;
const MAX_ASSETS = 10_000;
const MAX_NAMED = 3;

/** Gives its `element`, and `reload`. It follows the page's `asset_id`, and calls `onSettled()` when an asset has. */
export function unsettledNotice({ params, lifetime }, onSettled) {
  const element = el('div', { role: 'status' });
  let unsettled = [];
  const load = async (signal) => {
    const { items, next, requests } = params.asset_id
      ? { items: [await find(path`assets/${params.asset_id}`, { signal })] }
      : await list('assets', MAX_ASSETS, { query: { expired: true }, signal });
    const before = unsettled;
    unsettled = items.filter((asset) => asset?.settled === false);
    const ids = new Set(unsettled.map(({ id }) => id));
    if (before.some(({ id }) => !ids.has(id))) onSettled();
    update(
      element,
      unsettled.length > 0 && describe(unsettled),
      Boolean(next) && hint(`Only ${number(MAX_ASSETS)} assets are checked for pings that are still to be judged.`),
    );
    return requests;
  };
  // That the service does not answer is said elsewhere.
  return { element, reload: poll(lifetime, CHECK_MILLIS, load, () => {}) };
}

function describe(assets) {
  const names = assets.slice(0, MAX_NAMED).map(({ id, name }) => name ?? id);
  if (assets.length > MAX_NAMED) names.push(count(assets.length - MAX_NAMED, 'other'));
  return note(
    'warning',
    `${count(assets.length, 'asset is', 'assets are')} unsettled: ${listed(names)}. `,
    'Visits may still change, so wait before you bill. This report refreshes by itself.',
  );
}
