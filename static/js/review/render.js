// Draws the screen from the card, the board and the draft. Everything that people wrote goes in as text.
import { $, clone, element } from "../dom.js";
import { renderEvidence } from "./evidence.js";
import { renderHeader } from "./header.js";
import { words } from "./messages.js";

/** @import { Card, HeaderStyle, Review } from "./types.js" */

const HIGHEST_SHOWN_PROBABILITY = 0.99;
const CATEGORIES_WITH_A_KEY = 9;
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

const benchTop = $(".bench-top");
new ResizeObserver(() => $("main").style.setProperty("--top-height", `${benchTop.offsetHeight}px`)).observe(benchTop);

/** @param {Card} card */
export function renderCard(card) {
  $("main").dataset.card = card.uuid ? "stored" : "pasted";
  $("#empty").hidden = true;
  $(".bench-side").scrollTop = 0;
  $("#title").textContent = card.title;
  for (const name of ["orgao", "relator", "data"]) $(`#${name}`).textContent = card.uuid ? card.details[name] : "";
  Object.assign($("#link"), { href: card.details.link, hidden: !card.details.link });
  $("#page").href = `/acordaos/${card.uuid}/`;
  $("#secret").hidden = !card.secret;
  $("#hidden").hidden = !card.hidden;
  $("#approved").hidden = !card.approved;
  for (const list of document.querySelectorAll(".choices")) list.replaceChildren();
}

export function renderEmpty({ reasons, skipped }) {
  delete $("main").dataset.card;
  $("#empty").hidden = false;
  $("#empty div").replaceChildren(...reasons.map((reason) => element("p", {}, reason)));
  $("[data-do=unskip]").hidden = !skipped;
}

function fillRow(row, { digit, label, remark, probability, checked, rejected, focused }) {
  const hasProbability = typeof probability === "number";
  const chance = hasProbability ? percent.format(Math.min(probability, HIGHEST_SHOWN_PROBABILITY)) : "";
  row.setAttribute("aria-checked", checked);
  row.classList.toggle("rejected", rejected);
  row.classList.toggle("focused", Boolean(focused));
  $("kbd", row).textContent = digit;
  $(".label", row).textContent = label;
  $("small", row).textContent = remark ?? "";
  $(".chance span", row).textContent = chance;
  Object.assign($("meter", row), { value: probability ?? 0, hidden: !hasProbability });
}

/** Update a list of choices in place, so that the row in focus or under the pointer is never replaced. */
function renderChoices(list, choices) {
  const unusedRows = new Map([...list.children].map((row) => [row.key, row]));
  for (const [place, choice] of choices.entries()) {
    const row = unusedRows.get(choice.key) ?? clone("choice");
    unusedRows.delete(choice.key);
    row.key = choice.key;
    fillRow(row, choice);
    if (list.children[place] !== row) list.insertBefore(row, list.children[place]);
  }
  for (const row of unusedRows.values()) row.remove();
}

function renderSuggestions({ board, draft, focus }) {
  function choiceOf(key) {
    const suggestion = board.suggestions.get(key);
    return {
      key,
      digit: board.digitOf(key),
      label: suggestion.label,
      remark: suggestion.id ? suggestion.note : words.new,
      probability: suggestion.probability,
      checked: draft.has(key),
      rejected: draft.state.rejected.includes(key),
      focused: key === focus.key,
    };
  }
  renderChoices($("#numbered"), board.numbered.map(choiceOf));
  renderChoices($("#further"), board.further.map(choiceOf));
  $("#further-part").hidden = !board.further.length;
}

function renderCategories({ card, board, draft }) {
  function choiceOf(id, place) {
    const labels = draft.leadingTo(id);
    return {
      key: id,
      digit: place < CATEGORIES_WITH_A_KEY ? `⇧${place + 1}` : "",
      label: board.categoryNames.get(id),
      remark: labels.length ? `${words.from} ${labels.join("; ")}` : "",
      probability: board.categoryChances[id],
      checked: draft.hasCategory(id),
      rejected: draft.state.categories[id] === false,
    };
  }
  board.addCategoryRows(draft);
  $("#categories-part").hidden = !card.all_categories.length;
  renderChoices($("#categories"), board.categories.map(choiceOf));

  // Beside the header too, since the list can be out of sight when Enter is pressed.
  const tickedNames = board.tickedCategories(draft).map((id) => board.categoryNames.get(id));
  const chips = tickedNames.map((name) => element("span", { className: "chip" }, name));
  $("#published-categories").hidden = !card.all_categories.length;
  $("#published-categories .chips").replaceChildren(...chips);

  const prompt = $("#add-category option");
  const unlisted = card.all_categories.filter(({ id }) => !board.categories.includes(id));
  $("#add-category").replaceChildren(prompt, ...unlisted.map(({ id, name }) => new Option(name, id)));
}

/**
 * @param {Review} review
 * @param {HeaderStyle} style
 */
export function render(review, style) {
  for (const entry of review.draft.header) review.board.addRow(entry);
  renderHeader(review, style);
  renderSuggestions(review);
  renderCategories(review);
  renderEvidence(review, review.focus.key);
}
