// The fences in view, as a list.

import { find, path } from './api.js';
import { el, fill, refill } from './dom.js';
import { fenceEditor } from './fence-editor.js';
import { filePicker } from './fence-import.js';
import { kindOf, nameOf } from './fence-shape.js';
import { count } from './format.js';
import { testPing } from './test-ping.js';
import { actions, badge, button, field, form, heading, hint, input, link, note, outcome, row } from './widgets.js';

const MAX_ROWS = 100;
const BY_NAME = new Intl.Collator(undefined, { numeric: true });

export function fenceList(app, lifetime) {
  const result = outcome();
  const rows = el('ul', { class: 'rows', 'aria-label': 'Fences in view' });
  const summary = el('div');
  const search = input('search', '', { type: 'search', oninput: () => render() });

  const render = () => {
    const wanted = search.value.trim().toLowerCase();
    const inView = app.fences.inView();
    const found = inView
      .filter((fence) => `${nameOf(fence)}\n${fence.id}`.toLowerCase().includes(wanted))
      .sort((a, b) => BY_NAME.compare(nameOf(a), nameOf(b)));
    refill(
      rows,
      found.slice(0, MAX_ROWS).map((fence) => fenceRow(app, fence)),
    );
    finder.hidden = !app.fences.hasAny;
    fill(summary, describe(found.length, inView.length));
  };

  const describe = (found, inView) => {
    if (app.fences.hasAny === null) return hint('Loading…');
    if (!app.fences.hasAny) {
      return el(
        'p',
        { class: 'empty' },
        'No fences yet. ',
        app.canEdit
          ? 'Draw the first with New fence, or drop a GeoJSON file on this page.'
          : 'Someone with an admin key can draw or import them.',
      );
    }
    if (inView === 0) {
      return el(
        'p',
        { class: 'empty' },
        'No fences in this part of the map. ',
        link('Go to the fences', () => result.run(() => app.fences.fitAll())),
      );
    }
    if (found === 0)
      return el('p', { class: 'empty' }, 'No fence in view matches. Press Enter to look everywhere for this id.');
    return hint(
      app.fences.isCapped && 'At least ',
      count(found, 'fence'),
      ' in view',
      found > MAX_ROWS && `; the first ${MAX_ROWS} are listed`,
    );
  };

  const finder = form(
    result,
    async () => {
      const id = search.value.trim();
      if (id === '') return;
      if (await find(path`fences/${id}`, { signal: lifetime })) app.showFence(id);
      else result.show(note('warning', `No fence has the id “${id}”.`));
    },
    field('Find by name or id', search),
  );

  app.fences.addEventListener('change', render, { signal: lifetime });
  render();
  return [
    heading('Fences'),
    actions(
      app.canEdit && [button('New fence', () => app.open(fenceEditor), 'primary'), filePicker(app)],
      button('Test ping', () => app.open(testPing)),
    ),
    finder,
    result.element,
    summary,
    rows,
  ];
}
fenceList.section = 'Fences';

function fenceRow(app, fence) {
  const name = nameOf(fence);
  return row(fence.id, () => app.showFence(fence.id), {
    title: name,
    detail: name === fence.id ? kindOf(fence.geometry) : `${kindOf(fence.geometry)} · ${fence.id}`,
    end: fence.properties.active === false && badge('inactive', 'neutral'),
  });
}
