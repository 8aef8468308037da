// The report of distance by fence. The service works it out from tracks, for one asset at a time.

import { call, list, LONG_TIMEOUT_MILLIS, path } from '../client/api.js';
import { el, fill } from '../ui/dom.js';
import { BY_NAME, count, kilometers, number } from '../ui/format.js';
import { pager } from '../ui/pager.js';
import { actions, button, empty, hint, table, trouble } from '../ui/widgets.js';

const MAX_ASSETS = 500;
const REQUESTS_AT_ONCE = 3;
const PAGE_ITEMS = 50;

/** Like `totalsTable`. Reading tracks is costly, so it loads again only when asked to. */
export function distancesTable(page, choice, query) {
  const [message, body] = [el('div'), el('div')];
  let [whole, fences] = [null, []];
  const render = () => {
    const figures = (sum) => [kilometers(sum.meters), sum.inferred > 0 ? kilometers(sum.inferred) : '–'];
    const lines = pages.cut(fences).map((sum) => [sum.name, ...figures(sum)]);
    const columns = { Fence: 'words', Distance: 'figure', Inferred: 'figure' };
    fill(
      body,
      whole
        ? table('Distances', columns, lines, ['Whole distance', ...figures(whole)])
        : empty('No distance is recorded in this time. Tracks are kept for a limited time.'),
    );
  };
  const pages = pager(page, PAGE_ITEMS, body, render);
  pages.element.hidden = true;

  let loading = null;
  const reload = async () => {
    loading?.abort();
    const signal = AbortSignal.any([page.lifetime, (loading = new AbortController()).signal]);
    const ask = async (target) =>
      (await list(target, Infinity, { query, signal, timeoutMillis: LONG_TIMEOUT_MILLIS })).items;
    const progress = (done, total) =>
      signal.aborted || fill(message, hint(`Adding up… ${number(done)} of ${count(total, 'asset')}`));
    try {
      const sums = sumsByFence((await forEachAsset(choice, ask, signal, progress)).flat());
      signal.throwIfAborted();
      whole = sums.find(({ id }) => id === null);
      fences = sums.filter(({ id }) => id !== null);
      render();
      fill(message, el('p', {}, whole && `${kilometers(whole.meters)} in all. `, button('Add up again', reload, 'link')));
      pages.element.hidden = false;
    } catch (error) {
      if (signal.aborted) return;
      loading.abort();
      fill(message, trouble(error), actions(button('Try again', reload)));
      fill(body);
      pages.element.hidden = true;
    }
  };
  reload();
  return { element: el('div', {}, message, body, pages.element), reload };
}

/** The service's files for the assets, joined under one header. */
export async function distancesFile(choice, query, signal) {
  const options = { query: { ...query, format: 'csv' }, signal, timeoutMillis: LONG_TIMEOUT_MILLIS };
  const [first = '', ...others] = await forEachAsset(choice, (target) => call('GET', target, options), signal);
  const bodies = await Promise.all(others.map(async (file) => (await file.text()).replace(/^.*\r?\n/, '')));
  return new Blob([first, ...bodies], { type: 'text/csv' });
}

/** The answers of `ask(target)` for the chosen asset or for all, in order of id. */
async function forEachAsset({ asset_id: assetId }, ask, signal, onProgress) {
  const { items, next } = assetId
    ? { items: [{ id: assetId }] }
    : await list('assets', MAX_ASSETS, { query: { expired: true }, signal });
  if (next)
    throw new Error(`You have over ${MAX_ASSETS} assets. Choose one, or use the command “fenceline distances”.`);
  const answers = [];
  for (let done = 0; done < items.length; done += REQUESTS_AT_ONCE) {
    onProgress?.(done, items.length);
    const some = items.slice(done, done + REQUESTS_AT_ONCE);
    answers.push(...(await Promise.all(some.map(({ id }) => ask(path`assets/${id}/distances`)))));
  }
  return answers;
}

/** Longest first. The one whose `id` is null is the whole distance. */
function sumsByFence(rows) {
  const total = (own, name) => own.reduce((sum, row) => sum + row[name], 0);
  return [...Map.groupBy(rows, (row) => row.fence_id)]
    .map(([id, own]) => ({
      id,
      name: own.at(-1).fence_name ?? id,
      meters: total(own, 'meters'),
      inferred: total(own, 'inferred_meters'),
    }))
    .sort((a, b) => b.meters - a.meters || BY_NAME.compare(a.name, b.name));
}
