// One fence: its bands, its settings, who is inside and what happened there.

import { call, path } from './api.js';
import { showBands } from './bands.js';
import { el } from './dom.js';
import { recentEvents } from './event-views.js';
import { fenceEditor } from './fence-editor.js';
import { kindOf, nameOf } from './fence-shape.js';
import { duration, meters } from './format.js';
import { liveList } from './live-list.js';
import { testPing } from './test-ping.js';
import { actions, button, facts, heading, json, note, outcome, row, when } from './widgets.js';

const PUBLISHES = { enter: 'enters only', exit: 'exits only' };

/** `warnings` are those of the save that led here. */
export async function fenceDetail(app, lifetime, id, { keepMap = false, warnings } = {}) {
  const fence = await call('GET', path`fences/${id}`, { signal: lifetime });
  const { properties } = fence;
  if (!keepMap) app.fences.fit([fence]);
  const legend = await showBands(app, lifetime, fence);
  const result = outcome();

  const remove = async () => {
    if (!confirm(`Delete “${nameOf(fence)}”? Each asset inside exits at its next ping.`)) return;
    await call('DELETE', path`fences/${id}`);
    await app.fences.refresh();
    app.showFences();
  };

  return [
    heading(nameOf(fence), { label: 'Fences', go: app.showFences }),
    warnings && note('ok', 'Saved.'),
    warnings?.map(({ message }) => note('warning', message)),
    properties.active === false && note('warning', 'This fence is inactive, so no asset enters it.'),
    actions(
      button('Test ping', () => app.open(testPing, fence), 'primary'),
      app.canEdit && [
        button('Edit', () => app.open(fenceEditor, fence)),
        button('Delete', () => result.run(remove), 'danger'),
      ],
    ),
    result.element,
    legend,
    facts({
      Id: id,
      Shape:
        kindOf(fence.geometry) +
        (kindOf(fence.geometry) === 'polygon' ? '' : `, radius ${meters(properties.radius_meters)}`),
      Publishes: PUBLISHES[properties.trigger_on],
      Debounce: properties.debounce_seconds > 0 && duration(properties.debounce_seconds),
      Dwell: properties.dwell_seconds > 0 && `after ${duration(properties.dwell_seconds)}`,
      Crossings: properties.detect_cross && 'detected',
      Consumers: properties.consumers?.join(', '),
      'Only for': properties.assets && (properties.assets.join(', ') || 'no asset'),
    }),
    el('h3', {}, 'Inside now'),
    liveList(lifetime, {
      label: 'Assets inside',
      target: path`fences/${id}/assets`,
      pageItems: 20,
      render: ({ asset_id: assetId, since }) =>
        row(assetId, () => app.showAsset(assetId), { title: assetId, end: el('small', {}, 'since ', when(since)) }),
      empty: () => 'Nobody is inside.',
    }).element,
    recentEvents(app, lifetime, { fence_id: id }),
    json('All properties', properties),
  ];
}
fenceDetail.section = 'Fences';
