// Starts the editor's screen, and ties each key and click to its action.
import { $, isTyping } from "../dom.js";
import { currentPaste, storePaste } from "../pastes.js";
import {
  ACTIONS,
  acceptCategory,
  addVerbete,
  focusEntry,
  focusVerbete,
  toggleCategory,
  toggleVerbete,
} from "./actions.js";
import { setUpAdder } from "./adder.js";
import { discardOldDrafts } from "./draft.js";
import { showFailure } from "./notices.js";
import { admitEnter } from "./presses.js";
import { renderEvidence } from "./evidence.js";
import { say, words } from "./messages.js";
import { renderEmpty } from "./render.js";
import { pastedSubject, session } from "./session.js";

// The letters are the initials of the Portuguese words: pular, voltar, sinalizar, texto, copiar, adicionar.
const ACTION_OF_KEY = {
  Enter: "approve",
  p: "skip",
  v: "back",
  s: "flag",
  t: "type",
  c: "copy",
  " ": "toggle",
  x: "reject",
  Delete: "reject",
  z: "undo",
  q: "qualify",
  a: "add",
  "/": "add",
  "?": "help",
  Escape: "unfocus",
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
};
const ACTION_OF_SHIFTED_KEY = { ArrowLeft: "earlier", ArrowRight: "later" };

function actionNameOf(event) {
  if (event.shiftKey && event.key in ACTION_OF_SHIFTED_KEY) return ACTION_OF_SHIFTED_KEY[event.key];
  const isCharacter = event.key.length === 1;
  return ACTION_OF_KEY[isCharacter ? event.key.toLowerCase() : event.key];
}

/** The digit pressed, or null. The key's position comes first, as what Shift makes of a digit depends on the layout. */
function digitOf(event) {
  const match = /^Digit(\d)$/.exec(event.code) ?? /^(\d)$/.exec(event.key);
  return match ? Number(match[1]) : null;
}

/** On a link or a button that was tabbed to, Enter and Space keep their meaning. On a suggestion, only Space does. */
function pressesControl(event, control) {
  return event.key === " " || (event.key === "Enter" && !control.matches(".choice"));
}

function handleKey(event) {
  if (isTyping(event)) return;
  const control = event.target.closest("a, button, summary");
  if (control && pressesControl(event, control)) return;
  const digit = digitOf(event);
  const actionName = actionNameOf(event);
  if (digit === null && !actionName) return;
  event.preventDefault();
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  if (actionName === "approve" && !admitEnter()) return;
  if (actionName !== "up" && actionName !== "down") control?.blur();

  const board = session.review?.board;
  if (digit === null) ACTIONS[actionName]();
  else if (event.shiftKey) toggleCategory(board?.categories[digit - 1]);
  else toggleVerbete(board?.keyOfDigit(digit));
}

/** A double click approves only once, and so does a double press of Enter on the button. */
function admitApproval(clickCount) {
  if (clickCount === 0) return admitEnter();
  return clickCount === 1;
}

function handleClick(event) {
  const button = event.target.closest("[data-do]");
  const row = event.target.closest(".choice");
  const entry = event.target.closest(".entry");
  // It is zero when a key has pressed the button.
  const clickCount = event.detail;
  // What was clicked gives up the focus, so that Enter still approves.
  if (clickCount > 0) (button ?? row)?.blur();
  if (button?.dataset.do === "approve" && !admitApproval(clickCount)) return;

  if (button) ACTIONS[button.dataset.do]();
  else if (row?.closest("#categories")) toggleCategory(row.key);
  else if (row) toggleVerbete(row.key);
  else if (entry) focusEntry(Number(entry.dataset.place));
}

function showEvidenceUnderPointer(event) {
  const row = event.target.closest(".choice");
  renderEvidence(session.review, row?.key);
}

function addChosenCategory({ target: select }) {
  acceptCategory(Number(select.value));
  select.blur();
}

/** Fill the fields of a paste's details, and store whatever is typed in them. */
function bindPasteFields(paste) {
  for (const field of document.querySelectorAll("[data-paste]")) {
    const name = field.dataset.paste;
    field.value = paste[name] ?? "";
    field.addEventListener("input", () => {
      paste[name] = field.value;
      storePaste(paste);
    });
  }
}

function openPaste() {
  const paste = currentPaste();
  if (!paste) {
    say("");
    renderEmpty({ reasons: [words.noPaste] });
  } else if (paste.saved) {
    location.replace(`/acordaos/${paste.saved}/`);
  } else {
    bindPasteFields(paste);
    session.runExclusively(() => session.open(pastedSubject(paste.text)));
  }
}

function openFirstDecision() {
  const uuid = session.setup.uuid;
  const subject = uuid ? { uuid } : {};
  session.runExclusively(() => session.open(subject));
}

document.addEventListener("keydown", handleKey);
$("main").addEventListener("click", handleClick);
$("#add-category").addEventListener("change", addChosenCategory);
for (const list of [$("#numbered"), $("#further")]) {
  list.addEventListener("focusin", (event) => focusVerbete(event.target.key));
  list.addEventListener("pointermove", showEvidenceUnderPointer);
}
setUpAdder({ likelyKeys: () => session.review.board.likelyKeys(), onAdd: addVerbete, onFailure: showFailure });

discardOldDrafts();
if (location.pathname.endsWith("/pasted/")) openPaste();
else openFirstDecision();
