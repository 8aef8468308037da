// Builds elements. Strings only ever become text nodes or attribute values, so users' text cannot become markup.

/**
 * `on…` attributes are listeners, and `style` is an object, since the content security policy refuses it as text.
 * Attributes and children that are false, null or undefined are left out.
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (isPresent(value)) element.setAttribute(name, value === true ? '' : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(isPresent));
  return element;
}

/** Like `fill`, but keeps the children that look the same, and the keyboard's place among those that do not. */
export function refill(element, children) {
  const old = new Map([...element.children].map((child) => [child.dataset.key, child]));
  const focusedKey = [...element.children].find((child) => child.contains(document.activeElement))?.dataset.key;
  const wanted = children.map((child) =>
    old.get(child.dataset.key)?.isEqualNode(child) ? old.get(child.dataset.key) : child,
  );
  const kept = new Set(wanted);
  old.forEach((child) => kept.has(child) || child.remove());
  wanted.forEach(
    (child, index) => element.children[index] === child || element.insertBefore(child, element.children[index] ?? null),
  );
  if (focusedKey !== undefined && !element.contains(document.activeElement)) {
    wanted
      .find((child) => child.dataset.key === focusedKey)
      ?.querySelector('a, button')
      ?.focus({ preventScroll: true });
  }
}

/** Like `fill`, but leaves the element alone if it would look the same, and keeps the keyboard's place if not. */
export function update(element, ...children) {
  const wanted = fill(element.cloneNode(), children);
  if (wanted.isEqualNode(element)) return;
  const controls = () => [...element.querySelectorAll('a, button')];
  const focused = controls().find((control) => control === document.activeElement);
  fill(element, [...wanted.childNodes]);
  if (focused)
    controls()
      .find((control) => control.textContent === focused.textContent)
      ?.focus({ preventScroll: true });
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
