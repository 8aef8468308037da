// Webhook subscriptions: the list, and one subscription.

import { unmatchedNotes } from '../assets/unmatched.js';
import { call, path } from '../client/api.js';
import { assetNameIn, fenceNameIn, loadNamesIn } from '../client/names.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { href } from '../shell/address.js';
import { el, update } from '../ui/dom.js';
import { outcome, shownOnce } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { actions, button, facts, heading, link, note, row, switcher, trouble, when } from '../ui/widgets.js';
import { inScreenWords } from '../ui/wording.js';
import { healthBadge, titleOf, troubleNote } from './health.js';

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
        title: titleOf(subscription),
        detail: selection(subscription),
        end: healthBadge(subscription),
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
  // Beside the notice whose buttons it answers for.
  const sending = outcome();
  const run = (task) => sending.run(() => task(sending)).then(refresh);
  const [notice, state] = [el('div'), el('div')];
  // Apart from the rest, so that nothing but Done or leaving takes a secret away.
  const secret = el('div', {}, given.secret && shownOnce(page, 'Signing secret', given.secret));
  const action = (label, task, kind) => button(label, () => result.run(task), kind);
  let isActive = first.active;
  const pauser = action('', () => change({ active: !isActive }));

  const show = async (subscription, signal) => {
    await loadNamesIn([subscription], signal);
    const failure = await troubleNote(app, subscription, { run, signal });
    signal.throwIfAborted();
    isActive = subscription.active;
    pauser.textContent = isActive ? 'Pause' : 'Resume';
    update(notice, failure);
    update(state, describe(subscription));
  };
  await show(first, lifetime);
  const load = async (signal) => show(await call('GET', target, { signal }), signal);
  const refresh = poll(lifetime, LIVE_MILLIS, load, (error) => update(state, trouble(error)));
  const change = async (body) => {
    const changed = await call('PATCH', target, { body });
    if (changed.secret) {
      secret.replaceChildren(shownOnce(page, 'Signing secret', changed.secret));
      secret.querySelector('input').focus();
    }
    await refresh();
  };

  const rotate = async () =>
    confirm('Make a new secret? X-Signature changes at once; webhook-signature carries both for a day.') &&
    change({ rotate_secret: true });
  const remove = async () => {
    if (!confirm('Delete this subscription? Deliveries that are still waiting are cancelled.')) return;
    await call('DELETE', target);
    page.askBeforeLeaving(null);
    if (!lifetime.aborted) app.go('subscriptions', {}, { replace: true });
  };

  return [
    heading(titleOf(first), app.backTo('subscriptions', 'Subscriptions')),
    secret,
    given.warnings?.map(({ message }) => note('warning', inScreenWords(message))),
    await unmatchedNotes('subscription', first, lifetime),
    notice,
    sending.element,
    state,
    actions(link('Show deliveries', href('deliveries', { subscription_id: id }), { kind: 'button' })),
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
    !active &&
      !subscription.paused_reason &&
      note('warning', 'Paused. Its events are kept as failed deliveries, to replay after it resumes.'),
    facts({
      URL: subscription.callback_url,
      Health: active && health.status === 'untried' && 'Untried: nothing has been sent to this URL yet.',
      'Held until': health.held_until && [when(health.held_until), ', as the receiver asked'],
      Gets: selection(subscription),
      Format: FORMATS[subscription.format],
      Headers: subscription.header_names?.join(', '),
      'Last error': !active && health.last_error && inScreenWords(health.last_error),
      Id: subscription.id,
      Created: when(subscription.created_at),
    }),
  ];
}
