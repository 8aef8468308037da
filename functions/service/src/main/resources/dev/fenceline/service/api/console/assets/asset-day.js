// An asset's day: its track on the map, its visits on a timeline, and the reasons behind any one ping.

import { find, list, path } from '../client/api.js';
import { ASSETS } from '../client/names.js';
import { LIVE_MILLIS, poll, settled } from '../client/poll.js';
import { eventHref } from '../events/event-views.js';
import { href } from '../shell/address.js';
import { dock } from '../shell/dock.js';
import { addDays, BROWSER_ZONE, dayOf, isDay, spanOfDays, zoneNamed } from '../ui/calendar.js';
import { el, refill, update } from '../ui/dom.js';
import { count, duration, formatted } from '../ui/format.js';
import { dayInput } from '../ui/forms.js';
import { pager } from '../ui/pager.js';
import { badge, empty, heading, hint, link, note, row, rows, stepButton, toggler, trouble } from '../ui/widgets.js';
import { dayFences } from './day-fences.js';
import { fenceMaker, loadJourney } from './day-journey.js';
import { loadLedger, storyOf } from './day-story.js';
import { DayTrack } from './day-track.js';
import { wordsFor } from './day-words.js';
import { pingExplainer } from './ping-explainer.js';
import { Timeline } from './timeline.js';
import { TrackLayer } from './track-layer.js';

const PAGE_ITEMS = 50;
const SETTLE_MILLIS = 250;
const TYPING_MILLIS = 400;
/** The fences and the journey each take a reading of the whole day's track. */
const DERIVED_MILLIS = 30_000;
const LISTS = { story: 'What happened', journey: 'Stops and trips' };

/**
 * Without a `date`, it opens on the day of the asset's last ping. `at` is the time of the chosen ping, and
 * `list` a key of `LISTS`.
 */
export async function assetDay(app, page) {
  const { params, lifetime } = page;
  const id = params.asset ?? '';
  const asset = await find(path`assets/${id}`, { signal: lifetime });
  const title = el('div');
  const showName = (latest) => {
    const [{ name }] = ASSETS.learn([latest ?? { id }]);
    update(title, heading(`${name}’s day`, { label: name, href: href('asset', { id }) }));
  };
  showName(asset);
  const zone = (params.zone && zoneNamed(params.zone)) ?? BROWSER_ZONE;
  if (!isDay(params.date))
    page.remember({ date: dayOf(asset?.position?.ts ?? (await lastKnownTime(id, lifetime)), zone) });
  app.assets.hide(lifetime);
  app.fences.hideAll(lifetime);

  const body = el('div');
  let shown = null;
  lifetime.addEventListener('abort', () => shown?.abort());
  const open = (keepMap) => {
    shown?.abort();
    shown = new AbortController();
    body.replaceChildren(oneDay(app, { ...page, keepMap, lifetime: shown.signal }, id, zone, showName));
  };
  const turnTo = (date) => {
    if (!isDay(date) || date === params.date || lifetime.aborted) return;
    page.remember({ date, at: null, page: null });
    if (dateBox.value !== date) dateBox.value = date;
    open(false);
  };
  const dateBox = dayInput('date', params.date, {
    'aria-label': 'Day',
    onchange: settled(TYPING_MILLIS, () => turnTo(dateBox.value)),
  });
  const step = (text, label, days) =>
    stepButton(text, () => turnTo(addDays(params.date, days)), { 'aria-label': label });
  lifetime.throwIfAborted();
  open(page.keepMap);
  return [
    title,
    el('div', { class: 'inline day-picker' }, step('‹', 'Day before', -1), dateBox, step('›', 'Day after', 1)),
    body,
  ];
}

/** For an asset that has expired. */
async function lastKnownTime(id, signal) {
  const [event] = (await list('events', 1, { query: { asset_id: id, order: 'newest' }, signal })).items;
  return event?.last_ping_at ?? event?.occurred_at ?? Date.now();
}

/** `onAsset(asset)` is told of the asset each time that it is loaded. */
function oneDay(app, page, id, zone, onAsset) {
  const { params, lifetime } = page;
  const { stage } = app;
  const span = spanOfDays(params.date, params.date, zone);
  const track = new DayTrack(id, span);
  const ring = stage.ring(lifetime);
  // Without the pings that thinning left out, the overview is still right.
  const include = (millis) =>
    track.include(millis, lifetime).then(
      () => lifetime.aborted || layer.show(track),
      () => {},
    );
  const explainer = pingExplainer(id, zone, lifetime, (ping) => {
    page.remember({ at: ping.ts });
    include(ping.millis);
  });
  const [summary, failure] = [el('div', {}, hint('Loading…')), el('div')];
  const fences = dayFences(app, lifetime, id, span);
  const derivedFailure = el('div');
  const entries = rows(LISTS.story);
  const pages = pager(page, PAGE_ITEMS, summary, () => showStory());
  let chosen = null;
  let story = [];
  let journey = [];

  /** Sliding past a stray must not throw the map a continent away. */
  const choose = (ping, { keepMap = ping?.stray } = {}) => {
    if (!ping) return;
    timeline.point(ping.millis);
    if (!keepMap) stage.reveal(ping);
    if (ping === chosen) return;
    chosen = ping;
    ring(ping);
    explainer.show(ping);
  };
  const unchoose = () => {
    chosen = null;
    timeline.point(null);
    ring(null);
    explainer.clear();
  };
  const pick = (ping) => {
    choose(ping, { keepMap: false });
    explainer.element.scrollIntoView({ block: 'nearest' });
  };
  const openEntry = async (entry) => {
    if (entry.event) return app.go('event', { id: entry.event.id, asset: id, at: entry.event.occurred_at });
    if (track.pings.length === 0) return entry.visit && app.go('fence', { id: entry.visit.fence_id });
    await include(entry.from);
    pick(entry.ping ?? track.nearest(entry.from));
  };
  const stepBy = (by) => {
    const now = chosen?.millis ?? span.since - 1;
    choose(
      by > 0 ? track.pings.find(({ millis }) => millis > now) : track.pings.findLast(({ millis }) => millis < now),
    );
  };
  const timeline = new Timeline(span, zone, {
    onSlide: (millis) => choose(track.nearest(millis)),
    onStep: stepBy,
    onOpen: openEntry,
  });
  const layer = new TrackLayer(stage, lifetime, zone, pick);
  const chosenList = () => (params.list === 'journey' ? 'journey' : 'story');
  const showStory = () => {
    const line = (entry) => {
      const item = entryRow(entry, zone, () => openEntry(entry));
      if (entry.kind === 'unknown-stop' && app.canEdit) item.append(fenceMaker(entry, span));
      return item;
    };
    entries.setAttribute('aria-label', LISTS[chosenList()]);
    refill(entries, pages.cut({ story, journey }[chosenList()]).map(line));
  };
  const lists = toggler(chosenList(), LISTS, (list) => {
    page.remember({ list: list === 'story' ? null : list, page: null });
    showStory();
  });
  const loadDerived = async (signal) => {
    [journey] = await Promise.all([loadJourney(id, span, signal), fences.load(signal)]);
    signal.throwIfAborted();
    layer.showStops(journey, openEntry);
    timeline.show(story, journey, track.pings);
    showStory();
    update(derivedFailure);
  };
  let reloadDerived = null;
  let derivedFrom = null;
  /** New pings alone wait for the next round. */
  const keepDerivedFresh = (asset, ledger) => {
    const gist = String([asset?.settled, asset?.late_pings, ledger.events.length, track.pings.length > 0]);
    if (!reloadDerived)
      reloadDerived = poll(lifetime, DERIVED_MILLIS, loadDerived, (error) => update(derivedFailure, trouble(error)));
    else if (gist !== derivedFrom) reloadDerived();
    derivedFrom = gist;
  };

  let filling = null;
  const fillIn = settled(SETTLE_MILLIS, async () => {
    filling?.abort();
    const signal = AbortSignal.any([lifetime, (filling = new AbortController()).signal]);
    if (await track.fillIn(stage.map.getBounds(), signal).catch(() => false)) layer.show(track);
  });
  stage.map.on('moveend', fillIn);
  lifetime.addEventListener('abort', () => stage.map.off('moveend', fillIn));

  let isFirst = true;
  const load = async (signal) => {
    const [asset, ledger] = await Promise.all([find(path`assets/${id}`, { signal }), loadLedger(id, span, signal)]);
    const trackRequests = await track.refresh(asset, signal);
    const wantedMillis = isFirst && Date.parse(params.at);
    if (wantedMillis) await track.include(wantedMillis, signal);
    signal.throwIfAborted();
    onAsset(asset);
    if (chosen && track.pings.length === 0) unchoose();
    story = storyOf(ledger, track, span);
    if (isFirst || trackRequests > 0) layer.show(track);
    keepDerivedFresh(asset, ledger);
    timeline.show(story, journey, track.pings);
    showStory();
    update(failure);
    update(summary, summarise({ asset, ledger, track, story }, span, zone));
    if (isFirst && !page.keepMap) layer.fit();
    if (isFirst) fillIn();
    if (wantedMillis) choose(track.nearest(wantedMillis), page);
    isFirst = false;
    return ledger.requests + trackRequests;
  };
  poll(lifetime, LIVE_MILLIS, load, (error) => update(failure, trouble(error)));

  const report = href('report', { asset_id: id, from: params.date, to: params.date, timezone: zone, by: 'fence' });
  const footer = el('p', {}, link('Totals for this day', report));
  return el(
    'div',
    {},
    failure,
    derivedFailure,
    dock(lifetime, timeline.element),
    summary,
    fences.element,
    explainer.element,
    lists,
    entries,
    pages.element,
    footer,
  );
}

function summarise({ asset, ledger, track, story }, span, zone) {
  const weekday = formatted(span.since, { weekday: 'long', timeZone: zone });
  const pings =
    track.stepSeconds > 0
      ? `pings thinned to one in ${duration(track.stepSeconds)} until you zoom in`
      : count(track.pings.length, 'ping');
  return [
    asset?.settled === false && note('advice', 'Late pings or an edit are being judged, so visits may change.'),
    !ledger.isAll &&
      note('warning', 'This day has more visits or events than the console shows. Its report has them all.'),
    story.length === 0 && track.pings.length === 0
      ? empty(`Nothing is recorded for this ${weekday}. Tracks are kept for a limited time.`)
      : hint(
          `${weekday}, ${zone} time. ${count(ledger.visits.length, 'visit')}, ${pings}. Click a ping, or move the slider, to see why it did or did not fire.`,
        ),
  ];
}

function entryRow(entry, zone, open) {
  const { tag, title, times, figure, remark } = wordsFor(entry, zone);
  return row(entry.key, entry.event ? eventHref(entry.event) : open, {
    lead: badge(tag),
    title,
    detail: remark,
    end: times,
    figure,
  });
}
