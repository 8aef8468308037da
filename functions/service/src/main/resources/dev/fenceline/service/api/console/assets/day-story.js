// What happened in an asset's day, put together from its visits, its events and its track.

import { list } from '../client/api.js';
import { ALERT_TYPES } from '../events/event-words.js';
import { iso } from '../ui/calendar.js';

const MAX_VISITS = 2000;
const MAX_EVENTS = 3000;

/** Resolves with the `visits` and `events` of a span of time, whether they are `isAll`, and the `requests` made. */
export async function loadLedger(assetId, { since, until }, signal) {
  const query = { asset_id: assetId, since: iso(since), until: iso(until) };
  const lists = await Promise.all([
    list('visits', MAX_VISITS, { query, signal }),
    list('events', MAX_EVENTS, { query, signal }),
  ]);
  const [{ items: visits }] = lists;
  // A correction is dated at its visit's arrival, which may have been on an earlier day.
  if (Date.parse(visits[0]?.arrival) < since) {
    const earlier = { asset_id: assetId, event_type: 'correction', since: visits[0].arrival, until: query.since };
    lists.push(await list('events', MAX_EVENTS, { query: earlier, signal }));
  }
  return {
    visits,
    events: lists.slice(1).flatMap(({ items }) => items),
    isAll: lists.every(({ next }) => !next),
    requests: lists.reduce((sum, { requests }) => sum + requests, 0),
  };
}

/**
 * The day's entries in order of time. Each has a `kind`, a `key`, and `from` in epoch milliseconds, and those that last
 * have `to`. Times are cut to the day. The kinds are:
 *
 * - `visit`, with its `visit`, `seenUntil`, after which its time is inferred, `isGoingOn` and `correctedBy`;
 * - `withdrawn`, with the `visit` that a correction showed never happened, and `correctedBy`;
 * - `alert`, with its `event`;
 * - `gap`, with the `ping` before it, and `stray`, with its `ping`.
 *
 * `correctedBy` is `edit` or `pings`, or absent.
 */
export function storyOf({ visits, events }, track, { since, until }) {
  const within = (instant) => Math.min(until, Math.max(since, instant));
  const corrections = events.filter((event) => event.event_type === 'correction');
  const causeOf = ({ reason }) => (reason?.startsWith('fence_') ? 'edit' : 'pings');
  const causes = new Map([
    ...events.filter((event) => event.late && event.event_type !== 'dwell').map((late) => [late.visit_id, causeOf(late)]),
    ...corrections.toSorted((a, b) => a.sequence - b.sequence).map((each) => [each.after?.id, causeOf(each)]),
  ]);
  const stretch = (visit) => ({
    key: visit.id,
    visit,
    from: within(Date.parse(visit.arrival)),
    to: within(Math.max(Date.parse(visit.arrival), visit.departure ? Date.parse(visit.departure) : Date.now())),
  });

  const stays = visits.map((visit) => {
    const isGoingOn = !visit.departure && Date.now() < until;
    const entry = { kind: 'visit', ...stretch(visit), isGoingOn, correctedBy: causes.get(visit.id) };
    const lastPing = visit.last_ping_at ? Math.max(entry.from, within(Date.parse(visit.last_ping_at))) : entry.to;
    // An open visit is always a little ahead of its last ping.
    return { ...entry, seenUntil: visit.departure || entry.to - lastPing > track.gapMillis ? lastPing : entry.to };
  });
  const isCovered = (gone) =>
    stays.some(({ visit, from, to }) => visit.fence_id === gone.visit.fence_id && from <= gone.to && gone.from <= to);
  const withdrawn = corrections
    .filter(({ after }) => !after)
    .map((each) => ({ kind: 'withdrawn', ...stretch(each.before), key: each.id, correctedBy: causeOf(each) }))
    .filter((gone) => gone.to > since && !isCovered(gone));
  const alerts = events
    .filter((event) => ALERT_TYPES.includes(event.event_type))
    .map((event) => ({ kind: 'alert', key: event.id, event, from: Date.parse(event.occurred_at) }));
  const gaps = track.gaps.map(({ from, to }) => ({
    kind: 'gap',
    key: `gap ${from.ts}`,
    ping: from,
    from: Date.parse(from.heard_until) || from.millis,
    to: to.millis,
  }));
  const strays = track.pings
    .filter((ping) => ping.stray)
    .map((ping, index) => ({ kind: 'stray', key: `stray ${index}`, ping, from: ping.millis }));
  return [...stays, ...withdrawn, ...alerts, ...gaps, ...strays].sort((a, b) => a.from - b.from);
}
