// The page at /track#KEY. The key stays in the fragment, which a browser sends to no server.

import { TrackMap } from './map.js';
import { EXPIRED, UNREACHABLE, assetName, describe } from './words.js';

const POLL_MILLIS = 5_000;
const TIMEOUT_MILLIS = 30_000;

// A mail program may add the sentence's full stop to a link.
const key = /fl_[0-9a-f]+_[0-9a-f]+/.exec(location.hash)?.[0];
const main = document.querySelector('main');
let map = null;

function say({ state, sentence, note }) {
  document.body.dataset.state = state;
  setText('sentence', sentence);
  setText('note', note);
}

/** A screen reader would read an unchanged text again. */
function setText(id, text) {
  const element = document.getElementById(id);
  if (element.textContent !== text) element.textContent = text;
}

function show(share, nowMillis) {
  say(describe(share, nowMillis));
  main.hidden = !share.fence || share.status === 'ended';
  if (!main.hidden) {
    map ??= new TrackMap(document.getElementById('map'), document.getElementById('streets'));
    map.show(share.fence, share.position, assetName(share));
  }
}

/** Returns whether the answer can still change. */
async function refresh() {
  const response =
    key &&
    (await fetch('share', { headers: { Authorization: `Bearer ${key}` }, signal: AbortSignal.timeout(TIMEOUT_MILLIS) }));
  if (!response || response.status === 401 || response.status === 403) {
    say(EXPIRED);
    main.hidden = true;
    return false;
  }
  if (!response.ok) throw new Error(`The service answered ${response.status}.`);
  const share = await response.json();
  show(share, Date.parse(response.headers.get('Date')) || Date.now());
  return share.status === 'on_the_way';
}

/** A phone in a pocket asks nothing. */
async function nextTurn() {
  await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
  if (document.hidden) {
    await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
  }
}

function keepTrying(error) {
  console.warn(error);
  setText('note', UNREACHABLE);
  return true;
}

addEventListener('hashchange', () => location.reload());
while (await refresh().catch(keepTrying)) await nextTurn();
