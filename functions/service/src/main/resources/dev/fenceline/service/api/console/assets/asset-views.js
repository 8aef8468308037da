// Assets: the list, and one asset followed live.

import { call, find, list, path } from '../client/api.js';
import { ASSETS, knownTags } from '../client/names.js';
import { LIVE_MILLIS, poll } from '../client/poll.js';
import { recentEvents } from '../events/event-views.js';
import { href } from '../shell/address.js';
import { textControl, wordControl } from '../ui/controls.js';
import { el, refill, update } from '../ui/dom.js';
import { filterForm } from '../ui/filters.js';
import { duration, meters, number, place, speed } from '../ui/format.js';
import { outcome, pair } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { actions, badge, button, empty, facts, heading, link, note, row, rows, trouble, when } from '../ui/widgets.js';
import { LABELS } from '../ui/wording.js';

export function assetList(app, page) {
  const { params } = page;
  const assets = liveList(page, {
    label: 'Assets',
    target: 'assets',
    query: () => ({ q: params.q, tag: params.tag, expired: true }),
    prepare: (items) => ASSETS.learn(items),
    render: (asset) =>
      row(asset.id, href('asset', { id: asset.id }), {
        title: asset.name ?? asset.id,
        detail: whereabouts(asset),
        end: asset.offline ? badge('offline') : asset.last_seen_at && when(asset.last_seen_at),
      }),
    whenEmpty: () =>
      params.q || params.tag
        ? 'No asset matches.'
        : [
            'No asset has sent a ping yet. Post pings to ',
            el('code', {}, '/locations'),
            ', or point a phone app here.',
          ],
  });
  const controls = [
    textControl('q', params.q, { label: 'Name or id', type: 'search', placeholder: 'all' }),
    wordControl('tag', params.tag, () => knownTags, { label: 'Tag', placeholder: 'all' }),
  ];
  return [
    heading('Assets'),
    app.canEdit && actions(link('New asset', href('edit-asset'), { kind: 'button' })),
    filterForm(page, { controls, onChange: assets.restart }, pair(controls.map(({ element }) => element))).element,
    assets.element,
  ];
}

function whereabouts({ position, fences }) {
  if (!position) return 'not reporting';
  return fences.length > 0 ? `in ${fences.map((stay) => stay.fence_name).join(', ')}` : 'in no fence';
}

export async function assetDetail(app, page) {
  const {
    params: { id = '' },
    given,
    lifetime,
  } = page;
  const target = path`assets/${id}`;
  const first = await find(target, { signal: lifetime });
  const back = app.backTo('assets', 'Assets');
  if (!first && !(await hasHistory(id, lifetime))) {
    return [
      heading(id, back),
      note('advice', 'No asset has this id. One appears with its first ping.'),
      app.canEdit && actions(link('Give it a profile', href('edit-asset', { id }), { kind: 'button' })),
    ];
  }
  const title = el('span');
  const result = outcome();
  const summary = el('div');
  const stays = rows('Fences that it is in');
  const inNone = empty('In no fence.');
  const ring = app.stage.ring(lifetime);
  lifetime.addEventListener('abort', () => app.assets.release());
  if (first?.position && !page.keepMap) app.stage.closeIn(first.position);

  const remove = async (erase) => {
    const name = ASSETS.nameFor(id);
    const question = erase
      ? `Erase “${name}”? Its profile, track, events, visits and deliveries are deleted for good, and subscribers are not told.`
      : `Remove “${name}”? It leaves all its fences, which causes real exit events, and its profile and track are erased.`;
    if (!confirm(question)) return;
    await call('DELETE', target, { query: { erase } });
    result.show(note('ok', `It is being ${erase ? 'erased' : 'removed'}. A new ping would bring it back.`));
  };
  const remover = button('Remove asset', () => result.run(() => remove(null)), 'danger');

  const show = (asset) => {
    update(title, ASSETS.learn([asset ?? { id }])[0].name);
    update(
      summary,
      asset ? describe(asset) : note('advice', 'This asset is not tracked: it has expired, or was removed or erased.'),
    );
    refill(
      stays,
      (asset?.fences ?? []).map((stay) =>
        row(stay.fence_id, href('fence', { id: stay.fence_id }), {
          title: stay.fence_name,
          end: ['since ', when(stay.since)],
        }),
      ),
    );
    [inNone.hidden, remover.hidden] = [stays.children.length > 0, !asset];
    ring(asset?.position);
    app.assets.follow(asset ?? { id });
  };
  lifetime.throwIfAborted();
  show(first);
  poll(
    lifetime,
    LIVE_MILLIS,
    async (signal) => show(await find(target, { signal })),
    (error) => update(summary, trouble(error)),
  );

  return [
    heading(title, back),
    given.isSaved && note('ok', 'Saved.'),
    actions(
      link('See its day', href('day', { asset: id }), { kind: 'button primary' }),
      link('Report', href('report', { asset_id: id }), { kind: 'button' }),
      app.canEdit && link('Edit profile', href('edit-asset', { id }), { kind: 'button' }),
    ),
    summary,
    el('h3', {}, 'Inside now'),
    stays,
    inNone,
    recentEvents(page, { asset_id: id }),
    app.canEdit &&
      actions(
        remover,
        button('Erase with its history', () => result.run(() => remove(true)), 'danger'),
      ),
    result.element,
  ];
}

/** An asset that has expired may be known only by its events or its track. */
async function hasHistory(id, signal) {
  const [events, track] = await Promise.all([
    list('events', 1, { query: { asset_id: id }, signal }),
    find(path`assets/${id}/track`, { query: { limit: 1 }, signal }),
  ]);
  return events.items.length > 0 || track?.items.length > 0;
}

function describe(asset) {
  const { position, last_refusal: refusal } = asset;
  const counted = (amount, meaning) => amount > 0 && `${number(amount)}, ${meaning}`;
  return [
    asset.offline && note('warning', 'Offline: it has been silent for too long.'),
    asset.settled === false && note('advice', 'Late pings or an edit are being judged, so its visits may change.'),
    refusal && note('warning', 'A ping was refused at ', when(refusal.at), `: ${refusal.reason}`),
    facts({
      Id: asset.name && asset.id,
      [LABELS.tags]:
        asset.tags?.length > 0 && asset.tags.map((tag) => [link(tag, href('assets', { tag }), { kind: 'badge' }), ' ']),
      Position: position ? place(position) : 'none at present',
      Accuracy: position?.accuracy && meters(position.accuracy),
      'Ping time': position && when(position.ts),
      'Last heard': asset.last_seen_at && when(asset.last_seen_at),
      [LABELS.max_speed_kph]: asset.max_speed_kph === 0 ? 'any' : asset.max_speed_kph && speed(asset.max_speed_kph),
      [LABELS.offline_after_seconds]: asset.offline_after_seconds && duration(asset.offline_after_seconds),
      'Late pings': counted(asset.late_pings, 'judged in their own place in time'),
      'Too old': counted(asset.too_old_pings, 'older than its track, and so ignored'),
      Strays: counted(asset.stray_pings, 'too far from the pings around them to be believed'),
      Waiting: counted(asset.waiting_pings, 'far from its last position, until the next pings confirm them'),
      'Skipped enters': counted(asset.skipped_enters, 'because it was in too many fences'),
    }),
  ];
}
