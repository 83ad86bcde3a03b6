// Who sits at a Lemma table, the links for those elsewhere, and the mover's clock.

import { button, fill, h, linkBox } from "./dom.js";

/** @import { Notice, Seat, Table, View } from "./lemma-types.js" */

const TICK = 250;
const HURRY = 15;
const ONLY_HERE = /^(localhost|127\.|\[::1\])/;

/** @param {Seat} seat */
function standing({ computer, held, absent, out, won }) {
  if (won || out) return won ? "winner" : "out";
  if (computer) return `computer, ${computer}`;
  return held ? "here" : absent ? "has not joined yet" : "elsewhere";
}

export class Seats {
  element = h("ul.seats", { "aria-label": "Seats" });
  /** The links that have yet to be opened, for where the host cannot miss them. */
  invitations = h("div.invitations");
  #shown = "";

  /**
   * @param {Table} table
   * @param {Notice} notice
   */
  constructor(table, notice) {
    this.table = table;
    this.notice = notice;
  }

  /** @param {View} view */
  show(view) {
    const { seats, invitations } = view;
    // Drawing them again would drop a link that is half copied.
    if (this.#shown === (this.#shown = JSON.stringify([seats, invitations]))) return;
    fill(
      this.element,
      seats.map((seat) => this.#item(seat, view)),
    );
    const awaited = view.host ? seats.filter((seat) => seat.absent) : [];
    const advice =
      "That link works on this machine only. For another device, serve with --host 0.0.0.0 " +
      "and put this machine's network address in the link.";
    fill(
      this.invitations,
      awaited.map((seat) => this.#link(seat.player, view)),
      awaited.length > 0 && ONLY_HERE.test(location.hostname) && h("small", {}, advice),
    );
  }

  /**
   * @param {Seat} seat
   * @param {View} view
   */
  #item(seat, view) {
    const { player, held } = seat;
    const reseat = () =>
      this.notice.guard(() => this.table.act("reseat", { player, elsewhere: held }));
    const movable = view.host && !seat.computer && !view.over;
    return h(
      "li",
      { "aria-current": String(seat.moving), class: seat.out && "out" },
      h("b", {}, player),
      seat.mark && h("small", {}, `disks marked ${seat.mark}`),
      h("span.faint", {}, standing(seat)),
      movable && button(held ? "Give a link" : "Seat here", reseat, { class: "quiet" }),
      movable && !held && !seat.absent && this.#link(player, view),
    );
  }

  /**
   * @param {string} player
   * @param {View} view
   */
  #link(player, { invitations }) {
    const box = linkBox(invitations[player]);
    return h("label.invitation", {}, h("small", {}, `Send ${player} this link`), box);
  }
}

/** Only shows the time. The server keeps it, and is asked to look when it seems to be up. */
export class Clock {
  element = h("span.clock", { role: "timer", "aria-label": "Time left" });
  /** @type {number | null} */
  #deadline = null;

  /** @param {Table} table */
  constructor(table) {
    this.table = table;
    const timer = setInterval(() => this.#tick(), TICK);
    table.signal.addEventListener("abort", () => clearInterval(timer));
  }

  /** @param {View} view */
  show({ seconds_left: left }) {
    this.element.hidden = left === null;
    this.#deadline = left === null ? null : Date.now() + left * 1000;
    if (left) this.#tick();
  }

  #tick() {
    if (this.#deadline === null) return;
    const left = Math.max(0, Math.ceil((this.#deadline - Date.now()) / 1000));
    fill(this.element, `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`);
    this.element.classList.toggle("hurry", left <= HURRY);
    if (left > 0) return;
    this.#deadline = null;
    // If this is lost, the table is shown again once the server is back, and that asks again.
    this.table.act("advance").catch(() => {});
  }
}
