// A list from the API that keeps itself up to date, a page at a time.

import { list } from '../client/api.js';
import { loadNamesIn } from '../client/names.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { el, fill, refill, update } from './dom.js';
import { actions, empty, hint, rows, stepButton, trouble } from './widgets.js';

const PAGE_ITEMS = 50;
/** A rare match is shown when it is found, without searching on to fill its page. */
const PATIENCE_REQUESTS = 3;

/**
 * `query()` gives the filters, `render(item)` a keyed list item, and `whenEmpty()` what to say when there is none.
 * `prepare(items, signal)` loads what rendering needs. The page's cursor is kept in the address, as `parameter`.
 * `reload` loads the page at once, and `restart` does so with the first page.
 */
export function liveList(page, options) {
  const { label, target, query = () => ({}), render, whenEmpty } = options;
  const { prepare = loadNamesIn, pageItems = PAGE_ITEMS, parameter = 'page' } = options;
  const items = rows(label);
  const message = el('div', {}, hint('Loading…'));
  // The cursors of the pages before this one. A pasted link has none, and goes back to the first page.
  const trail = (page.memory[parameter] = (page.params[parameter] && page.memory[parameter]) || []);
  let next = null;
  let isTurned = false;

  const turnTo = (cursor) => {
    page.remember({ [parameter]: cursor });
    forward.disabled = true;
    fill(message, hint('Searching…'));
    reload();
  };
  const back = stepButton('Previous', () => {
    isTurned = true;
    turnTo(trail.pop() ?? null);
  });
  const forward = stepButton('Next page', () => {
    isTurned = true;
    trail.push(page.params[parameter] ?? null);
    turnTo(next);
  });
  back.hidden = forward.hidden = true;
  const element = el('div', { class: 'live-list' }, message, items, actions(back, forward));

  const load = async (signal) => {
    const cursor = page.params[parameter];
    const found = await list(target, pageItems, { query: query(), cursor, patience: PATIENCE_REQUESTS, signal });
    await prepare(found.items, signal);
    signal.throwIfAborted();
    next = found.next;
    refill(items, found.items.map(render));
    update(message, found.items.length === 0 && empty(cursor ? 'There are no more.' : whenEmpty()));
    [back.hidden, forward.hidden, forward.disabled] = [!cursor, !next, false];
    if (isTurned) {
      element.scrollIntoView({ block: 'start' });
      (items.querySelector('a, button') ?? back).focus({ preventScroll: true });
    }
    isTurned = false;
    return found.requests;
  };
  const reload = poll(page.lifetime, LIVE_MILLIS, load, (error) => {
    update(message, trouble(error));
    back.hidden = !page.params[parameter];
  });

  const restart = () => {
    trail.length = 0;
    fill(items);
    turnTo(null);
  };
  return { element, restart, reload };
}
