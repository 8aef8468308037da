// Numbers, times and places as people read them.

const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const LIST = new Intl.ListFormat('en-GB');
const UNITS_SECONDS = [
  ['d', 86_400],
  ['h', 3600],
  ['min', 60],
  ['s', 1],
];
const timeFormats = new Map();

export const BY_NAME = new Intl.Collator(undefined, { numeric: true });

export function number(amount) {
  return NUMBER.format(amount);
}

export function count(amount, one, many = `${one}s`) {
  return `${number(amount)} ${amount === 1 ? one : many}`;
}

export function listed(words) {
  return LIST.format(words);
}

export function meters(amount, decimals = 1) {
  const [value, unit] = amount >= 10_000 && decimals === 1 ? [amount / 1000, 'km'] : [amount, 'm'];
  return `${value.toLocaleString('en', { maximumFractionDigits: decimals })}\u00a0${unit}`;
}

/** Always in one unit, so that a column of them can be compared. */
export function kilometers(amountMeters) {
  return `${(amountMeters / 1000).toLocaleString('en', { minimumFractionDigits: 2, maximumFractionDigits: 2 })}\u00a0km`;
}

export function speed(kph) {
  return `${number(kph)}\u00a0km/h`;
}

/** In its two largest units, as in `41 min 50 s`. */
export function duration(seconds) {
  if (seconds < 59.95) return `${number(seconds)}\u00a0s`;
  const largest = (amount) => UNITS_SECONDS.findIndex(([, size]) => Math.round(amount) >= size);
  const stepSeconds = UNITS_SECONDS[largest(seconds) + 1][1];
  const rounded = Math.round(seconds / stepSeconds) * stepSeconds;
  const [[unit, size], [smallUnit, smallSize]] = UNITS_SECONDS.slice(largest(rounded));
  const rest = (rounded % size) / smallSize;
  return `${Math.floor(rounded / size)}\u00a0${unit}${rest > 0 ? ` ${rest}\u00a0${smallUnit}` : ''}`;
}

/** As a timesheet has it, in hours, minutes and seconds: `26:05:00`. */
export function hours(seconds) {
  const whole = Math.round(seconds);
  const twoDigits = (amount) => String(Math.floor(amount) % 60).padStart(2, '0');
  return `${number(Math.floor(whole / 3600))}:${twoDigits(whole / 60)}:${twoDigits(whole)}`;
}

/** `instant` is ISO 8601 or epoch milliseconds, and `options` are those of `Intl.DateTimeFormat`. */
export function formatted(instant, options) {
  const key = JSON.stringify(options);
  if (!timeFormats.has(key)) timeFormats.set(key, new Intl.DateTimeFormat(undefined, options));
  return timeFormats.get(key).format(new Date(instant));
}

export function clock(instant, timeZone, timeStyle = 'medium') {
  return formatted(instant, { timeStyle, timeZone });
}

export function dateAndTime(instant, timeZone) {
  return formatted(instant, { dateStyle: 'medium', timeStyle: 'short', timeZone });
}

export function exactTime(instant) {
  return formatted(instant, { dateStyle: 'medium', timeStyle: 'medium' });
}

/** In the browser's time zone, and without the date if that is today. */
export function time(instant) {
  return new Date(instant).toDateString() === new Date().toDateString() ? clock(instant) : dateAndTime(instant);
}

export function place({ lat, lng }) {
  return `${lat.toFixed(6)}, ${lng.toFixed(6)}`;
}
