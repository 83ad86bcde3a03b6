// The box in which a rule is said, with what it might mean and the phrases that could come next.

import { button, debounced, fill, h } from "./dom.js";
import { offerList, refusalBox } from "./lemma-rulings.js";

/** @import { Notice, Offer, Table, Understanding } from "./lemma-types.js" */

const TYPING_PAUSE = 250;

export class Composer {
  /** @type {HTMLTextAreaElement} */
  #input = h("textarea", {
    "aria-label": "Your rule",
    placeholder: "Say a rule in English",
    rows: 1,
    enterkeyhint: "go",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  /** @type {HTMLFormElement} */
  form = h("form.composer", {}, this.#input, h("button.primary", {}, "Check"));
  /** @type {HTMLElement} */
  help = h("div.help", { "aria-live": "polite" });
  /** @type {string[]} What the box held before each phrase was added. */
  #earlier = [];
  #readSoon = debounced(() => this.refresh(), TYPING_PAUSE);

  /**
   * @param {Table} table
   * @param {Notice} notice
   * @param {{ take: (offer: Offer) => void, edited: () => void }} listeners
   */
  constructor(table, notice, { take, edited }) {
    this.table = table;
    this.notice = notice;
    this.take = take;
    this.edited = edited;
    this.#input.value = sessionStorage.getItem(table.path) ?? "";
    this.#input.oninput = () => {
      this.#earlier = [];
      this.#changed();
      this.#readSoon();
    };
    this.#input.onkeydown = (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.form.requestSubmit();
    };
    this.form.onsubmit = (event) => {
      event.preventDefault();
      notice.guard(() => this.#submit());
    };
  }

  get text() {
    return this.#input.value;
  }

  focus() {
    // On a touch screen the keyboard would come up over the board.
    if (matchMedia("(pointer: fine)").matches) this.#input.focus({ preventScroll: true });
  }

  clear() {
    this.#earlier = [];
    this.#input.value = "";
    sessionStorage.removeItem(this.table.path);
    fill(this.help);
  }

  /** Reads the words again, as is needed after every turn: a new rule brings new words. */
  refresh() {
    return this.notice.guard(() => this.#read(false));
  }

  #changed() {
    sessionStorage.setItem(this.table.path, this.text);
    // What is on offer belongs to other words now.
    this.help.inert = true;
    this.edited();
  }

  /** @param {string} text */
  async #put(text) {
    const byKeyboard = this.help.querySelector(":focus-visible");
    this.#input.value = text;
    this.#changed();
    await this.refresh();
    if (byKeyboard) this.help.querySelector("button")?.focus();
  }

  /**
   * @param {boolean} finished Whether the player has said that the words are all there.
   * @returns {Promise<Understanding | null>} Null if the words have changed meanwhile.
   */
  async #read(finished) {
    this.#readSoon.cancel();
    const rule = this.text;
    /** @type {Understanding} */
    const found = await this.table.ask("read", { rule });
    if (rule !== this.text) return null;
    this.#show(found, finished);
    return found;
  }

  async #submit() {
    this.edited();
    const found = await this.#read(true);
    if (found?.exact) this.take({ ...found.offers[0], example: found.example });
    else if (found?.offers.length) this.help.querySelector("button")?.focus();
  }

  /**
   * @param {Understanding} found
   * @param {boolean} finished
   */
  #show(found, finished) {
    const { offers, exact, example, unknown, note, refusal, begun } = found;
    const heading = exact ? "That reads:" : "That might mean (choose one):";
    const unfinished = begun && !offers.length && !finished;
    fill(
      this.help,
      offers.length > 0 && offerList(heading, offers, (offer) => this.take({ ...offer, example })),
      refusal && refusalBox(refusal),
      note && !unfinished && h(unknown.length ? "p.unknown" : "p.faint", {}, note),
      this.#phrases(found),
    );
    this.help.inert = false;
  }

  /** @param {Understanding} found */
  #phrases({ phrases, begun }) {
    const words = this.text.trim();
    /** @param {string} phrase */
    const add = (phrase) => {
      this.#earlier.push(this.text);
      this.#put(begun ? `${words} ${phrase}` : phrase);
    };
    const back = () => this.#put(this.#earlier.pop() ?? "");
    const buttons = phrases.map((phrase) => button(phrase, () => add(phrase)));
    if (this.#earlier.length) buttons.push(button("← Back", back, { class: "quiet" }));
    const start = words
      ? "Say it another way, or start again with:"
      : "Type a rule such as “no reds on the edge”, or build one:";
    const heading = phrases.length > 0 && h("p.faint", {}, begun ? "Go on with:" : start);
    const attributes = { role: "group", "aria-label": "Phrases" };
    return buttons.length > 0 && h("div.phrases", attributes, heading, buttons);
  }
}
