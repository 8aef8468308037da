// API keys: create, list and revoke.

import { unmatchedNotes } from '../assets/unmatched.js';
import { call, path } from '../client/api.js';
import { assetNameIn, ASSETS } from '../client/names.js';
import { el, fill } from '../ui/dom.js';
import { field, form, outcome, pair, select, shownOnce } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { picker } from '../ui/pickers.js';
import { actions, badge, button, heading, note, when } from '../ui/widgets.js';

const SCOPES = { ingest: 'Ingest: send pings', read: 'Read: look only', admin: 'Admin: everything' };

export function keyList(app, page) {
  const result = outcome();
  const scope = select('scope', 'ingest', SCOPES);
  const asset = picker('asset_id', ASSETS, null, 'any');
  scope.addEventListener('change', () => (asset.element.hidden = scope.value !== 'ingest'));
  const submit = el('button', { class: 'primary' }, 'Create key');
  // Apart from the outcome of other requests, so that nothing but Done takes a key away.
  const fresh = el('div', { role: 'status' });

  const create = async () => {
    if (fresh.firstChild) return;
    const body = { scope: scope.value, asset_id: asset.element.hidden ? null : await asset.read() };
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
  const revoke = async (id) => {
    if (!confirm(`Revoke ${id}? Whatever uses it, this console included, stops working within a minute.`)) return;
    await call('DELETE', path`keys/${id}`);
    result.show(note('ok', `${id} is revoked.`));
    keys.restart();
  };
  const keys = liveList(page, {
    label: 'Keys',
    target: 'keys',
    render: (key) =>
      el(
        'li',
        { class: 'row', 'data-key': key.id },
        badge(key.scope, 'neutral'),
        el(
          'span',
          { class: 'row-text' },
          el('strong', {}, key.id),
          el('small', {}, when(key.created_at), key.asset_id && ` · only ${assetNameIn(key)}`),
        ),
        button('Revoke', () => result.run(() => revoke(key.id)), 'danger'),
      ),
    whenEmpty: () =>
      'No stored keys. Give each device an ingest key of its own, so that a lost one can be revoked alone.',
  });

  const creator = form(result, create, pair(field('Scope', scope), asset.element), actions(submit));
  return [heading('Keys'), creator, fresh, result.element, keys.element];
}
