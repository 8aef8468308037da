// API keys: create, list and revoke.

import { call, path } from './api.js';
import { el } from './dom.js';
import { liveList } from './live-list.js';
import {
  actions,
  badge,
  button,
  field,
  form,
  heading,
  input,
  note,
  outcome,
  pair,
  select,
  shownOnce,
  when,
} from './widgets.js';

const SCOPES = { ingest: 'Ingest: send pings', read: 'Read: look only', admin: 'Admin: everything' };

export function keyList(app, lifetime) {
  const result = outcome();
  const scope = select('scope', 'ingest', SCOPES);
  const asset = input('asset_id', '', { placeholder: 'any' });
  scope.addEventListener('change', () => (asset.disabled = scope.value !== 'ingest'));

  const create = async () => {
    const created = await call('POST', 'keys', {
      body: { scope: scope.value, asset_id: (!asset.disabled && asset.value.trim()) || null },
    });
    result.show(shownOnce('New key', created.key));
    keys.restart();
  };
  const revoke = async (id) => {
    if (!confirm(`Revoke ${id}? Whatever uses it, this console included, stops working within a minute.`)) return;
    await call('DELETE', path`keys/${id}`);
    result.show(note('ok', `${id} is revoked.`));
    keys.restart();
  };
  const keys = liveList(lifetime, {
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
          el('small', {}, key.asset_id && `only ${key.asset_id} · `, when(key.created_at)),
        ),
        button('Revoke', () => result.run(() => revoke(key.id)), 'danger'),
      ),
    empty: () => 'No stored keys. Give each device an ingest key of its own, so that a lost one can be revoked alone.',
  });

  return [
    heading('Keys'),
    form(
      result,
      create,
      pair(field('Scope', scope), field('Only for asset', asset)),
      actions(el('button', { class: 'primary' }, 'Create key')),
    ),
    result.element,
    keys.element,
  ];
}
keyList.section = 'Keys';
