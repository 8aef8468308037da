// A fence's `active_hours` windows, and the same as the minutes of a week, which a grid can paint.

export const DAYS = {
  mon: 'Monday',
  tue: 'Tuesday',
  wed: 'Wednesday',
  thu: 'Thursday',
  fri: 'Friday',
  sat: 'Saturday',
  sun: 'Sunday',
};
export const DAY_CODES = Object.keys(DAYS);
export const DAY_MINUTES = 1440;
const WEEK_MINUTES = 7 * DAY_MINUTES;

/** With its days in the week's order and in their usual spelling, and its times as a time input has them. */
export function tidied({ days, from, to }) {
  const isOn = (code) => !Array.isArray(days) || days.some((day) => String(day).toLowerCase().startsWith(code));
  return { days: DAY_CODES.filter(isOn), from: timeOf(minuteOf(from)), to: timeOf(minuteOf(to)) };
}

/** One flag for each minute from Monday 00:00. Windows that lack a time are left out. */
export function minutesOf(windows) {
  const minutes = new Uint8Array(WEEK_MINUTES);
  for (const { days, from, to } of windows.filter((window) => window.from && window.to)) {
    const length = (minuteOf(to) - minuteOf(from) + DAY_MINUTES) % DAY_MINUTES || DAY_MINUTES;
    for (const day of days) {
      const start = DAY_CODES.indexOf(day) * DAY_MINUTES + minuteOf(from);
      for (let minute = start; minute < start + length; minute++) minutes[minute % WEEK_MINUTES] = 1;
    }
  }
  return minutes;
}

/** Days with the same times share a window. A night stays one window, and a longer stretch is cut at each midnight. */
export function windowsOf(minutes) {
  const byTimes = new Map();
  const add = (start, end) => {
    const [from, to] = [timeOf(start), timeOf(end)];
    if (!byTimes.has(from + to)) byTimes.set(from + to, { days: [], from, to });
    byTimes.get(from + to).days.push(DAY_CODES[Math.floor(start / DAY_MINUTES) % 7]);
  };
  for (const [start, end] of stretchesOf(minutes)) {
    for (let from = start, to; from < end; from = to) {
      to = end - start <= DAY_MINUTES ? end : Math.min(end, from - (from % DAY_MINUTES) + DAY_MINUTES);
      add(from, to);
    }
  }
  return [...byTimes.values()].map(tidied);
}

/** Each `[start, end)`. One that passes Sunday's midnight ends after the week does. */
function* stretchesOf(minutes) {
  if (!minutes.includes(0)) yield [0, WEEK_MINUTES];
  for (let start = 0; start < WEEK_MINUTES; start++) {
    if (!minutes[start] || minutes.at(start - 1)) continue;
    let end = start;
    while (minutes[end % WEEK_MINUTES]) end++;
    yield [start, end];
  }
}

/** Such as `Mon–Fri 08:00–17:00`. */
export function describeWindow(window) {
  const { days, from, to } = tidied(window);
  const names = days.map((day) => DAYS[day].slice(0, 3));
  const isRun = days.length > 2 && DAY_CODES.join().includes(days.join());
  const which = days.length === 7 ? 'Daily' : isRun ? `${names[0]}–${names.at(-1)}` : names.join(', ');
  return `${which} ${from}–${to === '00:00' ? '24:00' : to}`;
}

export function timeOf(minute) {
  return [Math.floor(minute / 60) % 24, minute % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

function minuteOf(time) {
  const [hours, minutes] = String(time).split(':').map(Number);
  return hours * 60 + minutes;
}
