// A pasted ementa waits in the tab's storage, under a key in the address, so it outlives a reload and a new sign-in.
import { $, randomId } from "./dom.js";

const storageKey = () => `paste:${new URLSearchParams(location.search).get("paste")}`;

/** The address's paste: its text and details, or `saved` and the decision that it became. Null if this tab has none. */
export const currentPaste = () => JSON.parse(sessionStorage.getItem(storageKey()));

export function keepPaste(paste) {
  sessionStorage.setItem(storageKey(), JSON.stringify(paste));
}

$("#paste-form")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = [...event.target.querySelectorAll("[data-paste]")];
  const key = randomId();
  sessionStorage.setItem(
    `paste:${key}`,
    JSON.stringify(Object.fromEntries(fields.map((each) => [each.dataset.paste, each.value]))),
  );
  location.assign(`${event.target.action}?paste=${key}`);
});
