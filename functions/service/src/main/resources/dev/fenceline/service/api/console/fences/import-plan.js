// What an import will do, or has done: on the map, and in words.

import { FENCES } from '../client/names.js';
import { Dots } from '../map/dots.js';
import { boundsOf, shapeLayer } from '../map/fence-shape.js';
import { el } from '../ui/dom.js';
import { count, listed, number } from '../ui/format.js';
import { actions, button, hint, note } from '../ui/widgets.js';
import { LABELS, withNames } from '../ui/wording.js';

export const MAX_PREVIEWED = 2000;
/** The ways to read a file. The service's messages call them by the command line's flags. */
export const OPTION_LABELS = {
  layer: 'Layer or sheet',
  name_property: 'Column of names',
  crs: 'Coordinate system',
  replace: 'Replace fences whole',
};
const MAX_LISTED = 100;
const COLOURS = { create: '#2350c8', replace: '#c76a00' };

/** Unlike in other messages, the API's names stay: here they are those of the file's own columns. */
export function inImportWords(message, names = new Map()) {
  const label = (whole, flag, word) => `“${OPTION_LABELS[word ?? flag.replace('-', '_')]}”`;
  return withNames(message, names).replace(/--(layer|name-property|crs)\b|(?<=import with )(replace)\b/g, label);
}

/** Gives the number of fences drawn. The service sends shapes for only the first of a large file. */
export function drawPlan(app, lifetime, plan) {
  const shaped = (fate) =>
    plan[fate]
      .filter(({ geometry }) => geometry)
      .map((fence) => ({ ...fence, properties: fence, colour: COLOURS[fate] }));
  const fences = [...shaped('replace'), ...shaped('create')].slice(0, MAX_PREVIEWED);
  app.fences.fit(fences);
  const renderer = app.stage.add(lifetime, L.canvas({ pane: 'track' }));
  const nearLng = app.stage.map.getCenter().lng;
  const style = { renderer, weight: 2, fillOpacity: 0.2, interactive: false, pmIgnore: true };
  const layers = fences.map((fence) => shapeLayer(fence, nearLng, { ...style, color: fence.colour }));
  app.stage.add(lifetime, L.layerGroup(layers));
  // The dot keeps a small shape in sight.
  const dots = fences.map(({ id, name, colour }, index) => ({
    position: boundsOf(layers[index]).getCenter(),
    title: () => name ?? id,
    style: { shape: 'diamond', colour, radius: 5 },
  }));
  app.stage.addDots(lifetime, new Dots('pings', () => {})).show(dots);
  app.stage.labels.show(
    'preview-label',
    dots.map(({ position, title }) => ({ position, text: title() })),
  );
  lifetime.addEventListener('abort', () => app.stage.labels.show('preview-label', []));
  return fences.length;
}

export function describePlan({ create, replace, unchanged }, drawn, start) {
  const changes = create.length + replace.length;
  if (changes === 0) {
    return unchanged > 0
      ? note('ok', `Nothing to import: you already have the file’s ${count(unchanged, 'fence')}, exactly so.`)
      : note('error', 'There is no fence in the file.');
  }
  const replacement = ({ id, name, replaces_name: oldName, fields }) => {
    const [old, next] = [oldName ?? id, name ?? id];
    const changes = fields?.map((field) => (Object.hasOwn(LABELS, field) ? LABELS[field] : field));
    return (old === next ? old : `${old}, by ${next}`) + (changes ? ` (${whatChanges(changes)})` : '');
  };
  const key = (fate, text) => el('li', {}, el('i', { style: { background: COLOURS[fate] } }), text);
  const does = [
    create.length > 0 && `add ${number(create.length)}`,
    replace.length > 0 && `replace ${number(replace.length)}`,
  ];
  return [
    el(
      'ul',
      { class: 'legend' },
      create.length > 0 && key('create', count(create.length, 'new fence')),
      replace.length > 0 && key('replace', `${count(replace.length, 'fence')} to replace`),
    ),
    hint(
      'Nothing is saved yet.',
      unchanged > 0 && ` ${count(unchanged, 'other is', 'others are')} unchanged.`,
      drawn < changes && ` The map shows only ${number(drawn)} of them.`,
    ),
    actions(button(`Import: ${listed(does.filter(Boolean))}`, start, 'primary')),
    listing(
      'warning',
      'These fences have the same ids as some in the file, and will be replaced:',
      replace,
      replacement,
    ),
    listing('advice', 'These are new:', create, ({ id, name }) => name ?? id),
  ];
}

function whatChanges(labels) {
  return labels.length > 0 ? `changes ${listed(labels)}` : 'the same, from an earlier date';
}

export function remarks({ create, replace, skipped, warnings }, namesakes = []) {
  const names = new Map([...create, ...replace].map(({ id, name }) => [id, name ?? id]));
  const text = ({ fence_id: id, message }) =>
    (id ? `${names.get(id) ?? FENCES.nameFor(id)}: ` : '') + inImportWords(message, names);
  return [
    listing(
      'warning',
      'You already have fences with these names, under other ids. They stay, so the same place may be there twice:',
      namesakes,
      ({ name }) => name,
    ),
    listing(
      'advice',
      'How it was read:',
      warnings.filter(({ fence_id: id }) => !id),
      text,
    ),
    listing('warning', 'Left out:', skipped, text),
    listing(
      'warning',
      'Warnings:',
      warnings.filter(({ fence_id: id }) => id),
      text,
    ),
  ];
}

function listing(kind, title, items, textOf) {
  const lines = items.slice(0, MAX_LISTED).map(textOf);
  if (items.length > MAX_LISTED) lines.push(`and ${number(items.length - MAX_LISTED)} more`);
  return (
    items.length > 0 &&
    note(
      kind,
      title,
      el(
        'ul',
        { class: 'listing', tabindex: 0 },
        lines.map((line) => el('li', {}, line)),
      ),
    )
  );
}
