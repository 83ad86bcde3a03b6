// Gets typed text to the server, however long that takes. Until it is there, the browser keeps it.

/** @import { Draft, Table } from "./shapes.js" */

/**
 * @typedef {object} Unsent
 * @property {string} token The draft that it is for.
 * @property {string} name
 * @property {string} text
 * @property {string} base The mark of the text that it was made from.
 * @property {string} writer The page that it was typed on.
 * @property {number} count How many changes that page had made by then.
 */

const PREFIX = "ruleboard.unsent.";
const TYPING_PAUSE = 300;
const RETRY_PAUSE = 1500;

/** @returns {Unsent[]} What any page of this browser has typed, and the server may not have. */
export function unsentTexts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return keys.map((key) => JSON.parse(localStorage[key]));
  } catch {
    return [];
  }
}

/** @param {Pick<Unsent, "writer" | "count">} arrived Its page may have typed more since. */
export function strikeOff({ writer, count }) {
  if (unsentTexts().some((kept) => kept.writer === writer && kept.count <= count)) {
    localStorage.removeItem(PREFIX + writer);
  }
}

export class Outbox {
  /** Why the last try failed, if it did. @type {(Error & {status?: number}) | null} */
  trouble = null;
  /** Whether the browser has a copy of what is unsent. It may be full, or store nothing. */
  stored = true;
  #writer = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #count = 0;
  #arrived = 0;
  #base = "";
  #name = "";
  #text = "";
  #timer = 0;
  /** @type {Promise<void> | null} */
  #sending = null;
  /** Left by pages that were closed, or reloaded, too soon. @type {Unsent[]} */
  #inherited;
  #table;
  #token;
  #onchange;
  #onreturn;

  /**
   * @param {Table} table
   * @param {string} token
   * @param {() => void} onchange
   * @param {(text: string) => void} onreturn Shows an earlier page's text that cannot be saved.
   */
  constructor(table, token, onchange, onreturn) {
    this.#onreturn = onreturn;
    this.#table = table;
    this.#token = token;
    this.#onchange = onchange;
    this.#inherited = unsentTexts().filter((unsent) => unsent.token === token);
    if (this.#inherited.length) this.#later(0);
  }

  /** Whether the server lacks something that was typed on this page. */
  get behind() {
    return this.#arrived < this.#count;
  }

  /** @param {string} text */
  typed(text) {
    this.#text = text;
    this.#count += 1;
    this.#store();
    this.#later(TYPING_PAUSE);
    this.#onchange();
  }

  /**
   * Takes note of the server's text.
   * @param {Draft} draft
   * @returns {boolean} Whether the page may show it, which is when that loses nothing.
   */
  hear(draft) {
    this.#name = draft.name;
    this.#arrived = Math.max(this.#arrived, draft.counts[this.#writer] ?? 0);
    if (!this.behind || draft.writer === this.#writer) this.#base = draft.mark;
    if (this.behind) return false;
    strikeOff({ writer: this.#writer, count: this.#count });
    if (!this.#inherited.length) this.trouble = null;
    return true;
  }

  /** Sends everything now, and fails if that does. */
  async flush() {
    while (this.behind || this.#inherited.length) {
      await (this.#sending ??= this.#send().finally(() => (this.#sending = null)));
    }
  }

  /** Gives up what is unsent, since the author has deleted the draft or taken the text away. */
  abandon() {
    this.#arrived = this.#count;
    this.#inherited = [];
    strikeOff({ writer: this.#writer, count: this.#count });
  }

  /** @returns {Unsent} */
  get #unsent() {
    const about = { token: this.#token, name: this.#name, writer: this.#writer };
    return { ...about, text: this.#text, base: this.#base, count: this.#count };
  }

  #store() {
    try {
      localStorage.setItem(PREFIX + this.#writer, JSON.stringify(this.#unsent));
      this.stored = true;
    } catch {
      this.stored = false;
    }
  }

  /** This goes on after the page has been left, since the text has still to arrive. */
  #later(/** @type {number} */ pause) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#next(), pause);
  }

  /** One text at a time, so that steady typing is not read again after every answer. */
  async #next() {
    if (this.#sending) return this.#later(TYPING_PAUSE);
    if (!this.behind && !this.#inherited.length) return;
    await (this.#sending = this.#send().finally(() => (this.#sending = null))).catch(() => {});
  }

  /**
   * Puts a refused text back in front of its author. If they have typed since, it stays in the
   * browser for the next time that the draft is opened.
   * @param {Unsent} unsent
   */
  #takeOver(unsent) {
    this.#inherited = this.#inherited.filter((each) => each !== unsent);
    if (this.behind) return this.#later(0);
    this.#base = unsent.base;
    this.#onreturn(unsent.text);
    this.typed(unsent.text);
    if (this.stored) strikeOff(unsent);
  }

  async #send() {
    const unsent = this.#inherited[0] ?? this.#unsent;
    const { text, base, writer, count } = unsent;
    try {
      // The table's version counts moves too. For text, `base` says what is out of date.
      const view = await this.#table.act("edit", { text, base, writer, count, version: null });
      strikeOff(unsent);
      this.#inherited = this.#inherited.filter((each) => each !== unsent);
      this.trouble = null;
      this.hear(view.draft);
      if (this.behind || this.#inherited.length) this.#later(TYPING_PAUSE);
    } catch (error) {
      this.trouble = /** @type {Error} */ (error);
      const { status } = this.trouble;
      if (status && this.#inherited.includes(unsent)) this.#takeOver(unsent);
      // Any other refusal would only be given again, until the text is changed.
      if (!status || status >= 500 || status === 409 || status === 429) this.#later(RETRY_PAUSE);
      throw error;
    } finally {
      this.#onchange();
    }
  }
}
