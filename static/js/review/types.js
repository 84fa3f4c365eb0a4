// The shapes that the editor's screen passes between its modules, and to and from the server. No page loads this file.
/** @import { Board } from "./board.js" */
/** @import { Draft } from "./draft.js" */

/** @typedef {number | string} VerbeteKey A verbete's id or, for one that is not yet saved, "new:" and its label. */

/**
 * @typedef {object} Verbete
 * @property {number | null} id Null if it is not yet saved.
 * @property {string} label
 * @property {string} as_qualifier The label as it is written after a dash.
 * @property {number[]} categories The ids of the categories that it leads to.
 */

/**
 * @typedef {Verbete & {qualifies: boolean}} Entry A verbete in a header.
 * `qualifies` attaches it to the entry before.
 */

/**
 * @typedef {object} Evidence
 * @property {number | null} [probability]
 * @property {string} [note] The verbete's scope note.
 * @property {Array<[number, number]>} passages Where each starts and ends in the ementa, in code points.
 * @property {number[]} similar Keys of the ranking's `similar`.
 */

/** @typedef {Verbete & Evidence} Suggestion */

/**
 * @typedef {object} Ranking What the model suggests: part of a card, and the whole answer to "rerank".
 * @property {Suggestion[]} suggestions Best first.
 * @property {Object<number, {title: string, url: string, header: string, excerpt: string}>} similar Other decisions.
 * @property {Object<number, number>} category_chances By category id.
 * @property {number[]} likely_categories
 */

/**
 * @typedef {object} Decision
 * @property {string | null} uuid Null for a pasted ementa.
 * @property {number} version The server refuses an approval of any version but the latest.
 * @property {string} title
 * @property {string} ementa
 * @property {{orgao: string, relator: string, data: string, link: string}} details
 * @property {boolean} approved
 * @property {boolean} secret
 * @property {boolean} hidden Whether it is withdrawn or held.
 * @property {{title: string, url: string, hidden: boolean} | null} twin A decision that a pasted ementa nearly equals.
 * @property {string} held_by The name of another editor who has it open.
 * @property {Array<{author: string, comment: string}>} flags
 * @property {Entry[]} header The approved header, or else the proposed one.
 * @property {number[]} proposed The ids of the verbetes that the model put in the header.
 * @property {number[]} rejected The ids of the verbetes that an editor rejected.
 * @property {Array<{id: number, name: string}>} all_categories
 * @property {Object<number, boolean>} verdicts Whether an editor accepted or rejected a category, by its id.
 * @property {number | null} model The id of the model that made the suggestions.
 * @property {string} notice
 */

/** @typedef {Decision & Ranking} Card All that the server says of a decision; see review/workbench/answers.py. */

/**
 * @typedef {object} Review The decision that is open.
 * @property {Card} card
 * @property {Board} board
 * @property {Draft} draft
 * @property {{key: VerbeteKey | null, place: number}} focus The verbete in focus, and its index in the header or -1.
 * @property {number} openedAt By `performance.now()`.
 */

/**
 * @typedef {object} HeaderStyle
 * @property {string} between What separates two groups.
 * @property {string} qualifier What comes before a qualifier.
 * @property {boolean} upper
 */

/**
 * @typedef {object} Setup What the page itself brings, as JSON.
 * @property {string | null} uuid The decision to open first.
 * @property {number} user
 * @property {string} since When the page was opened.
 * @property {HeaderStyle} style
 */

export {};
