// The first click of a double click may open another view, and put Pause or Delete under the second.

const CONTROLS = 'a, button, input, label, summary';

/** A button that is meant to be clicked in quick succession says so with `data-repeats`. */
export function ignoreSecondClicks() {
  let first = null;
  const onClick = (event) => {
    const control = event.target.closest(CONTROLS);
    if (event.detail <= 1) first = control;
    if (event.detail <= 1 || !control || control.closest('#map, [data-repeats]')) return;
    if (control !== first || control.matches('a, button')) {
      event.preventDefault();
      event.stopPropagation();
    }
  };
  document.addEventListener('click', onClick, { capture: true });
}
