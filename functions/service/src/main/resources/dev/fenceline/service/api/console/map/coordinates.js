// Reads a place as people type and paste it.

const NUMBER = String.raw`\d+(?:\.\d+)?`;
/** Degrees, perhaps with minutes and seconds. */
const ANGLE = String.raw`([-+]?)(${NUMBER})(?:\s*°)?(?:(?<=°)\s*(${NUMBER})\s*'(?:\s*(${NUMBER})\s*"?)?)?`;
/** The same, parted by spaces or colons, which only a hemisphere's letter tells apart from two coordinates. */
const LOOSE_ANGLE = String.raw`()(${NUMBER})(?:[\s°:]+(${NUMBER})(?:[\s':]+(${NUMBER}))?)?[°'"]?`;
const pairOf = (coordinate, between) => new RegExp(`^${coordinate}${between}${coordinate}$`);
const PAIRS = [
  pairOf(String.raw`()${ANGLE}()`, String.raw`\s*[\s,;/]\s*`),
  pairOf(String.raw`()${LOOSE_ANGLE}\s*([NSEW])`, String.raw`[\s,;/]*`),
  pairOf(String.raw`([NSEW])\s*${LOOSE_ANGLE}()`, String.raw`[\s,;/]*`),
];
/** A marked place comes before the middle of the view, which such links also hold. */
const LINKS = [
  /!3d(-?[\d.]+)!4d(-?[\d.]+)/,
  /[?&]mlat=(-?[\d.]+)&mlon=(-?[\d.]+)/,
  /[?&](?:q|ll|query|destination|coordinate)=(-?[\d.]+)(?:,|%2C)(?:\+|%20)?(-?[\d.]+)/i,
  /\/(?:place|search)\/(-?[\d.]+)(?:,|%2C)(?:\+|%20)?(-?[\d.]+)(?=$|[/?#])/i,
  /(?:@|^geo:)(-?[\d.]+),(-?[\d.]+)/,
  /map=[\d.]+\/(-?[\d.]+)\/(-?[\d.]+)/,
];
const MAX_CHARACTERS = 100;

/**
 * `{lat, lng}`, or null if the text is no place. Latitude comes first, unless letters say otherwise. It takes decimal
 * degrees with points or commas, degrees with minutes and seconds, and links to the common web maps.
 */
export function readPlace(text) {
  const place = parse(text);
  return place && !rangeFaultOf(place) ? place : null;
}

/** For text that `readPlace` refuses. `otherwise` is said if it is not two coordinates at all. */
export function whyNoPlace(text, otherwise = 'A place is a latitude and then a longitude, such as 52.52, 13.405.') {
  const place = parse(text);
  return (place && rangeFaultOf(place)) || otherwise;
}

function rangeFaultOf({ lat, lng }) {
  if (Math.abs(lat) > 90) return `A latitude is from -90 to 90, not ${lat}. Put the latitude before the longitude.`;
  return Math.abs(lng) > 180 && `A longitude is from -180 to 180, not ${lng}.`;
}

function parse(text) {
  const place = /^(https?|geo):/.test(text) ? fromLink(text) : fromPair(text);
  return place && Number.isFinite(place.lat + place.lng) ? place : null;
}

function fromLink(text) {
  const match = LINKS.map((pattern) => pattern.exec(text)).find(Boolean);
  return match && { lat: Number(match[1]), lng: Number(match[2]) };
}

function fromPair(text) {
  if (text.length > MAX_CHARACTERS) return null;
  const plain = plainly(text);
  const match = PAIRS.map((pattern) => pattern.exec(plain)).find(Boolean);
  if (!match) return null;
  const [first, second] = [coordinate(match.slice(1, 7)), coordinate(match.slice(7))];
  if (first.axis && first.axis === second.axis) return null;
  return first.axis === 'lng'
    ? { lat: second.degrees, lng: first.degrees }
    : { lat: first.degrees, lng: second.degrees };
}

function plainly(text) {
  const plain = text
    .toUpperCase()
    .replace(/[()[\]]/g, '')
    .replace(/[−–]/g, '-')
    .replace(/[º˚]/g, '°')
    .replace(/[′’]/g, "'")
    .replace(/[″”]|''/g, '"')
    .trim();
  const hasDecimalCommas = !plain.includes('.') && plain.match(/\d,\d/g)?.length === 2;
  return hasDecimalCommas ? plain.replace(/(\d),(\d)/g, '$1.$2') : plain;
}

function coordinate([letterBefore, sign, degrees, minutes = 0, seconds = 0, letterAfter]) {
  const letter = letterBefore || letterAfter;
  const size = minutes < 60 && seconds < 60 ? Number(degrees) + minutes / 60 + seconds / 3600 : NaN;
  return {
    axis: { N: 'lat', S: 'lat', E: 'lng', W: 'lng' }[letter],
    degrees: sign === '-' || letter === 'S' || letter === 'W' ? -size : size,
  };
}
