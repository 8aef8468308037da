// Imports a file that is dropped on the page or picked, after showing what it would create and replace.

import { FENCES } from '../client/names.js';
import { Dots } from '../map/dots.js';
import { boundsOf, shapeLayer } from '../map/fence-shape.js';
import { choiceControl, readAll, textControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { count, listed, number } from '../ui/format.js';
import { form, group, outcome, pair } from '../ui/forms.js';
import { actions, button, empty, heading, hint, note } from '../ui/widgets.js';
import { withNames } from '../ui/wording.js';
import { ImportFile } from './import-file.js';

const MAX_LISTED = 100;
const MAX_PREVIEWED = 2000;
const COLOURS = { create: '#2350c8', replace: '#c76a00' };

export function acceptDroppedFiles(app) {
  const hasFiles = (event) => event.dataTransfer.types.includes('Files');
  document.addEventListener('dragover', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  document.addEventListener('dragleave', (event) => event.relatedTarget || document.body.classList.remove('dropping'));
  document.addEventListener('drop', (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove('dropping');
    app.go('import', {}, { given: { files: [...event.dataTransfer.files] } });
  });
}

export function filePicker(app) {
  const onchange = () => picker.files.length > 0 && app.go('import', {}, { given: { files: [...picker.files] } });
  const picker = el('input', { type: 'file', hidden: true, onchange });
  return [button('Import file', () => picker.click()), picker];
}

/** It is given the `files`, which an address cannot hold. */
export function fenceImport(app, page) {
  const {
    given: { files = [] },
    lifetime,
  } = page;
  const back = app.backTo('fences', 'Fences');
  if (files.length !== 1) {
    const advice =
      files.length > 1
        ? note('error', 'Drop one file at a time. The parts of a Shapefile go together in one zip.')
        : empty(
            'Choose a file of fences, or drop it on this page: GeoJSON, KML, CSV, xlsx, GeoPackage, a zipped Shapefile and more.',
          );
    return [heading('Import', back), advice, actions(filePicker(app))];
  }

  // These messages name the file's own columns, which are spelt as in the API.
  const result = outcome((message) => message);
  const progress = (activity, done, total) =>
    result.show(hint(`${activity} the file…`), el('progress', { max: total, value: done }));
  const file = new ImportFile(files[0], lifetime, progress);
  const controls = [
    textControl('name_property', '', { placeholder: 'found by itself' }),
    textControl('crs', '', { label: 'Coordinate system', placeholder: 'as the file says' }),
  ];
  const layerChoice = el('div');
  let previewed = new AbortController();
  const clearMap = () => previewed.abort();
  lifetime.addEventListener('abort', clearMap);

  const fail = (error) => {
    options.querySelector('details').open = true;
    throw error;
  };
  const offerLayers = async () => {
    const layers = Object.fromEntries((await file.layers()).map((layer) => [layer, layer]));
    const control = choiceControl('layer', '', { '': 'Choose…', ...layers }, { label: 'Layer or sheet' });
    controls.push(control);
    fill(layerChoice, control.element).onchange = () => options.requestSubmit();
  };
  const preview = async () => {
    clearMap();
    progress('Reading');
    const chosen = await readAll(controls);
    let plan;
    try {
      plan = await file.preview(chosen, MAX_PREVIEWED);
    } catch (error) {
      if (error.code !== 'layer_needed') fail(error);
      if (!layerChoice.firstChild) await offerLayers();
      return result.show(note('advice', 'The file has several layers or sheets. Choose the one with the fences.'));
    }
    lifetime.throwIfAborted();
    previewed = new AbortController();
    draw(app, previewed.signal, plan);
    result.show(
      describePlan(plan, () => result.run(() => save(chosen))),
      remarks(plan),
    );
  };
  const save = async (chosen) => {
    page.askBeforeLeaving('Stop the import? What has been saved stays.');
    progress('Saving');
    try {
      const saved = await file.save(chosen);
      options.hidden = true;
      clearMap();
      result.show(note('ok', `Saved ${count(saved.create.length + saved.replace.length, 'fence')}.`), remarks(saved));
    } catch (error) {
      fail(new Error(`${error.message} Some fences may have been saved. Reading the file again shows what is left.`));
    } finally {
      page.askBeforeLeaving(null);
      await app.fences.refresh();
    }
  };

  const options = form(
    result,
    preview,
    layerChoice,
    group(
      'How to read it',
      false,
      pair(controls.map(({ element }) => element)),
      actions(el('button', {}, 'Read it again')),
    ),
  );
  result.run(preview);
  return [heading(`Import ${files[0].name}`, back), options, result.element];
}

function draw(app, lifetime, plan) {
  const fences = ['replace', 'create'].flatMap((fate) =>
    plan[fate]
      .filter(({ geometry }) => geometry)
      .slice(0, MAX_PREVIEWED)
      .map((fence) => ({ ...fence, properties: fence, colour: COLOURS[fate] })),
  );
  app.fences.fit(fences);
  const renderer = app.stage.add(lifetime, L.canvas({ pane: 'track' }));
  const nearLng = app.stage.map.getCenter().lng;
  const style = { renderer, weight: 2, fillOpacity: 0.2, interactive: false, pmIgnore: true };
  const layers = fences.map((fence) => shapeLayer(fence, nearLng, { ...style, color: fence.colour }));
  app.stage.add(lifetime, L.layerGroup(layers));
  // The dot keeps a small shape in sight, and names it when pointed at.
  app.stage.addDots(lifetime, new Dots('pings', () => {})).show(
    fences.map(({ id, name, colour }, index) => ({
      position: boundsOf(layers[index]).getCenter(),
      title: () => name ?? id,
      style: { shape: 'diamond', colour, radius: 5 },
    })),
  );
}

function describePlan({ create, replace, unchanged }, start) {
  const changes = create.length + replace.length;
  if (changes === 0) {
    return unchanged > 0
      ? note('ok', `Nothing to import: you already have the file’s ${count(unchanged, 'fence')}, exactly so.`)
      : note('error', 'There is no fence in the file.');
  }
  const replacement = ({ id, name, replaces_name: oldName }) => {
    const [old, next] = [oldName ?? id, name ?? id];
    return old === next ? old : `${old}, by ${next}`;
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
      changes > MAX_PREVIEWED && ' The map shows only the first few thousand.',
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

function remarks({ create, replace, skipped, warnings }) {
  const names = new Map([...create, ...replace].map(({ id, name }) => [id, name ?? id]));
  const about = (subject, message) => (subject ? `${subject}: ` : '') + withNames(message, names);
  return [
    listing(
      'warning',
      `${count(skipped.length, 'feature is', 'features are')} left out:`,
      skipped,
      ({ id, name, message }) => about(name ?? id, message),
    ),
    listing('warning', `${count(warnings.length, 'warning')}:`, warnings, ({ fence_id: id, message }) =>
      about(id && (names.get(id) ?? FENCES.nameFor(id)), message),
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
