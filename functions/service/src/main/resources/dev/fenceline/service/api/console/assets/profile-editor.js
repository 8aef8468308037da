// Sets an asset's profile, also before its first ping.

import { call, find, path } from '../client/api.js';
import { knownTags } from '../client/names.js';
import { jsonControl, numberControl, textControl } from '../ui/controls.js';
import { editorForm, patcher } from '../ui/editor.js';
import { field, FieldError, input, outcome, pair } from '../ui/forms.js';
import { listPicker } from '../ui/pickers.js';
import { heading } from '../ui/widgets.js';

/** With no `id` it asks for one. */
export async function profileEditor(app, page) {
  const { id } = page.params;
  const asset = id ? await find(path`assets/${id}`, { signal: page.lifetime }) : null;
  const idBox = input('id', id, { required: true, pattern: '.*\\S.*' });
  const controls = [
    textControl('name', asset?.name, { hint: 'The console and its events show this in place of its id.' }),
    listPicker('tags', asset?.tags, {
      words: () => knownTags,
      placeholder: 'Add a tag',
      hint: 'Fences and subscriptions can select assets by tag.',
    }),
    numberControl(
      'max_speed_kph',
      asset?.max_speed_kph,
      'the service’s',
      'A faster jump is not believed. 0 believes all.',
    ),
    numberControl(
      'offline_after_seconds',
      asset?.offline_after_seconds,
      'the service’s',
      'This long a silence publishes “offline”.',
    ),
    jsonControl('event_data', asset?.event_data, 'A JSON object, which each event of this asset carries.'),
  ];
  const [name, tags, maxSpeed, offlineAfter, eventData] = controls.map(({ element }) => element);
  const currentId = () => id ?? idBox.value.trim();
  const patch = asset && patcher(path`assets/${id}`, asset);
  const update = patch && ((changes) => patch(changes));
  const create = creator(currentId, { isIdTyped: !id });
  const leave = () => app.go('asset', { id: currentId() }, { keepMap: true, replace: true, given: { isSaved: true } });
  const cancel = () => app.go(id ? 'asset' : 'assets', { id }, { keepMap: true, replace: true });
  return [
    heading(id ? `Edit ${asset?.name ?? id}` : 'New asset'),
    await editorForm(
      page,
      outcome(),
      { noun: 'profile', controls, update, create, leave, cancel },
      !id && field('Id', idBox, 'Exactly as its device sends it.'),
      name,
      tags,
      pair(maxSpeed, offlineAfter),
      eventData,
    ),
  ];
}

/** It replaces no profile, except its own after a lost answer. */
function creator(currentId, { isIdTyped }) {
  let unanswered = null;
  return async (changes, values) => {
    if (Object.values(values).every((value) => value === null)) throw new FieldError('name', 'Give the asset a name.');
    const id = currentId();
    const target = path`assets/${id}`;
    const other = isIdTyped && id !== unanswered && (await find(target));
    if (other) {
      const which = other.name ? `The asset “${other.name}”` : 'An asset with no name';
      throw new FieldError('id', `${which} already has this id. Open it under Assets to edit its profile.`);
    }
    try {
      return await call('PATCH', target, { body: values, headers: id === unanswered ? {} : { 'If-None-Match': '*' } });
    } catch (error) {
      if (error.isPassing) unanswered = id;
      throw error;
    }
  };
}
