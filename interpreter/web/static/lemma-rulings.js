// What a Lemma table says: offers, refusals and news.

import { Board } from "./board.js";
import { button, h } from "./dom.js";

/** @import { Offer, Ruling, View } from "./lemma-types.js" */

/** @type {Record<string, number>} */
const STEPS = { ArrowDown: 1, ArrowUp: -1 };

/**
 * Rules to take by a click or, once one has the focus, by number.
 * @param {string} heading
 * @param {Offer[]} offers
 * @param {(offer: Offer) => void} take
 * @returns {HTMLElement}
 */
export function offerList(heading, offers, take) {
  /** @type {HTMLElement[]} */
  const buttons = offers.map((offer, index) =>
    button(
      [h("kbd", {}, index + 1), h("span", {}, offer.reading), h("code", {}, offer.rule)],
      () => take(offer),
      { class: "proposal" },
    ),
  );
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    const here = buttons.findIndex((each) => each === event.target);
    if (event.key in STEPS) buttons[here + STEPS[event.key]]?.focus();
    else if (buttons[Number(event.key) - 1]) buttons[Number(event.key) - 1].click();
    else return;
    event.preventDefault();
  };
  const attributes = { role: "group", "aria-label": heading, onkeydown };
  return h("div.offers", attributes, h("p.faint", {}, heading), buttons);
}

/** @param {NonNullable<Ruling["witness"]>} witness */
function witnessFigure({ svg, move }) {
  const board = new Board();
  board.draw(svg);
  const caption = `A position that shows it${move ? `, with the move ${move}` : ""}.`;
  return h("figure.witness", {}, board.element, h("figcaption.faint", {}, caption));
}

/** @param {NonNullable<Ruling["fault"]>} fault */
function faultLine({ parts, hint }) {
  const marked = parts && h("code", {}, parts[0], h("mark", {}, parts[1] || " "), parts[2]);
  return h("p.slip", {}, marked, hint && h("small", {}, hint));
}

/**
 * @param {Ruling} ruling
 * @param {unknown} [remedies] What can be done about it.
 * @returns {HTMLElement}
 */
export function refusalBox({ verdict, lines: [head, why, ...grounds], fault, witness }, remedies) {
  return h(
    `div.ruling.${verdict}`,
    {},
    h("p", {}, h("b", {}, `${verdict === "undecided" ? "?" : "✕"} ${head}`), " ", why),
    fault && faultLine(fault),
    remedies,
    grounds.map((line) => h("p.grounds", {}, line)),
    witness && witnessFigure(witness),
  );
}

/**
 * @param {string} head
 * @param {...unknown} rest
 * @returns {HTMLElement}
 */
export const acceptanceBox = (head, ...rest) =>
  h("div.ruling.accepted", {}, h("p", {}, h("b", {}, head)), rest);

/**
 * What has just happened. A rule that was made at this device needs no second reading.
 * @param {View} view
 */
export function newsBoxes({ news, rules, seats, decider }) {
  const boxes = news.map(({ lines: [head, ...rest], rule }, index) => {
    const law = rule === null ? undefined : rules[rule - 1];
    const known = seats.some((seat) => seat.held && seat.player === law?.author);
    const told = law && !(known && index < news.length - 1);
    return acceptanceBox(
      `${law ? "✓ " : ""}${head}`,
      told && h("p.reading", {}, law.reading),
      told && h("small", {}, `By ${law.author}${law.example && `, with ${law.example}`}.`),
      rest.map((line) => h("p", {}, line.trim())),
    );
  });
  if (decider === null) return boxes;
  const reading = h("p.reading", {}, rules[decider - 1].reading);
  return [...boxes, acceptanceBox(`Rule ${decider} ended the game:`, reading)];
}
