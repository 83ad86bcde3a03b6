// The page that sets a game up: its options, and who sits where.

import { ask, openTable } from "./api.js";
import { Notice, drawing, field, fill, h, menu, sentence, words } from "./dom.js";
import { draftNote } from "./drafts.js";
import { gamePath } from "./gallery.js";
import { lemmaSetupPage } from "./lemma-setup.js";

const LONGEST_MENU = 12;

/** A control for each of a game's options, named after it. */
export function optionFields(options) {
  return options.map(({ name, values, low, high, value, description }) => {
    if (!values && high - low < LONGEST_MENU) {
      values = Array.from({ length: high - low + 1 }, (_, step) => String(low + step));
    }
    const control = values
      ? menu(
          name,
          values.map((each) => [each, words(each)]),
          value,
        )
      : h("input", { name, type: "number", min: low, max: high, value, required: true });
    return field(sentence(words(name)), control, description);
  });
}

export const valuesIn = (box) =>
  Object.fromEntries([...box.querySelectorAll("[name]")].map((c) => [c.name, c.value]));

/** The address that sets a game up as a table had it. */
export function setupAddress(name, options, seats) {
  const chosen = JSON.stringify({ options, seats });
  return `#/play/${encodeURIComponent(name)}/${encodeURIComponent(chosen)}`;
}

/** `chosen` is the last part of a `setupAddress`. Options that the game has lost are let go. */
export async function setupPage(name, chosen = "{}") {
  const earlier = JSON.parse(chosen);
  let game = await ask("GET", `${gamePath(name)}?${new URLSearchParams(earlier.options)}`).catch(
    () => ask("GET", gamePath(name)),
  );
  if (game.kind === "lemma") return lemmaSetupPage(name, game);
  const notice = new Notice();
  const picture = h("div.picture", { "aria-hidden": "true" });
  const seats = h("fieldset.seating");
  const options = h("fieldset", {}, h("legend", {}, "Options"), optionFields(game.options));

  function show() {
    const before = { ...earlier.seats, ...valuesIn(seats) };
    const seat = (player, index) => {
      const who = before[player] ?? (index ? game.opponent : game.sitters[0][0]);
      return field(sentence(words(player)), menu(player, game.sitters, who));
    };
    fill(seats, h("legend", {}, "Seats"), game.players.map(seat));
    fill(picture, drawing(game.svg));
  }

  let changed = Promise.resolve();
  options.onchange = () => {
    const query = new URLSearchParams(valuesIn(options));
    const refresh = async () => {
      game = await ask("GET", `${gamePath(name)}?${query}`);
      notice.say();
      show();
    };
    changed = changed.then(() => notice.guard(refresh));
  };

  async function onsubmit(event) {
    event.preventDefault();
    start.disabled = true;
    await changed;
    await notice.guard(async () => {
      const chosen = { options: valuesIn(options), seats: valuesIn(seats) };
      location.hash = await openTable({ kind: game.kind, game: name, ...chosen });
    });
    start.disabled = false;
  }

  const start = h("button.primary", {}, "Start");
  const edit = h("a.button", { href: `#/write/${encodeURIComponent(name)}` }, "Change the rules");
  show();
  return h(
    "div.setup",
    {},
    picture,
    h(
      "form",
      { onsubmit },
      h("h1", {}, game.title),
      game.credit && h("p.faint", {}, game.credit),
      h("p", {}, game.about),
      draftNote(name),
      game.options.length > 0 && options,
      seats,
      notice.element,
      h("div.buttons", {}, start, edit),
    ),
  );
}
