import { $, element } from "../dom.js";
import { justChose } from "./presses.js";
import { words } from "./render.js";
import { post } from "./server.js";

/** Show a dialog until it is cancelled, or `apply` returns true. Resolves to the value of the button that closed it. */
function ask(id, apply = () => true) {
  const dialog = $(id);
  const form = $("form", dialog);
  dialog.returnValue = "";
  form.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || !event.target.matches("textarea")) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit($("[value=apply]", form));
  };
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      justChose();
      document.activeElement.blur();
      resolve(dialog.returnValue);
    };
    form.onsubmit = async (event) => {
      justChose(); // the dialog's closing is told only later
      if (event.submitter.value !== "apply") return;
      event.preventDefault();
      try {
        if (!(await apply())) return;
        justChose();
        dialog.close("apply");
      } catch (failure) {
        reject(failure);
        dialog.close();
      }
    };
  });
}

export const showHelp = () => ask("#help-dialog");

/** The header that the editor types, or null. New verbetes are shown with their near matches before they are taken. */
export async function askHeader(text) {
  const [field, warning] = [$("#typed"), $("#typed-new")];
  let header, warnedAbout;
  // What could not be sent last time is still there.
  if (field.dataset.unsentFor !== text) field.value = text;
  field.dataset.unsentFor = text;
  warning.hidden = true;
  const answer = await ask("#type-dialog", async () => {
    ({ header } = await post("parse", { text: field.value }));
    const unknown = header.filter((entry) => !entry.id);
    if (!unknown.length || warnedAbout === field.value) return true;
    warnedAbout = field.value;
    warning.hidden = false;
    $("ul", warning).replaceChildren(
      ...unknown.map(({ label, near }) =>
        element("li", {}, element("strong", {}, label), near.length ? ` (${words.near}: ${near.join("; ")})` : ""),
      ),
    );
    return false;
  });
  delete field.dataset.unsentFor;
  return answer ? header : null;
}

/** Whether the decision was flagged. */
export async function askFlag(uuid) {
  const answer = await ask("#flag-dialog", () =>
    post("flag", { uuid, comment: $("#comment").value, colleague: $("#colleague").value || null }),
  );
  $("#comment").value = "";
  return Boolean(answer);
}

/**
 * Whose work stands after a clash: "mine", "theirs", or empty if the editor has not said.
 * No button has the focus, so Enter chooses neither.
 */
export function askWhoseStands(changes) {
  $("#stale-dialog dl").replaceChildren(
    ...changes.flatMap(({ who, field, now }) => [
      element("dt", {}, who),
      element("dd", {}, field && element("strong", {}, `${field}: `), now),
    ]),
  );
  return ask("#stale-dialog");
}
