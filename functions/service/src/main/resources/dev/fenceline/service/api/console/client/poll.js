// Keeps something fresh while it is on screen.

export const LIVE_MILLIS = 2000;
/** For what is shown for as long as the page is open. */
export const FOREVER = new AbortController().signal;

export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

/**
 * Calls `load(signal)` now and then again and again until `lifetime` aborts, resting while the tab is hidden. If `load`
 * or `onError` gives the number of requests made, the wait is that many times as long, which keeps the cost level.
 * Returns a function that loads at once and abandons the load under way, so an old answer never replaces a new one.
 */
export function poll(lifetime, everyMillis, load, onError) {
  let attempt;
  let timer;
  let isResting = false;
  const stop = () => {
    attempt?.abort();
    clearTimeout(timer);
    isResting = false;
  };
  const run = async () => {
    stop();
    if (lifetime.aborted) return;
    const { signal } = (attempt = new AbortController());
    let requests;
    try {
      requests = await load(signal);
    } catch (error) {
      if (!signal.aborted) requests = onError(error);
    }
    if (signal.aborted) return;
    timer = setTimeout(() => (document.hidden ? (isResting = true) : run()), everyMillis * (requests ?? 1));
  };
  lifetime.addEventListener('abort', stop);
  document.addEventListener('visibilitychange', () => isResting && run(), { signal: lifetime });
  run();
  return run;
}

/** A function that calls `act` once its own calls have paused for `millis`. */
export function settled(millis, act) {
  let timer;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(act, millis);
  };
}
