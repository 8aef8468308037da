// Says that visits are still being brought into line with an edit, and then that they have been.

import { call, path } from '../client/api.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { el, update } from '../ui/dom.js';
import { note } from '../ui/widgets.js';

/** The newest revision may settle before a backdated one that it follows. */
const CHECKED_REVISIONS = 3;

/**
 * Follows the latest revisions of some fences until they have settled. With `isMending`, the past has just been
 * changed, so it also speaks if they already have.
 */
export function settlingNotice(lifetime, fenceIds, isMending) {
  const element = el('div', { role: 'status' });
  const finished = new AbortController();
  const load = async (signal) => {
    const options = { query: { limit: CHECKED_REVISIONS }, signal };
    const pages = await Promise.all(fenceIds.map((id) => call('GET', path`fences/${id}/revisions`, options)));
    const unsettled = pages.flatMap(({ items }) => items).filter(({ settled }) => !settled);
    isMending ||= unsettled.some((revision) => revision.effective_from || revision.restored_to);
    if (unsettled.length > 0) {
      update(
        element,
        isMending
          ? note('warning', 'Visits are being corrected, so wait before you bill.')
          : note('advice', 'The last edit has yet to reach every parked asset.'),
      );
      return pages.length;
    }
    update(element, Boolean(isMending) && note('ok', 'The visits have settled.'));
    finished.abort();
  };
  // That the service does not answer is said elsewhere.
  poll(AbortSignal.any([lifetime, finished.signal]), LIVE_MILLIS, load, () => {});
  return element;
}
