// Room for what is too wide for the panel: below the map, or in its place. On a phone it goes into the panel after all.

import { el } from '../ui/dom.js';

const HAS_ROOM = matchMedia('(min-width: 761px) and (min-height: 501px)');

/** Shows `element` while a view is open. Gives the empty place in the panel that it takes on a phone. */
export function dock(lifetime, element, { coversMap = false } = {}) {
  const inPanel = el('div');
  const page = document.getElementById('console');
  const place = () => (HAS_ROOM.matches ? document.getElementById('dock') : inPanel).append(element);
  if (lifetime.aborted) return inPanel;
  place();
  page.classList.toggle('covered', coversMap);
  HAS_ROOM.addEventListener('change', place, { signal: lifetime });
  lifetime.addEventListener('abort', () => {
    element.remove();
    page.classList.remove('covered');
  });
  return inPanel;
}
