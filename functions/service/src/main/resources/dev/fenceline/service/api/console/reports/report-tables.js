// The two things that a report can show: totals with their chart, or the visits themselves.

import { list, LONG_TIMEOUT_MILLIS } from '../client/api.js';
import { assetNameIn, fenceNameIn, loadNamesIn } from '../client/names.js';
import { href } from '../shell/address.js';
import { dayOf } from '../ui/calendar.js';
import { el, fill } from '../ui/dom.js';
import { dateAndTime, duration, hours, number } from '../ui/format.js';
import { liveList } from '../ui/live-list.js';
import { pager } from '../ui/pager.js';
import { badge, empty, link, row, table } from '../ui/widgets.js';
import { columnChart, rowChart } from './chart.js';
import { daysOf, grouped, GROUPINGS, isPeriod, periodName, sumOf, withIdlePeriods } from './totals.js';

const PAGE_ITEMS = 50;
const MAX_TOTALS = 50_000;
const MAX_CHART_ROWS = 12;
const MAX_CHART_COLUMNS = 400;
const NOTHING = 'No visits match in this time.';

/** `choice` is the report's parameters, and `query` the same for the API. */
export async function totalsTable(page, choice, query) {
  const { by, from, to } = choice;
  const { noun, nameOf } = GROUPINGS[by];
  const { items, next } = await list('visits/totals', MAX_TOTALS, {
    query,
    signal: page.lifetime,
    timeoutMillis: LONG_TIMEOUT_MILLIS,
  });
  if (next)
    throw new Error(
      'There are too many totals to add up here. Choose fewer days, one asset or one fence, or download them.',
    );
  if (items.length === 0) return empty(NOTHING);
  const groups = grouped(items, by);
  const loadNames = (shown) =>
    isPeriod(by) ||
    loadNamesIn(
      shown.map(({ sample }) => (by === 'asset' ? { ...sample, fence_id: null } : { ...sample, asset_id: null })),
      page.lifetime,
    );
  const figures = (sum) => [
    number(sum.visits),
    hours(sum.seconds),
    sum.inferred_seconds > 0 ? hours(sum.inferred_seconds) : '–',
  ];
  const columns = { [noun]: 'words', Visits: 'figure', 'Time inside': 'figure', Inferred: 'figure' };

  const body = el('div');
  const render = async () => {
    const shown = pages.cut(groups);
    await loadNames(shown);
    const lines = shown.map((group) => [
      link(nameOf(group.sample), href('report', narrowed(choice, group.key))),
      ...figures(group),
    ]);
    fill(body, table('Totals', columns, lines, ['Total', ...figures(sumOf(items))]));
  };
  const pages = pager(page, PAGE_ITEMS, body, render);
  await Promise.all([render(), loadNames(groups.slice(0, MAX_CHART_ROWS))]);

  const named = (group) => ({
    ...group,
    name: nameOf(group.sample),
    shortName: isPeriod(by) && periodName(group.key, { isShort: true }),
  });
  const title = `Time inside, by ${by}`;
  const chart = isPeriod(by)
    ? columnChart(title, withIdlePeriods(groups, by, from, to).slice(-MAX_CHART_COLUMNS).map(named))
    : rowChart(
        groups.length > MAX_CHART_ROWS ? `${title}: the longest ${MAX_CHART_ROWS}` : title,
        groups.slice(0, MAX_CHART_ROWS).map(named),
      );
  return [chart, body, pages.element];
}

/** A row's link keeps that row alone, and splits it along what is still open. */
function narrowed(choice, key) {
  const [first, last] = isPeriod(choice.by) ? daysOf(key) : [choice.from, choice.to];
  const next = {
    ...choice,
    ...(!isPeriod(choice.by) && { [`${choice.by}_id`]: key }),
    from: first > choice.from ? first : choice.from,
    to: last < choice.to ? last : choice.to,
  };
  const open = [!next.fence_id && 'fence', !next.asset_id && 'asset', next.from !== next.to && 'day'];
  return { ...next, by: open.find(Boolean) ?? 'visit' };
}

export function visitsTable(page, { timezone: zone }, query) {
  const render = (visit) => {
    const day = href('day', { asset: visit.asset_id, date: dayOf(visit.arrival, zone), zone, at: visit.arrival });
    const isInferred = visit.departure && visit.last_ping_at && visit.last_ping_at !== visit.departure;
    return row(visit.id, day, {
      title: [assetNameIn(visit), ' at ', fenceNameIn(visit)],
      detail: `${dateAndTime(visit.arrival, zone)} – ${visit.departure ? dateAndTime(visit.departure, zone) : 'still inside'}`,
      end: visit.departure ? duration(visit.duration_seconds) : badge('open', 'enter'),
      figure:
        isInferred && `${duration((Date.parse(visit.departure) - Date.parse(visit.last_ping_at)) / 1000)} inferred`,
    });
  };
  return liveList(page, { label: 'Visits', target: 'visits', query: () => query, render, whenEmpty: () => NOTHING })
    .element;
}
