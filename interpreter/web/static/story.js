// The game so far in sentences, and the buttons that step through it.

import { button, h } from "./dom.js";

/**
 * @typedef {object} Line What is told of one move, or of a deal.
 * @property {number} end How many moves had been made after it.
 * @property {number} turn
 * @property {string[]} moves
 * @property {string} text Empty where the game passes over the move in silence.
 */

export class Story {
  #list = h("ol.history", { tabindex: 0, "aria-label": "What has happened" });
  /** @type {Line[]} */
  #lines = [];
  /** @type {number | null} The moment that is being looked at, or null for the present. */
  at = null;
  #news = 0;

  /** @param {(at: number | null) => void} onlook */
  constructor(onlook) {
    this.onlook = onlook;
    /** @type {(sign: string, name: string, by: number) => HTMLButtonElement} */
    const stepper = (sign, name, by) =>
      button(sign, () => this.#step(by), { "aria-label": name, title: name, "data-repeats": true });
    this.back = [stepper("«", "Go to the start", -Infinity), stepper("‹", "Step back", -1)];
    this.forward = [stepper("›", "Step forward", 1), stepper("»", "Go to the present", Infinity)];
    this.steps = h("div.steps", { role: "group", "aria-label": "Look back" }, this.back, this.forward);
    this.element = h("div.story", {}, this.#list, this.steps);
    this.#list.onclick = (/** @type {MouseEvent} */ { target }) => {
      const end = target instanceof Element && target.closest("li")?.dataset.end;
      if (end && getSelection()?.isCollapsed) this.#go(Number(end));
    };
    this.element.onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "ArrowLeft") this.#step(-1);
      else if (event.key === "ArrowRight") this.#step(1);
    };
    // The list gives way to the buttons beneath it, and its last line has to stay in view.
    new ResizeObserver(() => this.#settle()).observe(this.#list);
  }

  /**
   * Changes only the lines that differ, since a long game has thousands.
   * @param {Line[]} lines
   * @param {number} news The moment from which the lines are new to this reader.
   * @returns {string} What has been added, or the last line if it is all new.
   */
  show(lines, news) {
    const known = this.#lines;
    let kept = known.findIndex((line, index) => !isSame(line, lines[index]));
    if (kept < 0) kept = known.length;
    if (this.at !== null && this.at > (known[kept - 1]?.end ?? 0)) this.at = null;
    if (this.at === (lines.at(-1)?.end ?? 0)) this.at = null;
    while (this.#list.children.length > kept) this.#list.lastElementChild.remove();
    for (let index = kept; index < lines.length; index += 1) {
      this.#list.append(item(lines[index]));
    }
    const moved = kept < Math.max(known.length, lines.length) || news !== this.#news;
    [this.#lines, this.#news] = [lines, news];
    if (moved || !lines.length) this.#mark();
    const added = kept ? lines.slice(kept) : lines.slice(-1);
    return added.map(({ text }) => text).join(" ").trim();
  }

  /** @param {number} by */
  #step(by) {
    const told = this.#lines.slice(0, -1).filter(({ text }) => text);
    const stops = [0, ...told.map(({ end }) => end), this.#lines.at(-1)?.end ?? 0];
    const here = this.at === null ? stops.length - 1 : stops.indexOf(this.at);
    this.#go(stops[Math.max(0, Math.min(stops.length - 1, here + by))]);
  }

  /** @param {number} at */
  #go(at) {
    this.at = at === (this.#lines.at(-1)?.end ?? 0) ? null : at;
    this.#mark();
    this.onlook(this.at);
  }

  present() {
    this.#step(Infinity);
  }

  #mark() {
    for (const [index, { end }] of this.#lines.entries()) {
      const { classList } = this.#list.children[index];
      classList.toggle("fresh", this.at === null && end > this.#news);
      classList.toggle("looked", end === this.at);
    }
    for (const step of this.back) step.ariaDisabled = String(this.at === 0 || !this.#lines.length);
    for (const step of this.forward) step.ariaDisabled = String(this.at === null);
    this.#settle();
  }

  #settle() {
    const list = this.#list;
    const line = list.querySelector(".looked");
    if (line) list.scrollTop = line.offsetTop + (line.offsetHeight - list.clientHeight) / 2;
    else list.scrollTop = this.at === 0 ? 0 : list.scrollHeight;
  }
}

/** @type {(line: Line, other: Line | undefined) => boolean} */
const isSame = (line, other) =>
  line.end === other?.end && line.text === other.text && `${line.moves}` === `${other.moves}`;

/** @param {Line} line */
function item({ end, turn, moves, text }) {
  const attributes = { "data-end": end, title: moves.join(", "), hidden: !text };
  return h("li", attributes, h("span.faint", {}, `${turn}`), h("span", {}, text));
}
