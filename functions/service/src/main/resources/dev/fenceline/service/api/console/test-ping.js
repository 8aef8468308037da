// Sends a ping to where the user points, and says in words what each fence nearby makes of it.

import { call, find, list, path } from './api.js';
import { showBands } from './bands.js';
import { el, fill } from './dom.js';
import { recentEvents } from './event-views.js';
import { explain } from './explanation.js';
import { nameOf } from './fence-shape.js';
import { place } from './format.js';
import { bboxOf, grown } from './geo.js';
import { sleep } from './poll.js';
import {
  actions,
  badge,
  button,
  field,
  form,
  heading,
  hint,
  input,
  note,
  numberInput,
  outcome,
  pair,
} from './widgets.js';

const TEST_ASSET = 'console-test-asset';
const NEARBY_METERS = 100;
const MAX_EXPLAINED_FENCES = 10;
const JUDGED_CHECK_MILLIS = 300;
const JUDGED_CHECKS = 50;

/** `fence` is the selected one, if any: it shows its bands, and is explained however far away the ping is. */
export async function testPing(app, lifetime, fence) {
  const legend = fence && (await showBands(app, lifetime, fence));
  const result = outcome();
  const lat = numberInput('lat', '', { required: true, min: -90, max: 90 });
  const lng = numberInput('lng', '', { required: true, min: -180, max: 180 });
  const accuracy = numberInput('accuracy', '', { min: 0, placeholder: 'unknown' });
  const otherAsset = input('asset_id', '', { placeholder: TEST_ASSET, oninput: () => relabel() });
  const submit = el('button', { class: 'primary' });
  const sends = () => app.canEdit && otherAsset.value.trim() === '';
  const relabel = () => fill(submit, sends() ? 'Send ping' : 'Explain only');
  relabel();
  let mark;

  const test = async () => {
    const isSent = sends();
    const ping = {
      asset_id: otherAsset.value.trim() || TEST_ASSET,
      lat: lat.valueAsNumber,
      lng: lng.valueAsNumber,
      accuracy: accuracy.valueAsNumber || null,
    };
    mark?.remove();
    mark = app.stage.mark(lifetime, ping);
    result.show(hint('Asking…'));
    const before = await find(path`assets/${ping.asset_id}`, { signal: lifetime });
    const { cards, isAll } = await explainNearby(lifetime, ping, before, fence);
    if (isSent) await send(lifetime, ping, before);
    result.show(
      hint(
        isSent
          ? `Sent a ping at ${place(ping)}.`
          : `Nothing was sent. If ${ping.asset_id} pinged at ${place(ping)} now:`,
      ),
      cards,
      cards.length === 0 &&
        isAll &&
        note('advice', `No fence is within ${NEARBY_METERS} m of this point, so nothing is entered.`),
      !isAll && hint('More fences are nearby. Select one to have it explained.'),
    );
  };

  const removeAsset = async () => {
    await call('DELETE', path`assets/${TEST_ASSET}`);
    result.show(note('ok', 'The test asset is being removed, and leaves any fence that it is in.'));
  };

  // A click that comes while a ping is under way is tested next.
  let isWanted = false;
  const testLatest = async () => {
    do {
      isWanted = false;
      await test();
    } while (isWanted);
  };
  const pingForm = form(
    result,
    testLatest,
    pair(field('Latitude', lat), field('Longitude', lng)),
    pair(field('Accuracy (m)', accuracy), field('Explain for asset', otherAsset)),
    actions(submit, app.canEdit && button('Remove test asset', () => result.run(removeAsset))),
  );
  const pointAt = (position) => {
    [lat.value, lng.value] = [position.lat.toFixed(6), position.lng.toFixed(6)];
    isWanted = true;
    pingForm.requestSubmit();
  };
  app.stage.useTool(lifetime, { onClick: pointAt, onEnter: pointAt });

  return [
    heading(
      'Test ping',
      fence
        ? { label: nameOf(fence), go: () => app.showFence(fence.id, { keepMap: true }) }
        : { label: 'Fences', go: app.showFences },
    ),
    app.canEdit
      ? note(
          'warning',
          'Click the map to ping as ',
          el('code', {}, TEST_ASSET),
          '. This causes real events and webhooks. Name another asset below to get the explanation alone.',
        )
      : note('advice', 'Click the map to see what a ping there would do. A read key sends nothing.'),
    pingForm,
    result.element,
    legend,
    app.canEdit && recentEvents(app, lifetime, { asset_id: TEST_ASSET }),
  ];
}
testPing.section = 'Fences';

/** Asked before the ping is sent, because the answer depends on where the asset was. */
async function explainNearby(signal, ping, asset, selected) {
  const bbox = bboxOf(grown(L.latLngBounds([ping]), NEARBY_METERS));
  const nearby = await list('fences', MAX_EXPLAINED_FENCES, { query: { bbox }, signal });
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
  const matters = (answer) =>
    answer.fence_id === selected?.id ||
    answer.was_inside ||
    answer.changes.length > 0 ||
    answer.depth_meters >= -NEARBY_METERS;
  const cards = answers
    .filter(Boolean)
    .filter(matters)
    .map((answer) => {
      const { word, kind, sentences } = explain(answer, ping);
      return el(
        'div',
        { class: 'card' },
        el('div', { class: 'card-title' }, el('strong', {}, answer.fence_name), badge(word, kind)),
        el('p', {}, sentences.join(' ')),
      );
    });
  return { cards, isAll: ids.length <= MAX_EXPLAINED_FENCES && !nearby.next };
}

/** Waits until the ping is judged, so that the next explanation starts from its result. */
async function send(signal, ping, before) {
  await call('POST', 'locations', { body: { updates: [ping] } });
  for (let check = 0; check < JUDGED_CHECKS; check++) {
    await sleep(JUDGED_CHECK_MILLIS);
    const after = await find(path`assets/${TEST_ASSET}`, { signal });
    if (after && after.position.ts !== before?.position.ts) return;
  }
  throw new Error(
    'The ping was accepted, but has not been judged yet. The service may be behind; its events will show below.',
  );
}
