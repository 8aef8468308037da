// Gets a key that works: from the address, from this tab's storage, or from the user.

import { ApiError, call, key } from '../client/api.js';
import { LIVE_MILLIS, sleep } from '../client/poll.js';

/** Resolves with the key's owner and scope. */
export async function signIn() {
  takeKeyFromAddress();
  window.addEventListener('popstate', () => takeKeyFromAddress() && location.reload());

  const starting = document.getElementById('starting');
  const page = document.getElementById('sign-in');
  const form = page.querySelector('form');
  const refusal = page.querySelector('[role=alert]');
  for (;;) {
    if (key.get()) {
      try {
        const caller = await identify();
        starting.remove();
        page.remove();
        window.addEventListener('keyrefused', () => location.reload(), { once: true });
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
        refusal.textContent =
          error.status === 403
            ? 'That is an ingest key, which can only send pings. Use an admin or read key.'
            : error.message;
      }
    }
    [starting.hidden, page.hidden] = [true, false];
    form.elements.key.select();
    form.elements.key.focus();
    await new Promise((resolve) => {
      form.onsubmit = (event) => resolve(event.preventDefault());
    });
    key.set(form.elements.key.value.trim());
  }
}

export function signOut() {
  key.clear();
  history.replaceState(null, '', location.pathname + location.search);
  location.reload();
}

async function identify() {
  if (/[^ -~]/.test(key.get())) {
    throw new ApiError('That is not a key: it has characters outside plain ASCII.', { status: 401 });
  }
  return call('GET', 'me');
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
