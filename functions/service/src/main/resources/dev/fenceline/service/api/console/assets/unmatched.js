// Warnings for a subscription or a key that is for an asset, a tag or a consumer which nothing has, as after a slip in typing.

import { find, list, path } from '../client/api.js';
import { note } from '../ui/widgets.js';

/** `noun` says what has the `asset_id`, `asset_tag` and `consumer`. It never fails, as it may stand beside a secret. */
export async function unmatchedNotes(noun, { asset_id: id, asset_tag: tag, consumer }, signal) {
  const warn = (lack) => note('warning', `${lack}, so this ${noun} matches nothing until one has. Check the spelling.`);
  const ofAsset = async () =>
    !(await find(path`assets/${id}`, { signal })) && warn(`No tracked asset has the id “${id}”`);
  const ofTag = async () =>
    (await list('assets', 1, { query: { tag }, signal })).items.length === 0 && warn(`No asset has the tag “${tag}”`);
  const ofConsumer = async () =>
    (await list('fences', 1, { query: { consumer }, signal })).items.length === 0 &&
    warn(`No fence has the consumer “${consumer}”`);
  return Promise.all([id && ofAsset(), tag && ofTag(), consumer && ofConsumer()]).catch(() => null);
}
