// The fences in view, on one canvas. It asks only for those, and for no more than it can draw smoothly.

import { list } from '../client/api.js';
import { FENCES, knownConsumers } from '../client/names.js';
import { FOREVER, poll, settled } from '../client/poll.js';
import { count } from '../ui/format.js';
import { Dots } from './dots.js';
import { boundsOf, nameOf, shapeLayer, sizeOf } from './fence-shape.js';
import { bboxOf, toPositions } from './geo.js';
import { OUTLINES } from './outlines.js';

const MAX_FENCES = 2000;
const OPENING_FENCES = 1000;
/** A smaller fence gets a pin. */
const MIN_SHAPE_PIXELS = 12;
const PATIENCE_REQUESTS = 3;
const SETTLE_MILLIS = 120;
const REFRESH_MILLIS = 60_000;
const RETRY_MILLIS = 5000;
const INACTIVE = { color: '#6b7775', weight: 1.5, fillOpacity: 0.04, dashArray: '5 5' };

/** Dispatches `change` whenever the fences in view may be others. */
export class FenceLayer extends EventTarget {
  #stage;
  #renderer = L.canvas({ pane: 'fences', padding: 0.2, tolerance: 2 });
  #group = L.featureGroup();
  #pins;
  /** By fence id: the Feature, its layer and its bounds. */
  #shown = new Map();
  #hiddenId = null;
  #areAllHidden = false;
  /** Every fence within these bounds is shown; null if the last load was cut short. */
  #complete = null;
  #reload = () => {};

  /** Null until the first answer, then whether the owner has any fence. */
  hasAny = null;
  isCapped = false;

  constructor(stage, onPick) {
    super();
    this.#stage = stage;
    this.#group.addTo(stage.map).on('click mousemove', (event) => {
      const fence = event.propagatedFrom.feature;
      stage.offer(event, nameOf(fence), () => onPick(fence.id));
    });
    this.#pins = stage.addDots(FOREVER, new Dots('pins', ({ id }) => onPick(id)));
  }

  /** Follows the map from now on. */
  start() {
    const { map } = this.#stage;
    const retry = settled(RETRY_MILLIS, () => this.#reload());
    const fail = (error) => {
      this.#fail(error);
      retry();
    };
    this.#reload = poll(FOREVER, REFRESH_MILLIS, (signal) => this.#load(signal), fail);
    map.on(
      'moveend',
      settled(SETTLE_MILLIS, () => (this.#complete?.contains(map.getBounds()) ? this.#changed() : this.#reload())),
    );
  }

  /** Opens the map on the owner's fences. Resolves with whether there are any. */
  async fitAll() {
    try {
      const { items } = await list('fences', OPENING_FENCES, { patience: 1 });
      this.hasAny = items.length > 0;
      this.fit(items);
      this.#draw(items);
    } catch (error) {
      this.#fail(error);
    }
    return this.hasAny;
  }

  /** Brings some Features into view, and a place if given, taking the short way around the antimeridian. */
  fit(fences, place) {
    if (fences.length === 0) return;
    const around = (nearLng) =>
      fences
        .map((fence) => boundsOf(shapeLayer(fence, nearLng, { pmIgnore: true })))
        .reduce((all, each) => all.extend(each));
    const width = (bounds) => bounds.getEast() - bounds.getWest();
    const usual = around(0);
    const pacific = width(usual) > 180 ? around(180) : usual;
    const bounds = width(pacific) < 180 ? pacific : usual;
    if (place) bounds.extend(toPositions([[place.lng, place.lat]], bounds.getCenter().lng)[0]);
    this.#stage.fit(bounds);
  }

  /** After an edit. */
  refresh() {
    return this.#reload();
  }

  inView() {
    return this.#inView().map(({ fence }) => fence);
  }

  /** Leaves one fence to a view that draws it in its own way. */
  hide(lifetime, id) {
    const leaveOut = (hiddenId) => {
      this.#hiddenId = hiddenId;
      this.#stack();
      this.#pinAndName();
    };
    leaveOut(id);
    lifetime.addEventListener('abort', () => leaveOut(null));
  }

  /** While a view shows the past, the present would mislead. */
  hideAll(lifetime) {
    const setHidden = (areHidden) => {
      this.#areAllHidden = areHidden;
      this.#stack();
      this.#pinAndName();
    };
    if (lifetime.aborted) return;
    setHidden(true);
    lifetime.addEventListener('abort', () => setHidden(false));
  }

  async #load(signal) {
    const view = this.#stage.map.getBounds();
    // A margin spares small moves a request, but must not use up the cap on what is out of sight.
    let bounds = this.isCapped ? view : view.pad(0.25);
    let page = await list('fences', MAX_FENCES, {
      query: { bbox: bboxOf(bounds) },
      patience: PATIENCE_REQUESTS,
      signal,
    });
    if (page.next && bounds !== view) {
      bounds = view;
      page = await list('fences', MAX_FENCES, { query: { bbox: bboxOf(bounds) }, patience: PATIENCE_REQUESTS, signal });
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
    FENCES.learn(fences);
    fences.flatMap(({ properties }) => properties.consumers ?? []).forEach((each) => knownConsumers.add(each));
    const nearLng = this.#stage.map.getCenter().lng;
    const before = this.#shown;
    this.#shown = new Map(
      fences.map((fence) => {
        const old = before.get(fence.id);
        // A customer key is not told when a fence was saved.
        const versionOf = (each) => each.properties.updated_at ?? JSON.stringify(each);
        const isSame = old && versionOf(old.fence) === versionOf(fence) && Math.abs(old.nearLng - nearLng) < 30;
        return [fence.id, isSame ? old : this.#entry(fence, nearLng)];
      }),
    );
    before.forEach((old, id) => this.#shown.get(id) === old || this.#group.removeLayer(old.layer));
    this.#stack();
    this.#changed();
  }

  #entry(fence, nearLng) {
    const layer = shapeLayer(fence, nearLng, {
      ...styleOf(fence),
      renderer: this.#renderer,
      pmIgnore: true,
      snapIgnore: true,
    });
    layer.feature = fence;
    const bounds = boundsOf(layer);
    return { fence, layer, bounds, nearLng, size: sizeOf(bounds) };
  }

  /** Small fences go on top, so that one inside another can be clicked. */
  #stack() {
    for (const { fence, layer } of [...this.#shown.values()].sort((a, b) => b.size - a.size)) {
      if (this.#areAllHidden || fence.id === this.#hiddenId) this.#group.removeLayer(layer);
      else if (this.#group.hasLayer(layer)) layer.bringToFront();
      else this.#group.addLayer(layer);
    }
  }

  #changed() {
    this.#pinAndName();
    this.dispatchEvent(new Event('change'));
  }

  /** A fence too small to see gets a pin. With no tiles, names are what the map has to go by. */
  #pinAndName() {
    const { map } = this.#stage;
    const marks = (this.#areAllHidden ? [] : this.#inView()).map(({ fence, layer, bounds }) => {
      const { x, y } = map.project(bounds.getSouthEast()).subtract(map.project(bounds.getNorthWest()));
      const isSmall = Math.max(x, y) < MIN_SHAPE_PIXELS;
      const isDrawn = map.hasLayer(layer);
      const position = isSmall || !isDrawn ? bounds.getCenter() : (layer.getCenter?.() ?? layer.getLatLng());
      return { fence, position, isSmall, isDrawn };
    });
    const pin = ({ fence, position }) => ({
      id: fence.id,
      position,
      title: () => nameOf(fence),
      style: { shape: 'diamond', colour: styleOf(fence).color, radius: 6 },
    });
    this.#pins.show(marks.filter(({ isSmall }) => isSmall).map(pin));
    this.#stage.labels.show(
      'fence-label',
      marks
        .filter(({ isSmall, isDrawn }) => isSmall || isDrawn)
        .map(({ fence, position, isSmall }) => ({ position, text: nameOf(fence), isCentred: !isSmall })),
    );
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

function styleOf(fence) {
  return fence.properties.active === false ? INACTIVE : OUTLINES.usual;
}
