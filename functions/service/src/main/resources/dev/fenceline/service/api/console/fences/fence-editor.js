// Creates or changes a fence. The service checks it.

import { call, find, path, randomId } from '../client/api.js';
import { readPlace } from '../map/coordinates.js';
import { nameOf } from '../map/fence-shape.js';
import { effectControl } from '../past/effect-control.js';
import { textControl } from '../ui/controls.js';
import { editorForm, patcher } from '../ui/editor.js';
import { dateAndTime } from '../ui/format.js';
import { field, FieldError, input, outcome, pair } from '../ui/forms.js';
import { heading } from '../ui/widgets.js';
import { inScreenWords, LABELS } from '../ui/wording.js';
import { ruleControls } from './rule-controls.js';
import { ShapeEditor } from './shape-editor.js';

/**
 * With no `id` it makes a new fence, which starts as a circle if it has a place to be `at`. `since` is the date that is
 * offered for backdating.
 */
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
  const effect = effectControl(params.since);
  const spareId = randomId('fence_');
  const currentId = () => fence?.id ?? (id.value.trim() || spareId);
  const result = outcome((message) => inScreenWords(message, new Map([[currentId(), name.read()]])));
  const refreshing = (write) => async (changes, values) => {
    const query = { effective_from: effect.read() };
    const { warnings } = await write(changes, values, query);
    await app.fences.refresh();
    return { warnings, isBackdated: query.effective_from !== null };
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
  const leave = (given) => app.go('fence', { id: currentId() }, { keepMap: true, replace: true, given });
  const cancel = () => app.go(fence ? 'fence' : 'fences', { id: fence?.id }, { keepMap: true, replace: true });

  const editor = await editorForm(
    page,
    result,
    { noun: 'fence', controls: [name, ...shape.controls, ...rules.controls], check, update, create, leave, cancel },
    fence ? name.element : pair(name.element, field('Id', id)),
    shape.element,
    rules.element,
    effect.element,
  );
  const centre = !fence && readPlace(params.at ?? '');
  if (centre && !page.keepMap) app.stage.closeIn(centre);
  if (centre) shape.startCircle(centre);
  return [heading(fence ? `Edit ${nameOf(fence)}` : 'New fence'), editor];
}

function askToDeleteNow(instant) {
  return `“${LABELS.delete_at}” is ${dateAndTime(instant)}, which has passed. Save, and have the fence deleted at once?`;
}

/**
 * The geometry and the radius are one shape, so a change to either sends both. The service refuses to backdate a patch
 * over other edits, so once the user has been told, the fence is sent whole.
 */
function updater(target, fence) {
  const patch = patcher(target, fence, { fieldsOf: ({ geometry, properties }) => ({ ...properties, geometry }) });
  let wholeFrom;
  return async (changes, values, query) => {
    const isReshaped = 'geometry' in changes || 'radius_meters' in changes;
    const shape = isReshaped && { geometry: values.geometry, radius_meters: values.radius_meters };
    const { geometry, ...properties } = { ...changes, ...shape };
    const asPatch = () => ({ query, body: { geometry, properties } });
    const asWhole = (latest) => ({
      method: 'PUT',
      query,
      body: featureOf(geometry ?? latest.geometry, { ...latest.properties, ...properties }),
    });
    try {
      return await patch({ ...changes, ...shape }, wholeFrom === query.effective_from ? asWhole : asPatch);
    } catch (error) {
      if (error.code !== 'past_differs') throw error;
      wholeFrom = query.effective_from;
      throw new Error(
        `The fence has had other edits since ${dateAndTime(wholeFrom)}. ` +
          'Save again to have its whole shape and all its rules hold from then, or choose a later date.',
      );
    }
  };
}

function featureOf(geometry, properties) {
  const given = Object.entries(properties).filter(([, value]) => value !== null);
  return { type: 'Feature', geometry, properties: Object.fromEntries(given) };
}

/**
 * The id is settled before the first request, so that saving again after a lost answer makes no second fence. `kept`
 * are the properties of a fence that was deleted under its editor.
 */
function creator(idBox, currentId, kept) {
  return async (changes, { geometry }, query) => {
    if (!geometry) throw new FieldError('geometry', 'Draw the fence on the map, or type its points.');
    const target = path`fences/${currentId()}`;
    const mayBeSaved = idBox.readOnly;
    const other = !mayBeSaved && idBox.value.trim() !== '' && (await find(target));
    if (other) throw new FieldError('id', `The fence “${nameOf(other)}” already has this id.`);
    try {
      return await call('PUT', target, {
        query,
        body: featureOf(geometry, { ...kept, ...changes, geometry: null }),
        headers: mayBeSaved ? {} : { 'If-None-Match': '*' },
      });
    } catch (error) {
      idBox.readOnly ||= error.isPassing;
      throw error;
    }
  };
}
