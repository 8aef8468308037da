// The last positions of the assets in view, kept live.

import { list } from '../client/api.js';
import { ASSETS, knownTags } from '../client/names.js';
import { FOREVER, LIVE_MILLIS, poll, settled } from '../client/poll.js';
import { update } from '../ui/dom.js';
import { count, time } from '../ui/format.js';
import { note } from '../ui/widgets.js';
import { Dots } from './dots.js';
import { bboxOf } from './geo.js';

const MAX_ASSETS = 10_000;
const OPENING_ASSETS = 1000;
const CROWD_ASSETS = 500;
const SETTLE_MILLIS = 200;
/** Positions that are older than this must not pass for live. */
const TIMEOUT_MILLIS = 10_000;
const COLOURS = { inside: '#2350c8', outside: '#46524f', stale: '#b4bdbb' };

export class AssetLayer {
  #stage;
  #staleNotice;
  #dots;
  #assets = [];
  #loadedAt = null;
  #reload = () => {};
  #isStale = false;
  #isHidden = false;
  #followedId = null;

  /** `staleNotice` is the element in which to say that the service has stopped answering. */
  constructor(stage, staleNotice, onPick) {
    this.#stage = stage;
    this.#staleNotice = staleNotice;
    this.#dots = stage.addDots(FOREVER, new Dots('assets', ({ id }) => onPick(id)));
  }

  start() {
    this.#reload = poll(
      FOREVER,
      LIVE_MILLIS,
      (signal) => this.#load(signal),
      (error) => this.#fail(error),
    );
    this.#stage.map.on('moveend', settled(SETTLE_MILLIS, this.#reload));
  }

  /** For an owner who has no fences to open the map on. */
  async fitAll() {
    try {
      const { items } = await list('assets', OPENING_ASSETS, { patience: 1, timeoutMillis: TIMEOUT_MILLIS });
      const positions = items.map(({ position }) => position).filter(Boolean);
      if (positions.length > 0) this.#stage.fit(L.latLngBounds(positions).pad(0.2));
    } catch (error) {
      this.#fail(error);
    }
  }

  /** While a view shows the past, the present would mislead. */
  hide(lifetime) {
    const setHidden = (isHidden) => {
      this.#isHidden = isHidden;
      this.#assets = [];
      this.#draw();
      this.#reload();
    };
    setHidden(true);
    lifetime.addEventListener('abort', () => setHidden(false));
  }

  /** Takes a fresher position of one asset than the map may have, and gives its name the first place. */
  follow(asset) {
    this.#followedId = asset.id;
    this.#assets = [asset, ...this.#assets.filter(({ id }) => id !== asset.id)];
    this.#draw();
  }

  /** Ends `follow`. */
  release() {
    this.#followedId = null;
  }

  async #load(signal) {
    // While hidden it still asks for one, to notice if the service stops answering.
    const [wanted, query] = this.#isHidden
      ? [1, {}]
      : [MAX_ASSETS, { bbox: bboxOf(this.#stage.map.getBounds().pad(0.1)) }];
    const { items, next, requests } = await list('assets', wanted, { query, signal, timeoutMillis: TIMEOUT_MILLIS });
    this.#stage.notice(
      'assets',
      next !== null &&
        !this.#isHidden &&
        `Only ${count(items.length, 'asset')} of those here are drawn. Zoom in to see them all.`,
    );
    ASSETS.learn(items);
    items.forEach(({ tags }) => tags?.forEach((tag) => knownTags.add(tag)));
    // The followed asset's dot keeps to its ring, which is loaded at other moments.
    const followed = this.#assets.filter(({ id }) => id === this.#followedId);
    this.#assets = [...followed, ...items.filter(({ id }) => id !== this.#followedId)];
    this.#loadedAt = Date.now();
    update(this.#staleNotice);
    this.#isStale = false;
    this.#draw();
    return requests;
  }

  #fail(error) {
    const since = this.#loadedAt && ` Positions are from ${time(this.#loadedAt)}, and are greyed.`;
    update(this.#staleNotice, note('warning', `Not live. ${error.message}`, since));
    this.#isStale = true;
    this.#draw();
  }

  #draw() {
    const shown = this.#isHidden ? [] : this.#assets.filter(({ position }) => position);
    const radius = shown.length > CROWD_ASSETS ? 3.5 : 6;
    const colourOf = ({ fences, offline }) =>
      COLOURS[this.#isStale || offline ? 'stale' : fences.length > 0 ? 'inside' : 'outside'];
    this.#dots.show(
      shown.map((asset) => ({
        id: asset.id,
        position: asset.position,
        title: () => asset.name ?? asset.id,
        style: { shape: 'disc', colour: colourOf(asset), radius },
      })),
    );
    this.#stage.labels.show(
      'asset-name',
      shown.map(({ id, name, position }) => ({ position, text: name ?? id })),
    );
    const pane = this.#stage.map.getPane('assets');
    pane.setAttribute('role', 'img');
    pane.setAttribute('aria-label', count(shown.length, 'asset'));
  }
}
