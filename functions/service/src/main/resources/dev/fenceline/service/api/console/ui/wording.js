// What the screen calls the API's fields. Forms take their labels from here, and so do the service's messages.

export const LABELS = {
  active: 'Active',
  active_from: 'Active from',
  active_hours: 'Active hours',
  active_until: 'Active until',
  approach_seconds: 'Approach notice',
  asset_id: 'Asset',
  asset_tag: 'Tag',
  asset_tags: 'Assets with a tag',
  assets: 'These assets',
  callback_url: 'Receiver’s URL',
  consumer: 'Consumer',
  consumers: 'Consumers',
  debounce_seconds: 'Debounce',
  delete_at: 'Delete on',
  detect_cross: 'Detect crossings',
  dwell_seconds: 'Dwell after',
  effective_from: 'Holds from',
  enter_margin_meters: 'Enter margin',
  event_data: 'Data for events',
  event_types: 'Types of event',
  exit_margin_meters: 'Exit margin',
  expect_visit: 'Expect a visit',
  expires_at: 'Expires',
  fence_id: 'Fence',
  format: 'Format',
  geometry: 'Shape',
  headers: 'Headers',
  max_speed_kph: 'Top speed',
  name: 'Name',
  offline_after_seconds: 'Offline after',
  on_expiry: 'When an asset expires',
  radius_meters: 'Radius',
  since: 'From',
  speed_limit_kph: 'Speed limit',
  tags: 'Tags',
  trigger_on: 'Publish',
  until: 'To',
};

const QUOTED = /(?<!\w)'(.*?)'(?!\w)/g;
/** A name of one word is also plain English. It means a field at a sentence's start, and in a few phrases. */
const FIELD =
  /“.*?”|\b[a-z]+(?:_[a-z]+)+\b|(?<=^|: )[a-z]+\b|(?<=needs )assets|since(?= or until)|(?<=since or )until/g;
const UNITS = { meters: 'm', seconds: 's', kph: 'km/h' };

/** With the unit that its name ends in. */
export function labelOf(name) {
  const unit = UNITS[name.split('_').at(-1)];
  return unit ? `${LABELS[name]} (${unit})` : LABELS[name];
}

/** A message of the service, with names for the ids that it quotes. `names` maps the one to the other. */
export function withNames(message, names) {
  return message.replace(QUOTED, (whole, quoted) => `“${names.get(quoted) ?? quoted}”`);
}

/** The same, with labels for the names of fields too. What it quotes is the user's own text, and stays. */
export function inScreenWords(message, names = new Map()) {
  const label = (word) => (Object.hasOwn(LABELS, word) ? `“${LABELS[word]}”` : word);
  return withNames(message, names).replace(FIELD, label);
}
