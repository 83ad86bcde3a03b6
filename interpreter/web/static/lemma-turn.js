// One turn at a Lemma table: a rule is put to the referee, and then its example is chosen.

import { button, fill, h } from "./dom.js";
import { acceptanceBox, offerList, refusalBox } from "./lemma-rulings.js";
import { Stage } from "./stage.js";

/** @import { Offer, Ruling, Table } from "./lemma-types.js" */

/**
 * @typedef {object} Trial A rule whose example is being chosen.
 * @property {string} rule Empty for a house rule, which any legal turn shows.
 * @property {string} reading
 * @property {string[]} moves
 * @property {boolean} typed It came from the words in the box, which are spent once it stands.
 */

/**
 * @typedef {object} Desk What a turn needs of its page.
 * @property {(boxes: unknown, clashing?: number[]) => void} tell
 * @property {(choosing: boolean) => void} choosing
 * @property {() => void} spent
 * @property {(rule: string) => void} askToAllow
 */

export class Turn {
  /** @type {Trial | null} */
  trial = null;
  /** @type {Trial | null} The last rule that was refused, in case the table votes to allow it. */
  #refused = null;

  /**
   * @param {Table & { view: { position: object } }} table
   * @param {Desk} desk
   */
  constructor(table, desk) {
    this.table = table;
    this.desk = desk;
    this.stage = new Stage({
      /** @param {string} move */
      move: async (move) => this.trial && this.#goOn(this.trial, [...this.trial.moves, move]),
      /** @param {string} text */
      typed: async (text) => this.trial && this.#play(this.trial, [...this.trial.moves, text]),
      /** @type {(points: string[], picked: object) => Promise<{ reason: string }>} */
      why: async (points, picked) =>
        this.trial
          ? table.ask("why", { ...this.trial, points, picked })
          : {
              reason: "a turn starts with a rule: say one and choose it, and then give its example",
            },
    });
    this.notice = this.stage.notice;
    this.cancel = h("div.buttons.abandon");
  }

  /** Goes back to the table as it stands, with no rule on trial. */
  rest() {
    this.trial = null;
    this.stage.show(this.table.view.position);
    this.notice.say();
    this.desk.choosing(false);
  }

  /**
   * Puts a rule to the referee. An example that came with it is played at once.
   * @param {Offer} offer
   * @param {boolean} typed
   */
  take({ rule, reading, example }, typed) {
    this.rest();
    const trial = (this.trial = { rule, reading, moves: [], typed });
    return this.#guard(trial, async () => {
      if ((await this.#goOn(trial, [])) && example) await this.#play(trial, [example]);
    });
  }

  /** @param {Offer} idea The computer's, whose example is only pointed out. */
  async takeHint({ example, ...offer }) {
    await this.take(offer, false);
    if (this.trial) this.notice.say(`The computer would show it with ${example}.`);
  }

  /** @param {string} rule One that the table has voted to allow. */
  resume(rule) {
    const refused = this.#refused?.rule === rule ? this.#refused : null;
    return this.take({ rule, reading: "" }, refused?.typed ?? false);
  }

  /**
   * @param {Trial} trial
   * @param {() => Promise<unknown>} action
   */
  #guard(trial, action) {
    return this.notice.guard(() =>
      action().catch((error) => {
        if (this.trial === trial) this.rest();
        throw error;
      }),
    );
  }

  /**
   * Lights up the ways to finish an example that starts with these moves, or plays it if whole.
   * @param {Trial} trial
   * @param {string[]} moves
   * @returns {Promise<boolean>} Whether the example is now being asked for.
   */
  async #goOn(trial, moves) {
    this.notice.say("Checking…");
    /** @type {{ verdict: Ruling, position: object | null, whole: boolean }} */
    const { verdict, position, whole } = await this.table.ask("check", { rule: trial.rule, moves });
    if (trial !== this.trial) return false;
    this.notice.say();
    trial.reading = verdict.reading || trial.reading;
    if (verdict.verdict !== "accepted") this.#refuse(trial, verdict);
    else if (whole || verdict.defines) await this.#play(trial, moves);
    else if (position) {
      trial.moves = moves;
      this.#askForExample(trial, position, verdict.lines.slice(1));
      return true;
    }
    return false;
  }

  /**
   * @param {Trial} trial
   * @param {object} position
   * @param {string[]} remarks
   */
  #askForExample(trial, position, remarks) {
    const { moves, reading, rule } = trial;
    this.stage.show(position);
    this.stage.propose(null);
    this.desk.choosing(true);
    const first = rule ? "✓ That rule can stand. Now give its example." : "Now make your move.";
    const head = moves.length ? `So far: ${moves.join(", ")}. Finish the turn.` : first;
    const more = remarks.map((line) => h("p.grounds", {}, line));
    this.desk.tell(acceptanceBox(head, h("p.reading", {}, reading), more));
    const again = () => this.#guard(trial, () => this.#goOn(trial, []));
    const leave = () => {
      this.rest();
      this.desk.tell(null);
    };
    fill(
      this.cancel,
      moves.length > 0 && button("Start over", again),
      button("Change rule", leave),
    );
  }

  /**
   * @param {Trial} trial
   * @param {string[]} moves
   */
  async #play(trial, moves) {
    const { table } = this;
    const { moment } = table.view;
    const [verb, rule] = trial.rule ? ["turn", trial.rule] : ["house", trial.reading];
    this.notice.say("Checking…");
    const view = await table.act(verb, { rule, example: moves.join(", "), moment });
    const { said } = /** @type {{ said?: Ruling }} */ (view);
    this.notice.say();
    if (!said || said.verdict === "accepted") {
      if (trial.typed) this.desk.spent();
      this.rest();
    } else if (said.reason === "example" || said.reason === "unanswerable") {
      // The rule is still sound, and any vote for it still holds: only the example has failed.
      if (await this.#goOn(trial, [])) this.desk.tell(refusalBox(said), said.rules);
    } else this.#refuse(trial, said);
  }

  /**
   * @param {Trial} trial
   * @param {Ruling} verdict
   */
  #refuse(trial, verdict) {
    this.rest();
    this.#refused = trial;
    const { offers, allowable } = verdict;
    const heading = verdict.reason === "syntax" ? "It might mean:" : "This would be allowed:";
    const remedies = [
      offers.length > 0 && offerList(heading, offers, (offer) => this.take(offer, trial.typed)),
      allowable && button("Allow it by vote", () => this.desk.askToAllow(trial.rule)),
    ];
    this.desk.tell(refusalBox(verdict, remedies), verdict.rules);
  }
}
