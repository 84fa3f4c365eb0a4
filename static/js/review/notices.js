// The notices above the decision: who else has it open, what it resembles, its flags, and what has gone wrong.
import { $, element } from "../dom.js";
import { notice, say, words } from "./messages.js";
import { Failure } from "./server.js";

/** @import { Card } from "./types.js" */

export function clearNotices() {
  $("#alerts").replaceChildren();
}

/** Say that another editor has the decision open or, given no name, stop saying so. */
export function showOtherEditor(name) {
  const text = name ? `${name} ${words.held}` : "";
  notice("held", "error", text);
}

function showTwin(twin) {
  const link = element("a", { href: twin.url, target: "_blank" }, twin.title);
  if (twin.hidden) notice("twin", "error", `${words.hiddenTwin} `, link);
  else notice("twin", "", `${words.twin} `, link);
}

/** @param {Card} card */
export function showCardNotices(card) {
  notice("model", "", card.notice);
  showOtherEditor(card.held_by);
  if (card.twin) showTwin(card.twin);
  for (const [index, flag] of card.flags.entries()) {
    notice(`flag${index}`, "", element("strong", {}, `${flag.author}: `), flag.comment);
  }
}

function signInLink() {
  const here = location.pathname + location.search;
  return element("a", { href: `${words.signInUrl}?next=${encodeURIComponent(here)}` }, words.signIn);
}

/** Tell the editor why a call to the server failed. Any other error is a bug, and is thrown again. */
export function showFailure(failure) {
  if (!(failure instanceof Failure)) throw failure;
  say("");
  if (failure.kind === "expired") notice("failure", "error", `${words.expired} `, signInLink());
  else notice("failure", "error", words[failure.kind] ?? failure.message);
}
