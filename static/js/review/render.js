// Draws the screen from the card, the board and the draft. Everything that people wrote goes in as text.
import { $, clone, element } from "../dom.js";

export const words = $("#words").dataset;
const percent = new Intl.NumberFormat(document.documentElement.lang, { style: "percent" });

new ResizeObserver(([{ target }]) => $("main").style.setProperty("--top-height", `${target.offsetHeight}px`)).observe(
  $(".bench-top"),
);

/** An entry as the server will write it; see Vocabulary.written and Vocabulary.entry. */
function written({ label, qualifies, typed }, style) {
  if (style.upper) return label.toUpperCase();
  const [first, rest] = [label[0], label.slice(1)];
  if (!qualifies) return first.toUpperCase() + rest;
  const lowered = typed
    ? /^\p{Ll}/u.test(typed) && !/^\p{Lu}/u.test(rest)
    : /\p{Ll}/u.test(rest) && !/[\p{Lu}\d]/u.test(rest);
  return lowered ? first.toLowerCase() + rest : label;
}

/** The header's text in pieces: for each entry, what comes before it and the entry itself. */
const pieces = (header, style) =>
  header.map((entry, place) => [
    place ? (entry.qualifies ? style.qualifier : style.between) : "",
    written(entry, style),
  ]);

export function headerText(header, style) {
  const text = pieces(header, style).flat().join("");
  return text && !text.endsWith(".") ? `${text}.` : text;
}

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

/** Room for the header as it is now and a line more. */
export function fitHeader() {
  const header = $("#header");
  header.classList.toggle("long", header.textContent.length > 220);
  header.style.setProperty("--header-height", "auto");
  const line = parseFloat(getComputedStyle(header).lineHeight);
  header.style.setProperty(
    "--header-height",
    `${Math.max(Math.round(header.scrollHeight / line), 1) * line + line + 2}px`,
  );
}

export function renderEmpty({ reasons, skipped }) {
  delete $("main").dataset.card;
  $("#empty").hidden = false;
  $("#empty div").replaceChildren(...reasons.map((reason) => element("p", {}, reason)));
  $("[data-do=unskip]").hidden = !skipped;
}

function renderHeader({ draft, focus }, style) {
  const nodes = pieces(draft.header, style).flatMap(([before, text], place) => {
    const entry = draft.header[place];
    const span = element("span", { className: "entry", title: entry.id ? "" : words.new }, text);
    span.classList.toggle("qualifier", entry.qualifies);
    span.classList.toggle("new", !entry.id);
    span.classList.toggle("focused", place === focus.place);
    span.dataset.place = place;
    return [before, span];
  });
  $("#header").replaceChildren(...nodes, ...(nodes.length && !nodes.at(-1).textContent.endsWith(".") ? ["."] : []));
  for (const button of document.querySelectorAll("[data-needs-entry]")) button.disabled = focus.place < 0;
}

/** Update a list of choices in place, so that the row in focus or under the pointer is never replaced. */
function renderChoices(list, choices) {
  const rows = new Map([...list.children].map((row) => [row.choice, row]));
  choices.forEach(({ key, digit, label, remark, probability, checked, rejected, focused }, place) => {
    const row = rows.get(key) ?? Object.assign(clone("choice"), { choice: key });
    rows.delete(key);
    row.setAttribute("aria-checked", checked);
    row.classList.toggle("rejected", rejected);
    row.classList.toggle("focused", Boolean(focused));
    $("kbd", row).textContent = digit;
    $(".label", row).textContent = label;
    $("small", row).textContent = remark ?? "";
    $(".chance span", row).textContent = probability == null ? "" : percent.format(Math.min(probability, 0.99));
    Object.assign($("meter", row), { value: probability ?? 0, hidden: probability == null });
    if (list.children[place] !== row) list.insertBefore(row, list.children[place]);
  });
  for (const row of rows.values()) row.remove();
}

function renderSuggestions({ board, draft, focus }) {
  const choice = (key) => {
    const { id, label, note, probability } = board.known.get(key);
    const remark = id ? note : words.new;
    const state = { checked: draft.has(key), rejected: draft.state.rejected.includes(key), focused: key === focus.key };
    return { key, digit: board.digitOf(key), label, remark, probability, ...state };
  };
  renderChoices($("#numbered"), board.numbered.map(choice));
  renderChoices($("#further"), board.further.map(choice));
  $("#further-part").hidden = !board.further.length;
}

function renderCategories({ card, board, draft }) {
  board.showCategories(draft);
  for (const part of [$("#categories-part"), $("#published-categories")]) part.hidden = !card.all_categories.length;
  renderChoices(
    $("#categories"),
    board.categories.map((id, place) => ({
      key: id,
      digit: place < 9 ? `⇧${place + 1}` : "",
      label: board.categoryNames.get(id),
      remark: draft.leadingTo(id).length ? `${words.from} ${draft.leadingTo(id).join("; ")}` : "",
      probability: board.categoryChances[id],
      checked: draft.hasCategory(id),
      rejected: draft.state.categories[id] === false,
    })),
  );
  // Beside the header too, since the list can be out of sight when Enter is pressed.
  const chips = board
    .tickedCategories(draft)
    .map((id) => element("span", { className: "chip" }, board.categoryNames.get(id)));
  $("#published-categories .chips").replaceChildren(...chips);
  const others = card.all_categories.filter(({ id }) => !board.categories.includes(id));
  $("#add-category").replaceChildren($("#add-category option"), ...others.map(({ id, name }) => new Option(name, id)));
}

/** The ementa with passages marked. Their offsets count code points, as Python does. */
function renderEmenta(text, passages) {
  const characters = passages.length ? Array.from(text) : [];
  const paragraphs = [element("p")];
  const append = (piece, marked) =>
    piece.split("\n").forEach((line, number) => {
      if (number) paragraphs.push(element("p"));
      paragraphs.at(-1).append(marked ? element("mark", {}, line) : line);
    });
  let done = 0;
  for (const [start, end] of passages) {
    append(characters.slice(done, Math.max(start, done)).join(""), false);
    append(characters.slice(Math.max(start, done), end).join(""), true);
    done = Math.max(done, end);
  }
  append(passages.length ? characters.slice(done).join("") : text, false);
  $("#ementa").replaceChildren(...paragraphs);
}

let evidenceShown = [];

export function renderEvidence({ card, board }, key) {
  const verbete = board.known.get(key);
  if (evidenceShown[0] === card && evidenceShown[1] === verbete) return;
  evidenceShown = [card, verbete];
  renderEmenta(card.ementa, verbete?.passages ?? []);
  $("#similar").hidden = !verbete?.similar.length;
  $("#similar h2 span").textContent = verbete?.label ?? "";
  $("#similar div").replaceChildren(
    ...(verbete?.similar ?? []).map((id) => {
      const [{ title, url, header, excerpt }, example] = [board.similar[id], clone("example")];
      Object.assign($("a", example), { href: url, textContent: title });
      $(".header-text", example).textContent = header;
      $(".reading", example).textContent = excerpt;
      return example;
    }),
  );
}

export function render(review, style) {
  for (const entry of review.draft.header) review.board.show(entry);
  renderHeader(review, style);
  renderSuggestions(review);
  renderCategories(review);
  renderEvidence(review, review.focus.key);
}

export function say(text) {
  $("#status").textContent = text;
}

/** Show a notice in place of the last one of its name, or remove that if there is no content. */
export function notice(name, tone, ...content) {
  $(`#alerts [data-name=${name}]`)?.remove();
  if (!content[0]) return;
  const made = element("p", { className: `notice ${tone}` }, ...content);
  made.dataset.name = name;
  $("#alerts").append(made);
}
