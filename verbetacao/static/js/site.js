// Small behaviours that any page can ask for with a data attribute.

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (form.hasAttribute("aria-busy") || (question && !confirm(question))) event.preventDefault();
  else if (!event.defaultPrevented) form.setAttribute("aria-busy", "true");
});

// The browser may restore a page from its cache just as it was left.
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("form[aria-busy]")) form.removeAttribute("aria-busy");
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
