// Creates or changes a subscription.

import { call, list, path, request } from '../client/api.js';
import { ASSETS, FENCES, knownConsumers, knownTags, loadNamesIn } from '../client/names.js';
import { EVENT_TYPES } from '../events/event-words.js';
import { choiceControl, textControl, wordControl } from '../ui/controls.js';
import { el } from '../ui/dom.js';
import { editorForm, patcher } from '../ui/editor.js';
import { listed } from '../ui/format.js';
import { field, FieldError, input, outcome, pair } from '../ui/forms.js';
import { picker } from '../ui/pickers.js';
import { heading } from '../ui/widgets.js';
import { LABELS } from '../ui/wording.js';
import { headersControl, UNCHANGED } from './headers-control.js';
import { FORMATS } from './subscription-views.js';

/** With no `id` it makes a new one. */
export async function subscriptionEditor(app, page) {
  const { id } = page.params;
  const target = id && path`subscriptions/${id}`;
  const opened = id && (await request('GET', target, { signal: page.lifetime }));
  const old = id ? opened.body : {};
  await loadNamesIn([old], page.lifetime);
  const controls = [
    textControl('name', old.name, { placeholder: 'optional' }),
    textControl('callback_url', old.callback_url, {
      type: 'url',
      required: true,
      placeholder: 'https://example.com/fenceline',
    }),
    choiceControl('format', old.format, FORMATS, {
      hint: 'For Slack or Teams, give the URL of one of its incoming webhooks.',
    }),
    picker('fence_id', FENCES, old.fence_id),
    wordControl('consumer', old.consumer, () => knownConsumers, { placeholder: 'all' }),
    picker('asset_id', ASSETS, old.asset_id),
    wordControl('asset_tag', old.asset_tag, () => knownTags, { placeholder: 'all' }),
    typesControl('event_types', old.event_types),
    headersControl('headers', old.header_names ?? []),
  ];
  const [name, url, format, fence, consumer, asset, tag, types, headers] = controls.map(({ element }) => element);
  const fieldsOf = (each) => ({ ...each, headers: listed(each.header_names) || null });
  const patch = id && patcher(target, old, { fieldsOf, secret: 'headers', etag: opened.headers.get('ETag') });
  const update = patch && ((changes) => patch(changes));
  const create = creator();
  const leave = ({ id: savedId, secret, warnings }) =>
    app.go('subscription', { id: savedId }, { replace: true, given: { secret, warnings } });
  const cancel = () => app.go(id ? 'subscription' : 'subscriptions', { id }, { replace: true });
  return [
    heading(id ? 'Edit subscription' : 'New subscription'),
    await editorForm(
      page,
      outcome(),
      { noun: 'subscription', controls, update, create, leave, cancel },
      url,
      name,
      format,
      headers,
      el('h3', {}, 'Which events'),
      pair(fence, consumer),
      pair(asset, tag),
      types,
    ),
  ];
}

/** After an answer that was lost, saving again takes over the subscription that the first try may have made. */
function creator() {
  let lost = null;
  const all = async () => (await list('subscriptions', Infinity)).items;
  return async (changes, body) => {
    if (body.headers === UNCHANGED)
      throw new FieldError('headers', 'Type the headers’ values again. They were deleted with the subscription.');
    const existing = await all();
    const made = lost && existing.find(({ id, callback_url: url }) => url === lost.url && !lost.ids.has(id));
    if (made) return call('PATCH', path`subscriptions/${made.id}`, { body: { ...body, rotate_secret: true } });
    try {
      return await call('POST', 'subscriptions', { body });
    } catch (error) {
      if (error.isPassing) lost = { url: body.callback_url, ids: new Set(existing.map(({ id }) => id)) };
      throw error;
    }
  };
}

/** With every box ticked it reads as null, which also takes in the types that are yet to come. */
function typesControl(name, types) {
  const boxes = EVENT_TYPES.map((type) =>
    input(name, type, { type: 'checkbox', checked: types?.includes(type) ?? true }),
  );
  const read = () => {
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    if (ticked.length === 0) throw new FieldError(name, 'Choose at least one type of event.');
    return ticked.length < boxes.length ? ticked : null;
  };
  return {
    name,
    read,
    element: el(
      'fieldset',
      {},
      el('legend', {}, LABELS[name]),
      boxes.map((box) => field(box.value, box)),
    ),
  };
}
