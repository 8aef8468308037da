// Only the assets that a fence names are expected to visit it. One that it takes by a tag is never missed.

import { list } from '../client/api.js';
import { ASSETS } from '../client/names.js';
import { el } from '../ui/dom.js';
import { count, listed } from '../ui/format.js';
import { outcome } from '../ui/forms.js';
import { button, note } from '../ui/widgets.js';

export function onlyNamedAreExpected(tags, offer) {
  const which = listed([...tags].map((tag) => `“${tag}”`));
  return note('warning', `Only named assets are expected. Having the tag ${which} raises no “missed”. `, offer);
}

/** For the editor, whose list pickers `assets` and `tags` are. Gives its `element`, and `show(isExpecting)`. */
export function offerToName(assets, tags) {
  const warning = el('div');
  const result = outcome();
  const nameThem = async () => {
    const lists = await Promise.all([...tags.held].map((tag) => list('assets', Infinity, { query: { tag } })));
    const ids = new Set(ASSETS.learn(lists.flatMap(({ items }) => items)).map(({ id }) => id));
    assets.addAll(ids);
    result.show(note('advice', `Named ${count(ids.size, 'tagged asset')}. One that is tagged later is not expected.`));
  };
  const offer = button('Name the tagged assets', () => result.run(nameThem), 'link');
  const show = (isExpecting) => {
    const wanted = isExpecting && tags.held.size > 0 ? String([...tags.held]) : '';
    // Leaving a field is a change too, and must not take the button from under the pointer.
    if (wanted === warning.dataset.tags) return;
    warning.dataset.tags = wanted;
    warning.replaceChildren(wanted && onlyNamedAreExpected(tags.held, offer));
  };
  return { element: el('div', {}, warning, result.element), show };
}
