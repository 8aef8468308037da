// Turns a fence's coordinates into what a web map must draw to show the same ground. It judges nothing.

const WGS84_RADIUS_METERS = 6_378_137;
const WGS84_ECCENTRICITY_SQUARED = 0.00669437999014;
const RADIANS = Math.PI / 180;
const WALK_STEP_METERS = 10_000;

/** Metres in one degree of latitude and of longitude, on WGS84. */
export function metersPerDegree(lat) {
  const w = 1 - WGS84_ECCENTRICITY_SQUARED * Math.sin(lat * RADIANS) ** 2;
  const primeVertical = (WGS84_RADIUS_METERS / Math.sqrt(w)) * RADIANS;
  return { lat: (primeVertical * (1 - WGS84_ECCENTRICITY_SQUARED)) / w, lng: primeVertical * Math.cos(lat * RADIANS) };
}

export function metersPerPixel(map, lat) {
  return (metersPerDegree(lat).lng * 360) / map.options.crs.scale(map.getZoom());
}

/** The same place, in the copy of the world that the map is showing. */
export function nearestCopy(map, { lat, lng }) {
  return L.latLng(lat, lng + 360 * Math.round((map.getCenter().lng - lng) / 360));
}

/** A geodesic circle as a closed ring of [lng, lat], with sides that stray about 5 cm from it. */
export function circleRing([lng, lat], radiusMeters) {
  const sides = Math.min(2000, Math.max(64, Math.ceil(Math.PI * Math.sqrt(radiusMeters / 0.1))));
  return Array.from({ length: sides + 1 }, (_, side) => walk(lng, lat, (360 * side) / sides, radiusMeters));
}

/** Follows a geodesic by the midpoint rule. */
function walk(lng, lat, bearing, distanceMeters) {
  const steps = Math.ceil(distanceMeters / WALK_STEP_METERS);
  const change = (atLat, atBearing, stepMeters) => {
    const scale = metersPerDegree(atLat);
    const east = (stepMeters * Math.sin(atBearing * RADIANS)) / scale.lng;
    return {
      east,
      north: (stepMeters * Math.cos(atBearing * RADIANS)) / scale.lat,
      turn: east * Math.sin(atLat * RADIANS),
    };
  };
  for (let step = 0; step < steps; step++) {
    const half = change(lat, bearing, distanceMeters / steps / 2);
    const whole = change(lat + half.north, bearing + half.turn, distanceMeters / steps);
    [lng, lat, bearing] = [lng + whole.east, lat + whole.north, bearing + whole.turn];
  }
  return [lng, lat];
}

/**
 * A line of [lng, lat] as Leaflet positions, in the copy of the world nearest `nearLng`. Edges take the short way across
 * the antimeridian. They are straight in degrees, not on the map, so those longer than `stepDegrees` gain vertices.
 */
export function toPositions(line, nearLng, stepDegrees = Infinity) {
  const positions = [];
  let turns = 0;
  line.forEach(([lng, lat], index) => {
    const jump = index === 0 ? 0 : lng - line[index - 1][0];
    if (Math.abs(jump) > 180 && !(Math.abs(jump) === 360 && Math.abs(lng) === 180)) turns -= Math.round(jump / 360);
    const [from, to] = [positions.at(-1), L.latLng(lat, lng + 360 * turns)];
    const pieces = from && from.lng !== to.lng ? Math.ceil(Math.abs(to.lat - from.lat) / stepDegrees) : 0;
    for (let piece = 1; piece < pieces; piece++) {
      positions.push(
        L.latLng(from.lat + ((to.lat - from.lat) * piece) / pieces, from.lng + ((to.lng - from.lng) * piece) / pieces),
      );
    }
    positions.push(to);
  });
  if (positions.length === 0) return positions;
  const shift = 360 * Math.round((nearLng - L.latLngBounds(positions).getCenter().lng) / 360);
  positions.forEach((position) => (position.lng += shift));
  return positions;
}

/** The polygons of a Polygon or MultiPolygon, each a list of rings. */
export function polygonsOf({ type, coordinates }) {
  return type === 'Polygon' ? [coordinates] : coordinates;
}

/** The box around some bounds, and everything within `meters` of them. */
export function grown(bounds, meters) {
  const scale = metersPerDegree(Math.min(89, Math.max(-bounds.getSouth(), bounds.getNorth())));
  const [north, east] = [meters / scale.lat, Math.min(180, meters / scale.lng)];
  return L.latLngBounds(
    [bounds.getSouth() - north, bounds.getWest() - east],
    [bounds.getNorth() + north, bounds.getEast() + east],
  );
}

/** The API's `bbox`, in which a west beyond the east crosses the antimeridian. */
export function bboxOf(bounds) {
  const whole = bounds.getEast() - bounds.getWest() >= 360;
  const wrap = (lng) => L.Util.wrapNum(lng, [-180, 180], true);
  return [
    whole ? -180 : wrap(bounds.getWest()),
    Math.max(-90, bounds.getSouth()),
    whole ? 180 : wrap(bounds.getEast()),
    Math.min(90, bounds.getNorth()),
  ]
    .map((degrees) => degrees.toFixed(6))
    .join(',');
}
