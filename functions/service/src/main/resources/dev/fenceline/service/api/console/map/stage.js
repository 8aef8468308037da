// The map itself: its background, its notices, and who gets its clicks.

import { el } from '../ui/dom.js';
import { nearestCopy } from './geo.js';
import { Graticule } from './graticule.js';
import { Labels } from './labels.js';
import { OPEN_STREET_MAP, savedTiles, saveTiles, tileLayer } from './tiles.js';

const MAX_ZOOM = 21;
const MAX_FIT_ZOOM = 18;
const CLOSE_ZOOM = 16;
const FLASH_MILLIS = 8000;
const PANES_BOTTOM_UP = ['fences', 'bands', 'pins', 'track', 'pings', 'assets', 'names', 'marks'];

// Markers are labels or drag handles here, and the keyboard has no use for either.
L.Marker.mergeOptions({ keyboard: false });

// When the map moves, Leaflet redraws a canvas at once and forgets the frame that it had asked for. Removing the canvas
// then cannot cancel that frame, which would draw on nothing.
const redraw = L.Canvas.prototype._redraw;
L.Canvas.include({
  _redraw() {
    L.Util.cancelAnimFrame(this._redrawRequest);
    redraw.call(this);
  },
});

export class Stage {
  #tiles = null;
  #addTiles = document.getElementById('add-tiles');
  #graticule = new Graticule();
  #notices = new Map();
  #tool = null;
  /** The layers of dots, the highest first. */
  #dots = [];
  #tooltip = L.tooltip({ direction: 'top', offset: [0, -6], className: 'pointed-at' });

  constructor() {
    this.map = L.map('map', {
      center: [25, 0],
      zoom: 2,
      minZoom: 1,
      maxZoom: MAX_ZOOM,
      worldCopyJump: true,
      zoomControl: false,
    });
    L.control.zoom({ position: 'bottomright' }).addTo(this.map);
    this.map.attributionControl.setPrefix(false);
    L.control.scale({ maxWidth: 140 }).addTo(this.map);
    // Below Leaflet's overlay pane, where shapes are drawn and edited.
    PANES_BOTTOM_UP.forEach((name, index) => {
      const { style } = this.map.createPane(name);
      style.zIndex = 350 + index;
      if (name !== 'fences') style.pointerEvents = 'none';
    });
    this.labels = new Labels(this.map);
    this.useTiles(savedTiles());
    this.#addTiles.addEventListener('click', () => this.useTiles(OPEN_STREET_MAP));

    const container = this.map.getContainer();
    new ResizeObserver(() => this.map.invalidateSize()).observe(container);
    this.map.on('click', (event) =>
      this.#tool ? this.#tool.onClick?.(event.latlng.wrap()) : this.#under(event)?.pick(),
    );
    this.map.on('mousemove', (event) => this.#pointAt(event));
    this.map.on('mouseout movestart', () => this.#tooltip.remove());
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

  /** Like `add`, for a layer of dots, which the pointer can then pick. */
  addDots(lifetime, dots) {
    const height = ({ options }) => PANES_BOTTOM_UP.indexOf(options.pane);
    this.#dots = [...this.#dots, dots].sort((a, b) => height(b) - height(a));
    lifetime.addEventListener('abort', () => (this.#dots = this.#dots.filter((other) => other !== dots)));
    return this.add(lifetime, dots);
  }

  /** Offers what lies under the pointer to an event of the map, unless a dot is there too. */
  offer(event, title, pick) {
    event.originalEvent.offered = { title, pick };
  }

  /** Rings a place. Gives a function that moves the ring, or with null takes it off. */
  ring(lifetime) {
    const ring = L.circleMarker([0, 0], {
      pane: 'marks',
      radius: 11,
      className: 'mark',
      interactive: false,
      pmIgnore: true,
    });
    lifetime.addEventListener('abort', () => ring.remove());
    return (place) =>
      place && !lifetime.aborted ? ring.setLatLng(nearestCopy(this.map, place)).addTo(this.map) : ring.remove();
  }

  get position() {
    return { zoom: this.map.getZoom(), ...this.map.getCenter().wrap() };
  }

  moveTo({ zoom, lat, lng }) {
    this.map.setView([lat, lng], zoom, { animate: false });
  }

  /** Centres a place, near enough to tell streets apart. */
  closeIn(place) {
    this.moveTo({ ...nearestCopy(this.map, place), zoom: Math.max(this.map.getZoom(), CLOSE_ZOOM) });
  }

  /** Moves the map only if the place is out of view. */
  reveal(place) {
    const position = nearestCopy(this.map, place);
    if (!this.map.getBounds().contains(position)) this.moveTo({ ...position, zoom: this.map.getZoom() });
  }

  fit(bounds) {
    // A view may just have made room beside the map.
    this.map.invalidateSize();
    this.map.fitBounds(bounds, { padding: [24, 24], maxZoom: MAX_FIT_ZOOM, animate: false });
  }

  /** Each topic has one notice at most; false takes it away. */
  notice(topic, text) {
    if (this.#notices.get(topic)?.textContent === text) return;
    this.#notices.get(topic)?.remove();
    this.#notices.delete(topic);
    if (text) this.#notices.set(topic, document.getElementById('notices').appendChild(el('p', {}, text)));
  }

  /** A notice that goes by itself. */
  flash(text) {
    this.notice(text, text);
    setTimeout(() => this.notice(text, false), FLASH_MILLIS);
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

  #under({ latlng, originalEvent }) {
    for (const dots of this.#dots) {
      const dot = dots.dotAt(latlng, this.map.getZoom());
      if (dot) return { title: dot.title(), pick: () => dots.onPick(dot) };
    }
    return originalEvent.offered;
  }

  #pointAt(event) {
    const found = this.#tool ? null : this.#under(event);
    this.map.getContainer().classList.toggle('can-pick', Boolean(found));
    // Leaflet would take a string for markup.
    if (found)
      this.#tooltip
        .setContent(el('span', {}, found.title))
        .setLatLng(event.latlng)
        .addTo(this.map);
    else this.#tooltip.remove();
  }
}
