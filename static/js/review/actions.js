// What an editor can do on the screen. main.js says which key or click does which.
import { $ } from "../dom.js";
import { askAndFlag, askHeader, showHelp } from "./dialogs.js";
import { keyOf } from "./draft.js";
import { headerText } from "./header.js";
import { notice, say, words } from "./messages.js";
import { session } from "./session.js";

/** @import { HeaderStyle, Review } from "./types.js" */

/** @type {HeaderStyle} The style in which the server parses a typed header, whatever the site's own is. */
const TYPING_STYLE = { between: ". ", qualifier: " – ", upper: false };

const canEdit = () => session.review !== null && !session.isBusy;

/**
 * Change the open decision and draw it.
 * @param {(review: Review) => void} change
 */
function edit(change) {
  if (!canEdit()) return;
  change(session.review);
  session.draw();
}

/** As `edit`, for a change in which verbetes are accepted. The model then ranks the rest again. */
function editVerbetes(change) {
  if (!canEdit()) return;
  change(session.review);
  // Given no text, this removes the notice that the header is empty.
  notice("empty");
  session.draw();
  session.rerank();
}

/** Do something to the open decision that waits for the server or a dialog. */
function runOnReview(work) {
  session.runExclusively(async () => {
    if (session.review) await work(session.review);
  });
}

function setFocus(review, key, place = review.draft.placeOf(key)) {
  review.focus = { key, place };
}

/** One step along a list that wraps around. From nowhere, which is -1, a step leads to the first or the last. */
function stepAround(index, step, length) {
  if (index < 0) return step > 0 ? 0 : length - 1;
  return (index + step + length) % length;
}

export function focusVerbete(key) {
  edit((review) => setFocus(review, key));
}

export function focusEntry(place) {
  edit((review) => setFocus(review, keyOf(review.draft.header[place]), place));
}

function focusAlongHeader(step) {
  edit((review) => {
    const header = review.draft.header;
    if (!header.length) return;
    const place = stepAround(review.focus.place, step, header.length);
    setFocus(review, keyOf(header[place]), place);
  });
}

function focusAlongSuggestions(step) {
  edit((review) => {
    const rows = review.board.rows;
    const index = stepAround(rows.indexOf(review.focus.key), step, rows.length);
    setFocus(review, rows[index]);
  });
  $(".choice.focused")?.focus();
}

export function addVerbete(verbete) {
  editVerbetes((review) => {
    review.draft.accept(verbete);
    setFocus(review, keyOf(verbete));
  });
}

/** The key is missing when no verbete is in focus, or none has the digit that was pressed. */
export function toggleVerbete(key) {
  editVerbetes((review) => {
    if (key == null) return;
    if (review.draft.has(key)) review.draft.reject(key);
    else review.draft.accept(review.board.suggestions.get(key));
    setFocus(review, key);
  });
}

function rejectFocused() {
  editVerbetes((review) => {
    const key = review.focus.key;
    if (key != null) review.draft.reject(key);
    setFocus(review, key);
  });
}

function moveFocused(step) {
  edit(({ draft, focus }) => {
    if (focus.place >= 0) focus.place = draft.move(focus.place, step);
  });
}

export function acceptCategory(categoryId) {
  edit(({ draft }) => draft.judgeCategory(categoryId, true));
}

export function toggleCategory(categoryId) {
  edit(({ draft }) => {
    if (categoryId != null) draft.judgeCategory(categoryId, !draft.hasCategory(categoryId));
  });
}

function goBack() {
  session.runExclusively(() => session.goBack());
}

function undo() {
  // With nothing to undo here, what the editor regrets is the last approval or skip.
  if (!session.review?.draft.canUndo) return goBack();
  editVerbetes((review) => {
    review.draft.undo();
    setFocus(review, review.focus.key);
  });
}

async function skip({ card }) {
  if (card.uuid) await session.skip();
}

async function flagAndSkip({ card }) {
  if (!card.uuid) return;
  const wasFlagged = await askAndFlag(card.uuid);
  if (!wasFlagged) return;
  await session.skip();
  say(`✓ ${words.flagged}: ${card.title}`);
}

async function typeHeader(review) {
  const currentText = headerText(review.draft.header, TYPING_STYLE);
  const header = await askHeader(currentText);
  if (!header) return;
  review.draft.replaceHeader(header);
  setFocus(review, null);
  session.draw();
  session.rerank();
}

async function copyHeader({ draft }) {
  await navigator.clipboard.writeText(headerText(draft.header, session.setup.style));
  say(`✓ ${words.copied}`);
}

/** By the names that a button's data-do and the tables of keys use. */
export const ACTIONS = {
  approve: () => runOnReview(() => session.approve()),
  skip: () => runOnReview(skip),
  flag: () => runOnReview(flagAndSkip),
  type: () => runOnReview(typeHeader),
  copy: () => runOnReview(copyHeader),
  back: goBack,
  unskip: () => session.runExclusively(() => session.goOverSkipped()),
  undo,
  add: () => $("#add").focus(),
  toggle: () => toggleVerbete(session.review?.focus.key),
  reject: rejectFocused,
  qualify: () => edit(({ draft, focus }) => draft.toggleQualifier(focus.place)),
  earlier: () => moveFocused(-1),
  later: () => moveFocused(1),
  left: () => focusAlongHeader(-1),
  right: () => focusAlongHeader(1),
  up: () => focusAlongSuggestions(-1),
  down: () => focusAlongSuggestions(1),
  unfocus: () => focusVerbete(null),
  help: showHelp,
};
