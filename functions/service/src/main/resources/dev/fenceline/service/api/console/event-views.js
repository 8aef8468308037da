// Events: the live feed, the short lists in other views, and one event on the map.

import { el } from './dom.js';
import { duration, place } from './format.js';
import { liveList } from './live-list.js';
import { badge, facts, field, heading, input, json, link, pair, row, select, when } from './widgets.js';

const RECENT_EVENTS = 10;
const TYPING_MILLIS = 300;
const REASONS = {
  moved: 'The asset moved.',
  first_seen: 'It was the first ping of this asset.',
  fence_changed: 'The fence was created or reshaped.',
  fence_removed: 'The fence was deleted or made inactive.',
  expired: 'The asset expired or was removed.',
};

/** `filters` are those of GET /events, kept while one of its events is open. */
export function eventFeed(app, lifetime, filters = {}) {
  const current = () => Object.fromEntries(new FormData(controls));
  const instant = (local) => local && new Date(local).toISOString();
  let timer;
  const oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(() => feed.restart(), TYPING_MILLIS);
  };
  const controls = el(
    'form',
    { oninput, onsubmit: (event) => event.preventDefault() },
    pair(
      field('Asset id', input('asset_id', filters.asset_id)),
      field('Fence id', input('fence_id', filters.fence_id)),
    ),
    pair(
      field(
        'Type',
        select('event_type', filters.event_type, {
          '': 'All',
          enter: 'Enter',
          exit: 'Exit',
          dwell: 'Dwell',
          cross: 'Cross',
        }),
      ),
      field('Before', input('until', filters.until, { type: 'datetime-local' })),
    ),
  );
  const feed = liveList(lifetime, {
    label: 'Events',
    target: 'events',
    query: () => {
      const { asset_id: asset, fence_id: fence, event_type: type, until } = current();
      return {
        asset_id: asset.trim(),
        fence_id: fence.trim(),
        event_type: type,
        until: instant(until),
        order: 'newest',
      };
    },
    render: (event) => eventRow(event, () => app.open(eventDetail, event, current())),
    empty: () =>
      Object.values(current()).some(Boolean)
        ? 'No event matches. Ids must be given in full.'
        : 'No events yet. One appears here as soon as an asset enters a fence; a test ping under Fences will do.',
  });
  return [heading('Events'), controls, feed.element];
}
eventFeed.section = 'Events';

export function recentEvents(app, lifetime, filter) {
  const feed = liveList(lifetime, {
    label: 'Recent events',
    target: 'events',
    pageItems: RECENT_EVENTS,
    query: () => ({ ...filter, order: 'newest' }),
    render: (event) => eventRow(event, () => app.open(eventDetail, event, filter)),
    empty: () => 'None yet.',
  });
  return [el('h3', {}, 'Recent events'), feed.element];
}

function eventRow(event, open) {
  return row(event.id, open, {
    lead: badge(event.event_type),
    title: event.asset_id,
    detail: event.fence_name + (event.event_type === 'exit' ? ` · ${duration(event.duration_seconds)}` : ''),
    end: el('small', {}, when(event.occurred_at)),
  });
}

function eventDetail(app, lifetime, event, filters) {
  const [lng, lat] = event.geometry.coordinates;
  app.stage.mark(lifetime, { lat, lng });
  return [
    heading([badge(event.event_type), ' ', event.fence_name], {
      label: 'Events',
      go: () => app.open(eventFeed, filters),
    }),
    facts({
      Asset: link(event.asset_id, () => app.showAsset(event.asset_id)),
      Fence: link(event.fence_id, () => app.showFence(event.fence_id, { keepMap: true })),
      When: when(event.occurred_at),
      Where: `${place({ lat, lng })}, ringed on the map`,
      Why: REASONS[event.reason],
      Stayed: event.event_type === 'exit' && duration(event.duration_seconds),
    }),
    json('Webhook body', event),
  ];
}
eventDetail.section = 'Events';
