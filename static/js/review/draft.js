// An editor's work on one decision: the header, the verdicts, undo, and a copy in the browser's storage.
import { randomId } from "../dom.js";

const KEPT_DAYS = 14;

/** A verbete that is not yet saved has no id, so its label stands in. */
export const keyOf = (verbete) => verbete.id ?? `new:${verbete.label.toLowerCase()}`;

const digest = (text) =>
  Array.from(text).reduce((sum, character) => (sum * 131 + character.codePointAt(0)) % 35_184_372_088_777, 0);

export class Draft {
  constructor(card, user) {
    this.storageKey = `draft:${user}:${card.uuid ?? digest(card.ementa)}`;
    this.earlier = [];
    const stored = JSON.parse(localStorage.getItem(this.storageKey));
    this.restored = Boolean(stored);
    this.state = stored ?? {
      id: randomId(),
      version: card.version,
      header: card.header,
      accepted: card.approved ? card.header.map(keyOf) : [],
      rejected: card.rejected,
      categories: card.verdicts,
    };
  }

  static forgetOld() {
    for (const key of Object.keys(localStorage).filter((name) => name.startsWith("draft:"))) {
      if (Date.now() - JSON.parse(localStorage.getItem(key)).at > KEPT_DAYS * 864e5) localStorage.removeItem(key);
    }
  }

  get header() {
    return this.state.header;
  }

  placeOf(key) {
    return this.header.findIndex((entry) => keyOf(entry) === key);
  }

  has(key) {
    return this.placeOf(key) >= 0;
  }

  accept(verbete) {
    const key = keyOf(verbete);
    if (this.has(key)) return;
    this.change((state) => {
      state.header.push({ id: verbete.id, label: verbete.label, qualifies: false, categories: verbete.categories });
      state.accepted.push(key);
      state.rejected = state.rejected.filter((other) => other !== key);
    });
  }

  reject(key) {
    this.change((state) => {
      for (let place; (place = state.header.findIndex((entry) => keyOf(entry) === key)) >= 0; ) {
        const [removed] = state.header.splice(place, 1);
        // Its qualifiers must not attach themselves to the group before.
        if (!removed.qualifies && state.header[place]) state.header[place].qualifies = false;
      }
      state.accepted = state.accepted.filter((other) => other !== key);
      if (!state.rejected.includes(key)) state.rejected.push(key);
    });
  }

  /** Move an entry one step: a qualifier past its neighbour, and a group's first verbete with its whole group. */
  move(place, step) {
    const groups = [];
    for (const entry of this.header) entry.qualifies ? groups.at(-1).push(entry) : groups.push([entry]);
    const entry = this.header[place];
    const group = groups.find((each) => each.includes(entry));
    const [list, item] = entry.qualifies ? [group, entry] : [groups, group];
    const from = list.indexOf(item);
    if (!list[from + step]) return place;
    [list[from], list[from + step]] = [list[from + step], item];
    const header = groups.flatMap((each) => each.map((member, index) => ({ ...member, qualifies: index > 0 })));
    this.change((state) => {
      state.header = header;
    });
    return groups.flat().indexOf(entry);
  }

  qualify(place) {
    if (place > 0)
      this.change(({ header }) => {
        header[place] = { ...header[place], qualifies: !header[place].qualifies, typed: undefined };
      });
  }

  replace(header) {
    const [before, now] = [this.header.map(keyOf), header.map(keyOf)];
    this.change((state) => {
      state.header = header;
      state.accepted = now;
      state.rejected = [...new Set([...state.rejected, ...before])].filter((key) => !now.includes(key));
    });
  }

  judge(category, accepted) {
    this.change((state) => {
      state.categories[category] = accepted;
    });
  }

  /** The labels in the header that lead to a category. */
  leadingTo(category) {
    return [
      ...new Set(this.header.filter((entry) => entry.categories?.includes(category)).map((entry) => entry.label)),
    ];
  }

  /** A category is in if the editor says so, and failing that if a verbete leads to it. */
  hasCategory(category) {
    return this.state.categories[category] ?? this.leadingTo(category).length > 0;
  }

  /** After the hierarchy has changed: what each entry leads to now, and the verdicts in today's categories. */
  recategorise(leads, verdicts) {
    this.keep({
      ...this.state,
      header: this.header.map((entry, place) => ({ ...entry, categories: leads[place] })),
      categories: verdicts,
    });
  }

  /** After a refusal as stale: the editor has now seen what changed. */
  catchUp(version) {
    this.keep({ ...this.state, version });
  }

  change(edit) {
    const next = structuredClone(this.state);
    edit(next);
    this.earlier.push(this.state);
    this.keep(next);
  }

  undo() {
    if (this.earlier.length) this.keep({ ...this.earlier.pop(), version: this.state.version });
  }

  /** The server counts one id once, so different work needs a different id. */
  keep(state) {
    this.state = { ...state, id: randomId() };
    this.store();
  }

  store() {
    localStorage.setItem(this.storageKey, JSON.stringify({ ...this.state, at: Date.now() }));
  }

  discard() {
    localStorage.removeItem(this.storageKey);
  }
}
