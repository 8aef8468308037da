// Says in words what each fence nearby would make of a ping. It sends one only when told to.

import { call, find, list, path } from '../client/api.js';
import { ASSETS } from '../client/names.js';
import { sleep } from '../client/poll.js';
import { recentEvents } from '../events/event-views.js';
import { showBands } from '../map/bands.js';
import { readPlace, whyNoPlace } from '../map/coordinates.js';
import { nameOf } from '../map/fence-shape.js';
import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { place } from '../ui/format.js';
import { field, FieldError, form, input, numberInput, outcome, pair } from '../ui/forms.js';
import { picker } from '../ui/pickers.js';
import { actions, button, heading, hint, note } from '../ui/widgets.js';
import { explanationCard } from './explanation.js';

const TEST_ASSET = 'console-test-asset';
const NEARBY_METERS = 100;
const MAX_EXPLAINED_FENCES = 10;
const JUDGED_CHECK_MILLIS = 300;
const JUDGED_CHECKS = 50;

/** A `fence` that is selected shows its bands, and is explained however far away the ping is. */
export async function testPing(app, page) {
  const { params, lifetime } = page;
  const [fence] = await Promise.all([
    params.fence && call('GET', path`fences/${params.fence}`, { signal: lifetime }),
    ASSETS.load([params.asset], lifetime),
  ]);
  if (fence && !page.keepMap) app.fences.fit([fence]);
  const legend = fence && (await showBands(app, lifetime, fence));
  const result = outcome();
  const at = input('at', params.at, { required: true, placeholder: 'latitude, longitude' });
  const accuracy = numberInput('accuracy', params.accuracy, { min: 0, placeholder: 'unknown' });
  const asset = picker('asset_id', ASSETS, params.asset, 'a test asset');
  const ring = app.stage.ring(lifetime);

  const explain = async () => {
    const position = readPlace(at.value.trim());
    if (!position) throw new FieldError('at', whyNoPlace(at.value.trim()));
    const assetId = await asset.read();
    const ping = { asset_id: assetId ?? TEST_ASSET, ...position, accuracy: accuracy.valueAsNumber || null };
    page.remember({ at: at.value.trim(), accuracy: ping.accuracy, asset: assetId });
    ring(ping);
    app.stage.reveal(ping);
    result.show(hint('Asking…'));
    const before = await find(path`assets/${ping.asset_id}`, { signal: lifetime });
    const cards = await explainNearby(lifetime, ping, before, fence);
    const sendIt = async () => {
      if (
        !confirm('Send this ping as the test asset? Its events reach your real subscribers, and stay in the history.')
      ) {
        return result.show(unsent);
      }
      await send(lifetime, ping, before);
      result.show(note('ok', `Sent a ping at ${place(ping)}.`), cards, actions(remover));
    };
    const unsent = [
      hint(`Nothing was sent. If ${assetId ? ASSETS.nameFor(assetId) : 'the test asset'} pinged there now:`),
      cards,
      app.canEdit &&
        !assetId &&
        actions(
          button('Send this ping', () => result.run(sendIt)),
          before?.position && remover,
        ),
    ];
    result.show(unsent);
  };

  const remover = button('Remove test asset', () =>
    result.run(async () => {
      await call('DELETE', path`assets/${TEST_ASSET}`);
      result.show(note('ok', 'The test asset is being removed, and leaves any fence that it is in.'));
    }),
  );

  // A click that comes while a ping is being explained is explained next.
  let isWanted = false;
  const explainLatest = async () => {
    do {
      isWanted = false;
      await explain();
    } while (isWanted);
  };
  const pingForm = form(
    result,
    explainLatest,
    field('Place', at),
    pair(field('Accuracy (m)', accuracy), asset.element),
    actions(el('button', { class: 'primary' }, 'Explain')),
  );
  const pointAt = (position) => {
    at.value = place(position);
    isWanted = true;
    pingForm.requestSubmit();
  };
  app.stage.useTool(lifetime, { onClick: pointAt, onEnter: pointAt });
  if (params.at) result.run(explainLatest);

  return [
    heading(
      'Test ping',
      fence ? { label: nameOf(fence), href: href('fence', { id: fence.id }) } : app.backTo('fences', 'Fences'),
    ),
    note('advice', 'Click the map to see what a ping there would do. That sends nothing.'),
    pingForm,
    result.element,
    legend,
    app.canEdit && recentEvents(page, { asset_id: TEST_ASSET }, 'Events of the test asset'),
  ];
}

async function explainNearby(signal, ping, asset, selected) {
  const query = { near: `${ping.lng},${ping.lat}`, within_meters: NEARBY_METERS };
  const nearby = await list('fences', MAX_EXPLAINED_FENCES, { query, signal });
  const ids = [
    ...new Set([
      ...(selected ? [selected.id] : []),
      ...(asset?.fences.map((stay) => stay.fence_id) ?? []),
      ...nearby.items.map(({ id }) => id),
    ]),
  ];
  // A fence that the asset is still in may have been deleted.
  const answers = await Promise.all(
    ids.slice(0, MAX_EXPLAINED_FENCES).map((id) => find(path`fences/${id}/explain`, { query: ping, signal })),
  );
  const cards = answers.filter(Boolean).map((answer) => explanationCard(answer, ping));
  return [
    cards,
    cards.length === 0 && note('advice', `No fence is within ${NEARBY_METERS} m of this point, so nothing is entered.`),
    (ids.length > MAX_EXPLAINED_FENCES || nearby.next) &&
      hint('More fences are nearby. Select one to have it explained.'),
  ];
}

/** Waits until the ping is judged, so that the next explanation starts from its result. */
async function send(signal, ping, before) {
  await call('POST', 'locations', { body: { updates: [ping] } });
  for (let check = 0; check < JUDGED_CHECKS; check++) {
    await sleep(JUDGED_CHECK_MILLIS);
    const after = await find(path`assets/${TEST_ASSET}`, { signal });
    if (after?.position && after.position.ts !== before?.position?.ts) return;
  }
  throw new Error(
    'The ping was accepted, but has not been judged yet. The service may be behind; its events will show below.',
  );
}
