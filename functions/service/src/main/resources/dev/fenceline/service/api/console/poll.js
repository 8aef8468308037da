// Keeps something fresh while it is on screen.

export const LIVE_MILLIS = 2000;

export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

/**
 * Calls `load(signal)` now and then again and again until `lifetime` aborts, resting while the tab is hidden.
 * Returns a function that loads at once and abandons the load under way, so an old answer never replaces a new one.
 */
export function poll(lifetime, everyMillis, load, onError) {
  let attempt;
  let timer;
  const stop = () => {
    attempt?.abort();
    clearTimeout(timer);
  };
  const next = () => {
    timer = setTimeout(() => (document.hidden ? next() : run()), everyMillis);
  };
  const run = async () => {
    stop();
    if (lifetime.aborted) return;
    const { signal } = (attempt = new AbortController());
    try {
      await load(signal);
    } catch (error) {
      if (!signal.aborted) onError(error);
    }
    if (!signal.aborted) next();
  };
  lifetime.addEventListener('abort', stop);
  run();
  return run;
}
