// An import matches fences by id. A file with other ids for the same places would add each of them a second time.

import { list } from '../client/api.js';
import { caseless, FENCES } from '../client/names.js';

const MAX_SEARCHED_NAMES = 20;
const MAX_COMPARED_FENCES = 5000;

/** Those of a plan's new fences whose names stored fences have, and keep. */
export async function namesakesOf({ create, replace }, signal) {
  const found =
    create.length <= MAX_SEARCHED_NAMES
      ? (await Promise.all(create.map(({ name }) => FENCES.named(name, signal)))).flat()
      : FENCES.learn((await list('fences', MAX_COMPARED_FENCES, { signal })).items);
  const replaced = new Set(replace.map(({ id }) => id));
  const taken = new Set(found.filter(({ id }) => !replaced.has(id)).map(({ name }) => caseless(name)));
  return create.filter(({ name }) => taken.has(caseless(name)));
}
