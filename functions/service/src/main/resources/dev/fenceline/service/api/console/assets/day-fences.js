// The fences along an asset's day, as they were when they judged it. Today's would mislead.

import { list, LONG_TIMEOUT_MILLIS, path } from '../client/api.js';
import { nameOf } from '../map/fence-shape.js';
import { drawOutlines, OUTLINES } from '../map/outlines.js';
import { href } from '../shell/address.js';
import { iso } from '../ui/calendar.js';
import { el, update } from '../ui/dom.js';
import { number } from '../ui/format.js';
import { link, note } from '../ui/widgets.js';

const MAX_REVISIONS = 2000;
const MAX_NAMED = 5;

/** Gives the `element` that names the fences which have changed since, and `load(signal)`. */
export function dayFences(app, lifetime, assetId, { since, until }) {
  const element = el('div');
  let drawn = null;
  let drawnGist = null;
  lifetime.addEventListener('abort', () => drawn?.abort());

  const load = async (signal) => {
    const options = { query: { since: iso(since), until: iso(until) }, signal, timeoutMillis: LONG_TIMEOUT_MILLIS };
    const { items, next } = await list(path`assets/${assetId}/track/fences`, MAX_REVISIONS, options);
    signal.throwIfAborted();
    const gist = JSON.stringify(items.map(({ feature, revision, current }) => [feature.id, revision, current]));
    if (gist === drawnGist) return;
    drawnGist = gist;
    drawn?.abort();
    drawn = new AbortController();
    drawOutlines(
      app.stage,
      drawn.signal,
      items.map((item) => shapeOf(app, item)),
    );
    const former = items.filter(({ current }) => !current);
    update(
      element,
      former.length > 0 && describe(former),
      Boolean(next) && note('warning', `Only ${number(MAX_REVISIONS)} of this day’s fences are drawn.`),
    );
  };
  return { element, load };
}

function shapeOf(app, item) {
  const { feature, revision, current } = item;
  const { id } = feature;
  return {
    fence: feature,
    style: current ? OUTLINES.usual : OUTLINES.former,
    text: titleOf(item),
    open: () => (current ? app.go('fence', { id }, { keepMap: true }) : app.go('history', { id, revision })),
  };
}

function titleOf({ feature, revision, current }) {
  return current ? nameOf(feature) : `${nameOf(feature)}, revision ${revision}`;
}

function describe(former) {
  const toHistory = (item, index) => [
    index > 0 && '; ',
    link(titleOf(item), href('history', { id: item.feature.id, revision: item.revision })),
  ];
  return note(
    'advice',
    'Fences are drawn as they were then. Those in dashed orange have since been edited or deleted: ',
    former.slice(0, MAX_NAMED).map(toHistory),
    former.length > MAX_NAMED && `; and ${number(former.length - MAX_NAMED)} more`,
    '.',
  );
}
