// The fences in view, as a list.

import { kindOf, nameOf } from '../map/fence-shape.js';
import { href } from '../shell/address.js';
import { el, refill, update } from '../ui/dom.js';
import { BY_NAME, count } from '../ui/format.js';
import { pager } from '../ui/pager.js';
import { actions, badge, button, empty, heading, hint, link, row, rows } from '../ui/widgets.js';
import { deletedNote } from './fence-detail.js';
import { filePicker } from './fence-import.js';

const PAGE_ITEMS = 50;

/** It may be given the `deletedId` of the deletion that led here. */
export function fenceList(app, page) {
  const items = rows('Fences in view');
  const summary = el('div');
  const pages = pager(page, PAGE_ITEMS, summary, () => render());

  const render = () => {
    const found = app.fences.inView().sort((a, b) => BY_NAME.compare(nameOf(a), nameOf(b)));
    refill(
      items,
      pages.cut(found).map((fence) => fenceRow(fence)),
    );
    update(summary, describe(found.length));
  };

  const describe = (found) => {
    if (app.fences.hasAny === null) return hint('Loading…');
    if (!app.fences.hasAny && app.isCustomer) return empty('No fence is yours at present.');
    if (!app.fences.hasAny) {
      return empty(
        'No fences yet. ',
        app.canEdit
          ? 'Search for your place by its coordinates or with My location, and choose New fence. Or drop a file of fences on this page.'
          : 'Someone with an admin key can draw or import them.',
      );
    }
    if (found === 0)
      return empty(
        'No fences in this part of the map. ',
        button('Go to the fences', () => app.fences.fitAll(), 'link'),
      );
    return hint(app.fences.isCapped && 'At least ', count(found, 'fence'), ' in view. The search box finds any other.');
  };

  app.fences.addEventListener('change', render, { signal: page.lifetime });
  render();
  return [
    heading('Fences'),
    page.given.deletedId && deletedNote(page.given.deletedId),
    actions(
      app.canEdit && [link('New fence', href('edit-fence'), { kind: 'button primary' }), filePicker(app)],
      !app.isCustomer && link('Test ping', href('test-ping'), { kind: 'button' }),
    ),
    summary,
    items,
    pages.element,
    app.canEdit && el('p', {}, link('Undo the edits since a time', href('restore'), { keepMap: true })),
  ];
}

export function fenceRow(fence, end) {
  const name = nameOf(fence);
  return row(fence.id, href('fence', { id: fence.id }), {
    title: name,
    detail: kindOf(fence.geometry),
    end: [fence.properties.active === false && badge('inactive', 'neutral'), end],
  });
}
