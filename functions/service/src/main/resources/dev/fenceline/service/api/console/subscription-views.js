// Webhook subscriptions: the list, one subscription, and its form.

import { call, path } from './api.js';
import { deliveryList } from './delivery-views.js';
import { el } from './dom.js';
import { count } from './format.js';
import { liveList } from './live-list.js';
import {
  actions,
  badge,
  button,
  facts,
  field,
  form,
  heading,
  input,
  note,
  outcome,
  pair,
  row,
  shownOnce,
  when,
} from './widgets.js';

const EVENT_TYPES = ['enter', 'exit', 'dwell', 'cross'];

export function subscriptionList(app, lifetime) {
  const subscriptions = liveList(lifetime, {
    label: 'Subscriptions',
    target: 'subscriptions',
    render: (subscription) =>
      row(subscription.id, () => app.open(subscriptionDetail, subscription.id), {
        title: subscription.callback_url,
        detail: selection(subscription),
        end: !subscription.active && badge('paused', 'pending'),
      }),
    empty: () => 'No subscriptions yet. Each one posts events to a URL of yours, signed with its secret.',
  });
  return [
    heading('Webhook subscriptions'),
    app.canEdit && actions(button('New subscription', () => app.open(subscriptionEditor), 'primary')),
    subscriptions.element,
  ];
}
subscriptionList.section = 'Webhooks';

function selection({ event_types: types, fence_id: fenceId, consumer }) {
  return [types?.join(', ') ?? 'all events', fenceId && `of fence ${fenceId}`, consumer && `for ${consumer}`]
    .filter(Boolean)
    .join(' ');
}

/** `secret` is given once, by the request that made it. */
async function subscriptionDetail(app, lifetime, id, secret) {
  const target = path`subscriptions/${id}`;
  const subscription = await call('GET', target, { signal: lifetime });
  const result = outcome();
  const action = (label, task, kind) => button(label, () => result.run(task), kind);
  const change = async (body) => app.open(subscriptionDetail, id, (await call('PATCH', target, { body })).secret);

  const replayAll = async () => {
    let replayed = 0;
    let cursor = null;
    do {
      const answer = await call('POST', path`subscriptions/${id}/replay`, { query: { cursor } });
      replayed += answer.replayed;
      cursor = answer.next;
      result.show(
        note(
          'ok',
          `${count(replayed, 'failed delivery', 'failed deliveries')} queued again${cursor ? ' so far…' : '.'}`,
        ),
      );
    } while (cursor);
  };
  const rotate = async () =>
    confirm('Make a new secret? X-Signature changes at once; webhook-signature carries both for a day.') &&
    change({ rotate_secret: true });
  const remove = async () => {
    if (!confirm('Delete this subscription? Deliveries that are still waiting are cancelled.')) return;
    await call('DELETE', target);
    app.open(subscriptionList);
  };

  return [
    heading(subscription.callback_url, { label: 'Subscriptions', go: () => app.open(subscriptionList) }),
    secret && shownOnce('Signing secret', secret),
    !subscription.active &&
      note('warning', 'Paused. Its events are kept as failed deliveries, to replay after it resumes.'),
    facts({ Id: id, Gets: selection(subscription), Created: when(subscription.created_at) }),
    actions(
      button('Show deliveries', () => app.open(deliveryList, { status: '', subscription_id: id })),
      app.canEdit && action('Replay all failed', replayAll),
    ),
    app.canEdit &&
      actions(
        button('Edit', () => app.open(subscriptionEditor, subscription)),
        action(subscription.active ? 'Pause' : 'Resume', () => change({ active: !subscription.active })),
        action('Rotate secret', rotate),
        action('Delete', remove, 'danger'),
      ),
    result.element,
  ];
}
subscriptionDetail.section = 'Webhooks';

/** `subscription` is undefined for a new one. */
function subscriptionEditor(app, lifetime, subscription) {
  const result = outcome();
  const boxes = EVENT_TYPES.map((type) =>
    input('event_types', type, { type: 'checkbox', checked: subscription?.event_types?.includes(type) ?? true }),
  );
  const save = async (controls) => {
    const types = boxes.filter((box) => box.checked).map((box) => box.value);
    if (types.length === 0) throw new Error('Choose at least one type of event.');
    const body = {
      callback_url: controls.callback_url.value.trim(),
      fence_id: controls.fence_id.value.trim() || null,
      consumer: controls.consumer.value.trim() || null,
      event_types: types.length < EVENT_TYPES.length ? types : null,
    };
    const saved = await (subscription
      ? call('PATCH', path`subscriptions/${subscription.id}`, { body })
      : call('POST', 'subscriptions', { body }));
    app.open(subscriptionDetail, saved.id, saved.secret);
  };
  const cancel = () => (subscription ? app.open(subscriptionDetail, subscription.id) : app.open(subscriptionList));
  return [
    heading(subscription ? 'Edit subscription' : 'New subscription'),
    form(
      result,
      save,
      field(
        'Callback URL',
        input('callback_url', subscription?.callback_url, {
          type: 'url',
          required: true,
          placeholder: 'https://example.com/fenceline',
        }),
      ),
      pair(
        field('Only fence id', input('fence_id', subscription?.fence_id, { placeholder: 'all' })),
        field('Only consumer', input('consumer', subscription?.consumer, { placeholder: 'all' })),
      ),
      el(
        'fieldset',
        {},
        el('legend', {}, 'Types of event'),
        boxes.map((box) => field(box.value, box)),
      ),
      result.element,
      actions(el('button', { class: 'primary' }, 'Save'), button('Cancel', cancel)),
    ),
  ];
}
subscriptionEditor.section = 'Webhooks';
