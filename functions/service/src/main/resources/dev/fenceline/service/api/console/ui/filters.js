// A form of filters, whose values live in the view's address.

import { settled } from '../client/poll.js';
import { readAll } from './controls.js';
import { el, fill } from './dom.js';
import { trouble } from './widgets.js';

const SETTLE_MILLIS = 250;

/**
 * `onChange()` is called once the address has new values. `check(values)` may refuse them by throwing. Gives the form's
 * `element`, and `whenApplied(act)`, which puts what is typed into the address, and acts only if that is valid.
 */
export function filterForm(page, { controls, onChange, check }, ...content) {
  const problem = el('div', { role: 'status' });
  // Of the latest reading, which overtakes any that still waits for a name.
  let reading;
  let applied;
  /** Resolves with whether the values are valid. */
  const apply = async () => {
    const read = (reading = readAll(controls));
    try {
      const values = await read;
      if (page.lifetime.aborted) return false;
      if (read !== reading) return applied;
      check?.(values);
      fill(problem);
      if (Object.entries(values).some(([name, value]) => (value ?? '') !== (page.params[name] ?? ''))) {
        page.remember(values);
        onChange();
      }
      return true;
    } catch (error) {
      if (read !== reading) return applied;
      fill(problem, trouble(error));
      return false;
    }
  };
  const applyNow = () => (applied = apply());
  const applySoon = settled(SETTLE_MILLIS, applyNow);
  const onkeydown = (event) => event.key === 'Enter' && applySoon();
  const element = el(
    'form',
    { novalidate: true, onchange: applySoon, onkeydown, onsubmit: (event) => event.preventDefault() },
    content,
    problem,
  );
  const whenApplied = async (act) => ((await applyNow()) ? act() : problem.scrollIntoView({ block: 'nearest' }));
  return { element, whenApplied };
}
