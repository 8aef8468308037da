// The parts that the panel's views are made of.

import { ApiError } from '../client/api.js';
import { el } from './dom.js';
import { time } from './format.js';
import { inScreenWords } from './wording.js';

export function button(label, onclick, kind) {
  return el('button', { type: 'button', class: kind, onclick }, label);
}

/** One that may be clicked again and again, such as a step through pages. */
export function stepButton(label, onclick, attributes) {
  return el('button', { type: 'button', 'data-repeats': true, onclick, ...attributes }, label);
}

/** `kind` may be `button` or `button primary`, to look like one. With `keepMap`, the next view leaves the map as it is. */
export function link(label, href, { kind, keepMap } = {}) {
  return el('a', { href, class: kind, 'data-keep-map': keepMap }, label);
}

export function actions(...buttons) {
  return el('div', { class: 'actions' }, buttons);
}

/** A view's title, which takes the keyboard when the view opens. `back` has a `label` and an `href`. */
export function heading(title, back) {
  const way = back && link(`‹ ${back.label}`, back.href, { keepMap: true });
  return el('div', { class: 'heading' }, way, el('h2', { tabindex: -1 }, title));
}

/** Links between sibling views. `choices` maps each label to its address. */
export function switcher(chosen, choices) {
  const choice = ([label, href]) => el('a', { href, 'aria-current': String(label === chosen) }, label);
  return el('div', { class: 'switcher' }, Object.entries(choices).map(choice));
}

/** Like `switcher`, within one view. `choices` maps each value to its label. */
export function toggler(chosen, choices, onChoose) {
  const choice = ([value, label]) => {
    const onclick = () => {
      buttons.forEach((each) => each.setAttribute('aria-pressed', each === element));
      onChoose(value);
    };
    const element = stepButton(label, onclick, { 'aria-pressed': String(value === chosen) });
    return element;
  };
  const buttons = Object.entries(choices).map(choice);
  return el('div', { class: 'switcher' }, buttons);
}

export function hint(...text) {
  return el('p', { class: 'hint' }, text);
}

export function empty(...text) {
  return el('p', { class: 'empty' }, text);
}

/** `kind` is advice, ok, warning or error. */
export function note(kind, ...content) {
  return el('div', { class: `note ${kind}` }, content);
}

/** An error as a note. `phrase` rewords it if it is the service's. */
export function trouble(error, phrase = inScreenWords) {
  return note('error', error instanceof ApiError ? phrase(error.message) : error.message);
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

export function rows(label, items = []) {
  return el('ul', { class: 'rows', 'aria-label': label }, items);
}

/**
 * A list item that opens an address, or calls a function. A long `title` or `detail` is cut short, but never what
 * stands at the `end`, or in the `figure` below that.
 */
export function row(key, open, { lead, title, detail, end, figure }) {
  const content = [
    lead,
    el('span', { class: 'row-text' }, el('strong', {}, title), detail && el('small', {}, detail)),
    (end || figure) && el('span', { class: 'row-end' }, end && el('span', {}, end), figure && el('span', {}, figure)),
  ];
  return el(
    'li',
    { 'data-key': key },
    typeof open === 'string' ? link(content, open, { kind: 'row' }) : button(content, open, 'row'),
  );
}

/** `columns` maps each heading to the class of its cells, and `body` is a list of rows of cells. */
export function table(label, columns, body, foot) {
  const kinds = Object.values(columns);
  const line = (tag, cells) =>
    el(
      'tr',
      {},
      cells.map((cell, index) => el(tag, { class: kinds[index] }, cell)),
    );
  return el(
    'table',
    { 'aria-label': label },
    el('thead', {}, line('th', Object.keys(columns))),
    el(
      'tbody',
      {},
      body.map((cells) => line('td', cells)),
    ),
    foot && el('tfoot', {}, line('td', foot)),
  );
}

export function json(summary, value) {
  return el('details', {}, el('summary', {}, summary), el('pre', { tabindex: 0 }, JSON.stringify(value, null, 2)));
}
