export const $ = (selector, root = document) => root.querySelector(selector);

/** An element with these properties. Strings among its children stay text. */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const clone = (id) => document.getElementById(id).content.firstElementChild.cloneNode(true);

/** Whether a key press is meant for a field, a dialog or the browser, and so is no shortcut. */
export const isTyping = (event) =>
  event.ctrlKey || event.metaKey || event.altKey || Boolean(event.target.closest("input, textarea, select, dialog"));

// crypto.randomUUID exists only on secure origins.
export const randomId = () =>
  Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
