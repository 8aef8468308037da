// A text box with suggestions below it, for the mouse, the keyboard and screen readers.

import { settled } from '../client/poll.js';
import { el, fill } from './dom.js';
import { uniqueId } from './forms.js';
import { badge } from './widgets.js';

const TYPING_MILLIS = 150;

/**
 * `suggest(text, signal)` resolves with options, each a `title` and perhaps a `detail` and a `kind`, and `choose` gets
 * the one that was picked. `nothing(text)` is said where none matches.
 */
export function combobox(box, { suggest, choose, nothing, enterTakesFirst = false }) {
  const listbox = el('ul', { id: uniqueId(), role: 'listbox', 'aria-label': 'Suggestions' });
  const remark = el('p', { role: 'status' });
  // A press on the list must not take the focus, which would close it.
  const popup = el('div', { class: 'popup', onmousedown: (event) => event.preventDefault() }, listbox, remark);
  let options = [];
  let active = -1;
  let asking = null;

  const highlight = (index) => {
    active = index;
    [...listbox.children].forEach((item, at) => item.setAttribute('aria-selected', at === index));
    box.setAttribute('aria-activedescendant', listbox.children[index]?.id ?? '');
    listbox.children[index]?.scrollIntoView({ block: 'nearest' });
  };
  const show = (found, message) => {
    options = found;
    fill(listbox, found.map(item));
    fill(remark, message);
    popup.hidden = found.length === 0 && !message;
    box.setAttribute('aria-expanded', found.length > 0);
    highlight(-1);
  };
  const close = () => {
    asking?.abort();
    asking = null;
    show([]);
  };
  const pick = (option) => {
    close();
    choose(option);
  };
  const item = (option) =>
    el(
      'li',
      { id: uniqueId(), role: 'option', class: 'row', onclick: () => pick(option) },
      el(
        'span',
        { class: 'row-text' },
        el('strong', {}, option.title),
        option.detail && el('small', {}, option.detail),
      ),
      option.kind && badge(option.kind, 'neutral'),
    );
  /** Resolves with the options, or with none if they came too late to matter. */
  const ask = async () => {
    asking?.abort();
    const { signal } = (asking = new AbortController());
    const text = box.value.trim();
    try {
      const found = await suggest(text, signal);
      if (signal.aborted) return [];
      show(found, found.length === 0 && text !== '' && nothing?.(text));
      return found;
    } catch (error) {
      if (!signal.aborted) show([], error.message);
      return [];
    }
  };

  let isTyping = false;
  const askSoon = settled(TYPING_MILLIS, () => isTyping && document.activeElement === box && ask());
  box.addEventListener('input', () => {
    isTyping = true;
    asking?.abort();
    highlight(-1);
    askSoon();
  });
  box.addEventListener('focus', () => enterTakesFirst && ask());
  box.addEventListener('click', () => popup.hidden && ask());
  box.addEventListener('blur', close);
  box.addEventListener('keydown', async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      isTyping = false;
      if (options.length === 0 || asking?.signal.aborted) await ask();
      if (options.length > 0)
        highlight(active < 0 && step < 0 ? options.length - 1 : (active + step + options.length) % options.length);
    } else if (event.key === 'Escape' && !popup.hidden) {
      event.preventDefault();
      close();
    } else if (event.key === 'Enter') {
      isTyping = false;
      if (active < 0 && !enterTakesFirst) return close();
      event.preventDefault();
      const option = active >= 0 ? options[active] : (await ask())[0];
      if (option) pick(option);
    }
  });

  box.setAttribute('role', 'combobox');
  box.setAttribute('aria-autocomplete', 'list');
  box.setAttribute('aria-controls', listbox.id);
  close();
  return el('div', { class: 'combobox' }, box, popup);
}
