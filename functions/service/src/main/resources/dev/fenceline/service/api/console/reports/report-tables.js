// The two things that a report can show: totals with their chart, or the visits themselves.

import { list, LONG_TIMEOUT_MILLIS } from '../client/api.js';
import { assetNameIn, fenceNameIn } from '../client/names.js';
import { poll } from '../client/poll.js';
import { href } from '../shell/address.js';
import { dayOf } from '../ui/calendar.js';
import { el, fill, update } from '../ui/dom.js';
import { count, dateAndTime, duration, hours, number } from '../ui/format.js';
import { liveList } from '../ui/live-list.js';
import { pager } from '../ui/pager.js';
import { actions, badge, button, empty, hint, link, row, table, trouble } from '../ui/widgets.js';
import { columnChart, rowChart } from './chart.js';
import { daysOf, grouped, GROUPINGS, isPeriod, periodName, sumOf, withIdlePeriods } from './totals.js';

const PAGE_ITEMS = 50;
const MAX_TOTALS = 50_000;
const MAX_CHART_ROWS = 12;
const MAX_CHART_COLUMNS = 400;
const REFRESH_MILLIS = 10_000;
const VISITS_PER_USUAL_REQUEST = 1000;
const NOTHING = 'No visits match in this time.';
const NO_TOTALS = 'No visit counts in this time. One that is still open counts only up to its last ping.';
const TOO_MANY =
  'There are too many totals to add up here. Choose fewer days, one asset or one fence, or download them.';

/** `choice` is the report's parameters, and `query` the same for the API. Gives its `element`, and `reload`. */
export function totalsTable(page, choice, query) {
  const { by } = choice;
  const [message, chart, body] = [el('div', {}, hint('Adding up…')), el('div'), el('div')];
  let totals = [];

  const render = () => {
    const groups = grouped(totals, by);
    const shown = pages.cut(groups);
    update(chart, totals.length > 0 && chartOf(groups, choice));
    update(body, totals.length > 0 ? tableOf(shown, sumOf(totals), choice) : empty(NO_TOTALS));
  };
  const pages = pager(page, PAGE_ITEMS, body, render);
  pages.element.hidden = true;

  const load = async (signal) => {
    const found = await list('visits/totals', MAX_TOTALS, { query, signal, timeoutMillis: LONG_TIMEOUT_MILLIS });
    if (found.next) throw new Error(TOO_MANY);
    totals = found.items;
    render();
    update(message);
    pages.element.hidden = false;
    // Each request has the service add up all the visits again.
    return found.requests * Math.max(1, sumOf(totals).visits / VISITS_PER_USUAL_REQUEST);
  };
  const fail = (error) => {
    update(message, trouble(error), actions(button('Try again', () => reload())));
    [chart, body].forEach((part) => fill(part));
    pages.element.hidden = true;
    return error.isPassing ? 1 : MAX_TOTALS / VISITS_PER_USUAL_REQUEST;
  };
  const reload = poll(page.lifetime, REFRESH_MILLIS, load, fail);
  return { element: el('div', {}, message, chart, body, pages.element), reload };
}

function tableOf(groups, total, choice) {
  const { noun, nameOf } = GROUPINGS[choice.by];
  const figures = (sum) => [
    number(sum.visits),
    hours(sum.seconds),
    sum.inferred_seconds > 0 ? hours(sum.inferred_seconds) : '–',
  ];
  const columns = { [noun]: 'words', Visits: 'figure', 'Time inside': 'figure', Inferred: 'figure' };
  const lines = groups.map((group) => [
    link(nameOf(group.sample), href('report', narrowed(choice, group.key))),
    ...figures(group),
  ]);
  return table('Totals', columns, lines, ['Total', ...figures(total)]);
}

/** Its title says so if it shows only some of the groups. */
function chartOf(groups, { by, from, to }) {
  const named = (group) => ({
    ...group,
    name: GROUPINGS[by].nameOf(group.sample),
    shortName: isPeriod(by) && periodName(group.key, { isShort: true }),
  });
  const all = isPeriod(by) ? withIdlePeriods(groups, by, from, to) : groups;
  const [draw, bars, part] = isPeriod(by)
    ? [columnChart, all.slice(-MAX_CHART_COLUMNS), `the last ${MAX_CHART_COLUMNS} of ${count(all.length, by)}`]
    : [rowChart, all.slice(0, MAX_CHART_ROWS), `the longest ${MAX_CHART_ROWS}`];
  return draw(`Time inside, by ${by}${bars.length < all.length ? `: ${part}` : ''}`, bars.map(named));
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

/** A visit leads to its asset's day, or for a customer, who may see no track, to its events. */
export function visitsTable(page, { timezone: zone }, query, { isCustomer }) {
  const render = (visit) => {
    const day = href('day', { asset: visit.asset_id, date: dayOf(visit.arrival, zone), zone, at: visit.arrival });
    const events = href('events', { asset_id: visit.asset_id, fence_id: visit.fence_id });
    const isInferred = visit.departure && visit.last_ping_at && visit.last_ping_at !== visit.departure;
    return row(visit.id, isCustomer ? events : day, {
      title: [assetNameIn(visit), ' at ', fenceNameIn(visit)],
      detail: `${dateAndTime(visit.arrival, zone)} – ${visit.departure ? dateAndTime(visit.departure, zone) : 'still inside'}`,
      end: visit.departure ? duration(visit.duration_seconds) : badge('open', 'enter'),
      figure:
        isInferred && `${duration((Date.parse(visit.departure) - Date.parse(visit.last_ping_at)) / 1000)} inferred`,
    });
  };
  return liveList(page, { label: 'Visits', target: 'visits', query: () => query, render, whenEmpty: () => NOTHING });
}
