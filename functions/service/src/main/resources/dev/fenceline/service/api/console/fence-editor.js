// Creates or changes a fence. The service checks it; an edit sends only what was changed.

import { ApiError, call, find, path } from './api.js';
import { el } from './dom.js';
import { nameOf } from './fence-shape.js';
import { ShapeEditor } from './shape-editor.js';
import { actions, button, field, form, heading, input, numberInput, outcome, pair, select } from './widgets.js';

/** `fence` is undefined for a new one. */
export function fenceEditor(app, lifetime, fence) {
  const result = outcome();
  const touched = () => app.askBeforeLeaving('Discard the changes to this fence?');
  const shape = new ShapeEditor(app.stage, lifetime, fence, touched);
  if (fence) app.fences.hide(lifetime, fence.id);

  const name = input('name', fence?.properties.name);
  const id = input('id', '', { placeholder: 'generated' });
  const rules = ruleFields(fence?.properties ?? {});
  const controls = [name, ...rules.querySelectorAll('[name]')];
  const before = controls.map((control) => JSON.stringify(valueOf(control)));

  const save = async () => {
    const changed = controls.filter((control, index) => JSON.stringify(valueOf(control)) !== before[index]);
    const properties = Object.fromEntries(changed.map((control) => [control.name, valueOf(control)]));
    if (shape.isChanged || shape.radiusMeters !== null) properties.radius_meters = shape.radiusMeters;
    const {
      items: [saved],
      warnings,
    } = fence
      ? await call('PATCH', path`fences/${fence.id}`, {
          body: { properties, ...(shape.isChanged && { geometry: shape.geometry() }) },
        })
      : await create(id.value.trim(), shape.geometry(), properties);
    await app.fences.refresh();
    if (lifetime.aborted) return;
    app.askBeforeLeaving(null);
    app.showFence(saved.id, { keepMap: true, warnings });
  };
  const cancel = () => {
    app.askBeforeLeaving(null);
    if (fence) app.showFence(fence.id, { keepMap: true });
    else app.showFences();
  };

  const editor = form(
    result,
    save,
    fence ? field('Name', name) : pair(field('Name', name), field('Id', id)),
    shape.element,
    rules,
    el(
      'div',
      { class: 'footer' },
      result.element,
      actions(el('button', { class: 'primary' }, 'Save'), button('Cancel', cancel)),
    ),
  );
  editor.addEventListener('input', touched);
  return [heading(fence ? `Edit ${nameOf(fence)}` : 'New fence'), editor];
}
fenceEditor.section = 'Fences';

async function create(id, geometry, properties) {
  // The API would replace it.
  if (id && (await find(path`fences/${id}`))) throw new ApiError(`Another fence has the id “${id}”.`, 409, 'id');
  const given = Object.fromEntries(Object.entries(properties).filter(([, value]) => value !== null));
  return call('POST', 'fences', { body: { type: 'Feature', ...(id && { id }), geometry, properties: given } });
}

function ruleFields(properties) {
  const number = (name, placeholder) => numberInput(name, properties[name], { placeholder, min: 0 });
  const choice = (name, options) => select(name, properties[name], options);
  const box = (name, usually) => input(name, null, { type: 'checkbox', checked: properties[name] ?? usually });
  const lines = (name, placeholder) => el('textarea', { name, rows: 2, placeholder }, properties[name]?.join('\n'));
  return el(
    'div',
    {},
    el('h3', {}, 'Rules'),
    pair(
      field('Enter margin (m)', number('enter_margin_meters', 15)),
      field('Exit margin (m)', number('exit_margin_meters', 25)),
    ),
    pair(
      field('Debounce (s)', number('debounce_seconds', 0)),
      field('Dwell after (s)', number('dwell_seconds', 'never')),
    ),
    pair(
      field('Publish', choice('trigger_on', { both: 'Enters and exits', enter: 'Enters only', exit: 'Exits only' })),
      field('When an asset expires', choice('on_expiry', { exit: 'Publish an exit', forget: 'Forget it' })),
    ),
    pair(
      field('Consumers', lines('consumers', 'none'), 'One name a line.'),
      field('Only for assets', lines('assets', 'all'), 'One id a line.'),
    ),
    field('Detect crossings between two pings', box('detect_cross', false)),
    field('Active', box('active', true)),
  );
}

/** Null for an empty control, which stands for the default. */
function valueOf(control) {
  if (control.type === 'checkbox') return control.checked;
  const text = control.value.trim();
  if (text === '') return null;
  if (control.type === 'number') return control.valueAsNumber;
  return control.type === 'textarea' ? text.split(/\s*\n\s*/) : text;
}
