// The questions that the editor's screen asks in a dialog. Their markup is in templates/review/dialogs.html.
import { $, element } from "../dom.js";
import { ignoreSecondEnter } from "./presses.js";
import { words } from "./messages.js";
import { post } from "./server.js";

/** @import { Entry } from "./types.js" */

/** In a dialog's text area Enter applies, and Shift+Enter starts a line. */
function applyOnEnter(event) {
  if (event.key !== "Enter" || event.shiftKey || !event.target.matches("textarea")) return;
  event.preventDefault();
  const form = event.currentTarget;
  if (!event.repeat) form.requestSubmit($("[value=apply]", form));
}

/**
 * Show a dialog until a button closes it.
 * @param {() => Promise<boolean>} [apply] Runs when the "apply" button is pressed, and says whether to close.
 * @returns {Promise<string>} The value of the button that closed it, or "" if it was cancelled.
 */
function ask(selector, apply) {
  const dialog = $(selector);
  const form = $("form", dialog);
  dialog.returnValue = "";
  form.onkeydown = applyOnEnter;
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      ignoreSecondEnter();
      document.activeElement.blur();
      resolve(dialog.returnValue);
    };
    form.onsubmit = async (event) => {
      // The close event comes a moment after the dialog has closed, and a second Enter could come before it.
      ignoreSecondEnter();
      if (event.submitter.value !== "apply") return;
      event.preventDefault();
      try {
        const mayClose = await apply();
        if (!mayClose) return;
        ignoreSecondEnter();
        dialog.close("apply");
      } catch (failure) {
        reject(failure);
        dialog.close();
      }
    };
  });
}

export function showHelp() {
  return ask("#help-dialog");
}

function newVerbeteItem({ label, near }) {
  const nearMatches = near.length ? ` (${words.near}: ${near.join("; ")})` : "";
  return element("li", {}, element("strong", {}, label), nearMatches);
}

/**
 * Let the editor type the header. New verbetes are shown with their near matches before they are taken.
 * @returns {Promise<Entry[] | null>} Null if the editor cancels.
 */
export async function askHeader(currentText) {
  const field = $("#typed");
  const warning = $("#typed-new");
  let header;
  let textWarnedAbout;

  async function parseAndWarn() {
    const answer = await post("parse", { text: field.value });
    header = answer.header;
    const newEntries = header.filter((entry) => !entry.id);
    if (!newEntries.length || textWarnedAbout === field.value) return true;
    textWarnedAbout = field.value;
    warning.hidden = false;
    $("ul", warning).replaceChildren(...newEntries.map(newVerbeteItem));
    return false;
  }

  // If the server fails, `unsentFor` stays set, and what was typed is still there the next time.
  if (field.dataset.unsentFor !== currentText) field.value = currentText;
  field.dataset.unsentFor = currentText;
  warning.hidden = true;
  const button = await ask("#type-dialog", parseAndWarn);
  delete field.dataset.unsentFor;
  return button === "apply" ? header : null;
}

/** Let the editor flag a decision for a colleague, and say whether they did. */
export async function askAndFlag(uuid) {
  async function sendFlag() {
    const comment = $("#comment").value;
    const colleague = $("#colleague").value || null;
    await post("flag", { uuid, comment, colleague });
    return true;
  }

  const button = await ask("#flag-dialog", sendFlag);
  $("#comment").value = "";
  return button === "apply";
}

function changeElements({ who, field, now }) {
  const fieldName = field ? element("strong", {}, `${field}: `) : "";
  return [element("dt", {}, who), element("dd", {}, fieldName, now)];
}

/**
 * Ask whose work stands after a clash. No button has the focus, so Enter chooses neither.
 * @param {Array<{who: string, field: string, now: string}>} changes What others have changed meanwhile.
 * @returns {Promise<"mine" | "theirs" | "">} Empty if the editor has not said.
 */
export function askWhoseWorkStands(changes) {
  $("#stale-dialog dl").replaceChildren(...changes.flatMap(changeElements));
  return ask("#stale-dialog");
}
