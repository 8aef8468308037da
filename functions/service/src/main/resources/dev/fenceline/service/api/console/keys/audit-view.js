// The audit log: who changed what, and when.

import { ASSETS, FENCES } from '../client/names.js';
import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { exactTime, number } from '../ui/format.js';
import { liveList } from '../ui/live-list.js';
import { badge, hint, link } from '../ui/widgets.js';
import { keyCalled, keyNamer } from './key-names.js';
import { keysHeading } from './key-views.js';

const MAX_NAMED = 3;
const DIRECTORIES = { fence: FENCES, asset: ASSETS };
/** The view of each kind of thing that has one. A fence's history is there after its deletion too. */
const VIEWS = { fence: 'history', asset: 'asset', subscription: 'subscription' };

export async function auditLog(app, page) {
  const nameOfKey = await keyNamer(app, page.lifetime);
  const namedIds = (entries, kind) =>
    entries.filter((entry) => kindOf(entry) === kind).flatMap(({ ids }) => ids.slice(0, MAX_NAMED));
  const entries = liveList(page, {
    label: 'Audit log',
    target: 'audit',
    prepare: (items, signal) =>
      Promise.all(Object.entries(DIRECTORIES).map(([kind, names]) => names.load(namedIds(items, kind), signal))),
    render: (entry, index) => entryRow(entry, index, nameOfKey),
    whenEmpty: () => 'Nothing has been changed yet.',
  });
  return [keysHeading('Audit log'), hint('Every change, newest first. Pings are left out.'), entries.element];
}

function kindOf({ action }) {
  return action.split('.')[0];
}

function entryRow(entry, index, nameOfKey) {
  const { at, action, ids, key_id: keyId, key_name: keyName } = entry;
  const kind = kindOf(entry);
  const thing = (id, place) => {
    const name = kind === 'key' ? nameOfKey(id) : (DIRECTORIES[kind]?.nameFor(id) ?? id);
    return [place > 0 && ', ', VIEWS[kind] ? link(name, href(VIEWS[kind], { id })) : name];
  };
  return el(
    'li',
    { class: 'row', 'data-key': `${at} ${index}` },
    el(
      'span',
      { class: 'row-text' },
      el('strong', {}, action[0].toUpperCase() + action.slice(1).replace(/[._]/g, ' ')),
      el(
        'small',
        {},
        ids.slice(0, MAX_NAMED).map(thing),
        ids.length > MAX_NAMED && ` and ${number(ids.length - MAX_NAMED)} more`,
      ),
      el('small', {}, `${exactTime(at)}, by ${keyId ? keyCalled(keyId, keyName) : 'the command line'}`),
    ),
    entry.uncertain && badge('may have failed', 'pending'),
  );
}
