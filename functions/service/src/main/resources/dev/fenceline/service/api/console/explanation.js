// Puts an answer of /fences/{id}/explain into words. The service decides; this only phrases.

import { duration, meters } from './format.js';

const NO_EVENT = { word: 'no event', kind: 'neutral' };

const VERDICTS = {
  inactive: () => 'The fence is inactive, so nothing enters it.',
  other_assets: (answer, ping) =>
    `The fence applies only to the ids in its assets list, and ${ping.asset_id} is not among them.`,
  late: () => 'The asset already has a ping with a later time, so this one counts as late and changes nothing.',
  enters: (answer) =>
    `That reaches the enter margin of ${meters(answer.enter_margin_meters)}${shrunk(answer)}, so the asset enters.`,
  exits: (answer) =>
    answer.debounce_seconds > 0
      ? 'The asset has stayed out for the debounce time, so it exits.'
      : `That is beyond the exit margin of ${meters(answer.exit_margin_meters)}, so the asset exits.`,
  crosses: () => 'The straight path from the previous ping went through the fence, so the asset crossed it.',
  pending: (answer) =>
    `An ${answer.was_inside ? 'exit' : 'enter'} is pending, because of the debounce of ${duration(answer.debounce_seconds)}. ` +
    'A ping on this side after that time confirms it, as does a long silence; one on the other side of the line cancels it.',
  stays_outside: () => 'The asset was out, and stays out.',
  short_of_enter_margin: (answer) =>
    `An enter needs a depth of ${meters(answer.enter_margin_meters)}${shrunk(answer)}, so the asset stays out.`,
  stays_inside: () => 'The asset was already in, and stays in.',
  within_exit_margin: (answer) =>
    `An exit needs more than ${meters(answer.exit_margin_meters)}, so the asset stays in.`,
  poor_accuracy: (answer, ping) =>
    `With an accuracy of ${meters(ping.accuracy)}, the asset could be on either side, so it stays ${answer.was_inside ? 'in' : 'out'}.`,
  too_many_fences: () => 'The asset is already in as many fences as it can be, so this enter is skipped.',
};

/** A word for the result, the kind of badge that it gets, and the reasons. */
export function explain(answer, ping) {
  const published = answer.changes.filter((change) => change.published).map((change) => change.event_type);
  const hidden = answer.changes.filter((change) => !change.published);
  const verdict =
    answer.verdict === 'enters' && answer.debounce_seconds > 0
      ? 'The asset has stayed in for the debounce time, so it enters.'
      : VERDICTS[answer.verdict](answer, ping);
  return {
    ...(published.length > 0 ? { word: published.join(', '), kind: published.at(-1) } : NO_EVENT),
    ...(answer.verdict === 'pending' && published.length === 0 && { word: 'pending', kind: 'pending' }),
    sentences: [
      depth(answer),
      verdict,
      ...answer.changes
        .filter(({ reason }) => reason === 'fence_removed')
        .map(() => 'The asset was still in it, and exits now.'),
      ...hidden.map(
        ({ event_type: type, reason }) =>
          `The ${type} is not published, because the fence's ` +
          (reason === 'expired' ? 'on_expiry or trigger_on hides it.' : `trigger_on is “${answer.trigger_on}”.`),
      ),
    ],
  };
}

function depth({ depth_meters: depthMeters, depth_is_capped: isCapped }) {
  return `The ping is ${isCapped ? 'more than ' : ''}${meters(Math.abs(depthMeters))} ${depthMeters >= 0 ? 'inside' : 'outside'} the line.`;
}

function shrunk({ enter_margin_meters: used, asked_enter_margin_meters: asked }) {
  return used < asked ? ` (less than the ${meters(asked)} set, because the fence is narrow)` : '';
}
