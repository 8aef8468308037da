// Numbers, times and places as people read them.

const NUMBER = new Intl.NumberFormat('en', { maximumFractionDigits: 1 });
const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const DATE_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export function count(amount, one, many = `${one}s`) {
  return `${NUMBER.format(amount)} ${amount === 1 ? one : many}`;
}

export function meters(amount) {
  return amount >= 10_000 ? `${NUMBER.format(amount / 1000)}\u00a0km` : `${NUMBER.format(amount)}\u00a0m`;
}

export function duration(seconds) {
  if (seconds < 120) return `${NUMBER.format(seconds)} s`;
  if (seconds < 7200) return `${NUMBER.format(seconds / 60)} min`;
  return seconds < 172_800 ? `${NUMBER.format(seconds / 3600)} h` : count(seconds / 86_400, 'day');
}

/** In the browser's time zone, and without the date if that is today. */
export function time(iso) {
  const date = new Date(iso);
  return (date.toDateString() === new Date().toDateString() ? TIME : DATE_AND_TIME).format(date);
}

export function place({ lat, lng }) {
  return `${lat.toFixed(6)}, ${lng.toFixed(6)}`;
}
