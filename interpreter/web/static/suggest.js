// Completion: the words that could finish the one being typed, in a list at the cursor.

import { fill, h } from "./dom.js";

/** @import { Offer, Query } from "./shapes.js" */

const LETTERS_FIRST = 2;
const MOST_SHOWN = 40;
const GAP = 4;

export class Suggestions {
  /** @type {HTMLElement} */
  element = h("ul.suggestions", {
    id: "suggestions",
    role: "listbox",
    "aria-label": "Words that fit here",
    hidden: true,
    // The text keeps the focus, so that typing can go on after a click.
    onmousedown: (/** @type {Event} */ event) => event.preventDefault(),
  });
  /** @type {Offer[]} */
  #shown = [];
  #at = 0;
  /** Enter starts a new line as ever, unless the author has turned to the list. */
  #steered = false;
  /** @type {{lead: string, offers: Promise<Offer[]>} | null} */
  #asked = null;
  #turn = 0;
  #area;
  #query;

  /** @param {HTMLTextAreaElement} area @param {Query} query */
  constructor(area, query) {
    this.#area = area;
    this.#query = query;
    area.setAttribute("aria-autocomplete", "list");
    area.setAttribute("aria-controls", "suggestions");
    area.addEventListener("input", (event) => {
      const { inputType, data } = /** @type {InputEvent} */ (event);
      const byLetter = /^(insertCompositionText|deleteContentBackward)$/.test(inputType);
      if (byLetter || data?.length === 1) this.#offer(this.#steered);
      else this.#close();
    });
    for (const name of ["blur", "pointerdown", "wheel"]) {
      area.addEventListener(name, () => this.#close(), { passive: true });
    }
  }

  /** @param {KeyboardEvent} event @returns {boolean} Whether the key was for the list. */
  takes({ key, ctrlKey, shiftKey }) {
    const open = !this.element.hidden;
    if (key === " " && ctrlKey) this.#offer(true);
    else if (open && (key === "ArrowDown" || key === "ArrowUp")) {
      this.#steered = true;
      this.#select(this.#at + (key === "ArrowDown" ? 1 : this.#shown.length - 1));
    } else if (open && !shiftKey && (key === "Tab" || (key === "Enter" && this.#steered))) {
      this.#accept(this.#shown[this.#at][0]);
    } else {
      if (/^(Escape|Enter|Arrow|Home|End|Page| $)/.test(key)) this.#close();
      return open && key === "Escape";
    }
    return true;
  }

  /** The line as far as the cursor: what comes before the word there, and the word so far. */
  get #typed() {
    const { value, selectionStart } = this.#area;
    const before = value.slice(0, selectionStart);
    const line = before.slice(before.lastIndexOf("\n") + 1);
    const word = line.slice(-100).match(/[\p{L}\p{N}_]*$/u)?.[0] ?? "";
    return { lead: line.slice(0, line.length - word.length), word };
  }

  /** @param {boolean} wanted Whether the author asked, rather than merely typed. */
  async #offer(wanted) {
    const { lead, word } = this.#typed;
    if (!wanted && word.length < LETTERS_FIRST) return this.#close();
    const turn = (this.#turn += 1);
    if (this.#asked?.lead !== lead) {
      const offers = this.#query("complete", { lead }).then(
        (reply) => reply.offers,
        () => [],
      );
      this.#asked = { lead, offers };
    }
    const offers = await this.#asked.offers;
    if (turn !== this.#turn) return;
    const start = word.toLowerCase();
    // A word that is whole already needs no list in the way.
    const whole = !wanted && offers.some(([each]) => each === start);
    this.#shown = offers.filter(([each]) => !whole && each.startsWith(start)).slice(0, MOST_SHOWN);
    this.#steered = wanted;
    this.element.hidden = !this.#shown.length;
    const row = (/** @type {Offer} */ [each, kind, about], /** @type {number} */ index) =>
      h(
        "li",
        { id: `suggestion-${index}`, role: "option", onclick: () => this.#accept(each) },
        h("code", {}, each),
        h("small", {}, about || kind),
      );
    fill(this.element, this.#shown.map(row));
    if (!this.#shown.length) return this.#area.removeAttribute("aria-activedescendant");
    this.#place(lead);
    this.#select(0);
  }

  /** Under the word, or over it where there is no room: never on the line being typed. */
  #place(/** @type {string} */ lead) {
    const area = this.#area;
    const { lineHeight, paddingTop } = getComputedStyle(area);
    const [pitch, padding] = [parseFloat(lineHeight), parseFloat(paddingTop)];
    const row = area.value.slice(0, area.selectionStart).split("\n").length;
    const under = padding + row * pitch - area.scrollTop + GAP;
    const { offsetWidth, offsetHeight, style } = this.element;
    const fits = under + offsetHeight <= area.clientHeight || under < area.clientHeight / 2;
    style.top = `${fits ? under : under - pitch - offsetHeight - 2 * GAP}px`;
    const left = `${lead.length}ch - ${area.scrollLeft}px`;
    style.left = `clamp(0px, ${left}, ${area.clientWidth - offsetWidth}px)`;
  }

  #select(/** @type {number} */ index) {
    this.#at = index % this.#shown.length;
    const rows = [...this.element.children];
    rows.forEach((row, each) => row.setAttribute("aria-selected", String(each === this.#at)));
    rows[this.#at].scrollIntoView({ block: "nearest" });
    this.#area.setAttribute("aria-activedescendant", rows[this.#at].id);
  }

  #accept(/** @type {string} */ word) {
    const end = this.#area.selectionStart;
    this.#area.setSelectionRange(end - this.#typed.word.length, end);
    // Only execCommand edits a text area in a way that its own undo can take back.
    document.execCommand("insertText", false, word);
    this.#close();
  }

  #close() {
    this.#turn += 1;
    this.#asked = null;
    this.#steered = false;
    this.element.hidden = true;
    this.#area.removeAttribute("aria-activedescendant");
  }
}
