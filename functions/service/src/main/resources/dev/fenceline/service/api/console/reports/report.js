// Reports: visits, their totals by period, asset or fence, and distances, in a chosen zone.

import { call, list, LONG_TIMEOUT_MILLIS, queryOf } from '../client/api.js';
import { assetDirectory, FENCES, knownConsumers } from '../client/names.js';
import { dock } from '../shell/dock.js';
import { addDays, BROWSER_ZONE, dayOf, isDay, iso, spanOfDays, zoneNamed } from '../ui/calendar.js';
import { choiceControl, dayControl, textControl, wordControl, zoneControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { filterForm } from '../ui/filters.js';
import { duration } from '../ui/format.js';
import { FieldError, outcome, pair } from '../ui/forms.js';
import { picker } from '../ui/pickers.js';
import { actions, button, heading, hint } from '../ui/widgets.js';
import { distancesFile, distancesTable } from './distances.js';
import { totalsTable, visitsTable } from './report-tables.js';
import { daysOf, GROUPINGS, periodName } from './totals.js';
import { unsettledNotice } from './unsettled.js';

const MAX_SEARCHED_TOTALS = 5000;
const CUSTOMER_SHOWS = {
  day: 'Totals by day',
  month: 'Totals by month',
  asset: 'Totals by asset',
  fence: 'Totals by fence',
  visit: 'Each visit',
};
const SHOWS = { ...CUSTOMER_SHOWS, distance: 'Distance by fence' };
const TABLES = { visit: visitsTable, distance: distancesTable };
/** The filters that some reports have no use for. */
const UNUSED = { visit: ['free_minutes'], distance: ['fence_id', 'consumer', 'free_minutes'] };
const ABOUT_TIME =
  'Time inside stops at a visit’s last ping, so a tracker that dies runs up no bill. What follows is inferred, as is ' +
  'a silence of over 15 minutes before an exit, and is added up only once the visit has ended. A visit is counted on ' +
  'the day of its arrival.';
const ABOUT_DISTANCE =
  'Distance is the sum of straight lines between pings, cut at each fence’s line. One that took over 15 minutes is ' +
  'inferred. Where fences overlap, each counts the distance. The file has a row for each month, asset and fence.';
/** Each gives its first and last day. */
const RANGES = {
  Today: (today) => [today, today],
  Yesterday: (today) => [addDays(today, -1), addDays(today, -1)],
  'This month': (today) => [`${today.slice(0, 7)}-01`, today],
  'Last month': (today) => daysOf(addDays(`${today.slice(0, 7)}-01`, -1).slice(0, 7)),
};

export async function report(app, page) {
  const { params, lifetime } = page;
  const timezone = (params.timezone && zoneNamed(params.timezone)) ?? BROWSER_ZONE;
  const today = dayOf(Date.now(), timezone);
  const shows = app.isCustomer ? CUSTOMER_SHOWS : SHOWS;
  page.remember({
    by: Object.hasOwn(shows, params.by ?? '') ? params.by : 'day',
    from: isDay(params.from) ? params.from : addDays(today, -6),
    to: isDay(params.to) ? params.to : today,
    timezone,
    ...(app.isCustomer && { consumer: null }),
  });
  const assets = assetDirectory(totalsOfAllAssets(page));
  await Promise.all([assets.load([params.asset_id], lifetime), FENCES.load([params.fence_id], lifetime)]);

  const sheet = el('section', { class: 'sheet', 'aria-label': 'Report' });
  const advice = hint();
  let shown = null;
  let table = null;
  lifetime.addEventListener('abort', () => shown?.abort());
  const unsettled = app.isCustomer ? null : unsettledNotice(page, () => params.by === 'distance' || table?.reload());
  const show = () => {
    shown?.abort();
    shown = new AbortController();
    const choice = choiceIn(params);
    const showTable = TABLES[choice.by] ?? totalsTable;
    table = showTable({ ...page, lifetime: shown.signal }, choice, queryFor(choice), app);
    controls.forEach(({ name, element }) => (element.hidden = Boolean(UNUSED[choice.by]?.includes(name))));
    fill(advice, choice.by === 'distance' ? ABOUT_DISTANCE : ABOUT_TIME);
    fill(
      sheet,
      el('h2', {}, subjectOf(choice, assets)),
      hint(
        `${periodName(choice.from)} to ${periodName(choice.to)}, ${choice.timezone} time`,
        choice.free_minutes > 0 && `. The sums leave out the first ${duration(choice.free_minutes * 60)} of each visit.`,
      ),
      unsettled?.element,
      table.element,
    );
  };

  const controls = [
    choiceControl('by', params.by, shows, { label: 'Show' }),
    zoneControl('timezone', timezone),
    picker('asset_id', assets, params.asset_id),
    picker('fence_id', FENCES, params.fence_id),
    dayControl('from', params.from, 'From'),
    dayControl('to', params.to, 'To'),
    textControl('free_minutes', params.free_minutes, { label: 'Free time (min)', placeholder: 'none' }),
    ...(app.isCustomer ? [] : [wordControl('consumer', params.consumer, () => knownConsumers, { placeholder: 'all' })]),
  ];
  const [by, zone, asset, fence, from, to, free, consumer] = controls.map(({ element }) => element);
  const check = (values) => {
    if (values.from > values.to) throw new FieldError('to', '“To” must not be before “From”.');
    if (!/^\d{0,6}$/.test(values.free_minutes ?? ''))
      throw new FieldError('free_minutes', '“Free time” is a whole number of minutes, such as 30.');
  };
  const onChange = () => {
    page.remember({ page: null });
    unsettled?.reload();
    show();
  };
  const fields = [pair(by, zone), pair(asset, fence), pair(consumer, free), pair(from, to)];
  const filters = filterForm(page, { controls, check, onChange }, fields);
  const result = outcome();
  const downloadShown = () => {
    table.reload();
    return download(choiceIn(params), lifetime);
  };
  const range = ([label, daysAround]) => {
    const go = () => {
      const [first, last] = daysAround(dayOf(Date.now(), params.timezone));
      app.go('report', { ...params, page: null, from: first, to: last });
    };
    return button(label, () => filters.whenApplied(go), 'link');
  };
  lifetime.throwIfAborted();
  show();
  return [
    heading('Reports'),
    filters.element,
    el('p', { class: 'ranges' }, Object.entries(RANGES).map(range)),
    actions(button('Download CSV', () => result.run(() => filters.whenApplied(downloadShown)), 'primary')),
    result.element,
    dock(lifetime, sheet, { coversMap: true }),
    advice,
  ];
}

/** The parameters that count for the chosen report. */
function choiceIn(params) {
  return { ...params, page: null, ...Object.fromEntries((UNUSED[params.by] ?? []).map((name) => [name, null])) };
}

function queryFor({ by, from, to, timezone, asset_id: assetId, fence_id: fenceId, consumer, free_minutes: free }) {
  const { since, until } = spanOfDays(from, to, timezone);
  const time = { since: iso(since), until: iso(until) };
  if (by === 'distance') return { ...time, by: 'month', timezone };
  const sums = by !== 'visit' && { by: GROUPINGS[by].period, timezone, free_seconds: free ? free * 60 : null };
  return { asset_id: assetId, fence_id: fenceId, consumer, ...time, names: true, ...sums };
}

/** Asks once for each choice of days and fence. If they cannot be added up, it gives none. */
function totalsOfAllAssets({ params, lifetime }) {
  const asked = new Map();
  return () => {
    const query = queryFor({ ...params, by: 'asset', asset_id: null });
    const key = queryOf(query);
    if (!asked.has(key)) asked.set(key, list('visits/totals', MAX_SEARCHED_TOTALS, { query, signal: lifetime }));
    return asked.get(key).then(
      ({ items }) => items,
      () => [],
    );
  };
}

function subjectOf({ by, asset_id: assetId, fence_id: fenceId, consumer }, assets) {
  const who = assetId ? assets.nameFor(assetId) : 'All assets';
  if (by === 'distance') return `${who}: distance by fence`;
  return `${who} at ${fenceId ? FENCES.nameFor(fenceId) : 'all fences'}${consumer ? `, for ${consumer}` : ''}`;
}

/** The service writes the file, so that it is the same as the API's and keeps users' text as text. */
async function download(choice, signal) {
  const target = choice.by === 'visit' ? 'visits' : 'visits/totals';
  const query = queryFor(choice);
  const file = await (choice.by === 'distance'
    ? distancesFile(choice, query, signal)
    : call('GET', target, { query: { ...query, format: 'csv' }, signal, timeoutMillis: LONG_TIMEOUT_MILLIS }));
  const url = URL.createObjectURL(file);
  el('a', { href: url, download: fileNameOf(choice) }).click();
  signal.addEventListener('abort', () => URL.revokeObjectURL(url));
}

function fileNameOf({ by, from, to, timezone, consumer, free_minutes: free }) {
  const kind = by in TABLES ? `${by}s` : 'totals';
  const parts = [kind, consumer, from, 'to', to, timezone, free > 0 && `${free}-min-free`];
  return `${parts.filter(Boolean).join('-').replace(/[/:]/g, '-')}.csv`;
}
