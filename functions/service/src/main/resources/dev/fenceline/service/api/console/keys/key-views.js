// API keys: create, list and revoke.

import { unmatchedNotes } from '../assets/unmatched.js';
import { call, path } from '../client/api.js';
import { assetNameIn, ASSETS, fenceNameIn, knownConsumers } from '../client/names.js';
import { href } from '../shell/address.js';
import { choiceControl, instantControl, readAll, textControl, wordControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { FieldError, form, outcome, pair, shownOnce } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { picker } from '../ui/pickers.js';
import { actions, badge, button, heading, hint, note, switcher, when } from '../ui/widgets.js';

/** A customer key is a read key with a consumer. */
const KINDS = {
  ingest: 'Ingest: send pings',
  read: 'Read: look only',
  customer: 'Customer: its own only',
  admin: 'Admin: everything',
};

export function keysHeading(chosen) {
  return [heading('Keys'), switcher(chosen, { Keys: href('keys'), 'Audit log': href('audit') })];
}

export function keyList(app, page) {
  const result = outcome();
  const kind = choiceControl('scope', 'ingest', KINDS, { label: 'Scope' });
  const name = textControl('name', '', { placeholder: 'who or what uses it' });
  const asset = picker('asset_id', ASSETS, null, 'any');
  const consumer = wordControl('consumer', '', () => knownConsumers);
  const expiry = instantControl('expires_at', null, { isEnd: true });
  const showBinding = () => {
    asset.element.hidden = kind.read() !== 'ingest';
    consumer.element.hidden = kind.read() !== 'customer';
  };
  kind.element.addEventListener('change', showBinding);
  showBinding();
  const submit = el('button', { class: 'primary' }, 'Create key');
  // Apart from the outcome of other requests, so that nothing but Done takes a key away.
  const fresh = el('div', { role: 'status' });

  const create = async () => {
    if (fresh.firstChild) return;
    const body = await readAll([kind, name, asset, consumer, expiry].filter(({ element }) => !element.hidden));
    if (body.scope === 'customer') {
      // Without one, the key would read everything.
      if (!body.consumer) throw new FieldError('consumer', 'A customer key needs the consumer that its fences list.');
      body.scope = 'read';
    }
    const created = await call('POST', 'keys', { body });
    const done = () => {
      fresh.replaceChildren();
      creator.hidden = false;
      submit.focus();
    };
    const warnings = el('div');
    creator.hidden = true;
    fresh.append(shownOnce(page, 'New key', created.key, done), warnings);
    fresh.querySelector('input').focus();
    keys.restart();
    fill(warnings, await unmatchedNotes('key', body, page.lifetime));
  };
  const revoke = async (key) => {
    const called = key.name ? `“${key.name}”` : key.id;
    if (!confirm(`Revoke ${called}? Whatever uses it, this console included, stops working within a minute.`)) return;
    await call('DELETE', path`keys/${key.id}`);
    result.show(note('ok', `${called} is revoked.`));
    keys.restart();
  };
  const keys = liveList(page, {
    label: 'Keys',
    target: 'keys',
    render: (key) => keyRow(key, () => result.run(() => revoke(key))),
    whenEmpty: () =>
      'No stored keys. Give each device an ingest key of its own, so that a lost one can be revoked alone.',
  });

  const creator = form(
    result,
    create,
    pair(kind.element, asset.element, consumer.element),
    name.element,
    expiry.element,
    hint('With no date it never expires. Without a time, it works to the end of its day.'),
    actions(submit),
  );
  return [keysHeading('Keys'), creator, fresh, result.element, keys.element];
}

function keyRow(key, revoke) {
  const binding = [
    key.consumer && `only for ${key.consumer}`,
    key.asset_id && `only ${assetNameIn(key)}`,
    key.fence_id && `on its way to ${fenceNameIn(key)}`,
  ].filter(Boolean);
  return el(
    'li',
    { class: 'row', 'data-key': key.id },
    badge(key.consumer ? 'customer' : key.scope, 'neutral'),
    el(
      'span',
      { class: 'row-text' },
      el('strong', {}, key.name ?? key.id),
      binding.length > 0 && el('small', {}, binding.join(' ')),
      el('small', {}, 'made ', when(key.created_at), key.expires_at && [', expires ', when(key.expires_at)]),
      key.name && el('small', {}, key.id),
    ),
    button('Revoke', revoke, 'danger'),
  );
}
