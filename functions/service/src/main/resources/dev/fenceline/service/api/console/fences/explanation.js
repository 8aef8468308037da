// Puts the service's explanation of a ping into words. The service decides; this only phrases.

import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { duration, meters } from '../ui/format.js';
import { badge, link } from '../ui/widgets.js';

const MAX_DECIMALS = 6;

/** Each is given the answer, and its figures as text. */
const VERDICTS = {
  inactive: () => 'The fence is inactive, so nothing enters it.',
  other_assets: () => 'The fence is only for certain assets, and this is not one of them.',
  missing_tag: () => 'The fence is only for assets with certain tags, and this one has none of them.',
  closed_window: () => 'The fence is outside its active time, so there is no visit.',
  late: () => 'The asset already has a ping with a later time, so this one would be judged as a late ping.',
  waiting_jump: () => 'It is too far from the last position to be believed yet, so it waits for the next pings.',
  stray: () => 'It is a stray: too far from the pings around it to be believed. No fence judged it.',
  enters: (answer, { enter }) =>
    answer.debounce_seconds > 0
      ? 'The asset has stayed in for the debounce time, so it enters.'
      : `That reaches the enter margin of ${enter}, so the asset enters.`,
  exits: (answer, { exit }) =>
    answer.debounce_seconds > 0
      ? 'The asset has stayed out for the debounce time, so it exits.'
      : `That is beyond the exit margin of ${exit}, so the asset exits.`,
  crosses: () => 'The straight path from the previous ping went through the fence, so the asset crossed it.',
  pending: (answer) =>
    `An ${answer.was_inside ? 'exit' : 'enter'} is pending, because of the debounce of ${duration(answer.debounce_seconds)}. ` +
    'A ping on this side after that time confirms it, as does a long silence; one on the other side of the line cancels it.',
  stays_outside: () => 'The asset was out, and stays out.',
  short_of_enter_margin: (answer, { enter }) => `An enter needs a depth of ${enter}, so the asset stays out.`,
  stays_inside: () => 'The asset was already in, and stays in.',
  within_exit_margin: (answer, { exit }) => `An exit needs more than ${exit}, so the asset stays in.`,
  poor_accuracy: (answer, { accuracy }) =>
    `With an accuracy of ${accuracy}, the asset could be on either side, so it stays ${answer.was_inside ? 'in' : 'out'}.`,
  too_many_fences: () => 'The asset is already in as many fences as it can be, so this enter is skipped.',
};

/** What one fence makes of one ping. */
export function explanationCard(answer, ping) {
  const published = answer.changes.filter((change) => change.published).map((change) => change.event_type);
  const quiet = answer.verdict === 'pending' ? badge('pending') : badge('no event', 'neutral');
  const name = link(answer.fence_name, href('fence', { id: answer.fence_id }), { keepMap: true });
  return el(
    'div',
    { class: 'card' },
    el(
      'div',
      { class: 'card-title' },
      el('strong', {}, name),
      published.length > 0 ? published.map((type) => badge(type)) : quiet,
    ),
    el('p', {}, sentences(answer, ping).join(' ')),
  );
}

function sentences(answer, ping) {
  const { depth_meters: depth, enter_margin_meters: enter, exit_margin_meters: exit } = answer;
  const decimals = decimalsToTellApart(Math.abs(depth), depth >= 0 ? enter : exit);
  const asked = answer.asked_enter_margin_meters;
  const figures = {
    enter:
      meters(enter, decimals) +
      (enter < asked ? ` (less than the ${meters(asked)} set, because the fence is narrow)` : ''),
    exit: meters(exit, decimals),
    accuracy: meters(ping.accuracy ?? 0),
  };
  const hiddenBy = ({ reason }) =>
    reason === 'expired' && answer.trigger_on !== 'enter'
      ? 'forgets an asset that expires'
      : `publishes ${answer.trigger_on}s only`;
  return [
    `The ping is ${answer.depth_is_capped ? 'more than ' : ''}${meters(Math.abs(depth), decimals)} ${depth >= 0 ? 'inside' : 'outside'} the line.`,
    VERDICTS[answer.verdict](answer, figures),
    ...answer.changes
      .filter(({ reason }) => reason === 'fence_removed')
      .map(() => 'The asset was still in it, and exits now.'),
    ...answer.changes
      .filter((change) => !change.published)
      .map((change) => `The ${change.event_type} is not published, because the fence ${hiddenBy(change)}.`),
  ];
}

/** So that 14.97 m does not read as the 15 m that it falls short of. */
function decimalsToTellApart(amount, margin) {
  let decimals = 1;
  while (amount !== margin && decimals < MAX_DECIMALS && meters(amount, decimals) === meters(margin, decimals))
    decimals++;
  return decimals;
}
