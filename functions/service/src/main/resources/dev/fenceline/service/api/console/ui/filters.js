// A form of filters, whose values live in the view's address.

import { settled } from '../client/poll.js';
import { readAll } from './controls.js';
import { el, fill } from './dom.js';
import { trouble } from './widgets.js';

const SETTLE_MILLIS = 250;

/** `onChange()` is called once the address has new values. `check(values)` may refuse them by throwing. */
export function filterForm(page, { controls, onChange, check }, ...content) {
  const problem = el('div', { role: 'status' });
  let lastRead = 0;
  const apply = async () => {
    const read = ++lastRead;
    try {
      const values = await readAll(controls);
      if (read !== lastRead || page.lifetime.aborted) return;
      check?.(values);
      fill(problem);
      if (Object.entries(values).every(([name, value]) => (value ?? '') === (page.params[name] ?? ''))) return;
      page.remember(values);
      onChange();
    } catch (error) {
      if (read === lastRead) fill(problem, trouble(error));
    }
  };
  const applySoon = settled(SETTLE_MILLIS, apply);
  const onkeydown = (event) => event.key === 'Enter' && applySoon();
  return el(
    'form',
    { novalidate: true, onchange: applySoon, onkeydown, onsubmit: (event) => event.preventDefault() },
    content,
    problem,
  );
}
