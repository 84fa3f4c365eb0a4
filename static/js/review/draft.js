// An editor's work on one decision: the header, the verdicts, undo, and a copy in the browser's storage.
import { randomId } from "../dom.js";

/** @import { Card, Entry, Verbete, VerbeteKey } from "./types.js" */

/**
 * @typedef {object} DraftState It is stored as JSON, with the time in `at`.
 * @property {string} id The server counts an approval with the same id only once.
 * @property {number} version The version of the decision that the editor has seen.
 * @property {Entry[]} header
 * @property {VerbeteKey[]} accepted The verbetes that the editor chose, as against those that were only proposed.
 * @property {VerbeteKey[]} rejected
 * @property {Object<number, boolean>} categories Whether the editor accepted or rejected a category, by its id.
 */

const STORAGE_PREFIX = "draft:";
const DAY_MS = 24 * 60 * 60 * 1000;
const KEPT_FOR_MS = 14 * DAY_MS;
// Their product is under 2 ** 53, so the hash is exact.
const HASH_BASE = 131;
const HASH_MODULUS = 35_184_372_088_777;

/**
 * A verbete that is not yet saved has no id, so its label stands in.
 * @param {Verbete} verbete
 * @returns {VerbeteKey}
 */
export function keyOf(verbete) {
  return verbete.id ?? `new:${verbete.label.toLowerCase()}`;
}

function hashOf(text) {
  let hash = 0;
  for (const character of text) hash = (hash * HASH_BASE + character.codePointAt(0)) % HASH_MODULUS;
  return hash;
}

/** @returns {Entry[][]} Each group is a verbete followed by its qualifiers. */
function groupsOf(header) {
  const groups = [];
  for (const entry of header) {
    if (entry.qualifies) groups.at(-1).push(entry);
    else groups.push([entry]);
  }
  return groups;
}

function headerOf(groups) {
  return groups.flatMap((group) => group.map((entry, index) => ({ ...entry, qualifies: index > 0 })));
}

/** Swap an item with the one before or after it, and say whether there was one. */
function swapWithNeighbour(list, item, step) {
  const index = list.indexOf(item);
  const neighbour = list[index + step];
  if (!neighbour) return false;
  list[index] = neighbour;
  list[index + step] = item;
  return true;
}

/** A header can hold a verbete more than once, in different groups. */
function removeEverywhere(header, key) {
  let place = 0;
  while (place < header.length) {
    if (keyOf(header[place]) !== key) {
      place += 1;
      continue;
    }
    const [removed] = header.splice(place, 1);
    // Its qualifiers must not attach themselves to the group before.
    if (!removed.qualifies && header[place]) header[place].qualifies = false;
  }
}

/** @returns {DraftState} */
function initialState(card) {
  return {
    id: randomId(),
    version: card.version,
    header: card.header,
    accepted: card.approved ? card.header.map(keyOf) : [],
    rejected: card.rejected,
    categories: card.verdicts,
  };
}

export function discardOldDrafts() {
  const draftKeys = Object.keys(localStorage).filter((key) => key.startsWith(STORAGE_PREFIX));
  for (const key of draftKeys) {
    const storedAt = JSON.parse(localStorage.getItem(key)).at;
    if (Date.now() - storedAt > KEPT_FOR_MS) localStorage.removeItem(key);
  }
}

export class Draft {
  #storageKey;
  #undoStack = [];
  /** The qualifiers that the decision came with, by verbete id. The server keeps their letter case. */
  #qualifierTexts;

  /** @param {Card} card */
  constructor(card, userId) {
    const decisionKey = card.uuid ?? hashOf(card.ementa);
    this.#storageKey = `${STORAGE_PREFIX}${userId}:${decisionKey}`;
    const qualifiers = card.header.filter((entry) => entry.qualifies);
    this.#qualifierTexts = new Map(qualifiers.map((entry) => [entry.id, entry.as_qualifier]));
    const storedState = JSON.parse(localStorage.getItem(this.#storageKey));
    this.wasRestored = Boolean(storedState);
    /** @type {DraftState} */
    this.state = storedState ?? initialState(card);
    // A restored draft has lost its steps, so it is undone as one.
    if (storedState) this.#undoStack.push(initialState(card));
  }

  get header() {
    return this.state.header;
  }

  get canUndo() {
    return this.#undoStack.length > 0;
  }

  /** A verbete's index in the header, or -1. */
  placeOf(key) {
    return this.header.findIndex((entry) => keyOf(entry) === key);
  }

  has(key) {
    return this.placeOf(key) >= 0;
  }

  /** The labels in the header that lead to a category. */
  leadingTo(categoryId) {
    const entries = this.header.filter((entry) => entry.categories?.includes(categoryId));
    return [...new Set(entries.map((entry) => entry.label))];
  }

  /** A category is in if the editor says so, and failing that if a verbete leads to it. */
  hasCategory(categoryId) {
    const isLedTo = this.leadingTo(categoryId).length > 0;
    return this.state.categories[categoryId] ?? isLedTo;
  }

  /** @param {Verbete} verbete */
  accept(verbete) {
    const key = keyOf(verbete);
    if (this.has(key)) return;
    const { id, label, as_qualifier, categories } = verbete;
    this.#change((state) => {
      state.header.push({ id, label, as_qualifier, categories, qualifies: false });
      state.accepted.push(key);
      state.rejected = state.rejected.filter((other) => other !== key);
    });
  }

  reject(key) {
    this.#change((state) => {
      removeEverywhere(state.header, key);
      state.accepted = state.accepted.filter((other) => other !== key);
      if (!state.rejected.includes(key)) state.rejected.push(key);
    });
  }

  /**
   * Move an entry one step: a qualifier past its neighbour, and a group's first verbete with its whole group.
   * @param {-1 | 1} step
   * @returns {number} Its new place.
   */
  move(place, step) {
    const entry = this.header[place];
    const groups = groupsOf(this.header);
    const group = groups.find((candidate) => candidate.includes(entry));
    const hasMoved = entry.qualifies ? swapWithNeighbour(group, entry, step) : swapWithNeighbour(groups, group, step);
    if (!hasMoved) return place;
    this.#change((state) => {
      state.header = headerOf(groups);
    });
    return groups.flat().indexOf(entry);
  }

  /** Attach an entry to the one before, or detach it. */
  toggleQualifier(place) {
    if (place <= 0) return;
    this.#change((state) => {
      const entry = state.header[place];
      state.header[place] = { ...entry, qualifies: !entry.qualifies };
    });
  }

  /** Every verbete of the new header counts as accepted, and those that it leaves out as rejected. */
  replaceHeader(header) {
    const oldKeys = this.header.map(keyOf);
    const newKeys = header.map(keyOf);
    this.#change((state) => {
      const rejectedOrOld = new Set([...state.rejected, ...oldKeys]);
      state.header = header;
      state.accepted = newKeys;
      state.rejected = [...rejectedOrOld].filter((key) => !newKeys.includes(key));
    });
  }

  judgeCategory(categoryId, isAccepted) {
    this.#change((state) => {
      state.categories[categoryId] = isAccepted;
    });
  }

  /** After the hierarchy has changed, take the categories that each entry leads to in it, and the verdicts on them. */
  recategorise(categoriesByPlace, verdicts) {
    const header = this.header.map((entry, place) => ({ ...entry, categories: categoriesByPlace[place] }));
    this.#setState({ ...this.state, header, categories: verdicts });
  }

  /** After a refusal as stale, record that the editor has seen what changed. */
  acknowledgeVersion(version) {
    this.#setState({ ...this.state, version });
  }

  undo() {
    if (!this.canUndo) return;
    const previous = this.#undoStack.pop();
    this.#setState({ ...previous, version: this.state.version });
  }

  store() {
    localStorage.setItem(this.#storageKey, JSON.stringify({ ...this.state, at: Date.now() }));
  }

  discard() {
    localStorage.removeItem(this.#storageKey);
  }

  /** Make a change that can be undone. `edit` gets a copy of the state. */
  #change(edit) {
    const next = structuredClone(this.state);
    edit(next);
    this.#undoStack.push(this.state);
    this.#setState(next);
  }

  /** The server counts one id once, so different work needs a different id. */
  #setState(state) {
    const header = state.header.map((entry) => ({
      ...entry,
      as_qualifier: this.#qualifierTexts.get(entry.id) ?? entry.as_qualifier,
    }));
    this.state = { ...state, header, id: randomId() };
    this.store();
  }
}
