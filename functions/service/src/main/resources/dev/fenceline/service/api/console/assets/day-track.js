// One day of an asset's track. A long one is thinned by the service, and filled in only where the map looks.

import { list, LONG_TIMEOUT_MILLIS, path } from '../client/api.js';
import { bboxOf } from '../map/geo.js';
import { iso } from '../ui/calendar.js';

const WHOLE_PINGS = 1000;
/** What thinning aims at. Strays come on top of that. */
const THINNED_PINGS = 1500;
const MAX_PINGS = 5000;
const MIN_GAP_MILLIS = 300_000;
/** A silence is a gap once it is this many times the usual time between pings. */
const GAP_INTERVALS = 4;

/** Its pings are the API's, each with its time in `millis` too. */
export class DayTrack {
  #assetId;
  #span;
  #overview = [];
  #detail = [];
  #included = [];
  #loaded = null;

  /** In order of time, strays included. */
  pings = [];
  /** Each `{from, to}`: the pings before and after a silence. */
  gaps = [];
  gapMillis = MIN_GAP_MILLIS;
  /** 0 if every ping of the day is here. */
  stepSeconds = 0;

  /** `span` has the day's `since` and `until`. */
  constructor(assetId, span) {
    this.#assetId = assetId;
    this.#span = span;
  }

  /** Loads what the state of the asset, which may be null, shows to have changed. Resolves with the requests made. */
  async refresh(asset, signal) {
    const latestMillis = Math.min(Date.parse(asset?.position?.ts) || Infinity, this.#span.until);
    const past = String([asset?.late_pings, asset?.stray_pings, asset?.settled]);
    let requests = 0;
    if (past !== this.#loaded?.past) requests = await this.#load(latestMillis, signal);
    else if (latestMillis !== this.#loaded.latestMillis) requests = await this.#extend(latestMillis, signal);
    else if (!asset?.position && this.pings.length > 0) requests = await this.#dropIfErased(signal);
    this.#loaded = { past, latestMillis };
    return requests;
  }

  /** Asks for more of the pings within some bounds, if the overview has few there. Resolves with whether it did. */
  async fillIn(bounds, signal) {
    const inView = this.#overview.filter((ping) => bounds.contains(ping));
    const stepSeconds = Math.floor((inView.length * this.stepSeconds) / THINNED_PINGS);
    if (this.stepSeconds === 0 || stepSeconds > this.stepSeconds / 2) return false;
    const { pings } = await this.#ask({ ...this.#span, stepSeconds, bbox: bboxOf(bounds) }, MAX_PINGS, signal);
    this.#detail = pings;
    this.#merge();
    return true;
  }

  /** Asks for the pings that thinning left out around a time. */
  async include(millis, signal) {
    if (this.stepSeconds === 0) return;
    const since = Math.max(this.#span.since, millis - this.stepSeconds * 1000);
    const until = Math.min(this.#span.until, millis + this.stepSeconds * 1000);
    if (since >= until) return;
    this.#included = (await this.#ask({ since, until }, MAX_PINGS, signal)).pings;
    this.#merge();
  }

  /** Undefined if there is no ping. */
  nearest(millis) {
    const away = (ping) => Math.abs(ping.millis - millis);
    return this.pings.reduce((best, ping) => (away(ping) < away(best) ? ping : best), this.pings[0]);
  }

  async #load(latestMillis, signal) {
    const { since, until } = this.#span;
    let found = await this.#ask({ since, until }, WHOLE_PINGS, signal);
    let { requests } = found;
    let stepSeconds = 0;
    if (found.next) {
      const lastMillis = Math.min(until, Math.max(latestMillis, found.pings.at(-1).millis));
      stepSeconds = Math.max(1, Math.ceil((lastMillis - found.pings[0].millis) / 1000 / THINNED_PINGS));
      found = await this.#ask({ since, until, stepSeconds }, MAX_PINGS, signal);
      requests += found.requests;
    }
    [this.#overview, this.stepSeconds] = [found.pings, stepSeconds];
    if (found.pings.length === 0) [this.#detail, this.#included] = [[], []];
    this.#findGaps();
    this.#merge();
    return requests;
  }

  /** An asset that is no longer tracked shows no sign of its track's being erased. */
  async #dropIfErased(signal) {
    const { pings } = await this.#ask(this.#span, 1, signal);
    return pings.length > 0 ? 0 : this.#load(Infinity, signal);
  }

  /** Where only newer pings can have come. */
  async #extend(latestMillis, signal) {
    const last = this.#overview.at(-1);
    if (!last || this.#overview.length > 2 * THINNED_PINGS) return this.#load(latestMillis, signal);
    const { stepSeconds } = this;
    const since = last.millis + Math.max(1, stepSeconds * 1000);
    if (since >= this.#span.until) return 0;
    const found = await this.#ask({ ...this.#span, since, stepSeconds }, THINNED_PINGS, signal);
    if (found.next) return this.#load(latestMillis, signal);
    this.#overview.push(...found.pings);
    this.#findGaps();
    this.#merge();
    return found.requests;
  }

  async #ask({ since, until, stepSeconds, bbox }, count, signal) {
    const query = { since: iso(since), until: iso(until), step_seconds: stepSeconds || null, bbox };
    const options = { query, signal, timeoutMillis: LONG_TIMEOUT_MILLIS };
    const found = await list(path`assets/${this.#assetId}/track`, count, options).catch((error) => {
      if (error.status === 404) return { items: [], next: null, requests: 1 };
      throw error;
    });
    return { ...found, pings: found.items.map((ping) => ({ ...ping, millis: Date.parse(ping.ts) })) };
  }

  #merge() {
    const distinct = new Map(
      [...this.#included, ...this.#detail, ...this.#overview].map((ping) => [
        `${ping.ts} ${ping.lat} ${ping.lng}`,
        ping,
      ]),
    );
    this.pings = [...distinct.values()].sort((a, b) => a.millis - b.millis);
  }

  #findGaps() {
    const believed = this.#overview.filter((ping) => !ping.stray);
    const legs = believed.slice(1).map((to, index) => ({ from: believed[index], to }));
    const silence = ({ from, to }) => to.millis - (Date.parse(from.heard_until) || from.millis);
    const usualMillis = legs.map(silence).sort((a, b) => a - b)[Math.floor((legs.length - 1) / 2)] ?? 0;
    this.gapMillis = Math.max(MIN_GAP_MILLIS, GAP_INTERVALS * Math.max(usualMillis, this.stepSeconds * 1000));
    this.gaps = legs.filter((leg) => silence(leg) > this.gapMillis);
  }
}
