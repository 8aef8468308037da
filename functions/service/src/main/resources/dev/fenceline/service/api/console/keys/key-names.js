// Who stands behind the id of a key.

import { list } from '../client/api.js';

const MAX_KEYS = 5000;

export function keyCalled(id, name) {
  return name ?? (id === 'operator' ? 'the operator’s key' : `key ${id}`);
}

/** Gives a function from a key's id to what it is called. Only an admin may know names, and an id will do. */
export async function keyNamer(app, signal) {
  const found = app.canEdit ? await list('keys', MAX_KEYS, { signal }).catch(() => null) : null;
  const names = new Map(found?.items.map(({ id, name }) => [id, name]));
  return (id) => keyCalled(id, names.get(id));
}
