// Small behaviours that any page can ask for with a data attribute.
import { isTyping } from "./dom.js";

document.addEventListener("submit", (event) => {
  const form = event.target;
  if ((event.submitter?.formMethod || form.method) !== "post") return;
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
  [...document.querySelectorAll("[data-key]")].find((button) => button.dataset.key === event.key.toLowerCase())?.click();
});

// A field with data-complete fills its list with the verbetes that match what is typed.
document.addEventListener("input", async ({ target }) => {
  if (!target.dataset.complete) return;
  const typed = target.value;
  const { matches } = await (await fetch(`${target.dataset.complete}?${new URLSearchParams({ q: typed })}`)).json();
  if (target.value === typed) target.list.replaceChildren(...matches.map(({ label }) => new Option(typed, label)));
});

document.addEventListener("change", (event) => event.target.closest("[data-submit-on-change]")?.requestSubmit());

document.addEventListener("click", async (event) => {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu.contains(event.target);
  const button = event.target.closest("[data-copy]");
  if (!button) return;
  const field = document.querySelector(button.dataset.copy);
  field.select();
  await navigator.clipboard.writeText(field.value);
  button.textContent = button.dataset.copied;
});
