// Creates or changes a fence. The service checks it.

import { call, find, path, randomId } from '../client/api.js';
import { readPlace } from '../map/coordinates.js';
import { nameOf } from '../map/fence-shape.js';
import { textControl } from '../ui/controls.js';
import { editorForm, patcher } from '../ui/editor.js';
import { dateAndTime } from '../ui/format.js';
import { field, FieldError, input, outcome, pair } from '../ui/forms.js';
import { heading } from '../ui/widgets.js';
import { inScreenWords, LABELS } from '../ui/wording.js';
import { ruleControls } from './rule-controls.js';
import { ShapeEditor } from './shape-editor.js';

/** With no `id` it makes a new fence, which starts as a circle if it has a place to be `at`. */
export async function fenceEditor(app, page) {
  const { params, lifetime } = page;
  const target = params.id && path`fences/${params.id}`;
  const [fence, defaults] = await Promise.all([
    target ? call('GET', target, { signal: lifetime }) : undefined,
    call('GET', 'fence-defaults', { signal: lifetime }),
  ]);
  lifetime.throwIfAborted();
  if (fence && !page.keepMap) app.fences.fit([fence]);
  if (fence) app.fences.hide(lifetime, fence.id);

  const shape = new ShapeEditor(app.stage, lifetime, fence);
  const name = textControl('name', fence?.properties.name);
  const id = input('id', '', { placeholder: 'generated' });
  const rules = ruleControls(fence?.properties ?? {}, defaults);
  const spareId = randomId('fence_');
  const currentId = () => fence?.id ?? (id.value.trim() || spareId);
  const result = outcome((message) => inScreenWords(message, new Map([[currentId(), name.read()]])));
  const refreshing = (write) => async (changes, values) => {
    const saved = await write(changes, values);
    await app.fences.refresh();
    return saved;
  };
  const update = fence && refreshing(updater(target, fence));
  const create = refreshing(creator(id, currentId, fence?.properties));

  const check = (changes) => {
    if (!name.read() && (!fence || 'name' in changes)) {
      throw new FieldError('name', 'Give the fence a name. Events and reports show it.');
    }
    if (Date.parse(changes.delete_at) <= Date.now() && !confirm(askToDeleteNow(changes.delete_at))) {
      throw new FieldError('delete_at', `Nothing was saved. Move “${LABELS.delete_at}” later, or give it a time.`);
    }
  };
  const leave = ({ warnings }) =>
    app.go('fence', { id: currentId() }, { keepMap: true, replace: true, given: { warnings } });
  const cancel = () => app.go(fence ? 'fence' : 'fences', { id: fence?.id }, { keepMap: true, replace: true });

  const editor = await editorForm(
    page,
    result,
    { noun: 'fence', controls: [name, ...shape.controls, ...rules.controls], check, update, create, leave, cancel },
    fence ? name.element : pair(name.element, field('Id', id)),
    shape.element,
    rules.element,
  );
  const centre = !fence && readPlace(params.at ?? '');
  if (centre) shape.startCircle(centre);
  return [heading(fence ? `Edit ${nameOf(fence)}` : 'New fence'), editor];
}

function askToDeleteNow(instant) {
  return `“${LABELS.delete_at}” is ${dateAndTime(instant)}, which has passed. Save, and have the fence deleted at once?`;
}

/** The geometry and the radius are one shape, so a change to either sends both. */
function updater(target, fence) {
  const patch = patcher(target, fence, ({ geometry, properties }) => ({ ...properties, geometry }));
  return (changes, values) => {
    const isReshaped = 'geometry' in changes || 'radius_meters' in changes;
    const shape = isReshaped && { geometry: values.geometry, radius_meters: values.radius_meters };
    const { geometry, ...properties } = { ...changes, ...shape };
    return patch({ ...changes, ...shape }, { geometry, properties });
  };
}

/**
 * The id is settled before the first request, so that saving again after a lost answer makes no second fence. `kept`
 * are the properties of a fence that was deleted under its editor.
 */
function creator(idBox, currentId, kept) {
  return async (changes, { geometry }) => {
    if (!geometry) throw new FieldError('geometry', 'Draw the fence on the map, or type its points.');
    const target = path`fences/${currentId()}`;
    const mayBeSaved = idBox.readOnly;
    const other = !mayBeSaved && idBox.value.trim() !== '' && (await find(target));
    if (other) throw new FieldError('id', `The fence “${nameOf(other)}” already has this id.`);
    const given = Object.entries({ ...kept, ...changes, geometry: null });
    const properties = Object.fromEntries(given.filter(([, value]) => value !== null));
    try {
      return await call('PUT', target, {
        body: { type: 'Feature', geometry, properties },
        headers: mayBeSaved ? {} : { 'If-None-Match': '*' },
      });
    } catch (error) {
      idBox.readOnly ||= error.isPassing;
      throw error;
    }
  };
}
