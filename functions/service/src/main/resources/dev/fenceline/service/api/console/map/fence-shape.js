// A fence's Feature as a Leaflet layer.

import { grown, metersPerPixel, polygonsOf, toPositions } from './geo.js';

const CURVE_STEP_DEGREES = 0.1;
const KINDS = { Point: 'circle', LineString: 'corridor' };

/** A line whose width is in metres. */
class Corridor extends L.Polyline {
  getEvents() {
    return { zoomend: this.#scale };
  }

  onAdd(map) {
    super.onAdd(map);
    this.#scale({ target: map });
  }

  #scale({ target: map }) {
    this.setStyle({
      weight: Math.max(2, (2 * this.options.radius) / metersPerPixel(map, this.getBounds().getCenter().lat)),
    });
  }
}

/** polygon, circle or corridor. */
export function kindOf(geometry) {
  return KINDS[geometry.type] ?? 'polygon';
}

export function nameOf(fence) {
  return fence.properties.name ?? fence.id;
}

export function corridorLayer(positions, options) {
  return new Corridor(positions, {
    ...options,
    color: options.fillColor ?? options.color,
    opacity: 0.25,
    dashArray: null,
  });
}

/** `exact` keeps the user's own vertices, for editing. */
export function shapeLayer({ geometry, properties }, nearLng, options, { exact = false } = {}) {
  const positions = (line) => toPositions(line, nearLng, exact ? Infinity : CURVE_STEP_DEGREES);
  const radius = properties.radius_meters;
  switch (kindOf(geometry)) {
    case 'circle':
      return L.circle(positions([geometry.coordinates])[0], { ...options, radius });
    case 'corridor':
      return exact
        ? L.polyline(positions(geometry.coordinates), options)
        : corridorLayer(positions(geometry.coordinates), { ...options, radius });
    default: {
      const polygons = polygonsOf(geometry).map((rings) => rings.filter((ring) => ring.length > 0).map(positions));
      return L.polygon(geometry.type === 'Polygon' ? polygons[0] : polygons, options);
    }
  }
}

/** Works before the layer is on a map. */
export function boundsOf(layer) {
  const bounds = layer instanceof L.Circle ? L.latLngBounds([layer.getLatLng()]) : layer.getBounds();
  return grown(bounds, layer.options.radius ?? 0);
}

/** In square degrees, which will do to tell the larger of two neighbours. */
export function sizeOf(bounds) {
  return (bounds.getEast() - bounds.getWest()) * (bounds.getNorth() - bounds.getSouth());
}
