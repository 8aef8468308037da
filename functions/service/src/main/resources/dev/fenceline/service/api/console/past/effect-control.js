// From when a save of fences holds: from now, or from a date in the past.

import { choiceControl, instantControl } from '../ui/controls.js';
import { el } from '../ui/dom.js';
import { FieldError } from '../ui/forms.js';
import { hint, note } from '../ui/widgets.js';
import { LABELS } from '../ui/wording.js';

const NAME = 'effective_from';

/** A control that reads as null for now, and `isReady()` unless it lacks its date. That starts as `suggested`. */
export function effectControl(suggested) {
  const choice = choiceControl('effect', 'now', { now: 'From now', past: 'From a date' }, { label: 'Takes effect' });
  const date = instantControl(NAME, suggested);
  const ifNow = hint('Earlier visits stay as they are. An asset that is parked there enters or exits with no ping.');
  const ifPast = el(
    'div',
    { hidden: true },
    date.element,
    note(
      'warning',
      'Visits since then will be corrected, which changes totals and sends corrections to subscribers. ',
      'Shapes and rules are backdated. A new name, consumers or data hold from now.',
    ),
  );
  choice.element.addEventListener('change', () => {
    ifNow.hidden = choice.read() === 'past';
    ifPast.hidden = !ifNow.hidden;
    if (ifNow.hidden) ifPast.scrollIntoView({ block: 'nearest' });
  });
  const read = () => {
    if (choice.read() === 'now') return null;
    const instant = date.read();
    if (!instant || Date.parse(instant) > Date.now())
      throw new FieldError(NAME, `“${LABELS[NAME]}” needs a date and time that have passed.`);
    return instant;
  };
  const isReady = () => ifPast.hidden || ifPast.querySelector('input').value >= '2000';
  return { name: NAME, element: el('div', {}, choice.element, ifNow, ifPast), read, isReady };
}
