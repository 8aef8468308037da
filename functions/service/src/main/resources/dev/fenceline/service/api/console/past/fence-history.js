// A fence's revisions: who saved each and when, and what one of them changed.

import { ApiError, call, list, path } from '../client/api.js';
import { FENCES } from '../client/names.js';
import { keyNamer } from '../keys/key-names.js';
import { nameOf } from '../map/fence-shape.js';
import { drawOutlines, OUTLINES } from '../map/outlines.js';
import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { exactTime } from '../ui/format.js';
import { liveList } from '../ui/live-list.js';
import { actions, badge, facts, heading, hint, link, note, row, table, when } from '../ui/widgets.js';
import { changedProperties, isReshaped, whatItDid } from './revision-words.js';
import { settlingNotice } from './settling.js';

const PAGE_ITEMS = 20;

/** Without a `revision` it opens on the newest. It is given `isRestored` after a restore. */
export async function fenceHistory(app, page) {
  const { params, given, lifetime } = page;
  const id = params.id ?? '';
  const target = path`fences/${id}/revisions`;
  const [{ newest, later, chosen, earlier }, nameOfKey] = await Promise.all([
    revisionsAround(target, Number(params.revision) || Infinity, lifetime),
    keyNamer(app, lifetime),
  ]);
  const [before, after] = [earlier?.feature, chosen.feature];
  const named = newest.feature ?? after ?? before;
  const name = named ? nameOf(named) : id;
  if (named) FENCES.learn([named]);
  const author = ({ key_id: keyId, feature }) =>
    keyId ? nameOfKey(keyId) : feature ? 'an unknown key' : 'the service, at its “Delete on”';

  const shapes = [
    after && { fence: after, style: OUTLINES.chosen, text: `Revision ${chosen.revision}` },
    before &&
      isReshaped(before, after) && { fence: before, style: OUTLINES.former, text: `Revision ${earlier.revision}` },
  ].filter(Boolean);
  app.fences.hideAll(lifetime);
  drawOutlines(app.stage, lifetime, shapes);
  app.fences.fit(shapes.map(({ fence }) => fence));

  const revisions = liveList(page, {
    label: 'Revisions',
    target,
    pageItems: PAGE_ITEMS,
    prepare: () => {},
    render: (each) => {
      const item = row(each.revision, href('history', { id, revision: each.revision, page: params.page }), {
        title: `${each.revision}. ${whatItDid(each)}`,
        detail: `by ${author(each)}`,
        end: when(each.saved_at),
        figure: each.void ? badge('undone', 'neutral') : !each.settled && badge('settling', 'pending'),
      });
      item.firstChild.setAttribute('aria-current', each.revision === chosen.revision);
      return item;
    },
    whenEmpty: () => 'None are kept.',
  });
  const back = newest.feature ? { label: name, href: href('fence', { id }) } : app.backTo('fences', 'Fences');
  return [
    heading(`History of ${name}`, back),
    settlingNotice(lifetime, [id], given.isRestored),
    !newest.feature && note('advice', 'This fence is deleted.', app.canEdit && ' Choose a revision to restore it.'),
    el('h3', {}, `Revision ${chosen.revision}`),
    chosen.void && note('advice', 'A restore undid this revision, so it was never in force.'),
    facts({ What: whatItDid(chosen), When: exactTime(chosen.saved_at), By: author(chosen) }),
    legendOf(shapes),
    before && after && differences(before, after),
    app.canEdit && later && actions(restorer(id, chosen, later)),
    el('h3', {}, 'All revisions'),
    revisions.element,
  ];
}

/** The list is newest first, so this reads it until it has passed the one with that number. */
async function revisionsAround(target, number, signal) {
  let { items, next } = await list(target, PAGE_ITEMS, { signal });
  const [newest] = items;
  const wanted = Math.min(number, newest.revision);
  while (next && items.at(-1).revision >= wanted) {
    const more = await call('GET', target, { query: { cursor: next }, signal });
    [items, next] = [[...items.slice(-2), ...more.items], more.next];
  }
  const index = items.findIndex(({ revision }) => revision === wanted);
  if (index < 0) throw new ApiError(`Revision ${number} is no longer kept.`, { status: 404 });
  return { newest, later: items[index - 1], chosen: items[index], earlier: items[index + 1] };
}

function legendOf(shapes) {
  const key = ({ style, text }) =>
    el('li', {}, el('i', { style: { background: style.color } }), text, style.dashArray && ', the shape before');
  return shapes.length > 0 && el('ul', { class: 'legend', 'aria-label': 'Shapes' }, shapes.map(key));
}

function differences(before, after) {
  const changed = changedProperties(before, after);
  if (changed.length > 0) return table('Changes', { Changed: 'words', Before: 'words', After: 'words' }, changed);
  return hint(isReshaped(before, after) ? 'Only the shape changed.' : 'The fence itself did not change.');
}

/** A restore goes by whole seconds. */
function restorer(id, chosen, later) {
  const secondOf = (revision) => Math.floor(Date.parse(revision.saved_at) / 1000);
  if (secondOf(chosen) === secondOf(later))
    return hint('The next revision was saved in the same second, so the two can only be undone together.');
  return link('Restore this revision', href('restore', { id, to: later.saved_at }), { kind: 'button', keepMap: true });
}
