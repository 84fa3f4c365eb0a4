// The header as text, and as it stands at the top of the screen.
import { $, element } from "../dom.js";
import { words } from "./messages.js";

/** @import { Entry, HeaderStyle, Review } from "./types.js" */

const LONG_HEADER_CHARACTERS = 220;
const BORDER_PIXELS = 2;

/** A qualifier's letter case is the server's to decide. */
function entryText(entry, style) {
  if (style.upper) return entry.label.toUpperCase();
  if (entry.qualifies) return entry.as_qualifier ?? entry.label;
  return entry.label[0].toUpperCase() + entry.label.slice(1);
}

function separatorBefore(entry, place, style) {
  if (place === 0) return "";
  return entry.qualifies ? style.qualifier : style.between;
}

function finalStop(text) {
  return text && !text.endsWith(".") ? "." : "";
}

/**
 * @param {Entry[]} header
 * @param {HeaderStyle} style
 */
export function headerText(header, style) {
  const pieces = header.map((entry, place) => separatorBefore(entry, place, style) + entryText(entry, style));
  const text = pieces.join("");
  return text + finalStop(text);
}

/** @param {Review} review */
export function renderHeader({ draft, focus }, style) {
  const nodes = draft.header.flatMap((entry, place) => {
    const title = entry.id ? "" : words.new;
    const span = element("span", { className: "entry", title }, entryText(entry, style));
    span.classList.toggle("qualifier", entry.qualifies);
    span.classList.toggle("new", !entry.id);
    span.classList.toggle("focused", place === focus.place);
    span.dataset.place = place;
    return [separatorBefore(entry, place, style), span];
  });
  const stop = finalStop(nodes.at(-1)?.textContent);
  if (stop) nodes.push(stop);
  $("#header").replaceChildren(...nodes);
  for (const button of document.querySelectorAll("[data-needs-entry]")) button.disabled = focus.place < 0;
}

/** Make room for the header as it stands and a line more, so that adding to it moves nothing. */
export function fitHeader() {
  const header = $("#header");
  header.classList.toggle("long", header.textContent.length > LONG_HEADER_CHARACTERS);
  header.style.setProperty("--header-height", "auto");
  const lineHeight = parseFloat(getComputedStyle(header).lineHeight);
  const lines = Math.max(Math.round(header.scrollHeight / lineHeight), 1);
  header.style.setProperty("--header-height", `${(lines + 1) * lineHeight + BORDER_PIXELS}px`);
  // Lines break elsewhere once the page's own font has come.
  if (document.fonts.status === "loading") document.fonts.ready.then(fitHeader);
}
