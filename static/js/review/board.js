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
    this.categories = []; // the ids of those that have a row
    this.categoryNames = new Map(card.all_categories.map(({ id, name }) => [id, name]));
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

  keyOfDigit(digit) {
    return this.numbered[(digit + DIGITS - 1) % DIGITS];
  }

  get rows() {
    return [...this.numbered, ...this.further];
  }

  meet(verbete) {
    if (!this.known.has(keyOf(verbete)))
      this.known.set(keyOf(verbete), {
        id: verbete.id,
        label: verbete.label,
        categories: verbete.categories,
        passages: [],
        similar: [],
      });
  }

  /** Give a row to a verbete that the editor added. */
  show(verbete) {
    this.meet(verbete);
    if (!this.rows.includes(keyOf(verbete))) this.numbered.push(keyOf(verbete));
  }

  remember({ suggestions, similar, category_chances: chances, likely_categories: likely }) {
    Object.assign(this.similar, similar);
    for (const each of suggestions) {
      this.known.set(each.id, { ...each, probability: each.probability ?? this.known.get(each.id)?.probability });
    }
    this.categoryChances = chances ?? {};
    this.likelyCategories = likely ?? [];
  }

  /** Take in a new ranking. Further suggestions are re-sorted too, unless the editor is among them. */
  rerank(answer, draft, holdStill) {
    this.remember(answer);
    const open = answer.suggestions.filter((each) => each.probability !== null && !this.numbered.includes(each.id));
    if (holdStill) return;
    const judged = this.further.filter((key) => draft.has(key));
    const rising = open.filter((each) => each.probability >= WORTH_A_NUMBER).map(keyOf);
    this.numbered.push(...judged);
    this.numbered.push(
      ...rising.filter((key) => !judged.includes(key)).slice(0, Math.max(DIGITS - this.numbered.length, 0)),
    );
    this.further = open
      .map(keyOf)
      .filter((key) => !this.numbered.includes(key))
      .slice(0, FURTHER);
  }

  /** Give a row to each category that the header leads to, the editor has judged, or the model finds likely. */
  showCategories(draft) {
    const judged = Object.keys(draft.state.categories).map(Number);
    const wanted = new Set([
      ...draft.header.flatMap((entry) => entry.categories ?? []),
      ...judged,
      ...this.likelyCategories,
    ]);
    const fresh = [...wanted].filter((id) => this.categoryNames.has(id) && !this.categories.includes(id));
    const chance = (id) => this.categoryChances[id] ?? 0;
    this.categories.push(
      ...fresh.sort((one, other) => draft.hasCategory(other) - draft.hasCategory(one) || chance(other) - chance(one)),
    );
  }

  /** The categories that approving would publish. */
  tickedCategories(draft) {
    return this.categories.filter((id) => draft.hasCategory(id));
  }
}
