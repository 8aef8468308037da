// Warnings for a subscription or a key that is for an asset or a tag which nothing has, as after a slip in typing.

import { find, list, path } from '../client/api.js';
import { note } from '../ui/widgets.js';

/** `noun` says what has the `asset_id` and `asset_tag`. It never fails, since it may stand beside a secret. */
export async function unmatchedNotes(noun, { asset_id: id, asset_tag: tag }, signal) {
  const warn = (lack) => note('warning', `${lack}, so this ${noun} matches nothing until one has. Check the spelling.`);
  const ofAsset = async () =>
    !(await find(path`assets/${id}`, { signal })) && warn(`No tracked asset has the id “${id}”`);
  const ofTag = async () =>
    (await list('assets', 1, { query: { tag }, signal })).items.length === 0 && warn(`No asset has the tag “${tag}”`);
  return Promise.all([id && ofAsset(), tag && ofTag()]).catch(() => null);
}
