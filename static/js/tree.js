// Moving a concept: drag it onto a category or another concept, or press it and choose in a dialog.
import { $ } from "./dom.js";

const dialog = $("#move-dialog");
const form = $("form", dialog);
const PLACE = "tree-place";
let dragged = null;

function prepare(concept) {
  form.reset();
  form.elements.concept.value = concept.dataset.concept;
}

document.addEventListener("click", ({ target }) => {
  const concept = target.closest(".concept");
  if (!concept) return;
  prepare(concept);
  form.elements.target.value = concept.closest("[data-category]")?.dataset.category ?? 0;
  $("h2 span", dialog).textContent = concept.dataset.word;
  $("a", dialog).search = new URLSearchParams({ draft: "on", concept: concept.dataset.concept });
  dialog.showModal();
});

const dropZone = (event) => {
  const zone = dragged && event.target.closest?.(".concept, [data-category]");
  return zone === dragged ? null : zone;
};

document.addEventListener("dragstart", (event) => {
  dragged = event.target.closest?.(".concept");
  if (dragged) event.dataTransfer.setData("text/plain", dragged.dataset.word);
});
document.addEventListener("dragover", (event) => {
  const zone = dropZone(event);
  $(".dropping")?.classList.remove("dropping");
  if (!zone) return;
  event.preventDefault();
  zone.classList.add("dropping");
});
document.addEventListener("dragend", () => $(".dropping")?.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  const zone = dropZone(event);
  if (!zone) return;
  event.preventDefault();
  prepare(dragged);
  form.elements.target.value = zone.dataset.category ?? 0;
  form.elements.parent.value = zone.dataset.concept ?? "";
  form.requestSubmit();
});

// The page comes back after each move, and should be where it was, with the moved concept in focus.
form.addEventListener("submit", () =>
  sessionStorage.setItem(PLACE, JSON.stringify([scrollY, form.elements.concept.value])),
);
const [top, moved] = JSON.parse(sessionStorage.getItem(PLACE)) ?? [];
sessionStorage.removeItem(PLACE);
if (moved && !$(".notice.error")) {
  scrollTo(0, top);
  $(`[data-concept="${CSS.escape(moved)}"]`)?.focus({ preventScroll: true });
}
