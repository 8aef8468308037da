// Controls that take ids and offer names. See `controls.js` for what a control is, and `names.js` for a directory.

import { combobox } from './combobox.js';
import { wordsHolding } from './controls.js';
import { el, fill } from './dom.js';
import { number } from './format.js';
import { field, input } from './forms.js';
import { labelOf } from './wording.js';

const MAX_OFFERED = 8;
const MAX_SHOWN_CHIPS = 50;
/** A longer list that is pasted is taken to hold ids, as from a spreadsheet, and is not looked up line by line. */
const MAX_IDENTIFIED_LINES = 50;

function namesOffered(directory) {
  return async (text, signal) =>
    (await directory.search(text, MAX_OFFERED, signal)).map(({ id, name }) => ({
      id,
      title: name,
      detail: name !== id && id,
    }));
}

/** One fence or asset. Text that names none is kept as an id, with a warning: it may be gone, or still to come. */
export function picker(name, directory, id, placeholder = 'all') {
  let chosen = { id: id || null, text: id ? directory.nameFor(id) : '' };
  const box = input(name, chosen.text, { placeholder });
  // It appears as the box loses the focus. On a line of its own, it would move a button from under the pointer.
  const warning = el('small', { class: 'caution beside-label', role: 'status' });
  const choose = (option) => {
    chosen = { id: option.id, text: (box.value = option.title) };
    fill(warning);
    box.dispatchEvent(new Event('change', { bubbles: true }));
  };
  const read = async () => {
    const text = box.value.trim();
    if (text === chosen.text.trim()) return chosen.id;
    const found = text === '' ? null : await directory.identify(text, name);
    if (text !== box.value.trim()) return read();
    fill(warning, text !== '' && !found && 'not found');
    chosen = { id: found ?? (text || null), text };
    return chosen.id;
  };
  // A failure is reported when the form is read.
  box.addEventListener('change', () => read().catch(() => {}));
  const element = field(labelOf(name), combobox(box, { suggest: namesOffered(directory), choose }));
  element.append(warning);
  return { name, element, read };
}

/**
 * A list, shown as chips. It holds the ids of a `directory`, or else words, with those of `words()` on offer. Beside
 * what every control has, it gives the set that is `held`, and `addAll(values)`.
 */
export function listPicker(name, values, { directory, words = () => [], placeholder, hint }) {
  const held = new Set(values);
  const unknown = new Set();
  const box = input(name, '', { placeholder });
  const chips = el('ul', { class: 'chips', 'aria-label': `${labelOf(name)}, chosen` });
  const warning = el('small', { class: 'caution', role: 'status' });
  let adding = Promise.resolve();

  const chip = (value) => {
    const title = directory?.nameFor(value) ?? value;
    const remove = () => {
      held.delete(value);
      changed();
      box.focus();
    };
    return el(
      'li',
      {},
      el('span', {}, title),
      el('button', { type: 'button', 'aria-label': `Remove ${title}`, onclick: remove }, '×'),
    );
  };
  const render = () => {
    const more = held.size - MAX_SHOWN_CHIPS;
    fill(
      chips,
      more > 0 && el('li', {}, el('span', {}, `${number(more)} more`)),
      [...held].slice(-MAX_SHOWN_CHIPS).map(chip),
    );
    const stranger = [...unknown].findLast((value) => held.has(value));
    fill(warning, stranger && `No ${directory.noun} has the name or id “${stranger}” yet, so it is kept as an id.`);
  };
  const changed = () => {
    render();
    box.dispatchEvent(new Event('change', { bubbles: true }));
  };
  const addLines = async (text) => {
    // An id or a name may hold a comma, and so may a word that is already in use.
    const lines = text
      .split(directory || [...words()].includes(text.trim()) ? '\n' : /[\n,;]/)
      .map((line) => line.trim())
      .filter(Boolean);
    for (const line of lines) {
      const id = directory && lines.length <= MAX_IDENTIFIED_LINES ? await directory.identify(line, name) : line;
      if (id === null) unknown.add(line);
      held.add(id ?? line);
    }
    if (box.value === text) box.value = '';
    if (lines.length > 0) changed();
  };
  const add = (text) => {
    adding = addLines(text).catch((error) => fill(warning, error.message));
  };
  const choose = ({ id, title }) => {
    held.add(id ?? title);
    box.value = '';
    changed();
  };

  const suggest = directory ? namesOffered(directory) : (text) => wordsHolding(text, words());
  const element = field(labelOf(name), combobox(box, { suggest, choose }), hint);
  box.parentElement.after(chips, warning);
  box.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.defaultPrevented || box.value === '') return;
    event.preventDefault();
    add(box.value);
  });
  box.addEventListener('paste', (event) => {
    const text = event.clipboardData.getData('text');
    if (!text.includes('\n')) return;
    event.preventDefault();
    add(text);
  });
  render();
  directory?.load([...held].slice(-MAX_SHOWN_CHIPS)).then(render);

  const read = async () => {
    await adding;
    await addLines(box.value);
    return held.size > 0 ? [...held] : null;
  };
  const addAll = (others) => {
    others.forEach((value) => held.add(value));
    changed();
  };
  return { name, element, read, held, addAll };
}
