// Builds elements. Strings only ever become text nodes or attribute values, so users' text cannot become markup.

/** `on…` attributes are listeners. Attributes and children that are false, null or undefined are left out. */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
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
      ?.querySelector('button')
      ?.focus({ preventScroll: true });
  }
}

function isPresent(value) {
  return value !== false && value !== null && value !== undefined;
}
