// Seven rows of 24 hours, painted by dragging, or with the arrow keys and Space.

import { el } from '../ui/dom.js';
import { DAY_MINUTES, DAYS, timeOf } from './week.js';

const HOURS = Array.from({ length: 24 }, (_, hour) => hour);
const LABELLED_HOURS = [0, 6, 12, 18];
const ARROWS = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

/** `show(minutes)` paints it, and `onPaint(minutes)` is told what the user painted. See `week.js` for minutes. */
export function weekGrid(label, onPaint) {
  let minutes;
  /** While the pointer or Shift is down: the cell where it began, and the minutes as they were. */
  let stroke = null;
  const startOf = (day, hour) => day * DAY_MINUTES + hour * 60;
  const stateOf = (day, hour) => {
    const part = minutes.subarray(startOf(day, hour), startOf(day, hour + 1));
    return part.includes(1) && (part.includes(0) ? 'mixed' : true);
  };
  const cells = Object.values(DAYS).map((name, day) =>
    HOURS.map((hour) =>
      el('span', {
        role: 'checkbox',
        tabindex: day + hour === 0 ? 0 : -1,
        'aria-label': `${name} ${timeOf(hour * 60)}`,
        'data-day': day,
        'data-hour': hour,
      }),
    ),
  );
  const show = (shown) => {
    minutes = shown;
    cells.forEach((row, day) => row.forEach((cell, hour) => cell.setAttribute('aria-checked', stateOf(day, hour))));
  };

  const cellOf = (element) =>
    element?.dataset.hour && { day: Number(element.dataset.day), hour: Number(element.dataset.hour) };
  const begin = (cell, isOn = stateOf(cell.day, cell.hour) !== true) => (stroke = { ...cell, isOn, before: minutes });
  /** Paints the rectangle between the stroke's first cell and this one. */
  const reach = ({ day, hour }) => {
    const painted = stroke.before.slice();
    for (let each = Math.min(day, stroke.day); each <= Math.max(day, stroke.day); each++) {
      painted.fill(
        stroke.isOn ? 1 : 0,
        startOf(each, Math.min(hour, stroke.hour)),
        startOf(each, Math.max(hour, stroke.hour) + 1),
      );
    }
    show(painted);
    onPaint(painted);
  };

  const onpointerdown = (event) => {
    const cell = cellOf(event.target);
    if (!cell || event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    reach(begin(cell));
  };
  const onpointermove = (event) => {
    const cell =
      stroke &&
      element.hasPointerCapture(event.pointerId) &&
      cellOf(document.elementFromPoint(event.clientX, event.clientY));
    if (cell) reach(cell);
  };
  const onkeydown = (event) => {
    const from = cellOf(event.target);
    if (!from || !(event.key === ' ' || event.key in ARROWS)) return;
    event.preventDefault();
    if (event.key === ' ') return reach(begin(from));
    const [down, across] = ARROWS[event.key];
    const next = cells[from.day + down]?.[from.hour + across];
    if (!next) return;
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
    if (!event.shiftKey) stroke = null;
    else if (stroke ?? begin(from, true)) reach(cellOf(next));
  };
  const end = () => (stroke = null);

  const element = el(
    'div',
    {
      class: 'week',
      role: 'group',
      'aria-label': label,
      onpointerdown,
      onpointermove,
      onlostpointercapture: end,
      onkeydown,
    },
    el('small'),
    LABELLED_HOURS.map((hour) => el('small', { class: 'hour' }, timeOf(hour * 60))),
    Object.values(DAYS).map((name, day) => [el('small', {}, name.slice(0, 3)), cells[day]]),
  );
  element.addEventListener('focusout', (event) => element.contains(event.relatedTarget) || end());
  return { element, show };
}
