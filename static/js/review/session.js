// Moving from one decision to the next, and everything that the server must hear of.
import { $, element } from "../dom.js";
import { keepPaste } from "../pastes.js";
import { Board } from "./board.js";
import { askWhoseStands } from "./dialogs.js";
import { Draft } from "./draft.js";
import { justChose } from "./presses.js";
import { fitHeader, notice, render, renderCard, renderEmpty, say, words } from "./render.js";
import { Failure, post } from "./server.js";

const RENEW_EVERY = 60_000;
const IDLE_AFTER = 20 * 60_000;
const MOST_SKIPPED = 2000;

/** A pasted text, with the details as they stand in their fields. */
export function pastedSubject(text) {
  const [tribunal, processo, day] = ["tribunal", "processo", "data"].map((name) => $(`#paste-${name}`).value);
  return { text, details: { tribunal, processo, day: day || null } };
}

export class Session {
  review = null; // the open decision: { card, board, draft, focus, opened }
  busy = false;
  path = location.pathname; // the address of what is on screen
  skipped = [];
  visited = [];
  lastActive = Date.now();

  constructor(setup) {
    this.setup = setup;
    setInterval(() => this.renew(), RENEW_EVERY);
    addEventListener("popstate", () => this.followAddress());
    addEventListener(
      "pagehide",
      () => this.uuid && post("leave", { uuid: this.uuid }, { keepalive: true }).catch(() => {}),
    );
  }

  get uuid() {
    return this.review?.card.uuid ?? null;
  }

  get subject() {
    return this.uuid ? { uuid: this.uuid } : pastedSubject(this.review.card.ementa);
  }

  get place() {
    return { query: location.search.slice(1), since: this.setup.since, skipped: this.skipped.slice(-MOST_SKIPPED) };
  }

  draw() {
    this.lastActive = Date.now();
    render(this.review, this.setup.style);
  }

  show({ card, empty }, draft = card && new Draft(card, this.setup.user)) {
    $("#alerts").replaceChildren();
    const left = this.uuid;
    this.review = card
      ? { card, draft, board: new Board(card), focus: { key: null, place: -1 }, opened: performance.now() }
      : null;
    // So that a reload, signing in again and the browser's Back button all come to the right decision.
    const path = card && !card.uuid ? this.path : `/review/${card ? `${card.uuid}/` : ""}`;
    if (location.pathname === this.path && path !== this.path)
      history[left ? "pushState" : "replaceState"](null, "", path + location.search);
    this.path = path;
    if (!card) return renderEmpty(empty);
    renderCard(card);
    this.draw();
    fitHeader();
    scrollTo(0, 0);
    notice("model", "", card.notice);
    notice("held", "error", card.held_by && `${card.held_by} ${words.held}`);
    if (card.twin)
      notice(
        "twin",
        card.twin.hidden ? "error" : "",
        `${card.twin.hidden ? words.hiddenTwin : words.twin} `,
        element("a", { href: card.twin.url, target: "_blank" }, card.twin.title),
      );
    card.flags.forEach(({ author, comment }, number) =>
      notice(`flag${number}`, "", element("strong", {}, `${author}: `), comment),
    );
    if (draft.restored) {
      notice("draft", "", words.draft);
      this.rerank();
    }
  }

  fail(failure) {
    if (!(failure instanceof Failure)) throw failure;
    say("");
    const signIn = element(
      "a",
      { href: `${words.signInUrl}?next=${encodeURIComponent(location.pathname + location.search)}` },
      words.signIn,
    );
    notice(
      "failure",
      "error",
      ...(failure.kind === "expired" ? [`${words.expired} `, signIn] : [words[failure.kind] ?? failure.message]),
    );
  }

  /** One step at a time: keys pressed while the server is answering do nothing. */
  async step(work) {
    if (this.busy) return;
    this.busy = true;
    $("main").setAttribute("aria-busy", "true");
    try {
      await work();
    } catch (failure) {
      this.fail(failure);
    } finally {
      this.busy = false;
      $("main").removeAttribute("aria-busy");
      this.followAddress();
    }
  }

  /** After the browser's Back or Forward, once any step under way is over. */
  followAddress() {
    const wanted = location.pathname;
    if (wanted === this.path) return;
    this.step(async () => {
      try {
        await this.open({ uuid: wanted.split("/")[2] || null });
      } finally {
        // It failed, or the queue's address gave a decision.
        if (location.pathname === wanted) history.replaceState(null, "", this.path + location.search);
      }
    });
  }

  async open(subject = {}) {
    this.show(await post("move", { ...subject, leaving: this.uuid, place: this.place }));
    say("");
  }

  async skip() {
    const uuid = this.uuid;
    this.skipped.push(uuid);
    await this.open();
    this.visited.push(uuid);
  }

  async back() {
    const uuid = this.visited.at(-1);
    if (!uuid) return say(words.first);
    await this.open({ uuid });
    this.visited.pop();
    this.skipped = this.skipped.filter((other) => other !== uuid);
  }

  async approve() {
    const { card, board, draft, opened } = this.review;
    if (!draft.header.length) return notice("empty", "error", words.nothing);
    if (!card.uuid && !$("#paste-data").reportValidity()) return;
    const { id, version, header, rejected, categories } = draft.state;
    const submission = {
      id,
      version,
      header,
      rejected: rejected.filter(Number.isInteger),
      proposed: card.proposed,
      categories,
      shown_categories: board.tickedCategories(draft),
      model: card.model,
      seconds: (performance.now() - opened) / 1000,
    };
    draft.store();
    say(words.saving);
    try {
      const answer = await post("approve", { ...this.subject, submission, ...(card.uuid && { place: this.place }) });
      draft.discard();
      if (!card.uuid) {
        // Neither Back nor a reload may offer to save it again.
        keepPaste({ saved: answer.saved });
        this.review = null;
        return location.replace(`/acordaos/${answer.saved}/`);
      }
      this.visited.push(card.uuid);
      this.show(answer);
      say(`✓ ${words.saved}: ${card.title}`);
    } catch (failure) {
      if (failure.kind !== "stale" || !failure.body.card) throw failure;
      say("");
      await (failure.body.leads ? this.showNewCategories(failure.body, draft) : this.showClash(failure.body, draft));
    }
  }

  showNewCategories(answer, draft) {
    draft.recategorise(answer.leads, answer.verdicts);
    this.show(answer, draft);
    notice("categories", "error", answer.error);
    justChose();
  }

  /** Until the editor has chosen, the draft keeps its old version, and approving only asks again. */
  async showClash(answer, draft) {
    const choice = await askWhoseStands(answer.changes);
    if (choice === "theirs") draft.discard();
    if (choice === "mine") draft.catchUp(answer.card.version);
    if (choice) this.show(answer, choice === "mine" ? draft : undefined);
  }

  async rerank() {
    const review = this.review;
    const state = review.draft.state;
    const ids = (keys) => keys.filter(Number.isInteger);
    const verdicts = { accepted: ids(state.accepted), rejected: ids(state.rejected) };
    const asked = (review.asked = Symbol());
    // Without it the suggestions are only a little less sharp, so a failure is left for approving to report.
    const answer = await post("rerank", { ...this.subject, ...verdicts }).catch(() => null);
    if (!answer || review !== this.review || review.asked !== asked) return;
    review.board.rerank(
      answer,
      review.draft,
      $("#further").matches(":hover") || review.board.further.includes(review.focus.key),
    );
    this.draw();
  }

  async renew() {
    if (!this.uuid || Date.now() - this.lastActive > IDLE_AFTER) return;
    const uuid = this.uuid;
    const answer = await post("hold", { uuid }).catch(() => null);
    if (answer && uuid === this.uuid) notice("held", "error", answer.held_by && `${answer.held_by} ${words.held}`);
  }
}
