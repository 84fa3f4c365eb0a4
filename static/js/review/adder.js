// The box that adds a verbete. Creating one is always the last option, after its near matches.
import { $, element } from "../dom.js";
import { AFTER_ADDING_MS, ignoreSecondEnter } from "./presses.js";
import { words } from "./messages.js";
import { get } from "./server.js";

/** @import { Verbete, VerbeteKey } from "./types.js" */

const ARROW_STEPS = { ArrowDown: 1, ArrowUp: -1 };

/** @returns {Promise<Verbete[]>} */
async function fetchOptions(text, likelyKeys) {
  const answer = await get("complete", { q: text, expected: likelyKeys });
  return answer.new ? [...answer.matches, answer.new] : answer.matches;
}

function contentOf(option) {
  if (!option.id) return [`+ ${words.create} “${option.label}”`];
  const synonym = option.synonym ? ` ← ${option.synonym}` : "";
  return [option.label, element("small", {}, synonym)];
}

/**
 * @param {object} callbacks
 * @param {() => VerbeteKey[]} callbacks.likelyKeys The verbetes to prefer among the matches, best first.
 * @param {(verbete: Verbete) => void} callbacks.onAdd
 * @param {(failure: Error) => void} callbacks.onFailure
 */
export function setUpAdder({ likelyKeys, onAdd, onFailure }) {
  const input = $("#add");
  const list = $("#matches");
  let options = [];
  let selectedIndex = 0;
  let isSearching = false;
  let lastSearch = Promise.resolve();

  function itemFor(option, index) {
    const item = element("li", { id: `match-${index}`, role: "option" }, ...contentOf(option));
    item.setAttribute("aria-selected", index === selectedIndex);
    // A click would come too late, after the box has lost the focus and closed.
    item.addEventListener("mousedown", (event) => {
      event.preventDefault();
      choose(option);
    });
    return item;
  }

  function draw() {
    list.hidden = !options.length;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", list.hidden ? "" : `match-${selectedIndex}`);
    list.replaceChildren(...options.map(itemFor));
  }

  function clearAndLeave() {
    input.value = "";
    input.blur();
  }

  function choose(option) {
    clearAndLeave();
    ignoreSecondEnter(AFTER_ADDING_MS);
    onAdd(option);
  }

  /** One request at a time, so that a quick typist's letters do not queue up at the server. */
  async function optionsForLatestText() {
    let text;
    let found;
    do {
      text = input.value;
      found = text.trim() ? await fetchOptions(text, likelyKeys()) : [];
    } while (text !== input.value);
    return found;
  }

  async function search() {
    isSearching = true;
    try {
      options = await optionsForLatestText();
    } catch (failure) {
      options = [];
      onFailure(failure);
    }
    isSearching = false;
    selectedIndex = 0;
    if (document.activeElement !== input) options = [];
    list.removeAttribute("aria-busy");
    draw();
  }

  function startSearch() {
    list.setAttribute("aria-busy", "true");
    if (!isSearching) lastSearch = search();
  }

  function closeList() {
    options = [];
    draw();
  }

  async function handleKey(event) {
    if (!["Escape", "Enter", ...Object.keys(ARROW_STEPS)].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") {
      clearAndLeave();
      return;
    }
    // A quick typist gets the match for the whole word, not for its first letters.
    await lastSearch;
    if (!options.length) return;
    if (event.key === "Enter") {
      choose(options[selectedIndex]);
      return;
    }
    selectedIndex = (selectedIndex + ARROW_STEPS[event.key] + options.length) % options.length;
    draw();
  }

  input.addEventListener("input", startSearch);
  input.addEventListener("focus", startSearch);
  input.addEventListener("blur", closeList);
  input.addEventListener("keydown", handleKey);
}
