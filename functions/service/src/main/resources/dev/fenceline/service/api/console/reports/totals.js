// Adds the service's totals, which are per period, asset and fence, up along one of the three.

import { assetNameIn, fenceNameIn } from '../client/names.js';
import { addDays } from '../ui/calendar.js';
import { formatted } from '../ui/format.js';

/** `period` is what to ask the service for: the coarser, the fewer rows. `keyOf` groups them, and `nameOf` names a group. */
export const GROUPINGS = {
  day: { noun: 'Day', period: 'day', keyOf: (total) => total.period, nameOf: ({ period }) => periodName(period) },
  month: { noun: 'Month', period: 'month', keyOf: (total) => total.period, nameOf: ({ period }) => periodName(period) },
  asset: { noun: 'Asset', period: 'month', keyOf: (total) => total.asset_id, nameOf: assetNameIn },
  fence: { noun: 'Fence', period: 'month', keyOf: (total) => total.fence_id, nameOf: fenceNameIn },
};

export function sumOf(totals) {
  const sum = (name) => totals.reduce((all, total) => all + total[name], 0);
  return { visits: sum('visits'), seconds: sum('seconds'), inferred_seconds: sum('inferred_seconds') };
}

/** Each group is a sum with its `key`, and with one of its totals as a `sample`. Periods are in order, others longest first. */
export function grouped(totals, by) {
  const groups = [...Map.groupBy(totals, GROUPINGS[by].keyOf)].map(([key, own]) => ({
    key,
    sample: own.at(-1),
    ...sumOf(own),
  }));
  return groups.sort((a, b) => (isPeriod(by) ? 0 : b.seconds - a.seconds) || a.key.localeCompare(b.key));
}

export function isPeriod(by) {
  return by === 'day' || by === 'month';
}

/** The groups of every period from one day to another, so that a chart shows the idle ones too. */
export function withIdlePeriods(groups, by, first, last) {
  const byKey = new Map(groups.map((group) => [group.key, group]));
  const all = new Map();
  for (let day = first; day <= last; day = addDays(day, 1)) {
    const key = by === 'day' ? day : day.slice(0, 7);
    all.set(key, byKey.get(key) ?? { key, sample: { period: key }, ...sumOf([]) });
  }
  return [...all.values()];
}

/** The first and last day of `2024-05-20` or `2024-05`. */
export function daysOf(period) {
  if (period.length > 7) return [period, period];
  const first = `${period}-01`;
  return [first, addDays(`${addDays(first, 31).slice(0, 7)}-01`, -1)];
}

export function periodName(period, { isShort = false } = {}) {
  const ofDay = { day: 'numeric', month: 'short', ...(!isShort && { weekday: 'short', year: 'numeric' }) };
  const ofMonth = { month: isShort ? 'short' : 'long', year: 'numeric' };
  return formatted(daysOf(period)[0], { ...(period.length > 7 ? ofDay : ofMonth), timeZone: 'UTC' });
}
