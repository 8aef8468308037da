// Webhook deliveries: the list, and one delivery with its attempts.

import { call, list, path } from '../client/api.js';
import { assetNameIn } from '../client/names.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { eventHref } from '../events/event-views.js';
import { href } from '../shell/address.js';
import { choiceControl } from '../ui/controls.js';
import { el, update } from '../ui/dom.js';
import { filterForm } from '../ui/filters.js';
import { count } from '../ui/format.js';
import { outcome, pair } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import {
  actions,
  badge,
  button,
  empty,
  facts,
  heading,
  json,
  link,
  note,
  row,
  table,
  trouble,
  when,
} from '../ui/widgets.js';
import { inScreenWords } from '../ui/wording.js';
import { due, receiverOf, titleOf } from './health.js';
import { answerOf, replayOne, retryWaiting } from './sending.js';
import { webhookHeading } from './subscription-views.js';

const STATUSES = {
  '': 'all',
  pending: 'pending',
  failed: 'failed',
  delivered: 'delivered',
  cancelled: 'cancelled',
  dismissed: 'dismissed',
};
const FILTERS = ['status', 'subscription_id', 'event_id', 'sequence'];
/** The `subscription_id` of what goes to the stack's bus. */
const EVENT_BUS = 'eventbridge';

export async function deliveryList(app, page) {
  const { params, lifetime } = page;
  const { items: subscriptions } = await list('subscriptions', Infinity, { signal: lifetime });
  const receivers = {
    '': 'all',
    ...(params.subscription_id && { [params.subscription_id]: receiverIn(params) }),
    ...Object.fromEntries(subscriptions.map((subscription) => [subscription.id, titleOf(subscription)])),
  };
  const controls = [
    choiceControl('status', params.status, STATUSES, { label: 'Status' }),
    choiceControl('subscription_id', params.subscription_id, receivers, { label: 'Receiver' }),
  ];
  const deliveries = liveList(page, {
    label: 'Deliveries',
    target: 'deliveries',
    query: () => ({ ...Object.fromEntries(FILTERS.map((name) => [name, params[name]])), order: 'newest' }),
    render: (delivery) =>
      row(delivery.id, href('delivery', { id: delivery.id }), {
        title: title(delivery),
        detail: `to ${receiverIn(delivery)}`,
        end: badge(delivery.status),
        figure:
          delivery.next_attempt_at && delivery.attempts.length > 0
            ? ['again ', due(delivery)]
            : when(delivery.queued_at),
      }),
    whenEmpty: () => whyNone(params),
  });
  const filters = filterForm(
    page,
    { controls, onChange: deliveries.restart },
    pair(controls.map(({ element }) => element)),
  );
  const ofEvent = params.event_id && note('advice', 'These are of one event. ', link('Show all', href('deliveries')));
  return [webhookHeading('Deliveries'), ofEvent, filters.element, deliveries.element];
}

function whyNone({ status, subscription_id: subscriptionId, event_id: eventId }) {
  if (eventId && !status && !subscriptionId)
    return 'No delivery is listed: either no subscription selected it, or its first attempt has not ended yet.';
  if (eventId || status !== 'failed')
    return 'No such deliveries. Each subscription that selects an event gets one, listed after its first attempt.';
  const pending = link('pending', href('deliveries', { status: 'pending' }));
  return ['None has run out of retries. Those that are still being tried are ', pending, '.'];
}

function title({ event }) {
  return [event.event_type, assetNameIn(event), event.fence_name].filter(Boolean).join(' · ');
}

function receiverIn({ callback_url: url, subscription_id: id }) {
  if (url) return receiverOf(url);
  return id === EVENT_BUS ? 'the EventBridge bus' : 'a deleted subscription';
}

export async function deliveryDetail(app, { params: { id = '' }, lifetime }) {
  const target = path`deliveries/${id}`;
  const first = await call('GET', target, { signal: lifetime });
  const result = outcome();
  const state = el('div');
  let shown = first;
  const send = () =>
    shown.status === 'pending' ? retryWaiting(result, shown.subscription_id) : replayOne(result, shown);
  const replayer = button('', () => result.run(send).then(refresh), 'primary');
  const show = (delivery) => {
    shown = delivery;
    replayer.textContent = delivery.status === 'pending' ? 'Retry now' : 'Replay';
    update(state, describe(delivery));
  };
  show(first);
  const load = async (signal) => show(await call('GET', target, { signal }));
  const refresh = poll(lifetime, LIVE_MILLIS, load, (error) => update(state, trouble(error)));
  return [
    heading(title(first), app.backTo('deliveries', 'Deliveries')),
    actions(app.canEdit && replayer, link('Show the event', eventHref(first.event), { kind: 'button' })),
    result.element,
    state,
    json('Event', first.event),
  ];
}

function describe(delivery) {
  const { attempts, callback_url: url, waiting_behind: ahead } = delivery;
  return [
    facts({
      Status: badge(delivery.status),
      Receiver: url ? link(url, href('subscription', { id: delivery.subscription_id })) : receiverIn(delivery),
      Cause: delivery.error && inScreenWords(delivery.error),
      'Next attempt': delivery.next_attempt_at && due(delivery),
      'Waits for': ahead && link('an earlier delivery of this asset', href('delivery', { id: ahead })),
      Replayed: delivery.replays > 0 && count(delivery.replays, 'time'),
    }),
    el('h3', {}, 'Attempts'),
    attempts.length === 0
      ? empty('None was made.')
      : table(
          'Attempts',
          { When: null, Answer: 'words', Took: 'figure' },
          attempts.map((attempt) => [
            when(attempt.at),
            [
              answerOf(attempt),
              attempt.callback_url && el('small', { class: 'own-line' }, `at ${attempt.callback_url}`),
            ],
            `${attempt.duration_ms} ms`,
          ]),
        ),
  ];
}
