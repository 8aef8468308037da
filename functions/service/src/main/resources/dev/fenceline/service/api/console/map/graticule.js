// Lines of latitude and longitude, so that a map with no tiles still tells where it is.

import { CanvasTiles } from './canvas-tiles.js';

const MIN_SPACING_PIXELS = 110;
const LABEL_INSET_PIXELS = 30;
const ZOOM_CONTROL_PIXELS = 80;
const STEPS_DEGREES = [1e-4, 1e-3, 0.01, 0.1, 1]
  .flatMap((unit) => [unit, 2 * unit, 5 * unit])
  .concat(10, 15, 30, 45, 90);

export class Graticule extends CanvasTiles {
  #labels = L.layerGroup();

  constructor() {
    super({ zIndex: 0 });
  }

  onAdd(map) {
    super.onAdd(map);
    map.on('moveend', this.#label, this).on('zoomstart', this.#labels.clearLayers, this.#labels);
    this.#labels.addTo(map);
    this.#label({ target: map });
  }

  onRemove(map) {
    map.off('moveend', this.#label, this).off('zoomstart', this.#labels.clearLayers, this.#labels);
    this.#labels.remove();
    super.onRemove(map);
  }

  paint(context, { size, worldPixels, toPixel, toPosition }) {
    const step = stepDegrees(worldPixels);
    const [northWest, southEast] = [toPosition(0, 0), toPosition(size, size)];
    context.fillStyle = '#d9e0de';
    for (const lng of multiples(step, northWest.lng, southEast.lng))
      context.fillRect(Math.floor(toPixel([0, lng]).x), 0, 1, size);
    for (const lat of multiples(step, southEast.lat, northWest.lat))
      context.fillRect(0, Math.floor(toPixel([lat, 0]).y), size, 1);
  }

  /** Along the top and right edges, clear of the controls. */
  #label({ target: map }) {
    const step = stepDegrees(map.options.crs.scale(map.getZoom()));
    const view = map.getBounds();
    const inner = L.latLngBounds(
      map.containerPointToLatLng([LABEL_INSET_PIXELS * 2, LABEL_INSET_PIXELS]),
      map.containerPointToLatLng(map.getSize().subtract([LABEL_INSET_PIXELS * 2, ZOOM_CONTROL_PIXELS])),
    );
    const add = (position, degrees, hemispheres, edge) => {
      const html = `${Math.abs(Number(degrees.toFixed(4)))}°${degrees === 0 ? '' : hemispheres[degrees > 0 ? 0 : 1]}`;
      const icon = L.divIcon({ html: `<span>${html}</span>`, className: `degrees ${edge}`, iconSize: [0, 0] });
      L.marker(position, { icon, interactive: false, pmIgnore: true }).addTo(this.#labels);
    };
    this.#labels.clearLayers();
    for (const lng of multiples(step, inner.getWest(), inner.getEast())) {
      add([view.getNorth(), lng], L.Util.wrapNum(lng, [-180, 180], true), 'EW', 'top');
    }
    for (const lat of multiples(step, Math.max(inner.getSouth(), -85), Math.min(inner.getNorth(), 85))) {
      add([lat, view.getEast()], lat, 'NS', 'right');
    }
  }
}

function stepDegrees(worldPixels) {
  return STEPS_DEGREES.find((step) => (step / 360) * worldPixels >= MIN_SPACING_PIXELS) ?? STEPS_DEGREES.at(-1);
}

function* multiples(step, from, to) {
  for (let index = Math.ceil(from / step); index * step <= to; index++) yield index * step;
}
