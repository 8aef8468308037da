// What an event says, in words.

import { duration, exactTime, listed, meters, speed } from '../ui/format.js';

/** Those that neither begin, end nor change a visit. */
export const ALERT_TYPES = ['cross', 'speeding', 'approach', 'missed', 'offline', 'online'];
export const EVENT_TYPES = ['enter', 'exit', 'dwell', ...ALERT_TYPES, 'correction'];

/** These have one cause, whatever their `reason`. */
const BY_TYPE = {
  dwell: () => 'The asset stayed inside for the fence’s dwell time.',
  cross: () => 'The straight path between two pings went through the fence.',
  speeding: (event) => `The asset went at ${speed(event.speed_kph)}, over the fence’s limit.`,
  approach: (event) =>
    `The asset was ${meters(event.distance_meters, 0)} away and getting nearer, due in about ${duration(event.eta_seconds)}.`,
  missed: () => 'The fence’s active time ended without the visit that it expects.',
  offline: () => 'The asset had been silent for too long.',
  online: () => 'The asset was heard again.',
  correction: (event) =>
    `${event.reason === 'fence_changed' ? 'A backdated edit or a restore' : 'Later pings'} ${corrected(event)}.`,
};

const BY_REASON = {
  enter: {
    moved: 'The asset moved into the fence.',
    first_seen: 'The asset was already inside at its first ping that counted for this fence.',
    fence_changed: 'An edit of the fence or of the asset’s tags put the asset’s last known place inside.',
    schedule: 'The asset was inside when the fence’s active time began.',
    late_pings: 'Pings that came late showed that the asset is inside.',
  },
  exit: {
    moved: 'The asset moved out of the fence.',
    fence_changed: 'An edit of the fence left the asset’s last known place outside.',
    fence_removed: 'The fence was deleted, made inactive, or is no longer for this asset.',
    expired: 'The asset expired after a long silence, or was removed.',
    schedule: 'The fence’s active time ended.',
    late_pings: 'Pings that came late showed that the visit never happened.',
  },
};

export function why(event) {
  return BY_TYPE[event.event_type]?.(event) ?? BY_REASON[event.event_type]?.[event.reason];
}

function corrected({ before, after }) {
  if (!before) return 'revealed a visit that had been missed';
  return after ? 'changed a visit’s times' : 'showed that a visit never happened';
}

/** The one figure that matters most, if there is one. */
export function figureOf(event) {
  if (event.event_type === 'exit') return duration(event.duration_seconds);
  if (event.event_type === 'speeding') return speed(event.speed_kph);
  if (event.event_type === 'approach') return `in ${duration(event.eta_seconds)}`;
  if (event.event_type !== 'correction') return null;
  if (!event.before) return 'visit added';
  return event.after ? 'visit changed' : 'visit removed';
}

/** For an event with a `last_ping_at`, which is to follow these words. */
export function howInferred({ event_type: type, reason }) {
  if (reason?.startsWith('fence_')) return 'at an edit, from the last known place. The last ping was at ';
  if (type === 'exit' && reason === 'moved') return 'after a silence. The asset was last heard inside at ';
  return 'by the clock. The last ping before it was at ';
}

export function stretchOf({ arrival, departure, duration_seconds: seconds }) {
  const from = exactTime(arrival);
  return departure ? `${from} to ${exactTime(departure)}, ${duration(seconds)}` : `inside since ${from}`;
}

/** What a correction changed in a visit. */
export function differences({ before, after }) {
  const difference = ([field, noun]) => {
    const [old, now] = [before[field], after[field]];
    if (!old || !now) return (old || now) && `${noun} ${now ? `is now ${exactTime(now)}` : 'is no longer set'}`;
    const seconds = (Date.parse(now) - Date.parse(old)) / 1000;
    return seconds !== 0 && `${noun} is ${duration(Math.abs(seconds))} ${seconds > 0 ? 'later' : 'earlier'}`;
  };
  const times = { arrival: 'the arrival', departure: 'the departure', last_ping_at: 'the last ping' };
  return listed(Object.entries(times).map(difference).filter(Boolean)) || 'only why it began or ended';
}
