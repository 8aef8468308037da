// The names of fences and assets. People know them by name, and the API by id.

import { ApiError, find, list, path } from './api.js';

const FRESH_MILLIS = 300_000;
const MAX_CANDIDATES = 1000;
/** For a customer key, which may not read assets: gives its newest events. Null for any other. */
let newestEvents = null;

/** As the service compares names. */
export function caseless(text) {
  return text.normalize().toUpperCase();
}

class Directory {
  /** By id: the `name`, and when it was `learnt`. */
  #known = new Map();
  #holding;
  #lookUp;
  #nameIn;

  /** `holding(text, count, signal)` gives those whose name or id holds a text, and `lookUp(id, signal)` one, if any. */
  constructor({ noun, holding, lookUp, nameIn }) {
    this.noun = noun;
    this.#holding = holding;
    this.#lookUp = lookUp;
    this.#nameIn = nameIn;
  }

  /** The id stands in for a name that is not known. */
  nameFor(id) {
    return this.#known.get(id)?.name ?? id;
  }

  /** Takes the names of things that the API gave. */
  learn(things) {
    return things.map((thing) => this.#keep(thing.id, this.#nameIn(thing)));
  }

  /** Asks for the names that are not known yet. It never fails, since an id will do. */
  async load(ids, signal) {
    const isStale = (id) => !(Date.now() - this.#known.get(id)?.learnt < FRESH_MILLIS);
    const ask = async (id) => {
      const thing = await this.#lookUp(id, signal);
      this.#keep(id, thing && this.#nameIn(thing));
    };
    await Promise.allSettled([...new Set(ids)].filter(Boolean).filter(isStale).map(ask));
  }

  /** Each `{id, name, isExact}` whose name and id hold the text's words, in any order. Exact ones come first. */
  async search(text, count, signal) {
    const ask = async (q, wanted) => this.learn(await this.#holding(q, wanted, signal));
    if (text === '') return ask('', count);
    // The service finds one piece of text, and lists by id.
    const words = text.split(/\s+/);
    const found = await ask(text, MAX_CANDIDATES);
    if (words.length > 1 && found.length < count) {
      const longest = words.reduce((a, b) => (b.length > a.length ? b : a));
      const holdsAll = ({ id, name }) => words.every((word) => caseless(`${name} ${id}`).includes(caseless(word)));
      found.push(...(await ask(longest, MAX_CANDIDATES)).filter(holdsAll));
    }
    return [...new Map(found.map((each) => [each.id, each])).values()]
      .map(({ id, name }) => ({ id, name, isExact: id === text || caseless(name) === caseless(text) }))
      .sort((a, b) => b.isExact - a.isExact)
      .slice(0, count);
  }

  /** Each that has just this name or id. */
  async named(text, signal) {
    return (await this.search(text, MAX_CANDIDATES, signal)).filter(({ isExact }) => isExact);
  }

  /** The id of the one that has this id or name, or null if none has. Refuses a name that several have. */
  async identify(text, field) {
    const named = await this.named(text);
    if (named.some(({ id }) => id === text)) return text;
    if (named.length <= 1) return named[0]?.id ?? null;
    throw new ApiError(`${named.length} ${this.noun}s are named “${text}”. Choose one from the list.`, {
      status: 400,
      field,
    });
  }

  #keep(id, name) {
    const entry = { id, name: name ?? id, learnt: Date.now() };
    this.#known.set(id, entry);
    return entry;
  }
}

export const FENCES = new Directory({
  noun: 'fence',
  holding: async (q, count, signal) => (await list('fences', count, { query: { q }, signal })).items,
  lookUp: (id, signal) => find(path`fences/${id}`, { signal }),
  nameIn: (fence) => fence.properties.name,
});

export const ASSETS = assetDirectory();

/**
 * Yesterday's van may have expired since, or been removed, after which only its visits name it. Such ones are searched
 * too if `billed()` gives the totals to look in.
 */
export function assetDirectory(billed) {
  const assetIn = ({ asset_id: id, asset_name: name }) => ({ id, name });
  const holding = async (q, count, signal) => {
    const holdsText = ({ id, name }) => caseless(`${name ?? ''} ${id}`).includes(caseless(q));
    const items = newestEvents
      ? [...new Map((await newestEvents()).map((event) => [event.asset_id, assetIn(event)])).values()].filter(holdsText)
      : (await list('assets', count, { query: { q, expired: true }, signal })).items;
    if (!billed || q === '') return items.slice(0, count);
    return [...items, ...(await billed()).map(assetIn).filter(holdsText)];
  };
  const lookUp = async (id, signal) =>
    (newestEvents ? null : await find(path`assets/${id}`, { signal })) ??
    (await list('visits', 1, { query: { asset_id: id, names: true }, signal })).items.map(assetIn)[0];
  return new Directory({ noun: 'asset', holding, lookUp, nameIn: (asset) => asset.name });
}

/** For a customer key. */
export function knowAssetsByEventsOnly() {
  let [events, loadedMillis] = [[], 0];
  newestEvents = async () => {
    if (Date.now() - loadedMillis > FRESH_MILLIS) {
      events = (await list('events', MAX_CANDIDATES, { query: { order: 'newest' } })).items.reverse();
      loadedMillis = Date.now();
    }
    return events;
  };
}

/** Loads the names for the `fence_id` and `asset_id` of some of the API's items, unless they came with them. */
export function loadNamesIn(items, signal) {
  const lacking = (id, name) => items.filter((item) => item[name] === undefined).map((item) => item[id]);
  return Promise.all([
    FENCES.load(lacking('fence_id', 'fence_name'), signal),
    ASSETS.load(lacking('asset_id', 'asset_name'), signal),
  ]);
}

export function fenceNameIn(item) {
  return item.fence_name ?? FENCES.nameFor(item.fence_id);
}

export function assetNameIn(item) {
  return item.asset_name === undefined ? ASSETS.nameFor(item.asset_id) : (item.asset_name ?? item.asset_id);
}

/** The tags of the assets that have been seen, to offer wherever one is asked for. */
export const knownTags = new Set();
/** Likewise the consumers of the fences that have been seen. */
export const knownConsumers = new Set();
