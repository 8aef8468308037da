// Imports a file that is dropped on the page or picked, after showing what it would create and replace.

import { settled } from '../client/poll.js';
import { effectControl } from '../past/effect-control.js';
import { settlingNotice } from '../past/settling.js';
import { boxControl, choiceControl, readAll, textControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { count } from '../ui/format.js';
import { form, group, outcome, pair } from '../ui/forms.js';
import { actions, button, empty, heading, hint, note } from '../ui/widgets.js';
import { ImportFile } from './import-file.js';
import { describePlan, drawPlan, inImportWords, MAX_PREVIEWED, OPTION_LABELS, remarks } from './import-plan.js';
import { namesakesOf } from './namesakes.js';

const TYPING_MILLIS = 600;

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

  const result = outcome(inImportWords);
  const progress = (activity, done, total) =>
    result.show(hint(`${activity} the file…`), el('progress', { max: total, value: done }));
  const file = new ImportFile(files[0], lifetime, progress);
  const controls = [
    textControl('name_property', '', { label: OPTION_LABELS.name_property, placeholder: 'found by itself' }),
    textControl('crs', '', { label: OPTION_LABELS.crs, placeholder: 'as the file says' }),
  ];
  const textFields = pair(controls.map(({ element }) => element));
  const whole = boxControl('replace', false, {
    label: OPTION_LABELS.replace,
    hint: 'Otherwise a stored fence keeps the rules, consumers and data that the file does not give.',
  });
  const effect = effectControl();
  controls.push(whole, effect);
  whole.element.onchange = () => options.requestSubmit();
  // A date changes as each digit is typed, so it is read once that has paused.
  effect.element.onchange = settled(TYPING_MILLIS, () => effect.isReady() && result.run(preview));
  const layerChoice = el('div');
  let previewed = new AbortController();
  const clearMap = () => previewed.abort();
  lifetime.addEventListener('abort', clearMap);

  const fail = (error) => {
    options.querySelector('details').open = true;
    throw error;
  };
  let layers = null;
  const offerLayers = async () => {
    layers = await file.layers();
    if (layers.length < 2) return;
    const choices = { '': 'Choose…', ...Object.fromEntries(layers.map((layer) => [layer, layer])) };
    const control = choiceControl('layer', '', choices, { label: OPTION_LABELS.layer });
    controls.push(control);
    fill(layerChoice, control.element).onchange = () => options.requestSubmit();
  };
  /** `changed` says why an earlier preview no longer holds. */
  const preview = async (changed) => {
    clearMap();
    progress('Reading');
    if (!layers) await offerLayers();
    const chosen = await readAll(controls);
    let plan;
    try {
      plan = await file.preview(chosen, MAX_PREVIEWED);
    } catch (error) {
      if (error.code !== 'layer_needed') fail(error);
      return result.show(note('advice', 'The file has several layers or sheets. Choose the one with the fences.'));
    }
    const namesakes = await namesakesOf(plan, lifetime);
    lifetime.throwIfAborted();
    previewed = new AbortController();
    const drawn = drawPlan(app, previewed.signal, plan);
    result.show(
      changed && note('warning', `${changed} This is what importing would do now.`),
      describePlan(plan, drawn, () => result.run(() => saveAsPreviewed(chosen, plan))),
      remarks(plan, namesakes),
    );
  };
  const saveAsPreviewed = async (chosen, plan) => {
    if (JSON.stringify(await readAll(controls)) !== JSON.stringify(chosen))
      return preview('Nothing was imported, because you changed its options.');
    page.askBeforeLeaving('Stop the import? What has been saved stays.');
    progress('Saving');
    try {
      const saved = await file.save(chosen, plan);
      options.hidden = true;
      clearMap();
      const lastIds = [saved.create, saved.replace].flatMap((part) => part.slice(-1)).map(({ id }) => id);
      result.show(
        note('ok', `Saved ${count(saved.create.length + saved.replace.length, 'fence')}.`),
        chosen.effective_from && settlingNotice(lifetime, lastIds, true),
        remarks(saved),
      );
    } catch (error) {
      if (error.code === 'changed_since_preview') return preview(inImportWords(error.message));
      fail(
        new Error(
          `${inImportWords(error.message)} Some fences may have been saved. Reading the file again shows what is left.`,
        ),
      );
    } finally {
      page.askBeforeLeaving(null);
      await app.fences.refresh();
    }
  };

  const options = form(
    result,
    preview,
    layerChoice,
    group('How to read it', false, textFields, actions(el('button', {}, 'Read it again'))),
    whole.element,
    effect.element,
  );
  result.run(preview);
  return [heading(`Import ${files[0].name}`, back), options, result.element];
}
