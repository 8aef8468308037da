// Undoes the edits since a time, of one fence or of all, after showing which those are.

import { call, LONG_TIMEOUT_MILLIS } from '../client/api.js';
import { FENCES } from '../client/names.js';
import { href } from '../shell/address.js';
import { instantControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { count, exactTime, listed, number } from '../ui/format.js';
import { FieldError, form, outcome } from '../ui/forms.js';
import { actions, button, heading, hint, note, row, rows } from '../ui/widgets.js';
import { settlingNotice } from './settling.js';

const MAX_LISTED = 100;

/** Its parameters are `to`, and `id` if it is for one fence. Without `id` the time can be changed. */
export async function restoreView(app, page) {
  const { params, lifetime } = page;
  const { id } = params;
  await FENCES.load([id], lifetime);
  const result = outcome();
  const plan = el('div');

  /** `changed` is true if an earlier preview no longer holds. */
  const preview = async (changed) => {
    fill(plan);
    const { to } = params;
    const items = await restore({ id, to, dry_run: true }, lifetime);
    await FENCES.load(
      items.slice(0, MAX_LISTED).map((item) => item.id),
      lifetime,
    );
    if (changed) result.show(note('warning', 'Nothing was restored, because fences have been edited meanwhile.'));
    fill(
      plan,
      describe(items, to, () => result.run(() => carryOut(to, items))),
    );
  };
  const carryOut = async (to, previewed) => {
    const now = await restore({ id, to, dry_run: true }, lifetime);
    if (JSON.stringify(now) !== JSON.stringify(previewed)) return preview(true);
    page.askBeforeLeaving('Stop restoring? What has been restored stays so.');
    const items = await restore({ id, to }, lifetime).finally(() => page.askBeforeLeaving(null));
    await app.fences.refresh();
    if (lifetime.aborted) return;
    if (id) return app.go('history', { id }, { replace: true, given: { isRestored: true } });
    fill(plan);
    const lastIds = items.slice(-1).map((item) => item.id);
    const done = note('ok', `Undid the edits of ${count(items.length, 'fence')}.`);
    result.show(done, settlingNotice(lifetime, lastIds, true));
  };

  const time = instantControl('to', params.to, { label: 'Undo edits from' });
  const opened = { typed: time.read(), to: params.to };
  const choose = async () => {
    if (!time.read()) throw new FieldError('to', 'Give the time from which to undo edits.');
    // The control has no seconds, and the address may.
    page.remember({ to: time.read() === opened.typed ? opened.to : time.read() });
    await preview();
  };
  const chooser = form(result, choose, time.element, actions(el('button', {}, 'Show what it undoes')));
  chooser.addEventListener('input', () => fill(plan));
  if (params.to) result.run(preview);
  return [
    id
      ? heading(`Restore ${FENCES.nameFor(id)}`, { label: 'History', href: href('history', { id }) })
      : heading('Restore all fences', app.backTo('fences', 'Fences')),
    !id && [hint('This undoes every edit of a fence since a time, such as a wrong import.'), chooser],
    result.element,
    plan,
  ];
}

async function restore(body, signal) {
  const items = [];
  let cursor = null;
  do {
    const options = { body, query: { cursor }, signal, timeoutMillis: LONG_TIMEOUT_MILLIS };
    const answer = await call('POST', 'fences/restore', options);
    items.push(...answer.items);
    cursor = answer.next;
  } while (cursor);
  return items;
}

function describe(items, to, start) {
  if (items.length === 0)
    return note('advice', `No edit since ${exactTime(to)} can be undone. A deletion by “Delete on” never is.`);
  const line = ({ id, action, voided }) =>
    row(id, href('history', { id }), {
      title: FENCES.nameFor(id),
      detail: `${voided.length > 1 ? 'revisions' : 'revision'} ${listed(voided.map(String))}`,
      end: action === 'deleted' ? 'will be deleted' : 'goes back',
    });
  const deleted = items.filter(({ action }) => action === 'deleted').length;
  const does = [
    deleted < items.length && `put back ${count(items.length - deleted, 'fence')}`,
    deleted > 0 && `delete ${count(deleted, 'fence')}`,
  ];
  return [
    note(
      'warning',
      `The edits from ${exactTime(to)} on will count as never made. Visits since then will be corrected, `,
      'which changes totals and sends corrections to subscribers.',
    ),
    actions(button(`Restore: ${listed(does.filter(Boolean))}`, start, 'primary')),
    rows('Fences to restore', items.slice(0, MAX_LISTED).map(line)),
    items.length > MAX_LISTED && hint(`And ${number(items.length - MAX_LISTED)} more.`),
  ];
}
