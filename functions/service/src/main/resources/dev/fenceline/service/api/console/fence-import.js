// Imports a file that is dropped on the page or picked, in pieces that fit a request.

import { call } from './api.js';
import { el, fill } from './dom.js';
import { readFenceFile } from './fence-file.js';
import { count } from './format.js';
import { actions, button, heading, hint, note } from './widgets.js';

/** The answer repeats the fences, and must fit Lambda's limit too. */
const PIECE_CHARACTERS = 1_000_000;
const MAX_LISTED = 50;
const MAX_FITTED_FENCES = 5000;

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
    app.open(fenceImport, [...event.dataTransfer.files]);
  });
}

export function filePicker(app) {
  const picker = el('input', {
    type: 'file',
    hidden: true,
    onchange: () => picker.files.length > 0 && app.open(fenceImport, [...picker.files]),
  });
  return [button('Import file', () => picker.click()), picker];
}

async function fenceImport(app, lifetime, files) {
  const title = heading(`Import ${files[0].name}`, { label: 'Fences', go: app.showFences });
  let file;
  try {
    if (files.length > 1) throw new Error('Drop one file at a time.');
    file = await readFenceFile(files[0]);
  } catch (error) {
    return [title, note('error', error.message)];
  }
  const start = async () => {
    app.askBeforeLeaving('Stop the import? What has been saved stays.');
    await send(app, lifetime, file, report);
    if (!lifetime.aborted) app.askBeforeLeaving(null);
  };
  const report = el(
    'div',
    { role: 'status' },
    file.features.length === 0
      ? note('error', 'There is no fence in the file.')
      : [
          el('p', {}, 'A fence with the same id as one in the file is replaced. A feature with no id takes its name.'),
          actions(button(`Import ${count(file.features.length, 'fence')}`, start, 'primary')),
        ],
  );
  return [title, report, listed(`${count(file.skipped.length, 'feature is', 'features are')} left out:`, file.skipped)];
}
fenceImport.section = 'Fences';

async function send(app, lifetime, { features, crs }, report) {
  const saved = [];
  const warnings = [];
  let failure = null;
  for (const piece of pieces(features)) {
    if (lifetime.aborted) break;
    fill(
      report,
      hint(`Saved ${count(saved.length, 'fence')} so far…`),
      el('progress', { max: features.length, value: saved.length }),
    );
    try {
      const answer = await call('POST', 'fences', { body: { type: 'FeatureCollection', crs, features: piece } });
      answer.items.forEach((fence) => saved.push(fence));
      answer.warnings.forEach(({ fence_id: id, message }) => warnings.push(`${id}: ${message}`));
    } catch (error) {
      failure = error;
      break;
    }
  }
  const stride = Math.ceil(saved.length / MAX_FITTED_FENCES);
  if (!lifetime.aborted) app.fences.fit(saved.filter((_, index) => index % stride === 0));
  await app.fences.refresh();
  fill(
    report,
    failure
      ? note(
          'error',
          `${failure.message} The import stopped after saving ${count(saved.length, 'fence')} of ${features.length.toLocaleString('en')}. Once the cause is mended, importing again completes it.`,
        )
      : note('ok', `Saved ${count(saved.length, 'fence')}.`),
    listed(`${count(warnings.length, 'warning')}:`, warnings),
  );
}

/** A fence larger than a piece goes alone. */
function* pieces(features) {
  let piece = [];
  let characters = 0;
  for (const feature of features) {
    const size = JSON.stringify(feature).length;
    if (piece.length > 0 && characters + size > PIECE_CHARACTERS) {
      yield piece;
      [piece, characters] = [[], 0];
    }
    piece.push(feature);
    characters += size;
  }
  if (piece.length > 0) yield piece;
}

function listed(title, lines) {
  return (
    lines.length > 0 &&
    note(
      'warning',
      title,
      el(
        'ul',
        {},
        lines.slice(0, MAX_LISTED).map((line) => el('li', {}, line)),
        lines.length > MAX_LISTED && el('li', {}, `and ${lines.length - MAX_LISTED} more`),
      ),
    )
  );
}
