// One fence: its bands, its rules, who is inside and what happened there.

import { call, find, path } from '../client/api.js';
import { assetNameIn, ASSETS, FENCES } from '../client/names.js';
import { recentEvents } from '../events/event-views.js';
import { showBands } from '../map/bands.js';
import { kindOf, nameOf } from '../map/fence-shape.js';
import { settlingNotice } from '../past/settling.js';
import { href } from '../shell/address.js';
import { el } from '../ui/dom.js';
import { duration, meters, number, speed } from '../ui/format.js';
import { outcome } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { actions, button, facts, heading, json, link, note, row, when } from '../ui/widgets.js';
import { inScreenWords, LABELS } from '../ui/wording.js';
import { onlyNamedAreExpected } from './expected.js';
import { describeWindow } from './week.js';

const PUBLISHES = { enter: 'enters only', exit: 'exits only' };
const MAX_NAMED_ASSETS = 12;

/** It may be given the `warnings` of the save that led here, and whether that `isBackdated`. */
export async function fenceDetail(app, page) {
  const {
    params: { id = '' },
    given: { warnings, isBackdated },
    lifetime,
  } = page;
  const fence = await call('GET', path`fences/${id}`, { signal: lifetime }).catch(async (error) => {
    const history = error.status === 404 && (await find(path`fences/${id}/revisions`, { query: { limit: 1 } }));
    if (!history) throw error;
  });
  if (!fence) return [heading(FENCES.nameFor(id), app.backTo('fences', 'Fences')), deletedNote(id)];
  const { properties } = fence;
  const names = new Map([[id, FENCES.learn([fence])[0].name]]);
  if (!page.keepMap) app.fences.fit([fence]);
  const [legend] = await Promise.all([
    showBands(app, lifetime, fence),
    ASSETS.load(properties.assets?.slice(0, MAX_NAMED_ASSETS) ?? [], lifetime),
  ]);
  const result = outcome((message) => inScreenWords(message, names));

  const remove = async () => {
    if (!confirm(`Delete “${nameOf(fence)}”? Each asset inside exits now. Its past visits stay.`)) return;
    await call('DELETE', path`fences/${id}`);
    await app.fences.refresh();
    if (!lifetime.aborted) app.go('fences', {}, { replace: true, given: { deletedId: id } });
  };

  return [
    heading(nameOf(fence), app.backTo('fences', 'Fences')),
    warnings && note('ok', 'Saved.'),
    warnings?.map(({ message }) => note('warning', inScreenWords(message, names))),
    settlingNotice(lifetime, [id], isBackdated),
    properties.active === false && note('warning', 'This fence is inactive, so no asset enters it.'),
    properties.expect_visit === true &&
      Array.isArray(properties.asset_tags) &&
      properties.asset_tags.length > 0 &&
      onlyNamedAreExpected(
        properties.asset_tags,
        app.canEdit && link('Name them in the editor', href('edit-fence', { id }), { keepMap: true }),
      ),
    actions(
      link('Test ping', href('test-ping', { fence: id }), { kind: 'button primary', keepMap: true }),
      link('Report', href('report', { fence_id: id, by: 'asset' }), { kind: 'button' }),
      link('History', href('history', { id }), { kind: 'button' }),
      app.canEdit && [
        link('Edit', href('edit-fence', { id }), { kind: 'button', keepMap: true }),
        properties.assets?.length > 0 &&
          link('Share a link', href('share', { fence: id }), { kind: 'button', keepMap: true }),
        button('Delete', () => result.run(remove), 'danger'),
      ],
    ),
    result.element,
    legend,
    describe(fence),
    el('h3', {}, 'Inside now'),
    liveList(page, {
      label: 'Assets inside',
      target: path`fences/${id}/assets`,
      parameter: 'inside',
      pageItems: 20,
      render: (stay) =>
        row(stay.asset_id, href('asset', { id: stay.asset_id }), {
          title: assetNameIn(stay),
          end: ['since ', when(stay.since)],
        }),
      whenEmpty: () => 'Nobody is inside.',
    }).element,
    recentEvents(page, { fence_id: id }),
    json('All properties', properties),
  ];
}

export function deletedNote(id) {
  return note('advice', `“${FENCES.nameFor(id)}” is deleted. `, link('See its history', href('history', { id })));
}

function describe({ id, geometry, properties }) {
  const { active_hours: hours, active_from: from, active_until: until, delete_at: deletion } = properties;
  // A fence that an older release stored may have these as properties of its own, of any type.
  const instant = (value) => Date.parse(value) > 0 && when(value);
  return facts({
    Id: id,
    Shape: kindOf(geometry) + (kindOf(geometry) === 'polygon' ? '' : `, radius ${meters(properties.radius_meters)}`),
    Publishes: PUBLISHES[properties.trigger_on],
    [LABELS.debounce_seconds]: properties.debounce_seconds > 0 && duration(properties.debounce_seconds),
    [LABELS.dwell_seconds]: properties.dwell_seconds > 0 && duration(properties.dwell_seconds),
    [LABELS.speed_limit_kph]: properties.speed_limit_kph > 0 && speed(properties.speed_limit_kph),
    [LABELS.approach_seconds]: properties.approach_seconds > 0 && `${duration(properties.approach_seconds)} ahead`,
    Crossings: properties.detect_cross && 'detected',
    [LABELS.active_hours]:
      Array.isArray(hours?.windows) &&
      [...hours.windows.map(describeWindow), hours.timezone].map((line) => el('div', {}, line)),
    [LABELS.active_from]: instant(from),
    [LABELS.active_until]: instant(until),
    Expects: properties.expect_visit === true && 'a visit from each of its named assets',
    [LABELS.delete_at]: instant(deletion),
    [LABELS.consumers]: properties.consumers?.join(', '),
    'Only for': audience(properties),
  });
}

function audience({ assets, asset_tags: tags }) {
  if (!assets && !Array.isArray(tags)) return null;
  const more = (assets?.length ?? 0) - MAX_NAMED_ASSETS;
  const parts = [
    ...(assets ?? []).slice(0, MAX_NAMED_ASSETS).map((id) => ASSETS.nameFor(id)),
    more > 0 && `${number(more)} more`,
    Array.isArray(tags) && tags.length > 0 && `assets tagged ${tags.join(' or ')}`,
  ];
  return parts.filter(Boolean).join(', ') || 'no asset';
}
