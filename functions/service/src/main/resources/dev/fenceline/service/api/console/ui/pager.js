// Pages through a list that the console holds whole. The page's number is kept in the address.

import { actions, stepButton } from './widgets.js';

/** `render()` is to show `cut(items)`. `top` is the element that a turn scrolls to. */
export function pager(page, pageItems, top, render) {
  let shown = 1;
  const turn = (step) => () => {
    page.remember({ page: shown + step > 1 ? shown + step : null });
    render();
    top.scrollIntoView({ block: 'start' });
  };
  const [back, forward] = [stepButton('Previous', turn(-1)), stepButton('Next page', turn(1))];
  const cut = (items) => {
    const last = Math.max(1, Math.ceil(items.length / pageItems));
    shown = Math.min(last, Math.max(1, parseInt(page.params.page) || 1));
    [back.hidden, forward.hidden] = [shown === 1, shown === last];
    return items.slice((shown - 1) * pageItems, shown * pageItems);
  };
  return { element: actions(back, forward), cut };
}
