// A control that is removed or hidden while it has the focus would send the keyboard back to the top of the page.

/** Gives the focus to what is left around such a control. Never to another button, which a second Enter would press. */
export function keepFocus() {
  const page = document.getElementById('console');
  /** The focused element, and then its ancestors. */
  let trail = [];
  page.addEventListener('focusin', (event) => {
    const path = event.composedPath();
    trail = path.slice(0, path.indexOf(page));
  });
  document.addEventListener('pointerdown', () => (trail = []), { capture: true });
  const rescue = () => {
    const [lost, ...around] = trail;
    if (!lost || lost.checkVisibility() || ![lost, document.body].includes(document.activeElement)) return;
    const place =
      around.find((each) => each.tabIndex < 0 && each.clientHeight > 0 && each.innerText) ??
      document.getElementById('panel');
    place.tabIndex = -1;
    place.addEventListener('blur', () => place.removeAttribute('tabindex'), { once: true });
    place.focus({ preventScroll: true });
  };
  const observer = new MutationObserver(rescue);
  for (const part of page.querySelectorAll('#panel, #alerts, #dock')) {
    observer.observe(part, { subtree: true, childList: true, attributeFilter: ['hidden'] });
  }
}
