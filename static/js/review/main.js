// What each key and button of the editor's screen does.
import { $, isTyping } from "../dom.js";
import { currentPaste, keepPaste } from "../pastes.js";
import { setUpAdder } from "./adder.js";
import { askFlag, askHeader, showHelp } from "./dialogs.js";
import { Draft, keyOf } from "./draft.js";
import { meansApproval } from "./presses.js";
import { headerText, notice, renderEmpty, renderEvidence, say, words } from "./render.js";
import { pastedSubject, Session } from "./session.js";

const setup = JSON.parse($("#setup").textContent);
const session = new Session(setup);
const PARSED_STYLE = { between: ". ", qualifier: " – ", upper: false };

/** Wraps something done to the open decision. With `listens`, the model then re-ranks the rest. */
const edit =
  (work, listens = false) =>
  (...given) => {
    if (!session.review || session.busy) return;
    work(session.review, ...given);
    if (listens) notice("empty");
    session.draw();
    if (listens) session.rerank();
  };
const move = (work) => () => session.step(() => session.review && work(session.review));

function focusOn(review, key, place = review.draft.placeOf(key)) {
  review.focus = { key, place };
}

const toggle = edit((review, key) => {
  if (key == null) return;
  review.draft.has(key) ? review.draft.reject(key) : review.draft.accept(review.board.known.get(key));
  focusOn(review, key);
}, true);

const toggleCategory = edit(({ draft }, id) => id != null && draft.judge(id, !draft.hasCategory(id)));

const undo = edit((review) => {
  review.draft.undo();
  focusOn(review, review.focus.key);
}, true);

const shift = (step) =>
  edit(({ draft, focus }) => {
    if (focus.place >= 0) focus.place = draft.move(focus.place, step);
  });

const along = (step) =>
  edit((review) => {
    const { header } = review.draft;
    const place =
      review.focus.place < 0
        ? step > 0
          ? 0
          : header.length - 1
        : (review.focus.place + step + header.length) % header.length;
    if (header.length) focusOn(review, keyOf(header[place]), place);
  });

const down = (step) => () => {
  edit((review) => {
    const { rows } = review.board;
    const place = rows.indexOf(review.focus.key);
    focusOn(review, rows.at(place < 0 ? Math.min(step, 0) : (place + step) % rows.length));
  })();
  $(".choice.focused")?.focus();
};

const actions = {
  approve: move(() => session.approve()),
  skip: move(({ card }) => card.uuid && session.skip()),
  back: () => session.step(() => session.back()),
  unskip: () =>
    session.step(() => {
      session.skipped = [];
      return session.open();
    }),
  flag: move(async ({ card }) => {
    if (!card.uuid || !(await askFlag(card.uuid))) return;
    await session.skip();
    say(`✓ ${words.flagged}: ${card.title}`);
  }),
  type: move(async (review) => {
    const header = await askHeader(headerText(review.draft.header, PARSED_STYLE));
    if (!header) return;
    review.draft.replace(header);
    focusOn(review, null);
    session.draw();
    session.rerank();
  }),
  copy: move(async ({ draft }) => {
    await navigator.clipboard.writeText(headerText(draft.header, setup.style));
    say(`✓ ${words.copied}`);
  }),
  toggle: () => toggle(session.review?.focus.key),
  reject: edit((review) => {
    if (review.focus.key != null) review.draft.reject(review.focus.key);
    focusOn(review, review.focus.key);
  }, true),
  // With nothing to undo here, what the editor regrets is the last approval or skip.
  undo: () => (session.review?.draft.earlier.length ? undo() : actions.back()),
  qualify: edit(({ draft, focus }) => draft.qualify(focus.place)),
  unfocus: edit((review) => focusOn(review, null)),
  earlier: shift(-1),
  later: shift(1),
  left: along(-1),
  right: along(1),
  up: down(-1),
  down: down(1),
  add: () => $("#add").focus(),
  help: showHelp,
};

// The letters are the initials of the Portuguese words: pular, voltar, sinalizar, texto, copiar, adicionar.
const KEYS = {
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
const SHIFTED = { ArrowLeft: "earlier", ArrowRight: "later" };

document.addEventListener("keydown", (event) => {
  if (isTyping(event)) return;
  // On a link or a button that was tabbed to, Enter and Space keep their meaning. On a suggestion, Space does.
  const control = event.target.closest("a, button, summary");
  if (control && (event.key === " " || (event.key === "Enter" && !control.matches(".choice")))) return;
  // By position, since what Shift makes of a digit depends on the keyboard's layout.
  const digit = /^Digit(\d)$/.exec(event.code)?.[1] ?? /^\d$/.exec(event.key)?.[0];
  const name =
    (event.shiftKey && SHIFTED[event.key]) || KEYS[event.key.length === 1 ? event.key.toLowerCase() : event.key];
  if (!digit && !name) return;
  event.preventDefault();
  if (event.repeat && !event.key.startsWith("Arrow")) return;
  if (name === "approve" && !meansApproval()) return;
  if (control && name !== "up" && name !== "down") control.blur();
  if (!digit) actions[name]();
  else if (event.shiftKey) toggleCategory(session.review?.board.categories[digit - 1]);
  else toggle(session.review?.board.keyOfDigit(Number(digit)));
});

$("main").addEventListener("click", (event) => {
  const [button, choice, entry] = ["[data-do]", ".choice", ".entry"].map((selector) => event.target.closest(selector));
  if (event.detail) (button ?? choice)?.blur(); // after a mouse click, Enter still approves
  if (button?.dataset.do === "approve" && event.detail > 1) return; // a double click
  if (button?.dataset.do === "approve" && !event.detail && !meansApproval()) return; // Enter, on the button
  if (button) actions[button.dataset.do]();
  else if (choice) (choice.closest("#categories") ? toggleCategory : toggle)(choice.choice);
  else if (entry)
    edit((review, place) => focusOn(review, keyOf(review.draft.header[place]), place))(Number(entry.dataset.place));
});

for (const list of [$("#numbered"), $("#further")]) {
  list.addEventListener("focusin", (event) => edit((review) => focusOn(review, event.target.choice))());
  list.addEventListener("pointermove", (event) =>
    renderEvidence(session.review, event.target.closest(".choice")?.choice),
  );
}

$("#add-category").addEventListener("change", ({ target }) => {
  const id = Number(target.value);
  edit(({ draft }) => draft.judge(id, true))();
  target.blur();
});

setUpAdder({
  expected: () =>
    [...session.review.board.known.values()]
      .filter((each) => each.probability)
      .sort((one, other) => other.probability - one.probability)
      .map(keyOf),
  add: edit((review, verbete) => {
    review.draft.accept(verbete);
    focusOn(review, keyOf(verbete));
  }, true),
  fail: (failure) => session.fail(failure),
});

function openPaste(paste) {
  if (paste?.saved) return location.replace(`/acordaos/${paste.saved}/`);
  if (!paste) {
    say("");
    return renderEmpty({ reasons: [words.noPaste] });
  }
  for (const field of document.querySelectorAll("[data-paste]")) {
    field.value = paste[field.dataset.paste] ?? "";
    field.addEventListener("input", () => keepPaste(Object.assign(paste, { [field.dataset.paste]: field.value })));
  }
  session.step(() => session.open(pastedSubject(paste.text)));
}

Draft.forgetOld();
if (location.pathname.endsWith("/pasted/")) {
  openPaste(currentPaste());
} else {
  session.step(() => session.open(setup.uuid ? { uuid: setup.uuid } : {}));
}
