// Time inside as bars: seen, with what is inferred on top. Periods stand in columns, and names lie in rows.

import { el } from '../ui/dom.js';
import { count, duration, number } from '../ui/format.js';

const STEPS_SECONDS = [5, 15, 30, 60, 120, 300, 600, 900, 1800].concat(
  [1, 2, 5, 10, 20, 50].map((hours) => hours * 3600),
);
const MAX_LINES = 4;
const MAX_COLUMN_LABELS = matchMedia('(max-width: 1000px)').matches ? 4 : 8;

/** Each bar has a `name`, a `shortName`, `visits`, `seconds` and `inferred_seconds`. */
export function columnChart(label, bars) {
  const longest = longestOf(bars);
  let step = STEPS_SECONDS.find((seconds) => seconds * MAX_LINES >= longest) ?? STEPS_SECONDS.at(-1);
  while (step * MAX_LINES < longest) step *= 2;
  const lines = Math.ceil(longest / step);
  const top = lines * step;
  const stride = Math.ceil(bars.length / MAX_COLUMN_LABELS);
  const level = (seconds) => (step >= 3600 ? `${number(seconds / 3600)} h` : duration(seconds));
  return figure(
    label,
    bars,
    el(
      'div',
      { class: 'columns' },
      Array.from({ length: lines + 1 }, (_, line) =>
        el(
          'div',
          { class: 'level', style: { bottom: percent(line * step, top) } },
          el('small', {}, line > 0 && level(line * step)),
        ),
      ),
      bars.map((bar, index) =>
        el(
          'div',
          { class: 'column', title: titleOf(bar) },
          parts(bar, 'height', top),
          index % stride === 0 && el('small', {}, bar.shortName),
        ),
      ),
    ),
  );
}

export function rowChart(label, bars) {
  const longest = longestOf(bars);
  const row = (bar) => [
    el('span', { class: 'lane-name' }, bar.name),
    el('div', { class: 'beam', title: titleOf(bar) }, parts(bar, 'width', longest)),
    el('small', {}, duration(bar.seconds), bar.inferred_seconds > 0 && ` + ${duration(bar.inferred_seconds)}`),
  ];
  return figure(label, bars, el('div', { class: 'beams' }, bars.map(row)));
}

function figure(label, bars, plot) {
  const hasInferred = bars.some((bar) => bar.inferred_seconds > 0);
  const keys = el(
    'ul',
    { class: 'keys' },
    el('li', {}, el('i', { class: 'visit' }), 'Seen'),
    el('li', {}, el('i', { class: 'inferred' }), 'Inferred after the last ping'),
  );
  return el(
    'figure',
    { class: 'chart', role: 'img', 'aria-label': label },
    el('figcaption', {}, el('h3', {}, label), hasInferred && keys),
    plot,
  );
}

function parts(bar, dimension, wholeSeconds) {
  const part = (kind, seconds) =>
    seconds > 0 && el('span', { class: kind, style: { [dimension]: percent(seconds, wholeSeconds) } });
  return [part('visit', bar.seconds), part('inferred', bar.inferred_seconds)];
}

function longestOf(bars) {
  return Math.max(1, ...bars.map((bar) => bar.seconds + bar.inferred_seconds));
}

function titleOf({ name, visits, seconds, inferred_seconds: inferred }) {
  return `${name}: ${count(visits, 'visit')}, ${duration(seconds)}${inferred > 0 ? `, and ${duration(inferred)} inferred` : ''}`;
}

function percent(part, whole) {
  return `${((100 * part) / whole).toFixed(2)}%`;
}
