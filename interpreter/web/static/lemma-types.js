// What the server sends a Lemma page. `inventing.py` and `rulings.py` make these.

/**
 * @typedef {object} Offer A rule in the language, with its read-back.
 * @property {string} rule
 * @property {string} reading
 * @property {string} [example]
 *
 * @typedef {object} Ruling
 * @property {"accepted" | "refused" | "undecided"} verdict
 * @property {string | null} reason
 * @property {string[]} lines
 * @property {number[]} rules
 * @property {{ parts: string[] | null, hint: string } | null} fault
 * @property {string} reading
 * @property {Offer[]} offers
 * @property {boolean} allowable
 * @property {boolean} defines
 * @property {{ svg: string, move: string | null } | null} witness
 *
 * @typedef {object} Understanding
 * @property {Offer[]} offers
 * @property {boolean} exact The words are already in the language.
 * @property {string} example What came after an arrow.
 * @property {string[]} unknown
 * @property {string} note
 * @property {Ruling | null} refusal
 * @property {string[]} phrases
 * @property {boolean} begun The phrases go on from the words, and do not start afresh.
 *
 * @typedef {object} Law
 * @property {number} number
 * @property {string} text
 * @property {string} author
 * @property {string} reading
 * @property {string} example
 * @property {boolean} dormant
 * @property {boolean} house
 * @property {string} vote
 *
 * @typedef {object} Seat
 * @property {string} player
 * @property {string} mark What the board puts on their disks.
 * @property {string | null} computer Its strength.
 * @property {boolean} held
 * @property {boolean} absent
 * @property {boolean} moving
 * @property {boolean} out
 * @property {boolean} won
 *
 * @typedef {object} Ballot
 * @property {string} by
 * @property {string} question
 * @property {string} awaited
 * @property {boolean} own
 * @property {boolean} asked
 *
 * @typedef {Record<string, string[]>} Briefing Sentences under their headings.
 *
 * @typedef {object} View
 * @property {string} moment Changes with the rules, the board or the mover.
 * @property {string} origin
 * @property {boolean} host
 * @property {Record<string, string>} invitations
 * @property {Seat[]} seats
 * @property {boolean} mine
 * @property {Law[]} rules
 * @property {string[]} definitions
 * @property {{ author: string, text: string }[]} struck
 * @property {Briefing} briefing
 * @property {Record<string, number>} rations
 * @property {number | null} seconds_left
 * @property {Record<"undo" | "redo" | "challenge", boolean>} can
 * @property {Ballot | null} ballot
 * @property {{ lines: string[], rule: number | null }[]} news
 * @property {boolean} waiting
 * @property {boolean} over
 * @property {number | null} decider The rule that ended the game.
 *
 * @typedef {object} Table
 * @property {View} view
 * @property {string} path
 * @property {AbortSignal} signal
 * @property {(verb: string, body?: object) => Promise<any>} ask
 * @property {(verb: string, body?: object) => Promise<View>} act
 *
 * @typedef {import("./dom.js").Notice} Notice
 */

export {};
