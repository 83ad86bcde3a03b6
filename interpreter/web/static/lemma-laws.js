// What there is to look up at a Lemma table: its rules, the meta-rules and the words.

import { fill, h, panel, sentence } from "./dom.js";

/** @import { Briefing, Law, Notice, Table, View } from "./lemma-types.js" */

/**
 * @param {Briefing} briefing
 * @returns {HTMLElement[][]}
 */
export const briefingLists = (briefing) =>
  Object.entries(briefing).map(([title, lines]) => [
    h("h3", {}, title),
    h(
      lines.length > 1 ? "ol.numbered" : "ol",
      {},
      lines.map((line) => h("li", {}, line)),
    ),
  ]);

/**
 * @param {Law} law
 * @param {boolean} clash
 */
function lawItem({ number, text, author, reading, example, dormant, house, vote }, clash) {
  const notes = [
    `by ${author}`,
    example,
    house ? "house rule, adopted by vote" : vote && "allowed by vote",
    dormant && "dormant",
    clash && "at issue",
  ];
  return h(
    "li.law",
    { class: clash && "clash" },
    h("b", {}, `${number}.`),
    h("span", {}, reading || text),
    !house && h("code", {}, text),
    h("small", {}, notes.filter(Boolean).join(" · ")),
  );
}

export class Laws {
  #list = h("ol.laws", { tabindex: 0 });
  #briefing = h("div", { tabindex: 0 });
  #words = h("div", { tabindex: 0 });
  #meta = h(
    "details.panel.briefing",
    { open: true },
    h("summary", {}, "How to play"),
    this.#briefing,
  );
  #vocabulary = h(
    "details.panel.vocabulary",
    {},
    h("summary", {}, "Words you can use"),
    this.#words,
  );
  element = h("div.aside", {}, panel("The rules so far", this.#list), this.#meta, this.#vocabulary);

  /**
   * @param {Table} table
   * @param {Notice} notice
   */
  constructor(table, notice) {
    this.table = table;
    this.notice = notice;
    this.#vocabulary.ontoggle = () => this.#showWords();
  }

  /** @param {View} view A table that has moved on. */
  show(view) {
    fill(this.#briefing, briefingLists(view.briefing));
    this.mark([]);
    this.#list.scrollTop = this.#list.scrollHeight;
    this.#showWords();
  }

  /** @param {number[]} clashing The numbers of the rules that a refusal is about. */
  mark(clashing) {
    const { rules, definitions, struck } = this.table.view;
    /** @type {(text: unknown, note: string) => HTMLElement} */
    const aside = (text, note) => h("li", {}, h("b"), h("code", {}, text), h("small", {}, note));
    fill(
      this.#list,
      definitions.map((text) => aside(text, "a definition")),
      struck.map(({ author, text }) =>
        aside(h("s", {}, text), `by ${author} · struck out by vote`),
      ),
      rules.map((law) => lawItem(law, clashing.includes(law.number))),
      !rules.length && h("p.faint", {}, "None yet. The first says how a disk may be placed."),
    );
    // `scrollIntoView` would also move the page, and take the verdict off a small screen.
    const first = this.#list.querySelector(".clash");
    if (first) this.#list.scrollTop = first.offsetTop;
  }

  #showWords() {
    if (!this.#vocabulary.open) return;
    /** @param {[string, string]} entry */
    const item = ([word, meaning]) => [h("dt", {}, h("code", {}, word)), h("dd", {}, meaning)];
    this.notice.guard(async () => {
      /** @type {{ groups: Record<string, Record<string, string>>, conditions: string[] }} */
      const { groups, conditions } = await this.table.ask("vocabulary");
      const known = Object.fromEntries(conditions.map((condition) => [condition, ""]));
      const all = conditions.length ? { "conditions in use": known, ...groups } : groups;
      const lists = Object.entries(all).map(([title, entries]) => [
        h("h3", {}, sentence(title)),
        h("dl.rulebook", {}, Object.entries(entries).map(item)),
      ]);
      fill(this.#words, lists);
    });
  }
}
