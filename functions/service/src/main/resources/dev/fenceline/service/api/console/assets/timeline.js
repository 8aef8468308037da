// An asset's day along a time axis: a lane for its journey and for each fence, and a slider for the pings.

import { offsetMillis } from '../ui/calendar.js';
import { el, fill, update } from '../ui/dom.js';
import { clock } from '../ui/format.js';
import { wordsFor } from './day-words.js';

const TICK_SECONDS = [5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200];
const MIN_TICK_PIXELS = 76;
const MIN_SPAN_MILLIS = 30_000;
const KEYS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const LEGEND = {
  visit: 'Visit',
  corrected: 'Corrected',
  inferred: 'Inferred',
  withdrawn: 'Removed',
  trip: 'Trip',
  stop: 'Stop',
  'unknown-stop': 'Stop at an unknown site',
  gap: 'No pings',
  stray: 'Stray',
  alert: 'Alert',
};

export class Timeline {
  #zone;
  #day;
  #from = 0;
  #to = 1;
  #entries = new Map();
  #chosenMillis = null;
  #ticks = el('div', { class: 'lane-bars ticks', 'aria-hidden': 'true' });
  #lanes = el('div', { class: 'lanes' });
  #cursor = el('div', { class: 'cursor', hidden: true });
  #readout = el('strong', { class: 'lane-name' });
  #legend = el('ul', { class: 'keys', 'aria-label': 'Legend' });
  #slider = el('input', { type: 'range', 'aria-label': 'Time' });

  /** `onSlide(millis)` and `onStep(by)` choose a ping, and `onOpen(entry)` is for a click on an entry. */
  constructor(day, zone, { onSlide, onStep, onOpen }) {
    this.#day = day;
    this.#zone = zone;
    this.#slider.addEventListener('input', () => onSlide(this.#slider.valueAsNumber));
    this.#slider.addEventListener('keydown', (event) => {
      if (!(event.key in KEYS)) return;
      event.preventDefault();
      onStep(KEYS[event.key]);
    });
    this.#lanes.addEventListener('click', ({ target }) => {
      const entry = this.#entries.get(target.closest('[data-key]')?.dataset.key);
      if (entry) onOpen(entry);
    });
    new ResizeObserver(() => this.#drawTicks()).observe(this.#ticks);
    const cursorLane = el(
      'div',
      { class: 'lane cursor-lane' },
      el('span'),
      el('div', { class: 'lane-bars' }, this.#cursor),
    );
    this.element = el(
      'section',
      { class: 'timeline', 'aria-label': 'Timeline', hidden: true },
      el('div', { class: 'lane' }, this.#readout, el('div', { class: 'lane-bars' }, this.#slider)),
      el('div', { class: 'lane' }, el('span'), this.#ticks),
      el('div', { class: 'scroller' }, el('div', { class: 'plot' }, this.#lanes, cursorLane)),
      this.#legend,
    );
  }

  /** The axis spans what happened, so that a short working day fills it. */
  show(story, journey, pings) {
    const entries = [...story, ...journey];
    const times = [
      ...entries.flatMap(({ from, to }) => [from, to ?? from]),
      ...[pings[0], pings.at(-1)].filter(Boolean).map(({ millis }) => millis),
    ];
    this.element.hidden = times.length === 0;
    if (times.length === 0) return;
    const [first, last] = [Math.min(...times), Math.max(...times)];
    const marginMillis = Math.round(Math.max((last - first) / 60, (MIN_SPAN_MILLIS - (last - first)) / 2));
    this.#from = Math.max(this.#day.since, first - marginMillis);
    this.#to = Math.min(this.#day.until, last + marginMillis);
    Object.assign(this.#slider, { min: this.#from, max: this.#to, disabled: pings.length === 0 });
    this.#entries = new Map(entries.map((entry) => [entry.key, entry]));

    const byFence = Map.groupBy(story, (entry) => (entry.visit ?? entry.event)?.fence_id ?? null);
    const heard =
      pings.length > 0 && el('span', { class: 'bar heard', style: this.#place(pings[0].millis, pings.at(-1).millis) });
    const fences = [...byFence]
      .filter(([id]) => id !== null)
      .map(([, own]) => this.#lane((own.at(-1).visit ?? own.at(-1).event).fence_name, own));
    const journeyLane = journey.length > 0 && this.#lane('Journey', journey);
    update(this.#lanes, this.#lane('Pings', byFence.get(null) ?? [], heard), journeyLane, fences);
    const shown = Object.entries(LEGEND).filter(([kind]) => this.#lanes.querySelector(`.${kind}`));
    update(
      this.#legend,
      shown.map(([kind, meaning]) => el('li', {}, el('i', { class: kind }), meaning)),
    );
    this.#drawTicks();
    this.point(this.#chosenMillis);
  }

  /** Null for no time. */
  point(millis) {
    this.#chosenMillis = millis;
    const text = millis === null ? 'Pick a time' : clock(millis, this.#zone);
    fill(this.#readout, text);
    this.#slider.value = millis ?? this.#from;
    this.#slider.setAttribute('aria-valuetext', text);
    this.#cursor.hidden = millis === null;
    if (millis !== null) Object.assign(this.#cursor.style, this.#place(millis));
  }

  #lane(name, entries, background) {
    const bars = entries.map((entry) => this.#bar(entry));
    return el(
      'div',
      { class: 'lane', role: 'group', 'aria-label': name },
      el('span', { class: 'lane-name', title: name }, name),
      el('div', { class: 'lane-bars' }, background, bars),
    );
  }

  /** The list beside the timeline has the same entries for the keyboard. */
  #bar(entry) {
    const { kind, key, from, to, seenUntil, correctedBy } = entry;
    const { tag, ...words } = wordsFor(entry, this.#zone);
    const title = [tag, ...Object.values(words)].filter(Boolean).join(' · ');
    const inferred =
      seenUntil < to &&
      el('span', { class: 'inferred', style: { width: `${(100 * (to - seenUntil)) / (to - from)}%` } });
    const classes = [to === undefined ? 'point' : 'bar', correctedBy ? 'corrected' : kind].join(' ');
    return el('span', { class: classes, role: 'img', title, 'data-key': key, style: this.#place(from, to) }, inferred);
  }

  #place(from, to) {
    const percent = (millis) => `${((100 * millis) / (this.#to - this.#from)).toFixed(3)}%`;
    return { left: percent(from - this.#from), ...(to !== undefined && { width: percent(to - from) }) };
  }

  #drawTicks() {
    const millisPerPixel = (this.#to - this.#from) / this.#ticks.clientWidth;
    const stepMillis =
      1000 *
      (TICK_SECONDS.find((seconds) => (seconds * 1000) / millisPerPixel >= MIN_TICK_PIXELS) ?? TICK_SECONDS.at(-1));
    const offset = offsetMillis(this.#from, this.#zone);
    const ticks = [];
    for (
      let at = Math.ceil((this.#from + offset) / stepMillis) * stepMillis - offset;
      at <= this.#to;
      at += stepMillis
    ) {
      const hasRoom = (this.#to - at) / millisPerPixel > MIN_TICK_PIXELS * 0.75;
      ticks.push(
        el(
          'span',
          { style: this.#place(at) },
          hasRoom && clock(at, this.#zone, stepMillis < 60_000 ? 'medium' : 'short'),
        ),
      );
    }
    update(this.#ticks, ticks);
  }
}
