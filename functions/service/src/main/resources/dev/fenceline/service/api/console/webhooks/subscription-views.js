// Webhook subscriptions: the list, and one subscription.

import { unmatchedNotes } from '../assets/unmatched.js';
import { call, path } from '../client/api.js';
import { assetNameIn, fenceNameIn, loadNamesIn } from '../client/names.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { href } from '../shell/address.js';
import { el, update } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { outcome, shownOnce } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { actions, badge, button, facts, heading, link, note, row, switcher, trouble, when } from '../ui/widgets.js';
import { inScreenWords } from '../ui/wording.js';
import { failureNote, isFailing, receiverOf } from './health.js';

export const FORMATS = { json: 'JSON', slack: 'Slack message', teams: 'Teams message' };

export function webhookHeading(chosen) {
  return [
    heading('Webhooks'),
    switcher(chosen, { Subscriptions: href('subscriptions'), Deliveries: href('deliveries') }),
  ];
}

export function subscriptionList(app, page) {
  const subscriptions = liveList(page, {
    label: 'Subscriptions',
    target: 'subscriptions',
    render: (subscription) =>
      row(subscription.id, href('subscription', { id: subscription.id }), {
        title: receiverOf(subscription.callback_url),
        detail: selection(subscription),
        end: subscription.active ? isFailing(subscription) && badge('failing', 'failed') : badge('paused', 'pending'),
      }),
    whenEmpty: () => 'No subscriptions yet. Each one posts events to a URL of yours, signed with its secret.',
  });
  return [
    webhookHeading('Subscriptions'),
    app.canEdit && actions(link('New subscription', href('edit-subscription'), { kind: 'button primary' })),
    subscriptions.element,
  ];
}

function selection(subscription) {
  const { event_types: types, fence_id: fenceId, asset_id: assetId, asset_tag: tag, consumer } = subscription;
  return [
    types?.join(', ') ?? 'all events',
    assetId && `of ${assetNameIn(subscription)}`,
    tag && `tagged ${tag}`,
    fenceId && `at ${fenceNameIn(subscription)}`,
    consumer && `for ${consumer}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** It may be given the `secret` and the `warnings` of the save that led here. */
export async function subscriptionDetail(app, page) {
  const {
    params: { id = '' },
    given,
    lifetime,
  } = page;
  const target = path`subscriptions/${id}`;
  const first = await call('GET', target, { signal: lifetime });
  const result = outcome();
  const state = el('div');
  // Apart from the rest, so that nothing but leaving takes a secret away.
  const secret = el('div', {}, given.secret && shownOnce('Signing secret', given.secret));
  const action = (label, task, kind) => button(label, () => result.run(task), kind);
  let isActive = first.active;
  const pauser = action('', () => change({ active: !isActive }));

  const show = async (subscription, signal) => {
    await loadNamesIn([subscription], signal);
    const failure = isFailing(subscription) && (await failureNote(app, subscription, signal));
    signal.throwIfAborted();
    isActive = subscription.active;
    pauser.textContent = isActive ? 'Pause' : 'Resume';
    update(state, failure, describe(subscription));
  };
  await show(first, lifetime);
  const load = async (signal) => show(await call('GET', target, { signal }), signal);
  const refresh = poll(lifetime, LIVE_MILLIS, load, (error) => update(state, trouble(error)));
  const change = async (body) => {
    const changed = await call('PATCH', target, { body });
    if (changed.secret) secret.replaceChildren(shownOnce('Signing secret', changed.secret));
    await refresh();
  };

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
    if (!lifetime.aborted) app.go('subscriptions', {}, { replace: true });
  };

  return [
    heading(receiverOf(first.callback_url), app.backTo('subscriptions', 'Subscriptions')),
    secret,
    given.warnings?.map(({ message }) => note('warning', inScreenWords(message))),
    await unmatchedNotes('subscription', first, lifetime),
    state,
    actions(
      link('Show deliveries', href('deliveries', { subscription_id: id }), { kind: 'button' }),
      app.canEdit && action('Replay all failed', replayAll),
    ),
    app.canEdit &&
      actions(
        link('Edit', href('edit-subscription', { id }), { kind: 'button' }),
        pauser,
        action('Rotate secret', rotate),
        action('Delete', remove, 'danger'),
      ),
    result.element,
  ];
}

function describe(subscription) {
  const { active, health } = subscription;
  return [
    !active && note('warning', 'Paused. Its events are kept as failed deliveries, to replay after it resumes.'),
    facts({
      URL: subscription.callback_url,
      Gets: selection(subscription),
      Format: FORMATS[subscription.format],
      Headers: subscription.header_names?.join(', '),
      'Last error': !active && health.last_error,
      Id: subscription.id,
      Created: when(subscription.created_at),
    }),
  ];
}
