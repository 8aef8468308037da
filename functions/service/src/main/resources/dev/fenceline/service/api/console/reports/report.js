// Reports: visits and their totals by period, asset or fence, in a chosen zone.

import { list, LONG_TIMEOUT_MILLIS, queryOf, request } from '../client/api.js';
import { assetDirectory, FENCES } from '../client/names.js';
import { dock } from '../shell/dock.js';
import { addDays, BROWSER_ZONE, dayOf, isDay, iso, spanOfDays, zoneNamed } from '../ui/calendar.js';
import { choiceControl, dayControl, zoneControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { filterForm } from '../ui/filters.js';
import { FieldError, outcome, pair } from '../ui/forms.js';
import { picker } from '../ui/pickers.js';
import { actions, button, heading, hint } from '../ui/widgets.js';
import { totalsTable, visitsTable } from './report-tables.js';
import { daysOf, GROUPINGS, periodName } from './totals.js';
import { unsettledNotice } from './unsettled.js';

const MAX_SEARCHED_TOTALS = 5000;
const SHOWS = {
  day: 'Totals by day',
  month: 'Totals by month',
  asset: 'Totals by asset',
  fence: 'Totals by fence',
  visit: 'Each visit',
};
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
  page.remember({
    by: Object.hasOwn(SHOWS, params.by ?? '') ? params.by : 'day',
    from: isDay(params.from) ? params.from : addDays(today, -6),
    to: isDay(params.to) ? params.to : today,
    timezone,
  });
  const assets = assetDirectory(totalsOfAllAssets(page));
  await Promise.all([assets.load([params.asset_id], lifetime), FENCES.load([params.fence_id], lifetime)]);

  const sheet = el('section', { class: 'sheet', 'aria-label': 'Report' });
  let shown = null;
  let table = null;
  lifetime.addEventListener('abort', () => shown?.abort());
  const unsettled = unsettledNotice(page, () => table?.reload());
  const show = () => {
    shown?.abort();
    shown = new AbortController();
    const choice = { ...params, page: null };
    const showTable = choice.by === 'visit' ? visitsTable : totalsTable;
    table = showTable({ ...page, lifetime: shown.signal }, choice, queryFor(choice));
    fill(
      sheet,
      el('h2', {}, subjectOf(choice, assets)),
      hint(`${periodName(choice.from)} to ${periodName(choice.to)}, ${choice.timezone} time`),
      unsettled.element,
      table.element,
    );
  };

  const controls = [
    choiceControl('by', params.by, SHOWS, { label: 'Show' }),
    zoneControl('timezone', timezone),
    picker('asset_id', assets, params.asset_id),
    picker('fence_id', FENCES, params.fence_id),
    dayControl('from', params.from, 'From'),
    dayControl('to', params.to, 'To'),
  ];
  const [by, zone, asset, fence, from, to] = controls.map(({ element }) => element);
  const check = (values) => {
    if (values.from > values.to) throw new FieldError('to', '“To” must not be before “From”.');
  };
  const onChange = () => {
    page.remember({ page: null });
    unsettled.reload();
    show();
  };
  const filters = filterForm(page, { controls, check, onChange }, pair(by, zone), pair(asset, fence), pair(from, to));
  const result = outcome();
  const downloadShown = () => {
    table.reload();
    return download({ ...params }, lifetime);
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
    hint(
      'Time inside stops at a visit’s last ping, so a tracker that dies runs up no bill. What follows is inferred, ',
      'and is added up only once the visit has ended. A visit is counted on the day of its arrival.',
    ),
  ];
}

function queryFor({ by, from, to, timezone, asset_id: assetId, fence_id: fenceId }) {
  const { since, until } = spanOfDays(from, to, timezone);
  const periods = by !== 'visit' && { by: GROUPINGS[by].period, timezone };
  return { asset_id: assetId, fence_id: fenceId, since: iso(since), until: iso(until), names: true, ...periods };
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

function subjectOf({ asset_id: assetId, fence_id: fenceId }, assets) {
  return `${assetId ? assets.nameFor(assetId) : 'All assets'} at ${fenceId ? FENCES.nameFor(fenceId) : 'all fences'}`;
}

/** The service writes the file, so that it is the same as the API's and keeps users' text as text. */
async function download(choice, signal) {
  const target = choice.by === 'visit' ? 'visits' : 'visits/totals';
  const { body } = await request('GET', target, {
    query: { ...queryFor(choice), format: 'csv' },
    signal,
    timeoutMillis: LONG_TIMEOUT_MILLIS,
  });
  const url = URL.createObjectURL(body);
  el('a', { href: url, download: fileNameOf(choice) }).click();
  signal.addEventListener('abort', () => URL.revokeObjectURL(url));
}

function fileNameOf({ by, from, to, timezone }) {
  return `${by === 'visit' ? 'visits' : 'totals'}-${from}-to-${to}-${timezone.replace(/[/:]/g, '-')}.csv`;
}
