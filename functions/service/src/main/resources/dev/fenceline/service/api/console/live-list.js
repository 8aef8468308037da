// A list from the API that keeps itself up to date.

import { list } from './api.js';
import { el, fill, refill } from './dom.js';
import { LIVE_MILLIS, poll } from './poll.js';
import { button, hint, link, note } from './widgets.js';

const PAGE_ITEMS = 50;

/**
 * `query()` gives the filters, `render(item)` a keyed list item, and `empty()` what to say when there is none.
 * `restart` goes back to the first page and loads it at once.
 */
export function liveList(lifetime, { label, target, query = () => ({}), render, empty, pageItems = PAGE_ITEMS }) {
  const rows = el('ul', { class: 'rows', 'aria-label': label });
  const message = el('div', {}, hint('Loading…'));
  let cursor = null;
  let next = null;
  const turnTo = (start) => {
    cursor = start;
    reload();
  };
  const first = link('Back to the start', () => turnTo(null));
  const more = button('Next page', () => turnTo(next));
  first.hidden = more.hidden = true;

  const reload = poll(
    lifetime,
    LIVE_MILLIS,
    async (signal) => {
      const page = await list(target, pageItems, { query: query(), cursor, signal });
      next = page.next;
      refill(rows, page.items.map(render));
      fill(
        message,
        page.items.length === 0 && el('p', { class: 'empty' }, next || cursor ? 'Nothing on this page.' : empty()),
      );
      first.hidden = !cursor;
      more.hidden = !next;
    },
    (error) => fill(message, note('error', error.message)),
  );

  return {
    element: el('div', {}, message, rows, el('div', { class: 'actions' }, more, first)),
    restart: () => turnTo(null),
  };
}
