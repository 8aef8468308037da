// Names on the map. One that would print over another, or over a dot, moves aside or is left out.

import { el } from '../ui/dom.js';
import { nearestCopy } from './geo.js';

const FONT_PIXELS = 12;
const HEIGHT_PIXELS = 16;
const MAX_WIDTH_PIXELS = 170;
const DOT_PIXELS = 7;
/** Wide enough for the ring around a chosen dot. */
const GAP_PIXELS = 11;
/** Of one kind in view. Among more, the few names that fit would be of no use. */
const MAX_CANDIDATES = 120;
/** Those of the first kind get their places first. */
const KINDS = { 'preview-label': '600', 'asset-name': '600', 'fence-label': 'italic', 'outline-label': 'italic' };

export class Labels {
  #map;
  #group = L.layerGroup();
  #byKind = new Map();
  #avoided = [];
  #ruler = document.createElement('canvas').getContext('2d');

  constructor(map) {
    this.#map = map;
    this.#group.addTo(map);
    map.on('moveend', () => this.#layOut());
  }

  /** Each label has a `position` and a `text`, and stands beside a dot unless it `isCentred`. */
  show(kind, labels) {
    this.#byKind.set(kind, labels);
    this.#layOut();
  }

  /** Places that a name keeps clear of if it can, such as the pings of a track. */
  avoid(positions) {
    this.#avoided = positions;
    this.#layOut();
  }

  #layOut() {
    const map = this.#map;
    const view = L.bounds([0, 0], map.getSize());
    const family = getComputedStyle(map.getContainer()).fontFamily;
    const labels = Object.keys(KINDS).flatMap((kind) => this.#inView(kind, view));
    const taken = labels
      .filter(({ isCentred }) => !isCentred)
      .map(({ point }) => box(point, -DOT_PIXELS, -DOT_PIXELS, 2 * DOT_PIXELS, 2 * DOT_PIXELS));
    const avoided = this.#avoided.map((position) => map.latLngToContainerPoint(nearestCopy(map, position)));
    const isClear = (place) => !avoided.some((point) => place.contains(point));
    this.#group.clearLayers();
    for (const { kind, text, point, isCentred } of labels) {
      this.#ruler.font = `${KINDS[kind]} ${FONT_PIXELS}px ${family}`;
      const width = Math.min(MAX_WIDTH_PIXELS, Math.ceil(this.#ruler.measureText(text).width) + 4);
      const open = placesFor(point, width, isCentred).filter(
        (each) => view.contains(each) && !taken.some((other) => other.overlaps(each)),
      );
      const free = open.find(isClear) ?? open[0];
      if (!free) continue;
      taken.push(free);
      const icon = L.divIcon({
        html: el('span', {}, text),
        className: `map-label ${kind}`,
        iconSize: free.getSize(),
        iconAnchor: point.subtract(free.min),
      });
      L.marker(map.containerPointToLatLng(point), { icon, pane: 'names', interactive: false, pmIgnore: true }).addTo(
        this.#group,
      );
    }
  }

  #inView(kind, view) {
    const found = [];
    for (const label of this.#byKind.get(kind) ?? []) {
      const point = this.#map.latLngToContainerPoint(nearestCopy(this.#map, label.position));
      if (view.contains(point)) found.push({ ...label, kind, point });
      if (found.length > MAX_CANDIDATES) return [];
    }
    return found;
  }
}

/** The best first. */
function placesFor(point, width, isCentred) {
  const at = (across, down) => box(point, across, down, width, HEIGHT_PIXELS);
  const [middle, level, gap] = [-Math.round(width / 2), -HEIGHT_PIXELS / 2, GAP_PIXELS];
  const belowAndAbove = [at(middle, gap), at(middle, -gap - HEIGHT_PIXELS)];
  return isCentred
    ? [at(middle, level), ...belowAndAbove]
    : [at(gap, level), at(-gap - width, level), ...belowAndAbove];
}

function box(point, across, down, width, height) {
  const corner = point.add([across, down]);
  return L.bounds(corner, corner.add([width, height]));
}
