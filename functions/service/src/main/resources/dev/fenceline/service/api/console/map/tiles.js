// The background tiles, a setting of this browser. There are none until the user picks some.

import { el } from '../ui/dom.js';

const ITEM = 'fenceline.tiles';
const LAST_TILE_ZOOM = 19;

export const OPEN_STREET_MAP = {
  url: 'https://tile.openstreetmap.org/{z}/{x}/{y}.png',
  credit: '© OpenStreetMap contributors',
};

export function savedTiles() {
  return JSON.parse(localStorage.getItem(ITEM));
}

export function saveTiles(tiles) {
  localStorage.setItem(ITEM, JSON.stringify(tiles));
}

/** Refuses what the page's content security policy would block, or Leaflet could not fill in. */
export function checkTileUrl(url) {
  if (!/^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1)[:/])/.test(url)) {
    throw new Error('The tile URL must start with https://, or with http:// for localhost.');
  }
  if (![/\{z\}/, /\{x\}/, /\{-?y\}/].every((part) => part.test(url)) || /\{(?!([zxysr]|-y)\})/.test(url)) {
    throw new Error('The tile URL needs {z}, {x} and {y}, may have {s} and {r}, and takes no other placeholder.');
  }
}

export function tileLayer({ url, credit }, maxZoom) {
  const attribution =
    url === OPEN_STREET_MAP.url
      ? el(
          'a',
          { href: 'https://www.openstreetmap.org/copyright', target: '_blank', rel: 'noopener' },
          OPEN_STREET_MAP.credit,
        )
      : el('span', {}, credit);
  // Leaflet takes attribution only as markup; serialising an element escapes its text.
  return L.tileLayer(url, { attribution: attribution.outerHTML, maxNativeZoom: LAST_TILE_ZOOM, maxZoom });
}
