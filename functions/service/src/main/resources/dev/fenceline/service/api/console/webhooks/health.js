// Receivers that fail, are gone or lack events, shown above every view.

import { list } from '../client/api.js';
import { FOREVER, poll, settled } from '../client/poll.js';
import { href } from '../shell/address.js';
import { el, update } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { outcome } from '../ui/forms.js';
import { badge, button, link, note, when } from '../ui/widgets.js';
import { inScreenWords } from '../ui/wording.js';
import { dismissUnsent, nextAttempt, replayUnsent, retryWaiting } from './sending.js';

const CHECK_MILLIS = 4000;
const OUTCOME_MILLIS = 15_000;
const MAX_PATH_CHARACTERS = 24;
const MAX_SUBSCRIPTIONS = 1000;

/** Short enough for a list, and without the query or the end of a long path, which may hold a token. */
export function receiverOf(url) {
  const { host, pathname } = new URL(url);
  const shown = pathname.replace(/\/$/, '');
  return host + (shown.length > MAX_PATH_CHARACTERS ? `${shown.slice(0, MAX_PATH_CHARACTERS)}…` : shown);
}

export function titleOf({ name, callback_url: url }) {
  return name ?? receiverOf(url);
}

/** The one word for how it stands, unless all is well. */
export function healthBadge(subscription) {
  if (isGone(subscription)) return badge('gone', 'failed');
  if (!subscription.active) return badge('paused', 'pending');
  if (isFailing(subscription)) return badge('failing', 'failed');
  if (subscription.unsent.count > 0) return badge(`${subscription.unsent.count} unsent`, 'pending');
  return subscription.health.status === 'untried' && badge('untried', 'neutral');
}

function isFailing({ active, health }) {
  return active && health.status === 'failing';
}

function isGone({ paused_reason: reason }) {
  return reason === 'gone';
}

/** When a pending delivery is tried next. */
export function due({ next_attempt_at: at }) {
  return Date.parse(at) <= Date.now() ? 'now' : when(at);
}

/** For as long as the page is open. One that its owner has paused needs no notice. */
export function troubledReceivers(app) {
  const notes = el('div', { role: 'status' });
  const result = outcome();
  let running = 0;
  const clearSoon = settled(OUTCOME_MILLIS, () => running === 0 && result.show());
  const run = async (task) => {
    running++;
    await result.run(() => task(result));
    running--;
    clearSoon();
    reload();
  };
  const load = async (signal) => {
    const { items } = await list('subscriptions', MAX_SUBSCRIPTIONS, { signal });
    const [first, ...others] = new Set([
      ...items.filter(isGone),
      ...items.filter(isFailing),
      ...items.filter(({ active, unsent }) => active && unsent.count > 0),
    ]);
    const more =
      others.length > 0 &&
      link(`${count(others.length, 'other needs', 'others need')} attention too`, href('subscriptions'));
    update(notes, first && (await troubleNote(app, first, { run, signal }, more)));
  };
  // That the service does not answer is said elsewhere.
  const reload = poll(FOREVER, CHECK_MILLIS, load, () => {});
  return [notes, result.element];
}

/** What is wrong with a subscription, if anything, and what mends it. `run(task)` gives the task its `result`. */
export async function troubleNote(app, subscription, { run, signal }, ...more) {
  const { id, active, health, unsent } = subscription;
  const isDown = isGone(subscription) || isFailing(subscription);
  if (!isDown && unsent.count === 0) return null;
  const name = link(titleOf(subscription), href('subscription', { id }));
  const action = (label, task) => app.canEdit && button(label, () => run((result) => task(result, id)));
  const line = (text, ...buttons) => el('div', { class: 'inline' }, el('span', {}, text), buttons);
  const failure = async () => {
    const next = await nextAttempt(id, signal);
    return [
      el(
        'div',
        {},
        name,
        ' has been failing since ',
        when(health.failing_since),
        '. ',
        inScreenWords(health.last_error),
      ),
      next ? line(['Next attempt: ', due(next)], action('Retry now', retryWaiting)) : line('No attempt is waiting'),
    ];
  };
  const lack = `${unsent.complete ? '' : 'At least '}${count(unsent.count, 'event is', 'events are')} unsent`;
  return note(
    `${isDown ? 'error' : 'warning'} failure`,
    isGone(subscription) &&
      el('div', {}, name, ' answered 410 Gone, so it was paused. Its events are kept, to replay once you resume it.'),
    isFailing(subscription) && (await failure()),
    unsent.count > 0 &&
      line(
        isDown ? lack : [lack, ' to ', name],
        active && action('Replay unsent', replayUnsent),
        action('Dismiss', dismissUnsent),
      ),
    more,
  );
}
