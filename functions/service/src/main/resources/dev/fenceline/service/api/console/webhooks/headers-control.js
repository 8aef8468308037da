// The control for a subscription's headers. The service never gives their values back, and replaces them all at once.

import { el } from '../ui/dom.js';
import { FieldError, input } from '../ui/forms.js';
import { button, hint } from '../ui/widgets.js';
import { LABELS } from '../ui/wording.js';

/** While the stored headers are left alone, it reads as a value that is never sent. */
export const UNCHANGED = 'unchanged';

export function headersControl(name, storedNames) {
  const lines = el('div', { class: 'stack' });
  const add = (header) => {
    const remove = () => {
      lines.dispatchEvent(new Event('change', { bubbles: true }));
      line.remove();
      adder.focus();
    };
    const line = el(
      'div',
      { class: 'inline' },
      input(name, header, { 'aria-label': 'Header name', placeholder: 'Authorization' }),
      input(null, '', { 'aria-label': 'Header value', placeholder: header ? 'kept secret' : 'Bearer …' }),
      button('Remove', remove, 'link'),
    );
    lines.append(line);
    return line;
  };
  const adder = button('Add a header', () => add('').firstChild.focus(), 'link');
  storedNames.forEach(add);

  const read = () => {
    const pairs = [...lines.children]
      .map((line) => [...line.querySelectorAll('input')].map((box) => box.value.trim()))
      .filter((pair) => pair.some(Boolean));
    if (storedNames.length > 0 && String(pairs) === String(storedNames.map((header) => [header, '']))) return UNCHANGED;
    const [lacking] = pairs.find((pair) => !pair.every(Boolean)) ?? [];
    if (lacking === '') throw new FieldError(name, 'A header needs a name.');
    if (lacking)
      throw new FieldError(
        name,
        `Type the value of “${lacking}”. Headers are saved together, so a change needs them all.`,
      );
    if (new Set(pairs.map(([header]) => header.toLowerCase())).size < pairs.length)
      throw new FieldError(name, 'Two headers have the same name.');
    return pairs.length > 0 ? Object.fromEntries(pairs) : null;
  };
  const element = el(
    'div',
    {},
    el('p', { class: 'label' }, LABELS[name]),
    lines,
    adder,
    hint('They go with each request. Their values are never shown again.'),
  );
  return { name, element, read };
}
