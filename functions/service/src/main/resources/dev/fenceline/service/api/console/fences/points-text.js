// A shape as text, for typing and pasting: one "latitude, longitude" a line, or a GeoJSON geometry.

import { readPlace, whyNoPlace } from '../map/coordinates.js';

const SHAPES = {
  circle: { type: 'Point', needs: 'A circle needs exactly one point, its centre.', fits: (points) => points === 1 },
  corridor: { type: 'LineString', needs: 'A corridor needs at least two points.', fits: (points) => points >= 2 },
  polygon: { type: 'Polygon', needs: 'A polygon needs at least three points.', fits: (points) => points >= 3 },
};
/** Never with an exponent. */
const DEGREES = new Intl.NumberFormat('en', { maximumFractionDigits: 20 });
const DEPTHS = { Point: 1, LineString: 2, Polygon: 3, MultiPolygon: 4 };

class ShapeError extends Error {
  field = 'geometry';
}

export function isGeoJson(text) {
  return text.trim().startsWith('{');
}

export function toText(geometry) {
  const { type, coordinates } = geometry;
  const lines = (points) => points.map(([lng, lat]) => `${DEGREES.format(lat)}, ${DEGREES.format(lng)}`).join('\n');
  if (type === 'Point') return lines([coordinates]);
  if (type === 'LineString') return lines(coordinates);
  if (type !== 'Polygon' || coordinates.length !== 1) return JSON.stringify(geometry);
  const [ring] = coordinates;
  return lines(String(ring[0]) === String(ring.at(-1)) ? ring.slice(0, -1) : ring);
}

/** `kind` says what lines of points make; GeoJSON says that itself. */
export function toGeometry(text, kind) {
  if (isGeoJson(text)) return parseGeoJson(text);
  const points = toPoints(text);
  const { type, needs, fits } = SHAPES[kind];
  if (!fits(points.length)) throw new ShapeError(needs);
  return { type, coordinates: { circle: points[0], corridor: points, polygon: [[...points, points[0]]] }[kind] };
}

/** Whether the text is points, but too few or too many for this kind. */
export function isMisfit(text, kind) {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  return lines.length > 0 && lines.every((line) => readPlace(line.trim())) && !SHAPES[kind].fits(lines.length);
}

/** As [lng, lat]. */
export function toPoints(text) {
  return text.split('\n').flatMap((line, index) => {
    if (line.trim() === '') return [];
    const point = readPlace(line.trim());
    if (point) return [[point.lng, point.lat]];
    throw new ShapeError(`Line ${index + 1}: ${whyNoPlace(line.trim())}`);
  });
}

function parseGeoJson(text) {
  let parsed;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    throw new ShapeError(`The GeoJSON is not valid: ${error.message}`);
  }
  const { type, coordinates } = parsed.geometry ?? parsed;
  if (!Object.hasOwn(DEPTHS, type) || !isNested(coordinates, DEPTHS[type])) {
    throw new ShapeError(`The GeoJSON must be one ${Object.keys(DEPTHS).join(', ')}, with its coordinates.`);
  }
  const stray = [coordinates].flat(DEPTHS[type] - 1).find(([, lat]) => Math.abs(lat) > 90);
  if (stray) throw new ShapeError(`A latitude is from -90 to 90, not ${stray[1]}. GeoJSON has the longitude first.`);
  return { type, coordinates };
}

function isNested(value, depth) {
  if (depth === 0) return Number.isFinite(value);
  return (
    Array.isArray(value) &&
    value.length >= (depth === 1 ? 2 : 1) &&
    value.every((member) => isNested(member, depth - 1))
  );
}
