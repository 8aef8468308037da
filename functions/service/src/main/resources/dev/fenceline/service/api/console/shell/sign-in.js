// Gets a key that works: from the address, from this tab's storage, or from the user.

import { ApiError, key, requestWith } from '../client/api.js';
import { LIVE_MILLIS, sleep } from '../client/poll.js';

const starting = document.getElementById('starting');
const page = document.getElementById('sign-in');
const form = page.querySelector('form');
const refusal = page.querySelector('[role=alert]');

/** Resolves with the key's owner and scope. */
export async function signIn() {
  takeKeyFromAddress();
  window.addEventListener('popstate', () => takeKeyFromAddress() && location.reload());
  const caller = await admit(key.get());
  key.renew = (error) => signInAgain(caller, error);
  return caller;
}

/** The view stays as it is behind the form. Only a key of the same owner and scope may go on with it. */
async function signInAgain(caller, error) {
  const view = document.getElementById('console');
  const focused = document.activeElement;
  key.clear();
  view.style.visibility = 'hidden';
  refusal.textContent = `${error.message} Sign in again to go on where you were.`;
  for (;;) {
    const { owner, scope, consumer } = await admit(null);
    if (owner === caller.owner && scope === caller.scope && consumer === caller.consumer) break;
    // The user may refuse the reload, to keep unsaved work.
    refusal.textContent = 'That key is of another owner or scope, so it cannot go on where you were.';
    location.reload();
  }
  view.style.visibility = '';
  focused.focus({ preventScroll: true });
}

/** Tries a key if there is one, and asks until one works. Keeps that, and resolves with its caller. */
async function admit(candidate) {
  for (;;) {
    candidate ||= await askForKey();
    try {
      const caller = await identify(candidate);
      key.set(candidate);
      form.reset();
      starting.hidden = page.hidden = true;
      return caller;
    } catch (error) {
      // Only a refusal says anything about the key.
      if (error.isPassing) {
        starting.textContent = `${error.message} You are still signed in, and the console keeps trying.`;
        [starting.hidden, page.hidden] = [false, true];
        await sleep(LIVE_MILLIS);
        continue;
      }
      key.clear();
      candidate = null;
      refusal.textContent =
        error.status === 403
          ? 'That is an ingest key, or that of a shared link. Use an admin, read or customer key.'
          : error.message;
    }
  }
}

async function askForKey() {
  [starting.hidden, page.hidden] = [true, false];
  form.elements.key.select();
  form.elements.key.focus();
  await new Promise((resolve) => {
    form.onsubmit = (event) => resolve(event.preventDefault());
  });
  return form.elements.key.value.trim();
}

export function signOut() {
  key.clear();
  history.replaceState(null, '', location.pathname + location.search);
  location.reload();
}

async function identify(candidate) {
  if (/[^ -~]/.test(candidate)) {
    throw new ApiError('That is not a key: it has characters outside plain ASCII.', { status: 401 });
  }
  return (await requestWith(candidate, 'GET', 'me')).body;
}

/** From `#key=…`, or from a view's address. It is removed so that it stays out of bookmarks and screenshots. */
function takeKeyFromAddress() {
  const [found, parameter] = /[#?&](key=[^&]+)&?/.exec(location.hash) ?? [];
  if (!found) return false;
  key.set(new URLSearchParams(parameter.replaceAll('+', '%2B')).get('key'));
  const rest = location.hash.replace(found, () => found[0]).replace(/[#?&]$/, '');
  history.replaceState(null, '', location.pathname + location.search + rest);
  return true;
}
