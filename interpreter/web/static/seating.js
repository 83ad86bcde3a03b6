// What the people at a table can settle among themselves: seats, resigning and draws.

import { button, field, fill, h, menu, sentence, words } from "./dom.js";
import { valuesIn } from "./setup.js";

/**
 * @typedef {{player: string, taken_by: string, held: boolean, out: boolean}} Seat
 * @typedef {object} Sitting The part of a table's view that is about its people.
 * @property {Seat[]} seats
 * @property {[string, string][]} sitters Who can take a seat, and what to call them.
 * @property {{notice: string, offers: string[], asked: string[]}} draw
 * @property {boolean} over
 * @property {boolean} host
 * @typedef {(verb: string, body: object) => Promise<unknown>} Act
 */

/** @param {string} player */
const named = (player) => sentence(words(player));

/** @param {Sitting} view */
const stillIn = ({ seats, over }) =>
  seats.filter(({ held, out }) => held && !out && !over).map(({ player }) => player);

/**
 * Each of these asks once more, in a form, before it does anything.
 * @param {Act} act
 */
export function seatingControls(act) {
  /** @type {Sitting} */
  let view;
  const form = h("div.settling", { role: "group" });
  const close = () => fill(form);

  /** @type {(title: string, fields: unknown, deeds: [string, string, () => object][]) => void} */
  function open(title, fields, deeds) {
    const buttons = deeds.map(([label, verb, body]) =>
      button(label, () => act(verb, body()).then(close), { class: "primary" }),
    );
    const cancel = button("Cancel", close);
    form.ariaLabel = title;
    fill(form, h("p", {}, title), fields, h("div.buttons", {}, buttons, cancel));
    cancel.focus();
  }

  const resign = button("Resign…", () =>
    open(
      "Give the game up?",
      null,
      stillIn(view).map((player) => [`${named(player)} resigns`, "resign", () => ({ player })]),
    ),
  );
  const draw = button("Offer a draw…", () =>
    open(
      "It is a draw if everyone who is still in agrees.",
      null,
      stillIn(view).map((player) => [
        `${named(player)} offers a draw`,
        "draw",
        () => ({ player, agree: true }),
      ]),
    ),
  );
  const reseat = button("Change seats…", () =>
    open(
      "Who sits where?",
      view.seats.map(({ player, taken_by }) =>
        field(named(player), menu(player, view.sitters, taken_by), null),
      ),
      [["Take these seats", "reseat", () => ({ seats: valuesIn(form) })]],
    ),
  );

  /** @param {Sitting} latest */
  function show(latest) {
    if (latest.over && !view?.over) close();
    view = latest;
    resign.hidden = stillIn(view).length === 0;
    draw.hidden = resign.hidden || view.seats.length < 2 || view.draw.offers.length > 0;
    reseat.hidden = !view.host;
  }

  return { buttons: [resign, draw, reseat], form, show };
}

/**
 * How an offer of a draw stands, with the answers that this device can give.
 * @param {Sitting} view
 * @param {Act} act
 */
export function drawOffer(view, act) {
  const { notice, offers, asked } = view.draw;
  if (!notice || view.over) return null;
  const here = stillIn(view);
  /** @type {(label: string, player: string, agree: boolean) => HTMLElement} */
  const answer = (label, player, agree) => button(label, () => act("draw", { player, agree }));
  const answering = asked.find((player) => here.includes(player));
  const offering = offers.find((player) => here.includes(player));
  const answers = answering
    ? [
        answer(`${named(answering)} accepts`, answering, true),
        answer(`${named(answering)} declines`, answering, false),
      ]
    : offering && answer("Withdraw the offer", offering, false);
  return h("div.buttons.offer", {}, h("p", {}, notice), answers);
}
