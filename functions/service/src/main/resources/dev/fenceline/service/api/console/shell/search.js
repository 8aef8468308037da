// The one search box: fences and assets by name, coordinates as people paste them, and the user's own location.

import { find, path } from '../client/api.js';
import { ASSETS, FENCES } from '../client/names.js';
import { readPlace, whyNoPlace } from '../map/coordinates.js';
import { combobox } from '../ui/combobox.js';
import { place } from '../ui/format.js';
import { input } from '../ui/forms.js';

const MATCHES_PER_KIND = 6;
const LOCATE_MILLIS = 20_000;

/** While the user draws or tests, a result only moves the map, so that the work in hand stays open. */
export function searchBox(app) {
  const { stage } = app;
  const box = input('search', '', {
    type: 'search',
    placeholder: app.isCustomer ? 'Fence or coordinates' : 'Fence, asset or coordinates',
    'aria-label': 'Search',
  });

  const goToPlace = (position) =>
    stage.hasTool ? stage.closeIn(position) : app.go('place', { at: place(position).replace(' ', '') });
  const goToFence = async (id) => {
    if (!stage.hasTool) return app.go('fence', { id });
    const fence = await find(path`fences/${id}`);
    if (fence) app.fences.fit([fence]);
  };
  const goToAsset = async (id) => {
    if (!stage.hasTool) return app.go('asset', { id });
    const position = (await find(path`assets/${id}`))?.position;
    if (position) stage.closeIn(position);
  };
  const myLocation = { title: 'My location', kind: 'place', go: async () => goToPlace(await locate()) };

  const suggest = async (text, signal) => {
    if (text === '') return [myLocation];
    const position = readPlace(text);
    const places = position ? [{ title: place(position), kind: 'place', go: () => goToPlace(position) }] : [];
    // An address, or anything else that long, is nobody's name.
    if (position && text.length > 100) return places;
    const matches = async (directory, go) =>
      (await directory.search(text, MATCHES_PER_KIND, signal)).map(({ id, name, isExact }) => ({
        isExact,
        title: name,
        detail: name !== id && id,
        kind: directory.noun,
        go: () => go(id),
      }));
    const kinds = [matches(FENCES, goToFence), app.isCustomer ? [] : matches(ASSETS, goToAsset)];
    const named = (await Promise.all(kinds)).flat();
    const isExact = (match) => match.isExact;
    return [
      ...named.filter(isExact),
      ...places,
      ...named.filter((match) => !isExact(match)),
      ...(myLocation.title.toLowerCase().startsWith(text.toLowerCase()) ? [myLocation] : []),
    ];
  };

  const choose = async ({ go }) => {
    box.value = '';
    try {
      await go();
    } catch (error) {
      stage.flash(error.message);
    }
  };

  document.addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target.matches('input, textarea, select')) return;
    event.preventDefault();
    box.focus();
  });
  const nothing = (text) => `No fence or asset matches. ${whyNoPlace(text, 'Coordinates look like 52.522, 13.403.')}`;
  return combobox(box, { suggest, choose, nothing, enterTakesFirst: true });
}

function locate() {
  return new Promise((resolve, reject) => {
    const fail = ({ code, PERMISSION_DENIED }) =>
      reject(
        new Error(
          code === PERMISSION_DENIED
            ? 'The browser may not tell this page your location. Allow it, or paste coordinates.'
            : 'The browser could not find your location. Paste coordinates instead.',
        ),
      );
    const found = ({ coords }) => resolve({ lat: coords.latitude, lng: coords.longitude });
    navigator.geolocation.getCurrentPosition(found, fail, { timeout: LOCATE_MILLIS });
  });
}
