// The map itself: its background, its notices, and who gets its clicks.

import { el } from './dom.js';
import { nearestCopy } from './geo.js';
import { Graticule } from './graticule.js';
import { OPEN_STREET_MAP, savedTiles, saveTiles, tileLayer } from './tiles.js';

const MAX_ZOOM = 21;
const MAX_FIT_ZOOM = 18;
const MIN_MARK_ZOOM = 14;
const PANES_BOTTOM_UP = ['fences', 'bands', 'names', 'assets', 'marks'];

// Markers are labels or drag handles here, and the keyboard has no use for either.
L.Marker.mergeOptions({ keyboard: false });

export class Stage {
  #tiles = null;
  #addTiles = document.getElementById('add-tiles');
  #graticule = new Graticule();
  #notices = new Map();
  #tool = null;

  constructor() {
    this.map = L.map('map', { center: [25, 0], zoom: 2, minZoom: 1, maxZoom: MAX_ZOOM, worldCopyJump: true });
    this.map.attributionControl.setPrefix(false);
    L.control.scale({ maxWidth: 140 }).addTo(this.map);
    // Below Leaflet's overlay pane, where shapes are drawn and edited.
    PANES_BOTTOM_UP.forEach((name, index) => (this.map.createPane(name).style.zIndex = 350 + index));
    this.map.getPane('bands').style.pointerEvents = 'none';
    this.useTiles(savedTiles());
    this.#addTiles.addEventListener('click', () => this.useTiles(OPEN_STREET_MAP));

    const container = this.map.getContainer();
    new ResizeObserver(() => this.map.invalidateSize()).observe(container);
    this.map.on('click', (event) => this.#tool?.onClick?.(event.latlng.wrap()));
    container.addEventListener('keydown', (event) => {
      if (event.key === 'Enter' && event.target === container) this.#tool?.onEnter(this.map.getCenter().wrap());
    });
  }

  /** While a view has a tool, clicks select nothing. `onEnter` is the keyboard's click, at the centre. */
  useTool(lifetime, tool) {
    this.#tool = tool;
    this.map.getContainer().classList.add('has-tool');
    lifetime.addEventListener('abort', () => {
      this.#tool = null;
      this.map.getContainer().classList.remove('has-tool');
    });
  }

  get hasTool() {
    return this.#tool !== null;
  }

  /** Shows a layer for as long as a view is open. */
  add(lifetime, layer) {
    if (!lifetime.aborted) layer.addTo(this.map);
    lifetime.addEventListener('abort', () => layer.remove());
    return layer;
  }

  /** Rings a place, and brings it into view. */
  mark(lifetime, place) {
    const position = nearestCopy(this.map, place);
    const ring = L.circleMarker(position, {
      pane: 'marks',
      radius: 11,
      className: 'mark',
      interactive: false,
      pmIgnore: true,
    });
    if (!this.map.getBounds().contains(position))
      this.map.setView(position, Math.max(this.map.getZoom(), MIN_MARK_ZOOM));
    return this.add(lifetime, ring);
  }

  fit(bounds) {
    this.map.fitBounds(bounds, { padding: [24, 24], maxZoom: MAX_FIT_ZOOM, animate: false });
  }

  /** Each topic has one notice at most; false takes it away. */
  notice(topic, text) {
    if (this.#notices.get(topic)?.textContent === text) return;
    this.#notices.get(topic)?.remove();
    this.#notices.delete(topic);
    if (text) this.#notices.set(topic, document.getElementById('notices').appendChild(el('p', {}, text)));
  }

  /** Null for none. The choice is remembered. */
  useTiles(tiles) {
    saveTiles(tiles);
    this.#addTiles.hidden = tiles !== null;
    this.#tiles?.remove();
    this.notice('tiles', false);
    this.#graticule.addTo(this.map);
    this.#tiles =
      tiles &&
      tileLayer(tiles, MAX_ZOOM)
        .on('tileload', () => {
          this.#graticule.remove();
          this.notice('tiles', false);
        })
        .on(
          'tileerror',
          () =>
            this.map.hasLayer(this.#graticule) &&
            this.notice('tiles', 'The map tiles do not load. Check them in Settings.'),
        )
        .addTo(this.map);
  }
}
