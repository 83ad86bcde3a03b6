// Asks which to keep, when a draft has two versions. Until the author says, both are kept.

import { button, fill, h } from "./dom.js";

/** @import { Draft, Rival } from "./shapes.js" */

/**
 * @typedef {object} Choices
 * @property {(request: object) => Promise<unknown>} choose
 * @property {(text: string) => Promise<string>} copy Makes a new draft, and gives its name.
 * @property {(action: () => Promise<unknown>) => Promise<unknown>} guard
 */

const SOURCES = {
  file: { why: "The file was saved while this page had changes.", other: "the file" },
  page: { why: "This draft was changed in two places at once.", other: "the other version" },
};

/** @param {string} title @param {[number, string][]} lines */
const side = (title, lines) =>
  h(
    "div",
    {},
    h("h3", {}, title),
    lines.length
      ? lines.map(([number, text]) => h("pre", {}, h("span.faint", {}, `${number}  `), text))
      : h("p.faint", {}, "Nothing."),
  );

export class Versions {
  /** @type {HTMLElement} */
  element = h("div.versions", { role: "region", "aria-label": "Two versions", hidden: true });
  #shown = "";
  /** What this page last chose, until the text moves on. @type {{said: string, mark: string}} */
  #chose = { said: "", mark: "" };
  #busy = false;
  /** @type {Draft | null} */
  #draft = null;
  #choices;

  /** @param {Choices} choices */
  constructor(choices) {
    this.#choices = choices;
  }

  /** @param {Draft} draft */
  show(draft) {
    this.#draft = draft;
    const { rival, passed_over: passedOver, mark } = draft;
    const said = passedOver && this.#chose.mark === mark ? this.#chose.said : "";
    const shown = JSON.stringify([rival, said]);
    if (this.#shown === shown) return;
    this.#shown = shown;
    this.element.hidden = !rival && !said;
    this.element.classList.toggle("undecided", Boolean(rival));
    const again = () => this.#choices.guard(() => this.#choices.choose({ again: true }));
    const settled = h("p", { role: "status" }, said, button("Choose again", again));
    fill(this.element, rival ? this.#question(rival) : settled);
  }

  /** @param {Rival} rival */
  #question({ text, mark, source, waiting, differences }) {
    const { why, other } = SOURCES[source];
    const more = waiting > 1 ? ` ${waiting - 1} more will be shown after this one.` : "";
    /** @param {string} label @param {boolean} take @param {() => Promise<string>} say */
    const choice = (label, take, say) =>
      button(label, () => this.#settle({ rival: mark, take }, say));
    const both = async () => `You kept ${other} as the draft ${await this.#choices.copy(text)}.`;
    return [
      h("p", { role: "alert" }, h("b", {}, why), ` Both are kept until you choose.${more}`),
      h(
        "div.sides",
        { tabindex: 0 },
        side("Only in the text below", differences.here),
        side(`Only in ${other}`, differences.there),
        !differences.whole && h("p.faint", {}, "There may be more differences than these."),
      ),
      h(
        "div.buttons",
        {},
        choice("Keep the text below", false, async () => "You kept the text below."),
        choice(`Use ${other}`, true, async () => `The text is now that of ${other}.`),
        choice("Keep both, as two drafts", false, both),
      ),
    ];
  }

  /** @param {object} request @param {() => Promise<string>} say */
  async #settle(request, say) {
    if (this.#busy) return;
    this.#busy = true;
    await this.#choices.guard(async () => {
      const said = await say();
      await this.#choices.choose(request);
      this.#chose = { said, mark: this.#draft?.mark ?? "" };
      if (this.#draft) this.show(this.#draft);
    });
    this.#busy = false;
  }
}
