// Which suggestion stands where. A number, once given, stays with its verbete for as long as the decision is open.
import { keyOf } from "./draft.js";

const DIGITS = 10;
const NUMBERED_AT_FIRST = 8; // the other digits go to verbetes that re-ranking brings up
const WORTH_A_NUMBER = 0.15;
const FURTHER = 6;

export class Board {
  constructor(card) {
    this.known = new Map();
    this.similar = {};
    this.numbered = [];
    this.further = [];
    this.categories = new Map();
    this.remember(card);
    const inHeader = new Set(card.header.map(keyOf));
    for (const entry of card.header) this.meet(entry);
    const ranked = [...this.known.keys()];
    this.numbered = ranked.filter((key, place) => place < NUMBERED_AT_FIRST || inHeader.has(key));
    this.further = ranked.filter((key) => !this.numbered.includes(key)).slice(0, FURTHER);
  }

  digitOf(key) {
    const place = this.numbered.indexOf(key);
    return place >= 0 && place < DIGITS ? String((place + 1) % DIGITS) : "";
  }

  keyOfDigit(digit) { return this.numbered[(digit + DIGITS - 1) % DIGITS]; }

  get rows() { return [...this.numbered, ...this.further]; }

  meet(verbete) {
    if (!this.known.has(keyOf(verbete))) this.known.set(keyOf(verbete), { id: verbete.id, label: verbete.label, passages: [], similar: [] });
  }

  /** Give a row to a verbete that the editor added. */
  show(verbete) {
    this.meet(verbete);
    if (!this.rows.includes(keyOf(verbete))) this.numbered.push(keyOf(verbete));
  }

  remember({ suggestions, similar, categories }) {
    Object.assign(this.similar, similar);
    for (const each of suggestions) {
      this.known.set(each.id, { ...each, probability: each.probability ?? this.known.get(each.id)?.probability });
    }
    for (const each of this.categories.values()) Object.assign(each, { verbetes: [], proposed: false });
    for (const each of categories ?? []) this.categories.set(each.id, { ...this.categories.get(each.id), ...each });
  }

  /** Take in a new ranking. Further suggestions are re-sorted too, unless the editor is among them. */
  rerank(answer, draft, holdStill) {
    this.remember(answer);
    const open = answer.suggestions.filter((each) => each.probability !== null && !this.numbered.includes(each.id));
    if (holdStill) return;
    const judged = this.further.filter((key) => draft.has(key));
    const rising = open.filter((each) => each.probability >= WORTH_A_NUMBER).map(keyOf);
    this.numbered.push(...judged);
    this.numbered.push(...rising.filter((key) => !judged.includes(key)).slice(0, Math.max(DIGITS - this.numbered.length, 0)));
    this.further = open.map(keyOf).filter((key) => !this.numbered.includes(key)).slice(0, FURTHER);
  }

  /** A category is in if the editor says so; failing that, if a verbete leads to it or the model proposes it. */
  categoryIsIn(id, draft) {
    const category = this.categories.get(id);
    return draft.state.categories[id] ?? category.verdict ?? (category.verbetes.length > 0 || Boolean(category.proposed));
  }
}
