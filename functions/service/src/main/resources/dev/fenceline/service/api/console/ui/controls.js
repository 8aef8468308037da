// Controls for the API's fields. Each has the field's `name`, an `element`, and `read()`, which gives the value to send,
// at once or as a promise. Null stands for an empty control, and so for the default.

import { parseJson } from '../client/api.js';
import { addDays, BROWSER_ZONE, instantOf, iso, wallTime, zoneNamed } from './calendar.js';
import { combobox } from './combobox.js';
import { el } from './dom.js';
import { dayInput, field, FieldError, input, numberInput, select } from './forms.js';
import { labelOf } from './wording.js';

const MAX_WORDS_OFFERED = 50;

function control(name, content, read, { label = labelOf(name), hint } = {}) {
  return { name, element: field(label, content, hint), read };
}

export function textControl(name, value, { label, hint, ...attributes } = {}) {
  const box = input(name, value, attributes);
  return control(name, box, () => box.value.trim() || null, { label, hint });
}

export function numberControl(name, value, placeholder, hint) {
  const box = numberInput(name, value, { placeholder, min: 0 });
  return control(name, box, () => (box.value === '' ? null : box.valueAsNumber), { hint });
}

export function choiceControl(name, value, options, wording) {
  const menu = select(name, value, options);
  return control(name, menu, () => menu.value || null, wording);
}

export function boxControl(name, isChecked, wording) {
  const box = input(name, null, { type: 'checkbox', checked: Boolean(isChecked) });
  return control(name, box, () => box.checked, wording);
}

export function jsonControl(name, value, hint) {
  const area = el(
    'textarea',
    { name, rows: 2, class: 'code', spellcheck: 'false', placeholder: '{"site": 42}' },
    value && JSON.stringify(value),
  );
  const read = () => {
    try {
      return area.value.trim() === '' ? null : parseJson(area.value);
    } catch {
      throw new FieldError(name, `“${labelOf(name)}” must be a JSON object, such as ${area.placeholder}.`);
    }
  };
  return control(name, area, read, { hint });
}

export function dayControl(name, value, label) {
  const box = dayInput(name, value, { required: true });
  const read = () => {
    if (!box.validity.valid) throw new FieldError(name, `“${label}” needs a whole date, from the year 2000 on.`);
    return box.value;
  };
  return control(name, box, read, { label });
}

/**
 * An instant, as a day and a time in the browser's zone. A day alone means its start, or with `isEnd` its end.
 */
export function instantControl(name, value, { label = labelOf(name), isEnd = false } = {}) {
  let [day, time] = value && Date.parse(value) ? wallTime(value).split('T') : ['', ''];
  if (time === '00:00:00' && isEnd) day = addDays(day, -1);
  const dayBox = dayInput(name, day);
  const timeBox = input(`${name}_time`, time === '00:00:00' ? '' : time.slice(0, 5), {
    type: 'time',
    'aria-label': `${label}, time`,
  });
  const read = () => {
    if (!dayBox.validity.valid || (timeBox.value && !dayBox.value)) {
      throw new FieldError(name, `“${label}” needs a whole date, from the year 2000 on.`);
    }
    if (!timeBox.validity.valid) throw new FieldError(timeBox.name, `“${label}” needs a whole time, or none.`);
    if (!dayBox.value) return null;
    return iso(
      timeBox.value ? instantOf(dayBox.value, timeBox.value) : instantOf(addDays(dayBox.value, isEnd ? 1 : 0)),
    );
  };
  return control(name, el('div', { class: 'inline instant' }, dayBox, timeBox), read, { label });
}

/** Text, with suggestions from the list that `words()` gives. */
export function wordControl(name, value, words, { label, placeholder } = {}) {
  const box = input(name, value, { placeholder });
  const choose = ({ title }) => {
    box.value = title;
    box.dispatchEvent(new Event('change', { bubbles: true }));
  };
  const content = combobox(box, { suggest: (text) => wordsHolding(text, words()), choose });
  return control(name, content, () => box.value.trim() || null, { label });
}

export function zoneControl(name, value) {
  const zones = () => [...new Set([BROWSER_ZONE, 'UTC', ...Intl.supportedValuesOf('timeZone')])];
  const text = wordControl(name, value ?? BROWSER_ZONE, zones, { label: 'Time zone', placeholder: BROWSER_ZONE });
  const read = () => {
    // The service knows spellings that the browser does not.
    if (value && text.read() === value) return value;
    const zone = zoneNamed(text.read() ?? BROWSER_ZONE);
    if (!zone) throw new FieldError(name, `“${text.read()}” is no time zone. Choose one such as Europe/Berlin.`);
    return zone;
  };
  return { ...text, read };
}

/** As options of a combobox. A space finds an underscore, as in `America/New_York`. */
export function wordsHolding(text, words) {
  const plain = (word) => word.toLowerCase().replaceAll('_', ' ');
  return [...words]
    .filter((word) => plain(word).includes(plain(text)))
    .slice(0, MAX_WORDS_OFFERED)
    .map((title) => ({ title }));
}

/** The values of some controls, by name. */
export async function readAll(controls) {
  return Object.fromEntries(await Promise.all(controls.map(async ({ name, read }) => [name, await read()])));
}
