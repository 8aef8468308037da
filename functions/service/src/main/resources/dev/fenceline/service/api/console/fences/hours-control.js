// The control for `active_hours`: a week grid for whole hours, above the same windows to the minute.

import { zoneControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { FieldError, input } from '../ui/forms.js';
import { button, hint } from '../ui/widgets.js';
import { LABELS } from '../ui/wording.js';
import { weekGrid } from './week-grid.js';
import { DAY_CODES, DAYS, minutesOf, tidied, windowsOf } from './week.js';

const WORKING_WEEK = { days: DAY_CODES.slice(0, 5), from: '08:00', to: '17:00' };

export function hoursControl(name, value) {
  let windows = Array.isArray(value?.windows) ? value.windows.map(tidied).filter(hasDays) : [];
  const zone = zoneControl(name, value?.timezone);
  const lines = el('ul', { class: 'windows', 'aria-label': 'Windows' });
  const always = hint(
    'With no hours marked, it is active around the clock. Drag across the grid, or use Space and Shift with the arrow keys.',
  );

  const changed = () => element.dispatchEvent(new Event('change', { bubbles: true }));
  const grid = weekGrid(LABELS[name], (minutes) => {
    windows = windowsOf(minutes);
    showLines();
    changed();
  });
  const showGrid = () => grid.show(minutesOf(windows));
  const showLines = () => {
    fill(lines, windows.map(line));
    always.hidden = windows.length > 0;
  };
  const replace = (others) => {
    windows = others;
    showLines();
    showGrid();
    changed();
    adder.focus();
  };
  const line = (window) => {
    const dayButton = (day) => {
      const toggle = () => {
        const wasOn = window.days.includes(day);
        window.days = DAY_CODES.filter((each) => (each === day ? !wasOn : window.days.includes(each)));
        pressed.setAttribute('aria-pressed', !wasOn);
        showGrid();
        changed();
      };
      const pressed = el(
        'button',
        { type: 'button', 'aria-label': DAYS[day], 'aria-pressed': String(window.days.includes(day)), onclick: toggle },
        DAYS[day].slice(0, 2),
      );
      return pressed;
    };
    const timeBox = (end, label) => {
      const oninput = (event) => {
        window[end] = event.target.value;
        showGrid();
      };
      return input(null, window[end], { type: 'time', required: true, 'aria-label': label, oninput });
    };
    return el(
      'li',
      {},
      el('span', { class: 'days', 'data-repeats': true }, DAY_CODES.map(dayButton)),
      el('span', { class: 'inline' }, timeBox('from', 'Opens'), '–', timeBox('to', 'Closes')),
      button('Remove', () => replace(windows.filter((other) => other !== window)), 'link'),
    );
  };
  const adder = button('Add a window', () => replace([...windows, { ...WORKING_WEEK }]), 'link');

  const element = el(
    'div',
    {},
    el('p', { class: 'label' }, LABELS[name]),
    grid.element,
    always,
    lines,
    adder,
    zone.element,
  );
  showLines();
  showGrid();
  const read = () => {
    if (!windows.every(hasDays)) {
      throw new FieldError(name, `A window of “${LABELS[name]}” has no day. Switch one on, or remove the window.`);
    }
    return windows.length === 0 ? null : { timezone: zone.read(), windows: structuredClone(windows) };
  };
  return { name, element, read };
}

function hasDays({ days }) {
  return days.length > 0;
}
