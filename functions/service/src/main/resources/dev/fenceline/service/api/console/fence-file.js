// Takes a GeoJSON file apart into features with lasting ids, so that importing it twice replaces and does not duplicate.
// The service checks the features themselves. Other formats are read by the command line only.

const COMMAND = 'The command “fenceline fences import FILE”';
const MAX_FILE_BYTES = 200_000_000;
const MAX_NAME_CHARACTERS = 120;
const NEEDS_RADIUS = ['Point', 'MultiPoint', 'LineString', 'MultiLineString'];

/** `skipped` names the features that were never meant as fences. */
export async function readFenceFile(file) {
  const root = await parse(file);
  const members = Array.isArray(root.features) ? root.features : [root];
  const features = [];
  const skipped = [];
  members.forEach((member, index) => {
    const cause = whyNoFence(member);
    if (cause) skipped.push(`${setting(member, 'name') ?? idOf(member) ?? `Feature ${index + 1}`}: ${cause}.`);
    else features.push(member);
  });
  await giveIds(features, file.name.replace(/\.[^.]*$/, ''));
  return { features, crs: root.crs, skipped };
}

async function parse(file) {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`The file is over the console's limit of 200 MB. ${COMMAND} takes larger ones.`);
  const text = await file.text();
  if (!text.trimStart().startsWith('{'))
    throw new Error(`The console imports GeoJSON only. ${COMMAND} also takes KML, KMZ and CSV.`);
  if (text.includes('\uFFFD'))
    throw new Error('The file is not UTF-8 text, so its names would be garbled. Save it as UTF-8.');
  try {
    return JSON.parse(text, /[:,[]\s*-?\d{16}|:\s*-?[\d.]{17}|\d[eE]\+?\d{3}/.test(text) ? keepLongNumbers : undefined);
  } catch (error) {
    throw error instanceof SyntaxError ? new Error(`The file is not valid JSON: ${error.message}.`) : error;
  }
}

/** JavaScript would round them, and they are often ids. Fractions in arrays are coordinates, which a double holds well enough. */
function keepLongNumbers(name, value, context) {
  if (typeof value !== 'number') return value;
  const isLongFraction = !Array.isArray(this) && /[\d.]{17}/.test(context?.source ?? '');
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER && !isLongFraction) return value;
  if (!JSON.rawJSON) throw new Error(`This browser would round the file's long numbers. ${COMMAND} keeps them.`);
  return JSON.rawJSON(context.source);
}

function whyNoFence(member) {
  if (typeof member?.type !== 'string' && !member?.geometry) return 'it is not GeoJSON';
  const geometry = member.type === 'Feature' || member.geometry ? member.geometry : member;
  if (!geometry) return 'it has no geometry';
  const hasRadius = (setting(member, 'radius_meters') ?? geometry.radius_meters) !== undefined;
  return NEEDS_RADIUS.includes(geometry.type) && !hasRadius && `it is a ${geometry.type} with no radius_meters`;
}

/** Given ids come first, then each name for its first bearer, and only then numbered names: as on the command line. */
async function giveIds(features, fileStem) {
  const held = new Set();
  for (const id of features.map(idOf).filter((given) => given !== undefined)) {
    if (held.has(id)) throw new Error(`Two features have the id “${id}”. Give each its own.`);
    held.add(id);
  }
  const unidentified = features.filter((feature) => idOf(feature) === undefined);
  const wanted = await Promise.all(
    unidentified.map((feature) => wantedId(feature, features.length === 1 ? fileStem : null)),
  );
  const taken = new Set([...held, ...wanted]);
  const lastNumbers = new Map();
  unidentified.forEach((feature, index) => {
    const name = wanted[index];
    feature.id = name;
    while (feature.id === name ? held.has(name) : taken.has(feature.id)) {
      lastNumbers.set(name, (lastNumbers.get(name) ?? 1) + 1);
      feature.id = `${name}-${lastNumbers.get(name)}`;
    }
    held.add(feature.id);
    taken.add(feature.id);
  });
}

async function wantedId(feature, fileStem) {
  const name = setting(feature, 'name') ?? fileStem;
  if (name !== null) return [...name.replace(/[\p{Cc} ]+/gu, ' ').trim()].slice(0, MAX_NAME_CHARACTERS).join('');
  if (!crypto.subtle) throw new Error(`Some features have neither an id nor a name. ${COMMAND} gives them ids.`);
  const digest = await crypto.subtle.digest(
    'SHA-256',
    new TextEncoder().encode(JSON.stringify(feature.geometry ?? feature)),
  );
  return `fence-${[...new Uint8Array(digest, 0, 6)].map((byte) => byte.toString(16).padStart(2, '0')).join('')}`;
}

function idOf(feature) {
  return asText(feature?.id) ?? setting(feature, 'id');
}

/** As text: a property in any letter case, or else a member beside the geometry. */
function setting(feature, name) {
  const properties = feature?.properties ?? {};
  const inAnyCase = Object.keys(properties)
    .filter((key) => key.toLowerCase() === name)
    .map((key) => properties[key]);
  return [properties[name], ...inAnyCase, feature?.[name]].map(asText).find((text) => text !== undefined);
}

function asText(value) {
  const text = String(value?.rawJSON ?? value ?? '');
  return text.trim() === '' ? undefined : text;
}
