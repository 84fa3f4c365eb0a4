// What the screen tells the editor: the status line, and the notices above the decision.
import { $, element } from "../dom.js";

/** The page's translated messages, by name. */
export const words = $("#words").dataset;

export function say(text) {
  $("#status").textContent = text;
}

/** Show a notice in place of the last one of its name, or remove that if there is no content. */
export function notice(name, tone, ...content) {
  $(`#alerts [data-name=${name}]`)?.remove();
  if (!content[0]) return;
  const paragraph = element("p", { className: `notice ${tone}` }, ...content);
  paragraph.dataset.name = name;
  $("#alerts").append(paragraph);
}
