// Webhook deliveries: the list, and one delivery with its attempts.

import { call, path } from './api.js';
import { el, fill } from './dom.js';
import { count } from './format.js';
import { liveList } from './live-list.js';
import { LIVE_MILLIS, poll } from './poll.js';
import {
  actions,
  badge,
  button,
  facts,
  field,
  heading,
  input,
  json,
  note,
  outcome,
  pair,
  row,
  select,
  when,
} from './widgets.js';

const STATUSES = { failed: 'Failed', pending: 'Pending', delivered: 'Delivered', cancelled: 'Cancelled', '': 'All' };

export function deliveryList(app, lifetime, filters = { status: 'failed' }) {
  const status = select('status', filters.status, STATUSES);
  const subscription = input('subscription_id', filters.subscription_id, { placeholder: 'all' });
  const current = () => ({ status: status.value, subscription_id: subscription.value.trim() });
  const deliveries = liveList(lifetime, {
    label: 'Deliveries',
    target: 'deliveries',
    query: () => ({ ...current(), order: 'newest' }),
    render: (delivery) =>
      row(delivery.id, () => app.open(deliveryDetail, delivery.id, current()), {
        title: title(delivery),
        detail: [when(delivery.queued_at), ` · ${count(delivery.attempts.length, 'attempt')}`],
        end: badge(delivery.status),
      }),
    empty: () =>
      status.value === 'failed'
        ? 'No failed deliveries. One that runs out of retries waits here to be replayed.'
        : 'No such deliveries. Each event makes one for every subscription that selects it.',
  });
  return [
    heading('Webhook deliveries'),
    el('div', { onchange: deliveries.restart }, pair(field('Status', status), field('Subscription id', subscription))),
    deliveries.element,
  ];
}
deliveryList.section = 'Deliveries';

function title({ event }) {
  return `${event.event_type} · ${event.asset_id} · ${event.fence_name}`;
}

async function deliveryDetail(app, lifetime, id, filters) {
  const target = path`deliveries/${id}`;
  const first = await call('GET', target, { signal: lifetime });
  const result = outcome();
  const state = el('div');
  const refresh = poll(
    lifetime,
    LIVE_MILLIS,
    async (signal) => {
      const latest = el('div', {}, describe(await call('GET', target, { signal })));
      if (!latest.isEqualNode(state.firstChild)) fill(state, latest);
    },
    (error) => fill(state, note('error', error.message)),
  );
  const replay = async () => {
    await call('POST', path`deliveries/${id}/replay`);
    result.show(note('ok', 'Queued again. New attempts appear below.'));
    await refresh();
  };
  return [
    heading(title(first), { label: 'Deliveries', go: () => app.open(deliveryList, filters) }),
    app.canEdit && actions(button('Replay', () => result.run(replay), 'primary')),
    result.element,
    state,
    json('Webhook body', first.event),
  ];
}
deliveryDetail.section = 'Deliveries';

function describe(delivery) {
  const cells = (tag, values) =>
    el(
      'tr',
      {},
      values.map((value) => el(tag, {}, value)),
    );
  return [
    facts({
      Status: badge(delivery.status),
      Cause: delivery.error,
      'Next attempt': delivery.next_attempt_at && when(delivery.next_attempt_at),
      Replayed: delivery.replays > 0 && count(delivery.replays, 'time'),
      Subscription: delivery.subscription_id,
    }),
    el('h3', {}, 'Attempts'),
    delivery.attempts.length === 0
      ? el('p', { class: 'empty' }, 'None was made.')
      : el(
          'table',
          { 'aria-label': 'Attempts' },
          cells('th', ['When', 'Answer', 'Took']),
          delivery.attempts.map((attempt) =>
            cells('td', [
              when(attempt.at),
              attempt.status_code ? `HTTP ${attempt.status_code}` : attempt.error,
              `${attempt.duration_ms} ms`,
            ]),
          ),
        ),
  ];
}
