// Assets: the list, and one asset followed live.

import { call, find, path } from './api.js';
import { el, fill, refill } from './dom.js';
import { recentEvents } from './event-views.js';
import { meters, place } from './format.js';
import { nearestCopy } from './geo.js';
import { liveList } from './live-list.js';
import { LIVE_MILLIS, poll } from './poll.js';
import { actions, button, facts, field, form, heading, input, note, outcome, row, when } from './widgets.js';

export function assetList(app, lifetime) {
  const assets = liveList(lifetime, {
    label: 'Assets',
    target: 'assets',
    render: ({ id, fences }) =>
      row(id, () => app.showAsset(id), {
        title: id,
        detail:
          fences.length > 0
            ? `in ${fences.map((stay) => app.fences.nameFor(stay.fence_id)).join(', ')}`
            : 'in no fence',
      }),
    empty: () => [
      'No asset has sent a ping yet. Post pings to ',
      el('code', {}, '/locations'),
      ', point a phone app here, or try a test ping under Fences.',
    ],
  });
  const open = async ({ asset }) => app.showAsset(asset.value.trim());
  const finder = form(
    outcome(),
    open,
    field('Open by id', input('asset', '', { type: 'search', required: true, pattern: '.*\\S.*' })),
  );
  return [heading('Assets'), finder, assets.element];
}
assetList.section = 'Assets';

export function assetDetail(app, lifetime, id) {
  const target = path`assets/${id}`;
  const result = outcome();
  const summary = el('div');
  const stays = el('ul', { class: 'rows', 'aria-label': 'Fences that it is in' });
  const inNone = el('p', { class: 'empty', hidden: true }, 'In no fence.');
  let mark;
  // The ring keeps to the asset's dot, which is loaded at other moments than this view.
  const dot = app.assets.markerOf(id);
  const followDot = () => mark?.setLatLng(dot.getLatLng());
  dot?.on('move', followDot);
  lifetime.addEventListener('abort', () => dot?.off('move', followDot));

  poll(
    lifetime,
    LIVE_MILLIS,
    async (signal) => {
      const asset = await find(target, { signal });
      fill(
        summary,
        asset
          ? describe(asset)
          : note('advice', 'This asset is not tracked: it has sent no ping, has expired or was removed.'),
      );
      refill(
        stays,
        (asset?.fences ?? []).map(({ fence_id: fenceId, since }) =>
          row(fenceId, () => app.showFence(fenceId), {
            title: app.fences.nameFor(fenceId),
            end: el('small', {}, 'since ', when(since)),
          }),
        ),
      );
      inNone.hidden = stays.children.length > 0;
      if (asset) mark ??= app.stage.mark(lifetime, dot?.getLatLng() ?? asset.position);
      if (asset && !dot) mark.setLatLng(nearestCopy(app.stage.map, asset.position));
    },
    (error) => fill(summary, note('error', error.message)),
  );

  const remove = async () => {
    if (!confirm(`Remove “${id}”? It leaves all its fences, which causes real exit events.`)) return;
    await call('DELETE', target);
    result.show(note('ok', 'It is being removed. A new ping would bring it back.'));
  };

  return [
    heading(id, { label: 'Assets', go: () => app.open(assetList) }),
    summary,
    app.canEdit && actions(button('Remove asset', () => result.run(remove), 'danger')),
    result.element,
    el('h3', {}, 'Inside now'),
    stays,
    inNone,
    recentEvents(app, lifetime, { asset_id: id }),
  ];
}
assetDetail.section = 'Assets';

function describe({ position, last_seen_at: arrival, late_pings: late, skipped_enters: skipped }) {
  return facts({
    Position: place(position),
    Accuracy: position.accuracy && meters(position.accuracy),
    'Ping time': when(position.ts),
    Arrived: when(arrival),
    'Late pings': late > 0 && `${late}, each older than one already judged, and so ignored`,
    'Skipped enters': skipped > 0 && `${skipped}, because it was in too many fences`,
  });
}
