// A text area with line numbers, colours, completion, and marks on the lines at fault.

import { fill, h } from "./dom.js";
import { Paint } from "./paint.js";
import { Suggestions } from "./suggest.js";

export class Editor {
  #gutter = h("div.gutter", { "aria-hidden": "true" });
  #faults = new Set();
  area = h("textarea", {
    "aria-label": "The game's text",
    wrap: "off",
    spellcheck: "false",
    autocapitalize: "none",
    autocomplete: "off",
    autocorrect: "off",
  });
  #paint;
  #frame = 0;

  constructor(onchange, query) {
    const suggestions = new Suggestions(this.area, query);
    this.#paint = new Paint(this.area, query);
    const page = h("div.page", {}, this.#paint.element, this.area, suggestions.element);
    this.element = h("div.editor", {}, this.#gutter, page);
    this.area.oninput = () => {
      this.draw();
      onchange();
    };
    this.area.onscroll = () => (this.#gutter.scrollTop = this.area.scrollTop);
    new ResizeObserver(() => this.#keepCursorInView()).observe(this.area);
    this.area.onkeydown = (event) => {
      if (event.isComposing) return;
      if (suggestions.takes(event) || (event.key === "Enter" && this.#indent())) event.preventDefault();
    };
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    const { scrollTop, selectionStart } = this.area;
    this.area.value = text;
    this.area.setSelectionRange(selectionStart, selectionStart);
    this.area.scrollTop = scrollTop;
    this.draw();
  }

  get cursor() {
    const lines = this.text.slice(0, this.area.selectionStart).split("\n");
    return { line: lines.length, column: [...lines.at(-1)].length + 1 };
  }

  /** Once a frame, since text that is put in all at once may come as an event for each line. */
  draw() {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.#number();
      this.#paint.draw();
    });
  }

  mark(faults) {
    this.#faults = new Set(faults.map(({ line }) => line));
    this.#paint.faults = faults;
    this.draw();
  }

  goTo(line, column) {
    const lines = this.text.split("\n");
    const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    const place = start + [...(lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
    this.area.focus();
    this.area.setSelectionRange(place, place);
    this.area.scrollTop = (this.area.scrollHeight * (line - 4)) / lines.length;
  }

  /** A question that appears over the text takes its room from the text's last lines. */
  #keepCursorInView() {
    const { area } = this;
    const foot = (this.cursor.line + 1) * parseFloat(getComputedStyle(area).lineHeight);
    if (document.activeElement !== area || foot <= area.scrollTop + area.clientHeight) return;
    area.scrollTop = foot - area.clientHeight;
  }

  #number() {
    const numbers = this.text.split("\n").map((_, index) => {
      const line = index + 1;
      return this.#faults.has(line) ? h("mark", {}, `✕ ${line}\n`) : `${line}\n`;
    });
    fill(this.#gutter, h("div", {}, numbers.slice(0, 20_000)));
    this.#gutter.scrollTop = this.area.scrollTop;
  }

  /** Starts a new line under the last, or one step in after a colon. */
  #indent() {
    const line = this.text.slice(0, this.area.selectionStart).split("\n").at(-1);
    const indent = line.match(/^\s*/)[0] + (line.trimEnd().endsWith(":") ? "    " : "");
    // Only execCommand edits a text area in a way that its own undo can take back.
    return indent !== "" && document.execCommand("insertText", false, `\n${indent}`);
  }
}
