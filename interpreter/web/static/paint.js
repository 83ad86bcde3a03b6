// The colours of a text area's text, drawn behind it. The server's highlighter chooses them.

import { fill, h } from "./dom.js";

/** @import { Fault, Query } from "./shapes.js" */
/** @typedef {[colour: string, text: string][]} Stretches */

const MARGIN_LINES = 20;
const LONGEST_LINE = 1000;
const MOST_KNOWN = 20_000;

/**
 * A line that is being typed keeps its colours on both sides of the change, until its own come.
 * @param {string} line
 * @param {Stretches} before
 * @returns {Stretches}
 */
function carriedOver(line, before) {
  /** @type {Stretches} */
  const head = [];
  /** @type {Stretches} */
  const tail = [];
  const rest = [...before];
  while (rest.length && line.startsWith(rest[0][1])) {
    line = line.slice(rest[0][1].length);
    head.push(...rest.splice(0, 1));
  }
  while (rest.length && line.endsWith(rest[rest.length - 1][1])) {
    line = line.slice(0, -rest[rest.length - 1][1].length);
    tail.unshift(...rest.splice(-1));
  }
  return [...head, [(rest[0] ?? head.at(-1))?.[0] ?? "", line], ...tail];
}

/** Only the lines in view are drawn, so a long text types as quickly as a short one. */
export class Paint {
  /** @type {HTMLElement} */
  #sheet = h("div.sheet");
  /** @type {HTMLElement} */
  element = h("div.paint", { "aria-hidden": "true" }, this.#sheet);
  /** @type {Map<string, Stretches>} */
  #known = new Map();
  /** @type {Map<number, Stretches>} */
  #drawn = new Map();
  /** @type {Fault[]} */
  faults = [];
  #asking = false;
  #area;
  #query;

  /** @param {HTMLTextAreaElement} area @param {Query} query */
  constructor(area, query) {
    this.#area = area;
    this.#query = query;
    area.addEventListener("scroll", () => this.draw());
    new ResizeObserver(() => this.draw()).observe(area);
  }

  draw() {
    const { value, scrollTop, scrollLeft, clientHeight } = this.#area;
    const pitch = parseFloat(getComputedStyle(this.#area).lineHeight) || 21;
    const first = Math.max(0, Math.floor(scrollTop / pitch) - MARGIN_LINES);
    const last = Math.ceil((scrollTop + clientHeight) / pitch) + MARGIN_LINES;
    const lines = value.split("\n", last).slice(first);
    this.#drawn = new Map(
      lines.map((line, index) => {
        const number = first + index + 1;
        return [number, this.#known.get(line) ?? carriedOver(line, this.#drawn.get(number) ?? [])];
      }),
    );
    fill(
      this.#sheet,
      [...this.#drawn].map(([number, stretches]) => this.#row(number, stretches)),
    );
    this.#sheet.style.translate = `${-scrollLeft}px ${first * pitch - scrollTop}px`;
    this.#learn(lines.filter((line) => !this.#known.has(line) && line.length < LONGEST_LINE));
  }

  /** @param {number} number @param {Stretches} stretches */
  #row(number, stretches) {
    const letters = [...stretches.map(([, text]) => text).join("")];
    const underline = (/** @type {Fault} */ { column = 1, length = 1 }) => {
      const [start, end] = [column - 1, column - 1 + length];
      const under = h("u", {}, letters.slice(start, end).join("") || " ");
      return h("span.under", {}, letters.slice(0, start).join(""), under);
    };
    return h(
      "div",
      {},
      this.faults.filter(({ line }) => line === number).map(underline),
      stretches.map(([colour, text]) => h("span", { class: `tone-${colour}` }, text)),
    );
  }

  /** @param {string[]} lines */
  async #learn(lines) {
    if (this.#asking || !lines.length) return;
    this.#asking = true;
    // Without the server the text is only plainer, and the next drawing asks again.
    const reply = await this.#query("colours", { lines }).catch(() => null);
    this.#asking = false;
    if (!reply) return;
    if (this.#known.size > MOST_KNOWN) this.#known.clear();
    lines.forEach((line, index) => this.#known.set(line, reply.lines[index]));
    this.draw();
  }
}
