// Small behaviours that any page can ask for with a data attribute.
import { $, isTyping } from "./dom.js";

/** A form is posted only once, and only after a yes to any question in data-confirm. */
function guardPost(event) {
  const form = event.target;
  const button = event.submitter;
  const method = button?.formMethod || form.method;
  if (method !== "post") return;
  // Showing a page afresh changes nothing, so it must not stop the click that follows it.
  if (button?.name === "refresh") return;
  const question = button?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) event.preventDefault();
  if (!event.defaultPrevented) form.setAttribute("aria-busy", "true");
}

/** The browser may restore a page from its cache just as it was left, with a form still busy. */
function releaseForms() {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
}

/** A button with data-key is pressed by that key. */
function pressByKey(event) {
  if (isTyping(event) || event.repeat) return;
  const buttons = [...document.querySelectorAll("[data-key]")];
  buttons.find((button) => button.dataset.key === event.key.toLowerCase())?.click();
}

/** A field with data-complete fills its list with the verbetes that match what is typed. */
async function offerCompletions({ target: field }) {
  if (!field.dataset.complete) return;
  const typed = field.value;
  const response = await fetch(`${field.dataset.complete}?${new URLSearchParams({ q: typed })}`);
  const { matches } = await response.json();
  if (field.value !== typed) return;
  // The browser hides an option that lacks what was typed, so each has that as its text.
  field.list.replaceChildren(...matches.map((match) => new Option(typed, match.label)));
}

/** A form with data-submit-on-change needs no button. */
function submitOnChange({ target: field }) {
  field.closest("[data-submit-on-change]")?.requestSubmit();
}

/**
 * A form with data-refresh-on-choice is shown afresh when a list or a checkbox changes.
 * A text field is left out: it changes as the pointer goes down on a button, and a new page would lose that click.
 */
function refreshOnChoice({ target: field }) {
  const form = field.closest("[data-refresh-on-choice]");
  if (form && field.matches("select, [type=checkbox]")) form.requestSubmit($("[name=refresh]", form));
}

/** A checkbox with data-ticks stands for all of those that have the given name. */
function tickGroup({ target: changed }) {
  if (changed.type !== "checkbox" || !changed.form) return;
  const group = changed.dataset.ticks;
  for (const box of changed.form.querySelectorAll("[type=checkbox]")) {
    if (group && box.name === group) box.checked = changed.checked;
    const standsForChanged = box.dataset.ticks && [changed.name, group].includes(box.dataset.ticks);
    if (standsForChanged && !changed.checked) box.checked = false;
  }
}

function closeOtherMenus({ target }) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(target);
}

/** A button with data-copy copies the field that it names, and then reads as data-copied says. */
async function copyField({ target }) {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const field = $(button.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  button.textContent = button.dataset.copied;
}

addEventListener("pageshow", releaseForms);
document.addEventListener("submit", guardPost);
document.addEventListener("keydown", pressByKey);
document.addEventListener("input", offerCompletions);
document.addEventListener("change", submitOnChange);
document.addEventListener("change", refreshOnChoice);
document.addEventListener("change", tickGroup);
document.addEventListener("click", closeOtherMenus);
document.addEventListener("click", copyField);
