// Receivers that are failing, shown above every view.

import { call, list, path } from '../client/api.js';
import { FOREVER, poll } from '../client/poll.js';
import { href } from '../shell/address.js';
import { el, update } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { outcome } from '../ui/forms.js';
import { button, link, note, when } from '../ui/widgets.js';

const CHECK_MILLIS = 4000;
const MAX_PATH_CHARACTERS = 24;
const MAX_SUBSCRIPTIONS = 1000;
/** Each asset's first waiting delivery has a time, and the oldest come first. */
const PENDING_LOOKED_AT = 50;

/** Short enough for a list, and without the query or the end of a long path, which may hold a token. */
export function receiverOf(url) {
  const { host, pathname } = new URL(url);
  const shown = pathname.replace(/\/$/, '');
  return host + (shown.length > MAX_PATH_CHARACTERS ? `${shown.slice(0, MAX_PATH_CHARACTERS)}…` : shown);
}

export function isFailing({ active, health }) {
  return active && health.status === 'failing';
}

/** When a pending delivery is tried next. */
export function due({ next_attempt_at: at }) {
  return Date.parse(at) <= Date.now() ? 'now' : when(at);
}

/** For as long as the page is open. */
export function failingReceivers(app) {
  const element = el('div', { role: 'status' });
  const load = async (signal) => {
    const [first, ...others] = (await list('subscriptions', MAX_SUBSCRIPTIONS, { signal })).items.filter(isFailing);
    const more =
      others.length > 0 && link(`${count(others.length, 'other is', 'others are')} failing too`, href('subscriptions'));
    update(element, first && (await failureNote(app, first, signal, more)));
  };
  // That the service does not answer is said elsewhere.
  poll(FOREVER, CHECK_MILLIS, load, () => {});
  return element;
}

/** The error, the next attempt, and Retry now. */
export async function failureNote(app, { id, callback_url: url, health }, signal, ...more) {
  const next = await nextAttempt(id, signal);
  const result = outcome();
  // Either replay makes all that waits due. The subscription's also sends again what has run out of retries.
  const retry = async () => {
    const waiting = await nextAttempt(id);
    await call('POST', waiting ? path`deliveries/${waiting.id}/replay` : path`subscriptions/${id}/replay`);
    result.show('Retrying…');
  };
  return note(
    'error failure',
    el(
      'div',
      {},
      link(receiverOf(url), href('subscription', { id })),
      ' has been failing since ',
      when(health.failing_since),
      '. ',
      health.last_error,
    ),
    el(
      'div',
      { class: 'inline' },
      el('span', {}, next ? ['Next attempt: ', due(next)] : 'No attempt is waiting'),
      app.canEdit && button('Retry now', () => result.run(retry)),
    ),
    result.element,
    more,
  );
}

/** The subscription's pending delivery that is due first, if any. */
async function nextAttempt(id, signal) {
  const query = { status: 'pending', subscription_id: id };
  const { items } = await list('deliveries', PENDING_LOOKED_AT, { query, patience: 1, signal });
  const due = items.filter((delivery) => delivery.next_attempt_at);
  return due.sort((a, b) => Date.parse(a.next_attempt_at) - Date.parse(b.next_attempt_at))[0];
}
