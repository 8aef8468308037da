// Makes a link with which a customer follows one asset on its way to one fence.

import { call, path } from '../client/api.js';
import { ASSETS } from '../client/names.js';
import { nameOf } from '../map/fence-shape.js';
import { href } from '../shell/address.js';
import { iso } from '../ui/calendar.js';
import { choiceControl } from '../ui/controls.js';
import { el, fill } from '../ui/dom.js';
import { dateAndTime } from '../ui/format.js';
import { FieldError, form, outcome, pair, shownOnce } from '../ui/forms.js';
import { picker } from '../ui/pickers.js';
import { actions, heading, hint, link } from '../ui/widgets.js';

/** By hours. The service allows 7 days by its own clock, which a browser's may be ahead of. */
const LIFETIMES = { 2: '2 hours', 8: '8 hours', 24: '1 day', 72: '3 days', 144: '6 days' };

/** Its parameter is the `fence`. */
export async function shareView(app, page) {
  const { params, lifetime } = page;
  const fence = await call('GET', path`fences/${params.fence ?? ''}`, { signal: lifetime });
  const named = fence.properties.assets ?? [];
  const onlyId = named.length === 1 ? named[0] : null;
  await ASSETS.load([onlyId], lifetime);
  if (!page.keepMap) app.fences.fit([fence]);
  const asset = picker('asset_id', ASSETS, onlyId, 'name or id');
  const hours = choiceControl('hours', '8', LIFETIMES, { label: 'Works for' });
  const result = outcome();
  const fresh = el('div', { role: 'status' });

  const create = async () => {
    const assetId = await asset.read();
    if (!assetId) throw new FieldError('asset_id', 'Choose the asset that the customer is waiting for.');
    const expiresAt = iso(Date.now() + hours.read() * 3_600_000);
    const body = { scope: 'share', asset_id: assetId, fence_id: fence.id, expires_at: expiresAt };
    const { key } = await call('POST', 'keys', { body });
    const done = () => app.go('fence', { id: fence.id }, { keepMap: true, replace: true });
    creator.hidden = true;
    fill(
      fresh,
      shownOnce(page, 'Link', new URL(`track#${key}`, location.href).href, done),
      hint(`It works until ${dateAndTime(expiresAt)}, unless you revoke it under `, link('Keys', href('keys')), '.'),
    );
    fresh.querySelector('input').focus();
  };
  const submit = el('button', { class: 'primary' }, 'Create link');
  const creator = form(result, create, pair(asset.element, hours.element), actions(submit));
  return [
    heading('Share a link', { label: nameOf(fence), href: href('fence', { id: fence.id }) }),
    hint(
      `Anyone with the link sees where the asset is, and when it should reach “${nameOf(fence)}”. `,
      'Once it has arrived, the link no longer shows where it is.',
    ),
    creator,
    fresh,
    result.element,
  ];
}
