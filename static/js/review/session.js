// Moving from one decision to the next, and everything that the server must hear of.
import { $ } from "../dom.js";
import { storePaste } from "../pastes.js";
import { Board } from "./board.js";
import { askWhoseWorkStands } from "./dialogs.js";
import { Draft } from "./draft.js";
import { clearNotices, showCardNotices, showFailure, showOtherEditor } from "./notices.js";
import { ignoreSecondEnter } from "./presses.js";
import { fitHeader } from "./header.js";
import { notice, say, words } from "./messages.js";
import { render, renderCard, renderEmpty } from "./render.js";
import { post } from "./server.js";

/** @import { Review, Setup } from "./types.js" */

const MINUTE_MS = 60_000;
const RENEW_LEASE_EVERY_MS = MINUTE_MS;
const IDLE_AFTER_MS = 20 * MINUTE_MS;
const MOST_SKIPPED_SENT = 2000;

/** A pasted text as the server takes it, with the details as they stand in their fields. */
export function pastedSubject(text) {
  const tribunal = $("#paste-tribunal").value;
  const processo = $("#paste-processo").value;
  const day = $("#paste-data").value || null;
  return { text, details: { tribunal, processo, day } };
}

/** The ids among these keys. A verbete that is not yet saved has none. */
const savedIds = (keys) => keys.filter(Number.isInteger);

/** @param {Review} review */
function submissionOf({ card, board, draft, openedAt }) {
  return {
    id: draft.state.id,
    version: draft.state.version,
    header: draft.header,
    rejected: savedIds(draft.state.rejected),
    proposed: card.proposed,
    categories: draft.state.categories,
    shown_categories: board.tickedCategories(draft),
    model: card.model,
    seconds: (performance.now() - openedAt) / 1000,
  };
}

class Session {
  /** @type {Review | null} */
  review = null;
  isBusy = false;
  #pathOnScreen = location.pathname;
  #skippedUuids = [];
  #visitedUuids = [];
  #lastActiveAt = Date.now();
  #rerankCount = 0;

  /** @param {Setup} setup */
  constructor(setup) {
    this.setup = setup;
    setInterval(() => this.#renewLease(), RENEW_LEASE_EVERY_MS);
    addEventListener("popstate", () => this.#followAddress());
    addEventListener("pagehide", () => this.#releaseLease());
  }

  /** The open decision's uuid. Null if it is a pasted one, or none is open. */
  get #uuid() {
    return this.review?.card.uuid ?? null;
  }

  /** What tells the server which decision is meant. */
  get #subject() {
    return this.#uuid ? { uuid: this.#uuid } : pastedSubject(this.review.card.ementa);
  }

  /** What the server needs to pick the next decision. */
  get #placeInQueue() {
    const skipped = this.#skippedUuids.slice(-MOST_SKIPPED_SENT);
    return { query: location.search.slice(1), since: this.setup.since, skipped };
  }

  draw() {
    this.#lastActiveAt = Date.now();
    render(this.review, this.setup.style);
  }

  /** Do one thing at a time: keys pressed while the server is answering do nothing. */
  async runExclusively(work) {
    if (this.isBusy) return;
    this.isBusy = true;
    $("main").setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (failure) {
      showFailure(failure);
    } finally {
      this.isBusy = false;
      $("main").removeAttribute("aria-busy");
      this.#followAddress();
    }
  }

  /** Open the given decision or pasted text, or else the next in the queue. */
  async open(subject = {}) {
    const answer = await post("move", { ...subject, leaving: this.#uuid, place: this.#placeInQueue });
    this.#show(answer);
    say("");
  }

  async skip() {
    const uuid = this.#uuid;
    this.#skippedUuids.push(uuid);
    await this.open();
    this.#visitedUuids.push(uuid);
  }

  async goOverSkipped() {
    this.#skippedUuids = [];
    await this.open();
  }

  async goBack() {
    const uuid = this.#visitedUuids.at(-1);
    if (!uuid) return say(words.first);
    await this.open({ uuid });
    this.#visitedUuids.pop();
    this.#skippedUuids = this.#skippedUuids.filter((other) => other !== uuid);
  }

  async approve() {
    const { card, draft } = this.review;
    if (!draft.header.length) return notice("empty", "error", words.nothing);
    if (!card.uuid && !$("#paste-data").reportValidity()) return;
    const request = { ...this.#subject, submission: submissionOf(this.review) };
    if (card.uuid) request.place = this.#placeInQueue;
    draft.store();
    say(words.saving);
    let answer;
    try {
      answer = await post("approve", request);
    } catch (failure) {
      if (failure.kind !== "stale" || !failure.body.card) throw failure;
      say("");
      if (failure.body.leads) return this.#showNewCategories(failure.body, draft);
      return this.#settleClash(failure.body, draft);
    }
    draft.discard();
    if (!card.uuid) return this.#leaveForSavedPaste(answer.saved);
    this.#visitedUuids.push(card.uuid);
    this.#show(answer);
    say(`✓ ${words.saved}: ${card.title}`);
  }

  /** Have the model rank the suggestions again, given the editor's verdicts so far. */
  async rerank() {
    const review = this.review;
    const { board, draft } = review;
    const verdicts = { accepted: savedIds(draft.state.accepted), rejected: savedIds(draft.state.rejected) };
    this.#rerankCount += 1;
    const requestNumber = this.#rerankCount;
    // Without it the suggestions are only a little less sharp, so a failure is left for approving to report.
    const ranking = await post("rerank", { ...this.#subject, ...verdicts }).catch(() => null);
    const isOutdated = review !== this.review || requestNumber !== this.#rerankCount;
    if (!ranking || isOutdated) return;
    const isAmongFurther = $("#further").matches(":hover") || board.further.includes(review.focus.key);
    board.rerank(ranking, draft, isAmongFurther);
    this.draw();
  }

  /** Show the server's answer: a card, with the given draft or else its own, or why the queue is empty. */
  #show({ card, empty }, keptDraft = null) {
    clearNotices();
    if (!card) {
      this.#changeAddress("/review/");
      this.review = null;
      renderEmpty(empty);
      return;
    }
    if (card.uuid) this.#changeAddress(`/review/${card.uuid}/`);
    const draft = keptDraft ?? new Draft(card, this.setup.user);
    const focus = { key: null, place: -1 };
    this.review = { card, draft, board: new Board(card), focus, openedAt: performance.now() };
    renderCard(card);
    this.draw();
    fitHeader();
    scrollTo(0, 0);
    showCardNotices(card);
    if (draft.wasRestored) {
      notice("draft", "", words.draft);
      this.rerank();
    }
  }

  /** Call before leaving a decision, so that a reload, signing in again and Back all come to the right one. */
  #changeAddress(path) {
    const browserHasMoved = location.pathname !== this.#pathOnScreen;
    if (!browserHasMoved && path !== this.#pathOnScreen) {
      const address = path + location.search;
      if (this.#uuid) history.pushState(null, "", address);
      else history.replaceState(null, "", address);
    }
    this.#pathOnScreen = path;
  }

  /** After the browser's Back or Forward, open what the address names, once any work under way is over. */
  #followAddress() {
    const wantedPath = location.pathname;
    if (wantedPath === this.#pathOnScreen) return;
    // The path is /review/ or /review/<uuid>/.
    const uuid = wantedPath.split("/")[2] || null;
    this.runExclusively(async () => {
      try {
        await this.open({ uuid });
      } finally {
        // The address is wrong if opening failed, or if it was the queue's and that gave a decision.
        if (location.pathname === wantedPath) history.replaceState(null, "", this.#pathOnScreen + location.search);
      }
    });
  }

  #leaveForSavedPaste(uuid) {
    // Neither Back nor a reload may offer to save it again.
    storePaste({ saved: uuid });
    this.review = null;
    location.replace(`/acordaos/${uuid}/`);
  }

  /** A hierarchy was published meanwhile, and the editor must see its categories before approving. */
  #showNewCategories(refusal, draft) {
    draft.recategorise(refusal.leads, refusal.verdicts);
    this.#show(refusal, draft);
    notice("categories", "error", refusal.error);
    ignoreSecondEnter();
  }

  /** Until the editor has chosen, the draft keeps its old version, and approving only asks again. */
  async #settleClash(refusal, draft) {
    const choice = await askWhoseWorkStands(refusal.changes);
    if (choice === "mine") {
      draft.acknowledgeVersion(refusal.card.version);
      this.#show(refusal, draft);
    } else if (choice === "theirs") {
      draft.discard();
      this.#show(refusal);
    }
  }

  /** A lease keeps the open decision out of other editors' queues. */
  async #renewLease() {
    const uuid = this.#uuid;
    const isIdle = Date.now() - this.#lastActiveAt > IDLE_AFTER_MS;
    if (!uuid || isIdle) return;
    const answer = await post("hold", { uuid }).catch(() => null);
    if (answer && uuid === this.#uuid) showOtherEditor(answer.held_by);
  }

  /** If this fails, the lease runs out by itself. */
  #releaseLease() {
    if (this.#uuid) post("leave", { uuid: this.#uuid }, { keepalive: true }).catch(() => {});
  }
}

export const session = new Session(JSON.parse($("#setup").textContent));
