// The parts that the panel's views are made of.

import { el, fill } from './dom.js';
import { time } from './format.js';

let lastId = 0;

export function button(label, onclick, kind) {
  return el('button', { type: 'button', class: kind, onclick }, label);
}

export function link(label, onclick) {
  return button(label, onclick, 'link');
}

export function actions(...buttons) {
  return el('div', { class: 'actions' }, buttons);
}

/** A view's title, which takes the keyboard when the view opens. */
export function heading(title, back) {
  return el('div', { class: 'heading' }, back && link(`‹ ${back.label}`, back.go), el('h2', { tabindex: -1 }, title));
}

export function hint(...text) {
  return el('p', { class: 'hint' }, text);
}

/** `kind` is ok, warning or error. */
export function note(kind, ...content) {
  return el('div', { class: `note ${kind}` }, content);
}

export function badge(word, kind = word) {
  return el('span', { class: `badge ${kind}` }, word);
}

export function when(iso) {
  return el('time', { datetime: iso, title: iso }, time(iso));
}

/** Rows of a name and a value. Rows with no value are left out. */
export function facts(rows) {
  const given = Object.entries(rows).filter(([, value]) => value);
  return el(
    'dl',
    {},
    given.map(([name, value]) => [el('dt', {}, name), el('dd', {}, value)]),
  );
}

/** A list item that opens something. */
export function row(key, open, { lead, title, detail, end }) {
  const text = el('span', { class: 'row-text' }, el('strong', {}, title), detail && el('small', {}, detail));
  return el('li', { 'data-key': key }, el('button', { type: 'button', class: 'row', onclick: open }, lead, text, end));
}

export function field(label, control, explanation) {
  const id = `field-${++lastId}`;
  control.id = id;
  if (explanation) control.setAttribute('aria-describedby', `${id}-hint`);
  const name = el('label', { for: id }, label);
  const isBox = control.type === 'checkbox';
  return el(
    'div',
    { class: isBox ? 'field box' : 'field' },
    isBox ? [control, name] : [name, control],
    explanation && el('small', { id: `${id}-hint` }, explanation),
  );
}

export function pair(...fields) {
  return el('div', { class: 'pair' }, fields);
}

export function input(name, value, attributes) {
  return el('input', { name, value, autocomplete: 'off', spellcheck: 'false', ...attributes });
}

export function numberInput(name, value, attributes) {
  return input(name, value, { type: 'number', step: 'any', ...attributes });
}

/** `options` maps each value to its label. */
export function select(name, chosen, options) {
  return el(
    'select',
    { name },
    Object.entries(options).map(([value, label]) => el('option', { value, selected: value === chosen }, label)),
  );
}

export function json(summary, value) {
  return el('details', {}, el('summary', {}, summary), el('pre', { tabindex: 0 }, JSON.stringify(value, null, 2)));
}

/** A secret that the service will not show again. */
export function shownOnce(label, secret) {
  const text = input('secret', secret, { readonly: true, class: 'code', onfocus: () => text.select() });
  return note('ok', field(label, text, 'Copy it now. It is not shown again.'));
}

/** The place where the outcome of a request appears, next to what caused it. */
export function outcome() {
  const element = el('div', { class: 'outcome', role: 'status' });
  let busy = false;
  const show = (...content) => {
    fill(element, content);
    if (element.firstChild) element.scrollIntoView({ block: 'nearest' });
  };
  /** Runs one task at a time, so that a double click does not do it twice. */
  const run = async (task) => {
    if (busy) return;
    busy = true;
    show();
    try {
      await task();
    } catch (error) {
      if (error.name !== 'AbortError') show(note('error', error.message));
    } finally {
      busy = false;
    }
  };
  return { element, show, run };
}

/** A form that marks the field which a refusal names. `submit` gets the form's controls by name. */
export function form(result, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    element.querySelectorAll('[aria-invalid]').forEach((control) => control.removeAttribute('aria-invalid'));
    result.run(() =>
      submit(element.elements).catch((error) => {
        const control = element.querySelector(`[name="${CSS.escape(error.field ?? '')}"]`);
        control?.setAttribute('aria-invalid', 'true');
        control?.closest('details')?.setAttribute('open', '');
        control?.focus();
        throw error;
      }),
    );
  };
  const element = el('form', { onsubmit }, children);
  return element;
}
