// What the editors of fences, profiles and subscriptions share: they ask before work is lost, send only what the user
// changed, and undo nobody else's change unseen.

import { call, request } from '../client/api.js';
import { readAll } from './controls.js';
import { el } from './dom.js';
import { listed } from './format.js';
import { form } from './forms.js';
import { actions, button } from './widgets.js';
import { LABELS } from './wording.js';

const MAX_SAVE_ATTEMPTS = 3;

function isSame(a, b) {
  return JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
}

/**
 * `update(changes, values)` and `create(changes, values)` get the values that the user changed, and all of them, by
 * name. Without `update` the thing is new, as it is too once someone has deleted it. `check(changes)` may refuse them
 * by throwing. `leave(saved)` and `cancel` leave the view.
 */
export async function editorForm(page, result, options, ...content) {
  const { noun, controls, check, update, create, leave, cancel } = options;
  const before = await readAll(controls);
  const saver = el('button', { class: 'primary' }, 'Save');
  let save = update || create;
  const submit = async () => {
    const values = await readAll(controls);
    const changes = Object.fromEntries(Object.entries(values).filter(([name, value]) => !isSame(value, before[name])));
    check?.(changes);
    const saved = await save(changes, values).catch((error) => {
      if (error.status !== 404 || save === create) throw error;
      save = create;
      saver.textContent = 'Save as new';
      throw new Error(`While you were editing, this ${noun} was deleted. Save it as new, or cancel.`);
    });
    if (page.lifetime.aborted) return;
    page.askBeforeLeaving(null);
    leave(saved);
  };
  const buttons = actions(saver, button('Cancel', cancel));
  const element = form(result, submit, content, el('div', { class: 'footer' }, result.element, buttons));
  for (const type of ['input', 'change']) {
    element.addEventListener(type, () => page.askBeforeLeaving(`Discard the changes to this ${noun}?`));
  }
  return element;
}

/**
 * Gives a function of `(changes, requestFor)` that patches `target` with the changes, or else sends the `method`,
 * `query` and `body` that `requestFor(latest)` gives. `opened` is the thing as the editor got it, and `fieldsOf` picks
 * its values by name. If someone else has since changed a field that the user changed too, the first save is refused
 * with the conflict, and a second one wins. Of a `secret` field, only a change from the `etag` of `opened` can tell.
 */
export function patcher(target, opened, { fieldsOf = (thing) => thing, secret, etag: seenEtag } = {}) {
  let seen = fieldsOf(opened);
  return async (changes, requestFor = () => ({ body: changes })) => {
    for (let attempt = 1; ; attempt++) {
      const latest = await request('GET', target);
      const now = fieldsOf(latest.body);
      const clashes = Object.keys(changes).filter(
        (name) => !isSame(now[name], seen[name]) && !isSame(now[name], changes[name]),
      );
      const etag = latest.headers.get('ETag');
      const isSecretInDoubt = secret in changes && Boolean(now[secret]) && etag !== seenEtag;
      if (clashes.length > 0 || isSecretInDoubt) {
        seen = { ...seen, ...Object.fromEntries(clashes.map((name) => [name, now[name]])) };
        if (isSecretInDoubt) seenEtag = etag;
        throw conflict(clashes, now, isSecretInDoubt && !clashes.includes(secret) && secret);
      }
      const { method = 'PATCH', ...options } = requestFor(latest.body);
      try {
        return await call(method, target, { ...options, headers: etag && { 'If-Match': etag } });
      } catch (error) {
        if (error.status !== 412 || attempt === MAX_SAVE_ATTEMPTS) throw error;
      }
    }
  };
}

function conflict(names, values, doubted) {
  const change = (name) =>
    `“${LABELS[name]}”${['string', 'number'].includes(typeof values[name]) ? ` to ${values[name]}` : ''}`;
  const deeds = [
    names.length > 0 ? `changed ${listed(names.map(change))}` : 'saved this',
    doubted && `may have changed the values of “${LABELS[doubted]}”`,
  ];
  return new Error(
    `While you were editing, someone else ${deeds.filter(Boolean).join(', and ')}. ` +
      'Save again to replace that with yours, or cancel to keep it.',
  );
}
