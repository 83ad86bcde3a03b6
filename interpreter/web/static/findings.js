// What is said under the text: whether it is saved, its errors, and how its examples fare.

import { button, drawing, fill, h, sentence, words } from "./dom.js";

/** @import { Draft, Fault, Query } from "./shapes.js" */
/** @import { Outbox } from "./outbox.js" */
/** @typedef {(line: number, column: number) => void} GoTo */

/**
 * @typedef {object} Evidence What a check adds to a fault.
 * @property {Record<string, string | number>} [options]
 * @property {string[]} [rules]
 * @property {string[]} [moves]
 * @property {number} [moves_in_all]
 * @property {string} [svg]
 * @property {string} [mover]
 * @property {string | null} [move]
 */

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** Leaves the same words alone, or a screen reader would read them out at every key. */
function say(/** @type {HTMLElement} */ element, /** @type {string} */ text) {
  if (element.textContent !== text) fill(element, text);
}

/** @param {Evidence} evidence */
function shownBy({ options = {}, rules = [], moves, moves_in_all: all = 0, svg, mover, move }) {
  const settings = Object.entries(options).map(([name, value]) => `${words(name)} = ${value}`);
  const route = moves?.length
    ? `It comes up after ${counted(all, "move")}: ${moves.join(", ")}${all > moves.length ? "…" : "."}`
    : "It comes up at the very start.";
  return [
    settings.length > 0 && h("p", {}, `This is with ${settings.join(" and ")}.`),
    rules.length > 0 && h("p", {}, `The other rules at work: ${rules.join(", ")}.`),
    svg && h("div.evidence", {}, drawing(svg)),
    svg && move && h("p", {}, `Here ${words(mover ?? "")} plays ${move}.`),
    moves && h("p", {}, route),
  ].filter(Boolean);
}

/** @param {Fault & Evidence} fault @param {GoTo} goTo */
export function faultItem(fault, goTo) {
  const { text, hint, severity, line, column = 1, quote, elsewhere } = fault;
  return h(
    `li.${severity}`,
    {},
    h(
      "div",
      {},
      h("p", {}, severity !== "error" && `${sentence(severity)}: `, h("b", {}, sentence(text))),
      hint ? h("p.hint", {}, sentence(hint)) : null,
      elsewhere && h("p.faint", {}, `In ${elsewhere}:`),
      quote && h("pre", {}, quote[0], h("mark", {}, quote[1] || " "), quote[2]),
      shownBy(fault),
    ),
    line && button(`Line ${line}`, () => goTo(line, column), { class: "quiet" }),
  );
}

export class Findings {
  /** @type {HTMLElement} */
  #verdict = h("p.verdict", { role: "status" });
  /** @type {HTMLElement} */
  #tally = h("p.verdict.examples", { role: "status" });
  /** @type {HTMLElement} */
  #saving = h("p.saving");
  #faults = h("ul.faults");
  #failures = h("ul.faults");
  #meaning = h("p.meaning");
  element = h(
    "div.findings",
    {},
    h("div.bar", {}, this.#verdict, this.#tally, this.#saving),
    h("div.found", { tabindex: 0 }, this.#faults, this.#failures, this.#meaning),
  );
  /** The edition whose faults are listed. @type {number | null} */
  #listed = null;
  /** The edition whose examples have been run, or are being run. @type {number | null} */
  #tested = null;
  #query;
  #editor;

  /** @param {Query} query @param {{goTo: GoTo, mark: (faults: Fault[]) => void}} editor */
  constructor(query, editor) {
    this.#query = query;
    this.#editor = editor;
  }

  /** Says what the words at the cursor mean. @param {string} text */
  explain(text) {
    fill(this.#meaning, text);
  }

  /** @param {{draft: Draft, position?: {fault: string}}} view @param {Outbox} outbox */
  show({ draft, position }, outbox) {
    const { behind, trouble, stored } = outbox;
    const stuck = behind && trouble !== null;
    const safe = stored ? "This browser has the text." : "Download the text to keep it.";
    const progress = behind ? "Saving…" : "Saved";
    const cause = trouble?.status === 404 ? "this draft has been deleted" : trouble?.message;
    const why = sentence(cause ?? "").replace(/\.$/, "");
    say(this.#saving, stuck ? `Not saved yet. ${why}. ${safe}` : progress);
    this.#saving.classList.toggle("bad", stuck);
    // Nothing that was found in the older text can be said of this one.
    this.element.classList.toggle("unchecked", stuck);

    const errors = draft.faults.filter(({ severity }) => severity === "error").length;
    const board = position ? "; the board has the last rules that worked" : "";
    const sound = draft.bare ? "✓ No errors, and no rules yet" : "✓ No errors";
    const played = position?.fault ? "✕ Play has gone wrong: the board says how" : sound;
    const verdict = errors ? `✕ ${counted(errors, "error")}${board}` : played;
    say(this.#verdict, stuck ? "Not checked yet" : verdict);
    this.#verdict.classList.toggle("bad", errors > 0 || Boolean(position?.fault));

    if (stuck) {
      this.#listed = this.#tested = null;
      this.#editor.mark([]);
    } else if (this.#listed !== draft.edition) {
      this.#listed = draft.edition;
      this.#list(this.#faults, draft.faults);
      this.#editor.mark(draft.faults);
      fill(this.#tally);
      fill(this.#failures);
      fill(this.#meaning);
    }
    if (!errors && !behind && this.#tested !== draft.edition) this.#runExamples(draft);
  }

  /** @param {HTMLElement} list @param {Fault[]} faults */
  #list(list, faults) {
    fill(
      list,
      faults.map((fault) => faultItem(fault, (...place) => this.#editor.goTo(...place))),
    );
  }

  /** @param {Draft} draft */
  async #runExamples({ edition, faults }) {
    this.#tested = edition;
    /** @type {Fault[]} */
    const failed = [];
    for (let done = 0, total = 1; done < total; ) {
      const batch = await this.#query("examples", { start: done }).catch((error) => error);
      if (edition !== this.#listed) return;
      if (batch instanceof Error) {
        // Where the server was only away, they are run again once it is back.
        if (!("status" in batch)) this.#tested = null;
        this.#tally.classList.add("bad");
        fill(this.#tally, `The examples were not run: ${batch.message}`);
        return;
      }
      ({ done, total } = batch);
      failed.push(...batch.failures);
      const passed = `${done - failed.length} of ${total} examples pass`;
      const tally = `${failed.length ? "✕" : "✓"} ${passed}${done < total ? " so far…" : ""}`;
      fill(this.#tally, total ? tally : "No examples yet");
      this.#tally.classList.toggle("bad", failed.length > 0);
      this.#list(this.#failures, failed);
      this.#editor.mark([...faults, ...failed]);
    }
  }
}
