// Forms and their plain controls.

import { el, fill } from './dom.js';
import { button, note, trouble } from './widgets.js';

let lastId = 0;

/** A mistake that the console finds itself, in the control whose name is `field`. */
export class FieldError extends Error {
  constructor(field, message) {
    super(message);
    this.field = field;
  }
}

export function uniqueId() {
  return `field-${++lastId}`;
}

/** `content` is a control, or an element whose first input is the one to label. */
export function field(label, content, explanation) {
  const control = content.querySelector('input') ?? content;
  const id = (control.id = uniqueId());
  if (explanation) control.setAttribute('aria-describedby', `${id}-hint`);
  const name = el('label', { for: id }, label);
  const isBox = control.type === 'checkbox';
  return el(
    'div',
    { class: isBox ? 'field box' : 'field' },
    isBox ? [content, name] : [name, content],
    explanation && el('small', { id: `${id}-hint` }, explanation),
  );
}

export function pair(...fields) {
  return el('div', { class: 'pair' }, fields);
}

/** A part of a long form, which is folded unless `isOpen`. */
export function group(title, isOpen, ...content) {
  return el('details', { class: 'group', open: Boolean(isOpen) }, el('summary', {}, title), content);
}

export function input(name, value, attributes) {
  return el('input', { name, value, autocomplete: 'off', spellcheck: 'false', ...attributes });
}

export function numberInput(name, value, attributes) {
  return input(name, value, { type: 'number', step: 'any', ...attributes });
}

/** Without a last day, browsers take six digits for the year. */
export function dayInput(name, value, attributes) {
  return input(name, value, { type: 'date', min: '2000-01-01', max: '2999-12-31', ...attributes });
}

/** `options` maps each value to its label. */
export function select(name, chosen, options) {
  return el(
    'select',
    { name },
    Object.entries(options).map(([value, label]) => el('option', { value, selected: value === chosen }, label)),
  );
}

/** A secret that the service will not show again. Until Done takes it away, leaving the `page` asks first. */
export function shownOnce(page, label, secret, onDone) {
  const text = input('secret', secret, { readonly: true, class: 'code', onfocus: () => text.select() });
  const copy = button('Copy', async () => {
    text.focus();
    // Without the clipboard, as over plain HTTP, the secret is at least selected.
    await navigator.clipboard?.writeText(secret).then(
      () => fill(copy, 'Copied'),
      () => {},
    );
  });
  const done = button('Done', () => {
    page.askBeforeLeaving(null);
    element.remove();
    onDone?.();
  });
  const line = el('div', { class: 'inline' }, text, copy, done);
  const element = note('ok', field(label, line, 'Copy it now. It is not shown again.'));
  page.askBeforeLeaving(`Leave? The ${label.toLowerCase()} is not shown again.`);
  return element;
}

/** The place where the outcome of a request appears, next to what caused it. `phrase` is for `trouble`. */
export function outcome(phrase) {
  const element = el('div', { class: 'outcome', role: 'status' });
  let busy = false;
  const show = (...content) => {
    fill(element, content);
    if (element.firstChild) element.scrollIntoView({ block: 'nearest' });
  };
  /** Runs one task at a time. */
  const run = async (task) => {
    if (busy) return;
    busy = true;
    show();
    try {
      await task();
    } catch (error) {
      if (error.name !== 'AbortError') show(trouble(error, phrase));
    } finally {
      busy = false;
    }
  };
  return { element, show, run };
}

/** A form that marks the field which a refusal names. */
export function form(result, submit, ...children) {
  const unfold = (control) => control?.closest('details')?.setAttribute('open', '');
  const onsubmit = (event) => {
    event.preventDefault();
    element.querySelectorAll('[aria-invalid]').forEach((control) => control.removeAttribute('aria-invalid'));
    result.run(() =>
      submit().catch((error) => {
        // A refusal may name a part of a field, such as `active_hours.timezone`.
        const control = element.querySelector(`[name="${CSS.escape(/^\w*/.exec(error.field ?? '')[0])}"]`);
        control?.setAttribute('aria-invalid', 'true');
        unfold(control);
        control?.focus();
        throw error;
      }),
    );
  };
  const element = el('form', { onsubmit }, children);
  element.addEventListener('invalid', (event) => unfold(event.target), { capture: true });
  return element;
}
