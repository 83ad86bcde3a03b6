// The types that the scripts of the Write page share. Nothing here runs.

/**
 * @typedef {object} Fault
 * @property {string} text
 * @property {string} hint
 * @property {"error" | "warning" | "note"} severity
 * @property {number | null} line Only where it is in the draft itself.
 * @property {number} [column]
 * @property {number} [length]
 * @property {[string, string, string]} [quote] Its line: before the fault, the fault, and after.
 * @property {string} [elsewhere] Its place in another file.
 */

/**
 * @typedef {object} Rival Another version of the text.
 * @property {string} text
 * @property {string} mark
 * @property {"file" | "page"} source
 * @property {number} waiting How many there are, this one included.
 * @property {{here: [number, string][], there: [number, string][], whole: boolean}} differences
 */

/**
 * @typedef {object} Draft
 * @property {string} name
 * @property {string} text
 * @property {string} mark A short name for exactly this text.
 * @property {string} writer The page that the text came from.
 * @property {Record<string, number>} counts The latest change to arrive from each page.
 * @property {Rival | null} rival
 * @property {string | null} passed_over The mark of what the last choice went against.
 * @property {number} edition Rises whenever the text is read again.
 * @property {"same" | "changed" | "gone" | "apart" | null} file
 * @property {Fault[]} faults
 * @property {{name: string, value: string}[]} options
 * @property {Record<string, string>} chosen The options that are not at their defaults.
 * @property {"lemma" | "game" | null} bare What it is, if it has no rules.
 */

/**
 * @typedef {object} Table The part of a `Connection` that is used here.
 * @property {string} path
 * @property {AbortSignal} signal
 * @property {{draft: Draft, origin: string}} view
 * @property {(verb: string, body?: object) => Promise<{draft: Draft}>} act
 */

/** @typedef {(verb: string, body?: object) => Promise<any>} Query A question about the text. */

/** @typedef {[word: string, kind: string, about: string]} Offer */

export {};
