// One ping of a track, and why each fence near it did or did not fire.

import { call, path } from '../client/api.js';
import { settled } from '../client/poll.js';
import { explanationCard } from '../fences/explanation.js';
import { el, fill } from '../ui/dom.js';
import { clock, meters, place, speed } from '../ui/format.js';
import { hint, note, trouble } from '../ui/widgets.js';

/** While the slider moves, only the ping that it rests on is asked about. */
const REST_MILLIS = 200;

/** Gives its `element`, `show(ping)` and `clear()`. `onRest(ping)` is called for a ping that stays chosen. */
export function pingExplainer(assetId, zone, lifetime, onRest) {
  const cards = el('div', { role: 'status' });
  const element = el('section', { class: 'chosen-ping', 'aria-label': 'Chosen ping' });
  let chosen;

  const ask = settled(REST_MILLIS, async () => {
    if (lifetime.aborted || !chosen) return;
    const ping = chosen;
    onRest(ping);
    let content;
    try {
      const { items } = await call('GET', path`assets/${assetId}/track/explain`, {
        query: { ts: ping.ts },
        signal: lifetime,
      });
      content =
        items.length > 0
          ? items.map((answer) => explanationCard(answer, ping))
          : !ping.stray && note('advice', 'No fence is near this ping.');
    } catch (error) {
      content = trouble(error);
    }
    if (ping === chosen) fill(cards, content);
  });

  const show = (ping) => {
    chosen = ping;
    const details = [
      place(ping),
      ping.accuracy && `within ${meters(ping.accuracy)}`,
      ping.speed_kph !== undefined && speed(ping.speed_kph),
      ping.untimed && 'sent without a time',
      ping.heard_until && `repeated until ${clock(ping.heard_until, zone)}`,
    ];
    fill(
      element,
      el('h3', {}, `The ping at ${clock(ping.millis, zone)}`),
      hint(details.filter(Boolean).join(' · ')),
      ping.stray &&
        note('warning', 'A stray: it is too far from the pings around it to be believed, so no fence judged it.'),
      fill(cards, hint('Asking…')),
    );
    ask();
  };
  const clear = () => {
    chosen = null;
    fill(element);
  };
  return { element, show, clear };
}
