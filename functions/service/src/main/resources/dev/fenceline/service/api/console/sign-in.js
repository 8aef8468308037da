// Gets a key that works: from the address, from this tab's storage, or from the user.

import { call, key } from './api.js';

/** Resolves with the key's owner and scope. */
export async function signIn() {
  takeKeyFromAddress();
  window.addEventListener('hashchange', () => takeKeyFromAddress() && location.reload());

  const page = document.getElementById('sign-in');
  const form = page.querySelector('form');
  for (;;) {
    if (key.get()) {
      try {
        const caller = await identify();
        page.remove();
        window.addEventListener('keyrefused', () => location.reload(), { once: true });
        return caller;
      } catch (error) {
        key.clear();
        page.querySelector('[role=alert]').textContent =
          error.status === 403
            ? 'That is an ingest key, which can only send pings. Use an admin or read key.'
            : error.message;
      }
    }
    page.hidden = false;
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
  location.reload();
}

async function identify() {
  if (/[^ -~]/.test(key.get())) throw new Error('That is not a key: it has characters outside plain ASCII.');
  return call('GET', 'me');
}

/** A fragment is never sent to a server, and is removed here so that it stays out of bookmarks and screenshots. */
function takeKeyFromAddress() {
  const given = new URLSearchParams(location.hash.slice(1).replaceAll('+', '%2B')).get('key');
  if (given) {
    key.set(given);
    history.replaceState(null, '', location.pathname + location.search);
  }
  return Boolean(given);
}
