// A pasted ementa waits in the tab's storage, under a key in the address, so it outlives a reload and a new sign-in.
import { $, randomId } from "./dom.js";

/**
 * @typedef {object} Paste The fields marked with data-paste or, once it has been saved as a decision, only `saved`.
 * @property {string} [text]
 * @property {string} [tribunal]
 * @property {string} [processo]
 * @property {string} [data]
 * @property {string} [saved] The uuid of the decision that it became.
 */

const storageKey = (pasteId) => `paste:${pasteId}`;
const currentPasteId = () => new URLSearchParams(location.search).get("paste");

/** @returns {Paste | null} The paste that the address names, if this tab has it. */
export function currentPaste() {
  return JSON.parse(sessionStorage.getItem(storageKey(currentPasteId())));
}

/** @param {Paste} paste */
export function storePaste(paste, pasteId = currentPasteId()) {
  sessionStorage.setItem(storageKey(pasteId), JSON.stringify(paste));
}

function storeAndOpenPaste(event) {
  event.preventDefault();
  const form = event.target;
  const paste = {};
  for (const field of form.querySelectorAll("[data-paste]")) {
    paste[field.dataset.paste] = field.value;
  }
  const pasteId = randomId();
  storePaste(paste, pasteId);
  location.assign(`${form.action}?paste=${pasteId}`);
}

$("#paste-form")?.addEventListener("submit", storeAndOpenPaste);
