// The fences in view, on one canvas. It asks only for those, and for no more than it can draw smoothly.

import { list } from './api.js';
import { el } from './dom.js';
import { boundsOf, nameOf, shapeLayer } from './fence-shape.js';
import { count } from './format.js';
import { bboxOf } from './geo.js';
import { poll } from './poll.js';

const MAX_FENCES = 2000;
const OPENING_FENCES = 1000;
const MAX_NAMED_FENCES = 20;
const MIN_NAMED_PIXELS = 30;
const SETTLE_MILLIS = 120;
const REFRESH_MILLIS = 60_000;
const ACTIVE = { color: '#0b6b5f', weight: 1.5, fillColor: '#14a08c', fillOpacity: 0.1 };
const INACTIVE = { color: '#6b7775', weight: 1.5, fillOpacity: 0.04, dashArray: '5 5' };

/** Dispatches `change` whenever the fences in view may be others. */
export class FenceLayer extends EventTarget {
  #stage;
  #renderer = L.canvas({ pane: 'fences', padding: 0.2, tolerance: 2 });
  #group = L.featureGroup();
  #names = L.layerGroup();
  /** By fence id: the Feature, its layer and its bounds. */
  #shown = new Map();
  #hiddenId = null;
  /** Every fence within these bounds is shown; null if the last load was cut short. */
  #complete = null;
  #reload = () => {};

  /** Null until the first answer, then whether the owner has any fence. */
  hasAny = null;
  isCapped = false;

  constructor(stage, onPick) {
    super();
    this.#stage = stage;
    this.#group.addTo(stage.map).on('click', (event) => stage.hasTool || onPick(event.propagatedFrom.feature.id));
    // Leaflet would take a string for markup.
    this.#group.bindTooltip((layer) => el('span', {}, nameOf(layer.feature)), {
      sticky: true,
      direction: 'top',
      className: 'fence-name',
    });
    this.#names.addTo(stage.map);
  }

  /** Opens the map on the owner's fences and follows it from then on. Resolves with whether there are any. */
  async start() {
    await this.fitAll().catch((error) => this.#fail(error));
    this.#reload = poll(
      new AbortController().signal,
      REFRESH_MILLIS,
      (signal) => this.#load(signal),
      (error) => this.#fail(error),
    );
    let timer;
    this.#stage.map.on('moveend', () => {
      clearTimeout(timer);
      timer = setTimeout(
        () => (this.#complete?.contains(this.#stage.map.getBounds()) ? this.#changed() : this.#reload()),
        SETTLE_MILLIS,
      );
    });
    return this.hasAny;
  }

  async fitAll() {
    const { items } = await list('fences', OPENING_FENCES);
    this.hasAny = items.length > 0;
    this.fit(items);
    this.#draw(items);
  }

  /** Brings some Features into view, taking the short way if they lie around the antimeridian. */
  fit(fences) {
    if (fences.length === 0) return;
    const around = (nearLng) =>
      fences
        .map((fence) => boundsOf(shapeLayer(fence, nearLng, { pmIgnore: true })))
        .reduce((all, each) => all.extend(each));
    const width = (bounds) => bounds.getEast() - bounds.getWest();
    const usual = around(0);
    const pacific = width(usual) > 180 ? around(180) : usual;
    this.#stage.fit(width(pacific) < 180 ? pacific : usual);
  }

  /** After an edit. */
  refresh() {
    return this.#reload();
  }

  inView() {
    return this.#inView().map(({ fence }) => fence);
  }

  /** The fence's name if it has been loaded, or else its id. */
  nameFor(id) {
    return this.#shown.has(id) ? nameOf(this.#shown.get(id).fence) : id;
  }

  /** Leaves one fence to a view that draws it in its own way. */
  hide(lifetime, id) {
    const leaveOut = (hiddenId) => {
      this.#hiddenId = hiddenId;
      this.#stack();
      this.#nameFew();
    };
    leaveOut(id);
    lifetime.addEventListener('abort', () => leaveOut(null));
  }

  async #load(signal) {
    const view = this.#stage.map.getBounds();
    // A margin spares small moves a request, but must not use up the cap on what is out of sight.
    let bounds = this.isCapped ? view : view.pad(0.25);
    let page = await list('fences', MAX_FENCES, { query: { bbox: bboxOf(bounds) }, signal });
    if (page.next && bounds !== view) {
      bounds = view;
      page = await list('fences', MAX_FENCES, { query: { bbox: bboxOf(bounds) }, signal });
    }
    this.hasAny = page.items.length > 0 || (await list('fences', 1, { signal })).items.length > 0;
    this.isCapped = page.next !== null;
    this.#complete = this.isCapped ? null : bounds;
    this.#stage.notice(
      'fences',
      this.isCapped && `Only ${count(page.items.length, 'fence')} of those here are drawn. Zoom in to see them all.`,
    );
    this.#draw(page.items);
  }

  #draw(fences) {
    const nearLng = this.#stage.map.getCenter().lng;
    const before = this.#shown;
    this.#shown = new Map(
      fences.map((fence) => {
        const old = before.get(fence.id);
        const isSame =
          old?.fence.properties.updated_at === fence.properties.updated_at && Math.abs(old.nearLng - nearLng) < 30;
        return [fence.id, isSame ? old : this.#entry(fence, nearLng)];
      }),
    );
    before.forEach((old, id) => this.#shown.get(id) === old || this.#group.removeLayer(old.layer));
    this.#stack();
    this.#changed();
  }

  #entry(fence, nearLng) {
    const style = fence.properties.active === false ? INACTIVE : ACTIVE;
    const layer = shapeLayer(fence, nearLng, { ...style, renderer: this.#renderer, pmIgnore: true, snapIgnore: true });
    layer.feature = fence;
    const bounds = boundsOf(layer);
    return {
      fence,
      layer,
      bounds,
      nearLng,
      size: (bounds.getEast() - bounds.getWest()) * (bounds.getNorth() - bounds.getSouth()),
    };
  }

  /** Small fences go on top, so that one inside another can be clicked. */
  #stack() {
    this.#group.closeTooltip();
    for (const { fence, layer } of [...this.#shown.values()].sort((a, b) => b.size - a.size)) {
      if (fence.id === this.#hiddenId) this.#group.removeLayer(layer);
      else if (this.#group.hasLayer(layer)) layer.bringToFront();
      else this.#group.addLayer(layer);
    }
  }

  #changed() {
    this.#nameFew();
    this.dispatchEvent(new Event('change'));
  }

  /** With no tiles, names are what the map has to go by. */
  #nameFew() {
    const { map } = this.#stage;
    const few = this.#inView();
    this.#names.clearLayers();
    if (few.length > MAX_NAMED_FENCES) return;
    for (const { fence, layer, bounds } of few) {
      const widthPixels = map.project(bounds.getNorthEast()).x - map.project(bounds.getSouthWest()).x;
      if (widthPixels < MIN_NAMED_PIXELS || !map.hasLayer(layer)) continue;
      const icon = L.divIcon({ html: el('span', {}, nameOf(fence)), className: 'fence-label', iconSize: [0, 0] });
      L.marker(layer.getCenter?.() ?? layer.getLatLng(), {
        icon,
        pane: 'names',
        interactive: false,
        pmIgnore: true,
      }).addTo(this.#names);
    }
  }

  #inView() {
    const view = this.#stage.map.getBounds();
    return [...this.#shown.values()].filter(({ bounds }) => view.intersects(bounds));
  }

  #fail(error) {
    this.#complete = null;
    this.#stage.notice('fences', `The fences did not load. ${error.message}`);
  }
}
