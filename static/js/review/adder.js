// The box that adds a verbete. Creating one is always the last option, after its near matches.
import { $, element } from "../dom.js";
import { AFTER_ADDING, justChose } from "./presses.js";
import { words } from "./render.js";
import { get } from "./server.js";

export function setUpAdder({ expected, add, fail }) {
  const [input, list] = [$("#add"), $("#matches")];
  let options = [];
  let selected = 0;
  let searching = false;
  let lookup = Promise.resolve();

  function draw() {
    list.hidden = !options.length;
    input.setAttribute("aria-expanded", !list.hidden);
    input.setAttribute("aria-activedescendant", list.hidden ? "" : `match-${selected}`);
    list.replaceChildren(
      ...options.map((option, place) => {
        const text = option.id
          ? [option.label, element("small", {}, option.synonym && ` ← ${option.synonym}`)]
          : [`+ ${words.create} “${option.label}”`];
        const item = element("li", { id: `match-${place}`, role: "option" }, ...text);
        item.setAttribute("aria-selected", place === selected);
        // Before the click, which would come after the box has lost the focus and closed.
        item.addEventListener("mousedown", (event) => {
          event.preventDefault();
          choose(option);
        });
        return item;
      }),
    );
  }

  function choose(option) {
    input.value = "";
    input.blur();
    if (!option) return;
    justChose(AFTER_ADDING);
    add(option);
  }

  /** One request at a time, so that a quick typist's letters do not queue up at the server. */
  async function search() {
    searching = true;
    try {
      let text, answer;
      while (text !== input.value) {
        text = input.value;
        answer = text.trim() ? await get("complete", { q: text, expected: expected() }) : { matches: [] };
      }
      options = [
        ...answer.matches,
        ...(answer.new ? [{ id: null, label: answer.new, categories: answer.new_categories }] : []),
      ];
    } catch (failure) {
      options = [];
      fail(failure);
    }
    [searching, selected] = [false, 0];
    if (document.activeElement !== input) options = [];
    list.removeAttribute("aria-busy");
    draw();
  }

  for (const name of ["input", "focus"]) {
    input.addEventListener(name, () => {
      list.setAttribute("aria-busy", "true");
      if (!searching) lookup = search();
    });
  }
  input.addEventListener("blur", () => {
    options = [];
    draw();
  });
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && !["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "Escape") return choose(null);
    await lookup; // a quick typist gets the match for the whole word, not for its first letters
    if (!options.length) return;
    if (!step) return choose(options[selected]);
    selected = (selected + step + options.length) % options.length;
    draw();
  });
}
