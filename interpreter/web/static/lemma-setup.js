// The page that sets a Lemma table up: who plays, from where, and on what terms.

import { openTable } from "./api.js";
import { Notice, button, drawing, field, fill, h, menu } from "./dom.js";
import { briefingLists } from "./lemma-laws.js";

/** @import { Briefing } from "./lemma-types.js" */

/**
 * @typedef {object} Equipment
 * @property {string} title
 * @property {string} credit
 * @property {string} about
 * @property {string} svg
 * @property {[string, string][]} sitters
 * @property {string} opponent
 * @property {number} fewest
 * @property {number} most
 * @property {Briefing} match
 * @property {Briefing} friendly
 */

const REMEMBERED = "ruleboard.lemma";
const LONGEST_NAME = 40;
/** @type {[string, string][]} */
const TERMS = [
  ["match", "A match, to win"],
  ["friendly", "A friendly game"],
];
/** @type {[string, string][]} */
const CLOCKS = [
  ["", "No clock"],
  ["60", "1 minute a turn"],
  ["120", "2 minutes a turn"],
  ["300", "5 minutes a turn"],
  ["600", "10 minutes a turn"],
];

/**
 * @param {string} name The equipment's.
 * @param {Equipment} game
 */
export function lemmaSetupPage(name, game) {
  const [[person], [guest]] = game.sitters;
  const usual = {
    terms: "match",
    clock: "",
    players: [
      ["", person],
      ["", game.opponent],
    ],
  };
  /** @type {typeof usual} The last set-up, so that the same people can play again. */
  const last = JSON.parse(localStorage.getItem(REMEMBERED) ?? "null") ?? usual;
  const notice = new Notice();
  const [terms, clock] = [menu("terms", TERMS, last.terms), menu("clock", CLOCKS, last.clock)];
  const clockField = field("Clock", clock, null);
  const seating = h("fieldset.seating");
  const briefing = h("div.briefing.panel");

  /** @param {string[]} player */
  const row = ([value, sitter]) => ({
    /** @type {HTMLInputElement} */
    input: h("input", { value, maxlength: LONGEST_NAME, autocomplete: "off" }),
    sitter: menu(null, game.sitters, sitter),
  });
  const rows = last.players.map(row);
  const add = button("Add a player", () => {
    rows.push(row(["", person]));
    showRows();
    rows.at(-1)?.input.focus();
  });

  function showRows() {
    const lines = rows.map(({ input, sitter }, index) => {
      const remove = () => {
        rows.splice(index, 1);
        showRows();
      };
      input.ariaLabel = `Name of player ${index + 1}`;
      sitter.ariaLabel = `Who plays as player ${index + 1}`;
      const label = { "aria-label": `Remove player ${index + 1}`, class: "quiet" };
      return h(
        "div.player",
        {},
        input,
        sitter,
        rows.length > game.fewest && button("✕", remove, label),
      );
    });
    fill(seating, h("legend", {}, "Players, in turn order"), lines, rows.length < game.most && add);
    showTerms();
  }

  function showTerms() {
    const computers = rows.filter(({ sitter }) => ![person, guest].includes(sitter.value));
    for (const [index, each] of rows.entries()) {
      const number = computers.length > 1 ? ` ${index + 1}` : "";
      each.input.placeholder = computers.includes(each)
        ? `Computer${number}`
        : `Player ${index + 1}`;
    }
    clockField.hidden = terms.value !== "match";
    fill(briefing, briefingLists(terms.value === "match" ? game.match : game.friendly));
  }

  /** @param {Event} event */
  async function onsubmit(event) {
    event.preventDefault();
    start.disabled = true;
    await notice.guard(async () => {
      const players = rows.map(({ input }) => input.value.trim() || input.placeholder);
      const seats = Object.fromEntries(rows.map(({ sitter }, at) => [players[at], sitter.value]));
      const match = terms.value === "match";
      const seconds = match && clock.value ? Number(clock.value) : null;
      const address = await openTable({
        kind: "lemma",
        game: name,
        players,
        seats,
        match,
        clock: seconds,
      });
      const typed = rows.map(({ input, sitter }) => [input.value, sitter.value]);
      const chosen = { terms: terms.value, clock: clock.value, players: typed };
      localStorage.setItem(REMEMBERED, JSON.stringify(chosen));
      location.hash = address;
    });
    start.disabled = false;
  }

  const start = h("button.primary", {}, "Start");
  const edit = h(
    "a.button",
    { href: `#/write/${encodeURIComponent(name)}` },
    "Change the equipment",
  );
  showRows();
  return h(
    "div.setup.convening",
    {},
    h(
      "form",
      { onsubmit, onchange: showTerms },
      h("h1", {}, game.title),
      game.credit && h("p.faint", {}, game.credit),
      h("p", {}, game.about, " You say yours in plain English, and the table referees."),
      seating,
      field("Play", terms, null),
      clockField,
      notice.element,
      h("div.buttons", {}, start, edit),
      h("div.picture", { "aria-hidden": "true" }, drawing(game.svg)),
    ),
    briefing,
  );
}
