// Which suggestion stands where. A number, once given, stays with its verbete for as long as the decision is open.
import { keyOf } from "./draft.js";

/** @import { Draft } from "./draft.js" */
/** @import { Card, Ranking, Suggestion, Verbete, VerbeteKey } from "./types.js" */

// The digit keys run from 1 to 9 and then 0.
const DIGIT_COUNT = 10;
// The other digits go to verbetes that re-ranking brings up.
const NUMBERED_AT_FIRST = 8;
const LEAST_PROBABILITY_FOR_A_NUMBER = 0.15;
const MOST_FURTHER_ROWS = 6;

export class Board {
  /** @type {Map<VerbeteKey, Suggestion>} Every verbete that has been suggested or has been in the header. */
  suggestions = new Map();
  /** @type {Ranking["similar"]} */
  similar = {};
  /** @type {VerbeteKey[]} The rows of the first list. The first ten have a digit. */
  numbered = [];
  /** @type {VerbeteKey[]} The rows of "Further suggestions". */
  further = [];
  /** @type {number[]} The ids of the categories that have a row. */
  categories = [];
  categoryChances = {};
  likelyCategories = [];

  /** @param {Card} card */
  constructor(card) {
    this.categoryNames = new Map(card.all_categories.map(({ id, name }) => [id, name]));
    this.#addRanking(card);
    for (const entry of card.header) this.#addIfUnknown(entry);
    const headerKeys = new Set(card.header.map(keyOf));
    const rankedKeys = [...this.suggestions.keys()];
    this.numbered = rankedKeys.filter((key, rank) => rank < NUMBERED_AT_FIRST || headerKeys.has(key));
    this.#fillFurther(rankedKeys);
  }

  get rows() {
    return [...this.numbered, ...this.further];
  }

  /** The digit that switches a verbete, or "" if it has none. */
  digitOf(key) {
    const index = this.numbered.indexOf(key);
    if (index < 0 || index >= DIGIT_COUNT) return "";
    return String((index + 1) % DIGIT_COUNT);
  }

  keyOfDigit(digit) {
    const index = digit === 0 ? DIGIT_COUNT - 1 : digit - 1;
    return this.numbered[index];
  }

  /** The verbetes to which the model gives a chance, best first. */
  likelyKeys() {
    const likely = [...this.suggestions.values()].filter((suggestion) => suggestion.probability);
    likely.sort((one, other) => other.probability - one.probability);
    return likely.map(keyOf);
  }

  /**
   * Give a row to a verbete that the editor added.
   * @param {Verbete} verbete
   */
  addRow(verbete) {
    this.#addIfUnknown(verbete);
    const key = keyOf(verbete);
    if (!this.rows.includes(key)) this.numbered.push(key);
  }

  /**
   * Take in a new ranking.
   * @param {Ranking} ranking
   * @param {Draft} draft
   * @param {boolean} keepRows True while the editor is among the further suggestions, which must then not move.
   */
  rerank(ranking, draft, keepRows) {
    this.#addRanking(ranking);
    if (keepRows) return;
    const acceptedKeys = this.further.filter((key) => draft.has(key));
    this.numbered.push(...acceptedKeys);

    const candidates = ranking.suggestions.filter(
      (suggestion) => suggestion.probability !== null && !this.numbered.includes(suggestion.id),
    );
    const strong = candidates.filter((suggestion) => suggestion.probability >= LEAST_PROBABILITY_FOR_A_NUMBER);
    const freeDigits = Math.max(DIGIT_COUNT - this.numbered.length, 0);
    this.numbered.push(...strong.slice(0, freeDigits).map(keyOf));
    this.#fillFurther(candidates.map(keyOf));
  }

  /** Give a row to each category that the header leads to, the editor has judged, or the model finds likely. */
  addCategoryRows(draft) {
    const ledToIds = draft.header.flatMap((entry) => entry.categories ?? []);
    const judgedIds = Object.keys(draft.state.categories).map(Number);
    const wantedIds = new Set([...ledToIds, ...judgedIds, ...this.likelyCategories]);
    const newIds = [...wantedIds].filter((id) => this.categoryNames.has(id) && !this.categories.includes(id));

    const chanceOf = (id) => this.categoryChances[id] ?? 0;
    newIds.sort((one, other) => chanceOf(other) - chanceOf(one));
    const tickedIds = newIds.filter((id) => draft.hasCategory(id));
    const untickedIds = newIds.filter((id) => !draft.hasCategory(id));
    this.categories.push(...tickedIds, ...untickedIds);
  }

  /** The categories that approving would publish. */
  tickedCategories(draft) {
    return this.categories.filter((id) => draft.hasCategory(id));
  }

  /** @param {Ranking} ranking */
  #addRanking(ranking) {
    Object.assign(this.similar, ranking.similar);
    for (const suggestion of ranking.suggestions) {
      // A verbete that the editor has accepted comes back with no probability, and keeps the one that it had.
      const probability = suggestion.probability ?? this.suggestions.get(suggestion.id)?.probability;
      this.suggestions.set(suggestion.id, { ...suggestion, probability });
    }
    this.categoryChances = ranking.category_chances;
    this.likelyCategories = ranking.likely_categories;
  }

  /** @param {Verbete} verbete */
  #addIfUnknown(verbete) {
    const key = keyOf(verbete);
    if (this.suggestions.has(key)) return;
    const { id, label, as_qualifier, categories } = verbete;
    this.suggestions.set(key, { id, label, as_qualifier, categories, passages: [], similar: [] });
  }

  #fillFurther(rankedKeys) {
    this.further = rankedKeys.filter((key) => !this.numbered.includes(key)).slice(0, MOST_FURTHER_ROWS);
  }
}
