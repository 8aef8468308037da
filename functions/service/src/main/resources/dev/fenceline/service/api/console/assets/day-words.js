// The entries of an asset's day, in words. The list and the timeline say the same.

import { FENCES } from '../client/names.js';
import { figureOf, why } from '../events/event-words.js';
import { clock, duration, listed, meters, place } from '../ui/format.js';

/** The times of something this short are given to the second. */
const BRIEF_MILLIS = 120_000;
const CAUSES = { pings: 'late pings', edit: 'an edit of the fence' };

/** A `tag` for its badge, a `title`, its `times`, a `figure` and a `remark`, of which the last two may be absent. */
export function wordsFor(entry, zone) {
  const { kind, visit, event, part, from, to } = entry;
  const at = (millis) => clock(millis, zone, to - from < BRIEF_MILLIS ? 'medium' : 'short');
  const length = to !== undefined && duration((to - from) / 1000);
  const times = to === undefined ? at(from) : `${at(from)} – ${entry.isGoingOn ? 'now' : at(to)}`;
  switch (kind) {
    case 'visit':
      return {
        tag: entry.correctedBy ? 'corrected' : 'visit',
        title: visit.fence_name,
        times,
        figure: length,
        remark: remarkOn(entry),
      };
    case 'withdrawn':
      return { tag: 'removed', title: visit.fence_name, times, remark: `taken back after ${CAUSES[entry.correctedBy]}` };
    case 'alert':
      return { tag: event.event_type, title: event.fence_name ?? why(event), times, figure: figureOf(event) };
    case 'gap':
      return { tag: 'gap', title: 'No pings', times, figure: length };
    case 'stop':
    case 'unknown-stop':
      return {
        tag: 'stop',
        title: listed(part.fence_ids.map((id) => FENCES.nameFor(id))) || 'Unknown site',
        times,
        figure: length,
        remark: joined([kind === 'unknown-stop' && place(part), ...beyondTheDay(entry, part.start, part.end)]),
      };
    case 'trip':
      return {
        tag: 'trip',
        title: meters(Math.round(part.meters)),
        times,
        figure: length,
        remark: joined([
          part.inferred_meters > 0 && `and ${meters(Math.round(part.inferred_meters))} inferred`,
          ...beyondTheDay(entry, part.start, part.end),
        ]),
      };
    default:
      return { tag: 'stray', title: 'A ping that was not believed', times };
  }
}

function remarkOn(entry) {
  const { visit, to, seenUntil, isGoingOn, correctedBy } = entry;
  return joined([
    correctedBy && `from ${CAUSES[correctedBy]}`,
    seenUntil < to &&
      `${duration((to - seenUntil) / 1000)} inferred${visit.departure ? '' : ' (in no total until it ends)'}`,
    ...beyondTheDay(entry, visit.arrival, visit.departure),
    !visit.departure && !isGoingOn && 'still inside',
  ]);
}

function beyondTheDay({ from, to }, start, end) {
  return [Date.parse(start) < from && 'began earlier', Date.parse(end) > to && 'ended later'];
}

function joined(remarks) {
  return remarks.filter(Boolean).join(', ');
}
