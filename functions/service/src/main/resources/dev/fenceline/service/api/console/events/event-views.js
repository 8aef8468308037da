// Events: the live feed, the short lists in other views, and one event on the map.

import { ApiError, find, list, path } from '../client/api.js';
import { assetNameIn, ASSETS, FENCES, loadNamesIn } from '../client/names.js';
import { showBands } from '../map/bands.js';
import { href } from '../shell/address.js';
import { dayOf, iso } from '../ui/calendar.js';
import { choiceControl, instantControl } from '../ui/controls.js';
import { el } from '../ui/dom.js';
import { filterForm } from '../ui/filters.js';
import { duration, place } from '../ui/format.js';
import { FieldError, group, pair } from '../ui/forms.js';
import { liveList } from '../ui/live-list.js';
import { picker } from '../ui/pickers.js';
import { actions, badge, facts, heading, json, link, note, row, when } from '../ui/widgets.js';
import { differences, EVENT_TYPES, figureOf, howInferred, stretchOf, why } from './event-words.js';

const RECENT_EVENTS = 10;
const FILTERS = ['asset_id', 'fence_id', 'event_type', 'since', 'until'];

/** Its parameters are the filters of GET /events. */
export async function eventFeed(app, page) {
  const { params } = page;
  await loadNamesIn([params], page.lifetime);
  const types = Object.fromEntries(EVENT_TYPES.map((type) => [type, type]));
  const controls = [
    picker('asset_id', ASSETS, params.asset_id),
    picker('fence_id', FENCES, params.fence_id),
    choiceControl('event_type', params.event_type, { '': 'all', ...types }, { label: 'Type' }),
    instantControl('since', params.since, { label: 'From' }),
    instantControl('until', params.until, { label: 'To', isEnd: true }),
  ];
  const [asset, fence, type, since, until] = controls.map(({ element }) => element);
  const feed = liveList(page, {
    label: 'Events',
    target: 'events',
    query: () => ({ ...Object.fromEntries(FILTERS.map((name) => [name, params[name]])), order: 'newest' }),
    prepare: () => {},
    render: eventRow,
    whenEmpty: () =>
      FILTERS.some((name) => params[name])
        ? 'No event matches.'
        : 'No events yet. One appears here as soon as an asset enters a fence.',
  });
  const check = (values) => {
    if (values.since && values.until && values.since >= values.until)
      throw new FieldError('until', '“To” must be after “From”.');
  };
  const filters = filterForm(
    page,
    { controls, check, onChange: feed.restart },
    pair(asset, fence, type),
    group('Time', params.since || params.until, since, until),
  );
  return [heading('Events'), filters.element, feed.element];
}

export function recentEvents(page, filter, title = 'Recent events') {
  const feed = liveList(page, {
    label: 'Recent events',
    target: 'events',
    parameter: 'events',
    pageItems: RECENT_EVENTS,
    query: () => ({ ...filter, order: 'newest' }),
    prepare: () => {},
    render: eventRow,
    whenEmpty: () => 'None yet.',
  });
  return [el('h3', {}, title), feed.element];
}

/** The API finds an event by its asset and its time. */
export function eventHref({ id, asset_id: asset, occurred_at: at }) {
  return href('event', { id, asset, at });
}

function eventRow(event) {
  return row(event.id, eventHref(event), {
    lead: badge(event.event_type),
    title: assetNameIn(event),
    detail: event.fence_name,
    end: when(event.occurred_at),
    figure: figureOf(event),
  });
}

export async function eventDetail(app, { params, keepMap, lifetime }) {
  const event = await findEvent(params, lifetime);
  const fence = event.fence_id && (await find(path`fences/${event.fence_id}`, { signal: lifetime }));
  const position = event.geometry && { lng: event.geometry.coordinates[0], lat: event.geometry.coordinates[1] };
  if (!keepMap && fence) app.fences.fit([fence], position);
  else if (!keepMap && position) app.stage.closeIn(position);
  app.stage.ring(lifetime)(position);
  const legend = fence && !app.isCustomer && (await showBands(app, lifetime, fence));
  const day = href('day', { asset: event.asset_id, date: dayOf(event.occurred_at), at: event.occurred_at });
  const history = href('history', { id: event.fence_id });
  const isEditedSince = Date.parse(fence?.properties?.updated_at) > Date.parse(event.published_at ?? event.occurred_at);
  return [
    heading([badge(event.event_type), ' ', event.fence_name ?? assetNameIn(event)], app.backTo('events', 'Events')),
    facts({
      Asset: app.isCustomer ? assetNameIn(event) : link(assetNameIn(event), href('asset', { id: event.asset_id })),
      Fence: fence
        ? link(event.fence_name, href('fence', { id: fence.id }), { keepMap: true })
        : event.fence_id && (app.isCustomer ? event.fence_name : [link(event.fence_name, history), ', since deleted']),
      When: [when(event.occurred_at), event.late && ', but published late'],
      Inferred: event.last_ping_at && [howInferred(event), when(event.last_ping_at)],
      Where: position && `${place(position)}, ringed on the map`,
      Why: why(event),
      Stayed: event.event_type === 'exit' && duration(event.duration_seconds),
      Before: event.before && stretchOf(event.before),
      After: event.after && stretchOf(event.after),
      Changed: event.before && event.after && differences(event),
    }),
    !app.isCustomer && [
      actions(
        link('See the asset’s day', day, { kind: 'button' }),
        link('Show its deliveries', href('deliveries', { event_id: event.id, sequence: event.sequence }), {
          kind: 'button',
        }),
      ),
      isEditedSince &&
        note('advice', 'The map shows the fence as it is today, after a later edit. ', link('See its history', history)),
      legend,
      json('Webhook body', event),
    ],
  ];
}

async function findEvent({ id, asset, at }, signal) {
  const instant = Date.parse(at);
  const query = instant && { asset_id: asset, since: iso(instant), until: iso(instant + 1) };
  const event = query && (await list('events', Infinity, { query, signal })).items.find((each) => each.id === id);
  if (!event)
    throw new ApiError('The history has no such event. It may be too old, or have been erased.', { status: 404 });
  return event;
}
