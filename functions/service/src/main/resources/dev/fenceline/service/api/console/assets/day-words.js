// The entries of an asset's day, in words. The list and the timeline say the same.

import { figureOf, why } from '../events/event-words.js';
import { clock, duration } from '../ui/format.js';

/** The times of something this short are given to the second. */
const BRIEF_MILLIS = 120_000;

/** A `tag` for its badge, a `title`, its `times`, a `figure` and a `remark`, of which the last two may be absent. */
export function wordsFor(entry, zone) {
  const { kind, visit, event, from, to } = entry;
  const at = (millis) => clock(millis, zone, to - from < BRIEF_MILLIS ? 'medium' : 'short');
  const length = to !== undefined && duration((to - from) / 1000);
  const times = to === undefined ? at(from) : `${at(from)} – ${entry.isGoingOn ? 'now' : at(to)}`;
  switch (kind) {
    case 'visit':
      return {
        tag: entry.isCorrected ? 'corrected' : 'visit',
        title: visit.fence_name,
        times,
        figure: length,
        remark: remarkOn(entry),
      };
    case 'withdrawn':
      return { tag: 'removed', title: visit.fence_name, times, remark: 'never happened, as late pings showed' };
    case 'alert':
      return { tag: event.event_type, title: event.fence_name ?? why(event), times, figure: figureOf(event) };
    case 'gap':
      return { tag: 'gap', title: 'No pings', times, figure: length };
    default:
      return { tag: 'stray', title: 'A ping that was not believed', times };
  }
}

function remarkOn({ visit, from, to, seenUntil, isGoingOn, isCorrected }) {
  return [
    isCorrected && 'from late pings',
    seenUntil < to &&
      `${duration((to - seenUntil) / 1000)} inferred${visit.departure ? '' : ' (in no total until it ends)'}`,
    Date.parse(visit.arrival) < from && 'began earlier',
    Date.parse(visit.departure) > to && 'ended later',
    !visit.departure && !isGoingOn && 'still inside',
  ]
    .filter(Boolean)
    .join(', ');
}
