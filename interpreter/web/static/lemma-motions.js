// What a Lemma table can do besides take a turn, and the votes on it.

import { button, download, fill, h } from "./dom.js";

/** @import { Ballot, Notice, Table, View } from "./lemma-types.js" */

export class Motions {
  /** @type {HTMLElement} A question to the people at this device. */
  question = h("div.poll", { "aria-live": "assertive" });
  #ballot = "";

  /**
   * @param {Table} table
   * @param {Notice} notice
   * @param {{ reveal: () => void, houseTurn: (words: string) => void }} page
   */
  constructor(table, notice, page) {
    this.table = table;
    this.notice = notice;
    this.page = page;
    /** @type {(label: string, motion: string, question: () => string) => HTMLButtonElement} */
    const asking = (label, motion, question) =>
      button(label, () => this.#confirm(question(), label, () => this.put(motion)));
    /** @type {(label: string, verb: string) => HTMLButtonElement} */
    const saving = (label, verb) =>
      button(label, () => notice.guard(async () => download(await table.ask(verb))));
    const last = () => table.view.rules.at(-1);
    const mover = () => table.view.seats.find((seat) => seat.moving)?.player;
    this.buttons = {
      undo: button("Undo", () => this.#act("undo", {})),
      redo: button("Redo", () => this.put("redo")),
      challenge: asking("Challenge", "challenge", () => {
        return `Strike out rule ${last()?.number}, for ${last()?.author} to reword? It takes a vote of the table.`;
      }),
      house: button("House rule", () => this.#askHouseRule()),
      giveUp: asking("Give up", "give_up", () => `Does ${mover()} give up, and leave the game?`),
      adjourn: asking(
        "Adjourn",
        "adjourn",
        () => "End the game, so that all who are still in win?",
      ),
    };
    const downloads = [saving("Download", "record"), saving("Export as a game", "export")];
    this.element = h("div.buttons.motions", {}, Object.values(this.buttons), downloads);
  }

  /**
   * @param {View} view
   * @param {boolean} movedOn
   */
  show({ can, ballot, mine, over }, movedOn) {
    const free = !ballot && !over;
    /** @type {Record<string, boolean>} */
    const able = {
      undo: can.undo && !ballot,
      redo: can.redo && !ballot,
      challenge: can.challenge && !ballot,
      house: free,
      giveUp: mine,
      adjourn: free,
    };
    for (const [name, control] of Object.entries(this.buttons)) control.disabled = !able[name];
    const same = this.#ballot === (this.#ballot = JSON.stringify(ballot));
    if (same && !movedOn) return;
    fill(this.question, ballot && this.#ballotPaper(ballot));
    if (ballot) this.page.reveal();
  }

  /**
   * @param {string} motion
   * @param {object} [more]
   */
  put(motion, more) {
    return this.#act("motion", { motion, ...more });
  }

  /**
   * @param {string} verb
   * @param {object} body
   */
  async #act(verb, body) {
    await this.notice.guard(() =>
      this.table.act(verb, { moment: this.table.view.moment, ...body }),
    );
    this.page.reveal();
  }

  /** @param {Ballot} ballot */
  #ballotPaper({ by, question, awaited, own, asked }) {
    /** @type {(label: string, aye: boolean) => HTMLElement} */
    const vote = (label, aye) => button(label, () => this.#act("vote", { question, aye }));
    const votes = asked ? [vote("Agree", true), vote("Refuse", false)] : [];
    return [
      h("p", {}, h("b", {}, `A vote, called by ${by}`), `, to ${question}`),
      !asked && h("p.faint", {}, `Waiting for ${awaited}.`),
      h("div.buttons", {}, own ? vote("Withdraw", false) : votes),
    ];
  }

  /**
   * @param {unknown} question
   * @param {HTMLElement[]} answers
   */
  #ask(question, answers) {
    const { ballot } = this.table.view;
    const close = () => fill(this.question, ballot && this.#ballotPaper(ballot));
    for (const answer of answers) answer.addEventListener("click", close);
    const cancel = button("Never mind", close, { class: "quiet" });
    fill(this.question, question, h("div.buttons", {}, answers, cancel));
    this.page.reveal();
    (this.question.querySelector("input") ?? cancel).focus({ preventScroll: true });
  }

  /**
   * @param {string} question
   * @param {string} label
   * @param {() => void} act
   */
  #confirm(question, label, act) {
    this.#ask(h("p", {}, question), [
      button(`Yes, ${label.toLowerCase()}`, act, { class: "primary" }),
    ]);
  }

  #askHouseRule() {
    const words = h("input", { oninput: () => allow() });
    const answers = [button("Adopt it", () => this.put("house", { rule: words.value }))];
    if (this.table.view.mine)
      answers.push(button("Adopt it as my turn", () => this.page.houseTurn(words.value)));
    const allow = () => answers.forEach((answer) => (answer.disabled = !words.value.trim()));
    allow();
    const label = "A house rule, in any words. The table votes on it, and nothing checks it.";
    this.#ask(h("label.invitation", {}, label, words), answers);
  }
}
