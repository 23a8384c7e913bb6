// Elements are built from nodes and strings alone, so a document's text never becomes markup.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

/** A key that begins with "on" adds a listener. Empty attributes and children are left out. */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

/** The focus stays on the control with the same `data-key`, or else goes to the first. */
export function fill(parent, children) {
  const hadFocus = parent.contains(document.activeElement) && document.activeElement !== parent;
  const key = document.activeElement?.dataset.key;
  const fragment = document.createDocumentFragment();
  for (const child of children.flat()) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
  if (hadFocus) {
    const same = key && parent.querySelector(`[data-key="${key}"]`);
    (same || parent.querySelector("button"))?.focus({ preventScroll: true });
  }
}

export function button(label, key, onclick, attributes = {}) {
  return h("button", { type: "button", "data-key": key, onclick, ...attributes }, label);
}

export function options(values, label, chosen) {
  return values.map((value) => h("option", { value, selected: value === chosen }, label(value)));
}

export function showScreen(id) {
  for (const screen of $$(".screen")) screen.hidden = screen.id !== id;
  $(`#${id} h1`).focus({ preventScroll: true });
}

export function announce(message) {
  $("#status").textContent = message;
}

export function showError(message) {
  $("#error").hidden = !message;
  $("#error p").textContent = message;
}

export function save(blob, name) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
