// Small behaviours that any page can ask for with a data attribute.
import { isTyping } from "./dom.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ((event.submitter?.formMethod || form.method) !== "post") return;
  // Showing a page afresh changes nothing, so it must not stop the click that follows it.
  if (event.submitter?.name === "refresh") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) event.preventDefault();
  else if (!event.defaultPrevented) form.setAttribute("aria-busy", "true");
});

// The browser may restore a page from its cache just as it was left.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
});

// A button with data-key is pressed by that key.
document.addEventListener("keydown", (event) => {
  if (isTyping(event) || event.repeat) return;
  [...document.querySelectorAll("[data-key]")]
    .find((button) => button.dataset.key === event.key.toLowerCase())
    ?.click();
});

// A field with data-complete fills its list with the verbetes that match what is typed.
document.addEventListener("input", async ({ target }) => {
  if (!target.dataset.complete) return;
  const typed = target.value;
  const { matches } = await (await fetch(`${target.dataset.complete}?${new URLSearchParams({ q: typed })}`)).json();
  if (target.value === typed) target.list.replaceChildren(...matches.map(({ label }) => new Option(typed, label)));
});

document.addEventListener("change", (event) => event.target.closest("[data-submit-on-change]")?.requestSubmit());

// A text field changes as the pointer goes down on a button, and a new page then would lose that click.
document.addEventListener("change", ({ target }) => {
  const form = target.closest("[data-refresh-on-choice]");
  if (form && target.matches("select, [type=checkbox]")) form.requestSubmit(form.querySelector("[name=refresh]"));
});

// A checkbox with data-ticks stands for all of those that have the given name.
document.addEventListener("change", ({ target }) => {
  if (target.type !== "checkbox" || !target.form) return;
  const boxes = [...target.form.querySelectorAll("[type=checkbox]")];
  for (const box of boxes) {
    if (box.name && box.name === target.dataset.ticks) box.checked = target.checked;
    else if (!target.checked && [target.name, target.dataset.ticks].includes(box.dataset.ticks ?? null))
      box.checked = false;
  }
});

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.querySelector(button.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  button.textContent = button.dataset.copied;
});
