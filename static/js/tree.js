// Moving a concept: drag it onto a category or another concept, or press it and choose in a dialog.
import { $ } from "./dom.js";

const NO_CATEGORY = 0;
const POSITION_STORAGE_KEY = "tree-place";

const dialog = $("#move-dialog");
const form = $("form", dialog);
let draggedConcept = null;

function resetFormFor(concept) {
  form.reset();
  form.elements.concept.value = concept.dataset.concept;
}

function openDialog(event) {
  const concept = event.target.closest(".concept");
  if (!concept) return;
  resetFormFor(concept);
  form.elements.target.value = concept.closest("[data-category]")?.dataset.category ?? NO_CATEGORY;
  $("h2 span", dialog).textContent = concept.dataset.word;
  $("a", dialog).search = new URLSearchParams({ draft: "on", concept: concept.dataset.concept });
  dialog.showModal();
}

/** The category or other concept under the pointer, if a concept is being dragged. */
function dropZoneOf(event) {
  if (!draggedConcept) return null;
  // The target of a drag can be a text node, which has no `closest`.
  const zone = event.target.closest?.(".concept, [data-category]");
  return zone === draggedConcept ? null : zone;
}

function startDrag(event) {
  draggedConcept = event.target.closest?.(".concept");
  if (draggedConcept) event.dataTransfer.setData("text/plain", draggedConcept.dataset.word);
}

function unmarkDropZone() {
  $(".dropping")?.classList.remove("dropping");
}

function markDropZone(event) {
  unmarkDropZone();
  const zone = dropZoneOf(event);
  if (!zone) return;
  event.preventDefault();
  zone.classList.add("dropping");
}

function submitDrop(event) {
  const zone = dropZoneOf(event);
  if (!zone) return;
  event.preventDefault();
  resetFormFor(draggedConcept);
  form.elements.target.value = zone.dataset.category ?? NO_CATEGORY;
  form.elements.parent.value = zone.dataset.concept ?? "";
  form.requestSubmit();
}

function storePosition() {
  const position = { top: scrollY, movedConcept: form.elements.concept.value };
  sessionStorage.setItem(POSITION_STORAGE_KEY, JSON.stringify(position));
}

/** The page comes back after each move, and should be where it was, with the moved concept in focus. */
function restorePosition() {
  const position = JSON.parse(sessionStorage.getItem(POSITION_STORAGE_KEY));
  sessionStorage.removeItem(POSITION_STORAGE_KEY);
  if (!position?.movedConcept || $(".notice.error")) return;
  scrollTo(0, position.top);
  $(`[data-concept="${CSS.escape(position.movedConcept)}"]`)?.focus({ preventScroll: true });
}

document.addEventListener("click", openDialog);
document.addEventListener("dragstart", startDrag);
document.addEventListener("dragover", markDropZone);
document.addEventListener("dragend", unmarkDropZone);
document.addEventListener("drop", submitDrop);
form.addEventListener("submit", storePosition);
restorePosition();
