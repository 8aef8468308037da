// This browser's settings: the map's tiles, and the key.

import { el } from '../ui/dom.js';
import { signOut } from './sign-in.js';
import { checkTileUrl, OPEN_STREET_MAP, savedTiles } from '../map/tiles.js';
import { field, form, input, outcome } from '../ui/forms.js';
import { actions, button, heading, hint, note } from '../ui/widgets.js';

export function settings(app) {
  const result = outcome();
  const url = input('url', savedTiles()?.url, {
    required: true,
    placeholder: 'https://tiles.example.com/{z}/{x}/{y}.png',
  });
  const credit = input('credit', savedTiles()?.credit);
  const use = (tiles) => {
    app.stage.useTiles(tiles);
    [url.value, credit.value] = [tiles?.url ?? '', tiles?.credit ?? ''];
    result.show(note('ok', tiles ? 'Saved in this browser.' : 'The map uses no tiles.'));
  };
  const useCustom = async () => {
    checkTileUrl(url.value.trim());
    use({ url: url.value.trim(), credit: credit.value.trim() });
  };
  return [
    heading('Settings'),
    el('h3', {}, 'Map tiles'),
    hint('Without tiles, the console talks to nobody but this service. A tile server learns which places you look at.'),
    actions(
      button('Use OpenStreetMap', () => use(OPEN_STREET_MAP), 'primary'),
      button('No tiles', () => use(null)),
    ),
    form(
      result,
      useCustom,
      field('Tile URL', url),
      field('Attribution', credit),
      actions(el('button', {}, 'Use this URL')),
    ),
    result.element,
    el('h3', {}, 'Key'),
    hint('The key is kept until this tab closes.'),
    actions(button('Sign out', signOut)),
  ];
}
