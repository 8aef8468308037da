// Retrying, replaying and dismissing deliveries. Each says in `result` how many it took, and what came of it.

import { call, find, list, path } from '../client/api.js';
import { sleep } from '../client/poll.js';
import { count } from '../ui/format.js';
import { note } from '../ui/widgets.js';
import { inScreenWords } from '../ui/wording.js';

/** Each asset's first waiting delivery has a time, and the oldest come first. */
const PENDING_LOOKED_AT = 50;
const ANSWER_CHECK_MILLIS = 500;
const ANSWER_CHECKS = 30;

/** The subscription's pending delivery that is due first, if any. */
export async function nextAttempt(id, signal) {
  const query = { status: 'pending', subscription_id: id };
  const { items } = await list('deliveries', PENDING_LOOKED_AT, { query, patience: 1, signal });
  const due = items.filter((delivery) => delivery.next_attempt_at);
  return due.sort((a, b) => Date.parse(a.next_attempt_at) - Date.parse(b.next_attempt_at))[0];
}

/** Ends the waits of a subscription's pending deliveries. It sends nothing that has failed or was delivered. */
export async function retryWaiting(result, id) {
  const first = await nextAttempt(id);
  const { retried } = await call('POST', path`subscriptions/${id}/retry`);
  if (retried === 0) return result.show(note('advice', 'No delivery is waiting for a retry.'));
  return showAnswer(result, `Retried ${count(retried, 'delivery', 'deliveries')}.`, first);
}

export async function replayUnsent(result, id) {
  const [first] = (await list('deliveries', 1, { query: { status: 'failed', subscription_id: id } })).items;
  const replayed = await inPages(result, path`subscriptions/${id}/replay`, 'replayed');
  if (replayed === 0) return result.show(note('advice', 'No event is unsent.'));
  return showAnswer(result, `Replayed ${count(replayed, 'event')}.`, first);
}

export async function dismissUnsent(result, id) {
  if (!confirm('Dismiss the unsent events? The receiver does not get them, unless you replay them one by one.')) return;
  const dismissed = await inPages(result, path`subscriptions/${id}/dismiss`, 'dismissed');
  result.show(note('ok', `Dismissed ${count(dismissed, 'event')}.`));
}

/** `delivery` is as the page shows it, so that the service can refuse to replay what has been replayed since. */
export async function replayOne(result, delivery) {
  const { id, status, replays } = delivery;
  if (status === 'delivered' && !confirm('This event was delivered. Send the receiver a duplicate?')) return;
  const { replayed } = await call('POST', path`deliveries/${id}/replay`, { query: { replays } });
  if (replayed === 0) return result.show(note('advice', 'It has just been replayed, so nothing more was sent.'));
  return showAnswer(result, 'Replayed 1 event.', delivery);
}

export function answerOf({ status_code: status, error }) {
  return status ? `HTTP ${status}` : inScreenWords(error);
}

/** Adds up the answers' member named `counted`. */
async function inPages(result, target, counted) {
  let total = 0;
  let cursor = null;
  do {
    const answer = await call('POST', target, { query: { cursor } });
    total += answer[counted];
    cursor = answer.next;
    if (cursor) result.show(note('advice', `${count(total, 'event')} ${counted} so far…`));
  } while (cursor);
  return total;
}

/** Waits for a new attempt of the `first` delivery to be sent. Meanwhile `result` is busy, and takes no second press. */
async function showAnswer(result, done, first) {
  result.show(note('advice', done, ' Waiting for the receiver…'));
  for (let check = 0; first && check < ANSWER_CHECKS && result.element.isConnected; check++) {
    await sleep(ANSWER_CHECK_MILLIS);
    const now = await find(path`deliveries/${first.id}`);
    const attempt = now?.attempts.at(-1);
    if (!attempt || attempt.at === first.attempts.at(-1)?.at) continue;
    return result.show(
      now.status === 'delivered'
        ? note('ok', done, ' The receiver accepts events.')
        : note('warning', done, ` The receiver still fails: ${answerOf(attempt)}`),
    );
  }
  return result.show(note('advice', done, ' There is no answer yet. Deliveries shows each attempt.'));
}
