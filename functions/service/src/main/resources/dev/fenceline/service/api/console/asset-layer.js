// The assets' last positions, kept live.

import { list } from './api.js';
import { el } from './dom.js';
import { count } from './format.js';
import { nearestCopy } from './geo.js';
import { LIVE_MILLIS, poll } from './poll.js';

const MAX_ASSETS = 1000;
const MAX_LABELLED_ASSETS = 30;
const STYLE = {
  radius: 6,
  color: '#fff',
  weight: 2,
  fillOpacity: 1,
  className: 'asset',
  pmIgnore: true,
  snapIgnore: true,
};
const INSIDE_COLOUR = '#2350c8';
const OUTSIDE_COLOUR = '#46524f';

export class AssetLayer {
  #stage;
  #onPick;
  #renderer = L.svg({ pane: 'assets' });
  #markers = new Map();
  #firstLoad;

  constructor(stage, onPick) {
    this.#stage = stage;
    this.#onPick = onPick;
    this.#firstLoad = new Promise((resolve) => {
      poll(
        new AbortController().signal,
        LIVE_MILLIS,
        (signal) => this.#load(signal).then(resolve),
        (error) => stage.notice('assets', `The assets are not live. ${error.message}`),
      );
    });
  }

  /** For an owner who has no fences to open the map on. */
  async fitOnce() {
    await this.#firstLoad;
    if (this.#markers.size > 0)
      this.#stage.fit(L.latLngBounds([...this.#markers.values()].map((marker) => marker.getLatLng())).pad(0.2));
  }

  /** Undefined unless the asset is drawn. */
  markerOf(id) {
    return this.#markers.get(id);
  }

  async #load(signal) {
    const { items, next } = await list('assets', MAX_ASSETS, { signal });
    this.#stage.notice(
      'assets',
      next !== null && `Only the first ${count(items.length, 'asset')} are drawn. Find others by id under Assets.`,
    );
    const before = this.#markers;
    this.#markers = new Map(items.map(({ id }) => [id, before.get(id) ?? this.#marker(id)]));
    before.forEach((marker, id) => this.#markers.has(id) || marker.remove());

    const { map } = this.#stage;
    const permanent = items.length <= MAX_LABELLED_ASSETS;
    for (const { id, position, fences } of items) {
      const marker = this.#markers.get(id);
      marker.setLatLng(nearestCopy(map, position));
      marker.setStyle({ fillColor: fences.length > 0 ? INSIDE_COLOUR : OUTSIDE_COLOUR }).addTo(map);
      if (marker.getTooltip()?.options.permanent !== permanent) {
        marker
          .unbindTooltip()
          .bindTooltip(el('span', {}, id), { permanent, direction: 'right', offset: [6, 0], className: 'asset-name' });
      }
    }
  }

  #marker(id) {
    return L.circleMarker([0, 0], { ...STYLE, renderer: this.#renderer }).on(
      'click',
      () => this.#stage.hasTool || this.#onPick(id),
    );
  }
}
