// Days and their instants in any time zone. A day is text, such as `2024-05-20`, and an instant epoch milliseconds.

const DAY_MILLIS = 86_400_000;
export const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const wallClocks = new Map();

/** The zone's usual spelling, or null if there is no such zone. */
export function zoneNamed(name) {
  try {
    const { timeZone } = Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
    // A browser may turn Asia/Kolkata into Asia/Calcutta.
    return name && timeZone.toLowerCase() !== name.toLowerCase() ? name : timeZone;
  } catch {
    return null;
  }
}

export function isDay(text) {
  return /^2\d{3}-\d\d-\d\d$/.test(text) && Number.isFinite(Date.parse(text));
}

export function addDays(day, days) {
  return iso(Date.parse(day) + days * DAY_MILLIS).slice(0, 10);
}

export function iso(instant) {
  return new Date(instant).toISOString();
}

/** What the zone's clocks show, as `2024-05-20T07:02:10`. */
export function wallTime(instant, timeZone = BROWSER_ZONE) {
  if (!wallClocks.has(timeZone)) {
    // Swedish dates are ISO 8601.
    wallClocks.set(timeZone, new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'medium' }));
  }
  return wallClocks.get(timeZone).format(new Date(instant)).replace(' ', 'T');
}

export function dayOf(instant, timeZone) {
  return wallTime(instant, timeZone).slice(0, 10);
}

export function offsetMillis(instant, timeZone) {
  return Date.parse(`${wallTime(instant, timeZone)}Z`) - Math.floor(instant / 1000) * 1000;
}

/** As in the service, a time that a clock change skips moves on by the gap, and one that it repeats means the first. */
export function instantOf(day, time = '00:00', timeZone = BROWSER_ZONE) {
  const wall = Date.parse(`${day}T${time}Z`);
  const [byEarlierOffset, byLaterOffset] = [-DAY_MILLIS, DAY_MILLIS].map(
    (away) => wall - offsetMillis(wall + away, timeZone),
  );
  const showsIt = (instant) => instant + offsetMillis(instant, timeZone) === wall;
  return [byEarlierOffset, byLaterOffset].find(showsIt) ?? byEarlierOffset;
}

/** From the start of one day to the end of another. */
export function spanOfDays(first, last, timeZone) {
  return { since: instantOf(first, '00:00', timeZone), until: instantOf(addDays(last, 1), '00:00', timeZone) };
}
