// Why a verbete is suggested: its passages in the ementa, and similar decisions that have it.
import { $, clone, element } from "../dom.js";

/** @import { Review, VerbeteKey } from "./types.js" */

let shownCard = null;
let shownSuggestion = null;

/** The text in pieces, each a passage or what lies between two. Offsets count code points, as Python does. */
function piecesOf(text, passages) {
  if (!passages.length) return [{ text, isMarked: false }];
  const characters = Array.from(text);
  const between = (start, end) => characters.slice(start, end).join("");
  const pieces = [];
  let reached = 0;
  for (const [start, end] of passages) {
    const markStart = Math.max(start, reached);
    pieces.push({ text: between(reached, markStart), isMarked: false });
    pieces.push({ text: between(markStart, end), isMarked: true });
    reached = Math.max(reached, end);
  }
  pieces.push({ text: between(reached), isMarked: false });
  return pieces;
}

function renderEmenta(text, passages) {
  const paragraphs = [element("p")];
  for (const piece of piecesOf(text, passages)) {
    for (const [index, line] of piece.text.split("\n").entries()) {
      if (index > 0) paragraphs.push(element("p"));
      paragraphs.at(-1).append(piece.isMarked ? element("mark", {}, line) : line);
    }
  }
  $("#ementa").replaceChildren(...paragraphs);
}

function exampleOf({ title, url, header, excerpt }) {
  const example = clone("example");
  Object.assign($("a", example), { href: url, textContent: title });
  $(".header-text", example).textContent = header;
  $(".reading", example).textContent = excerpt;
  return example;
}

/**
 * @param {Review} review
 * @param {VerbeteKey | null} key With none, the ementa is shown unmarked.
 */
export function renderEvidence({ card, board }, key) {
  const suggestion = board.suggestions.get(key);
  if (shownCard === card && shownSuggestion === suggestion) return;
  shownCard = card;
  shownSuggestion = suggestion;
  renderEmenta(card.ementa, suggestion?.passages ?? []);
  const similarIds = suggestion?.similar ?? [];
  $("#similar").hidden = !similarIds.length;
  $("#similar h2 span").textContent = suggestion?.label ?? "";
  $("#similar div").replaceChildren(...similarIds.map((id) => exampleOf(board.similar[id])));
}
