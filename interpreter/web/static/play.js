// A table at which a game is played.

import { openFile } from "./api.js";
import { button, download, fill, h, sentence, words } from "./dom.js";
import { loneFigures } from "./piles.js";
import { seatList } from "./record.js";
import { rulesButton } from "./rulebook.js";
import { drawOffer, seatingControls } from "./seating.js";
import { setupAddress } from "./setup.js";
import { Stage } from "./stage.js";
import { Story } from "./story.js";

const READING_PACE = 14; // Milliseconds a letter.
const LONGEST_PAUSE = 1500;
const VERDICTS = { win: "You win.", loss: "You lose." };
const MARKS = {
  changed: "last move",
  earlier: "earlier",
  automatic: "changed by a rule",
  deciding: "decided the game",
};

/** Goes to a new table that has this one's first `at` moves. This one stays as it is. */
async function branch(table, at) {
  const { name, text } = await table.ask("branch", { at });
  location.hash = await openFile(new File([text], name));
}

function result({ headline, sentences, verdict }) {
  return h(
    "div.result",
    { "data-verdict": verdict ?? "none" },
    h("b", {}, [VERDICTS[verdict], headline].filter(Boolean).join(" ")),
    sentences.map((text) => h("p", {}, text)),
  );
}

/** The parts of a table that Write shows too. */
export function playing(table) {
  const stage = new Stage({
    move: (move) => table.act("move", { move }),
    why: async (points, picked) =>
      history.at === null
        ? table.ask("why", { points, picked })
        : { reason: "this is an earlier position, so nothing can be moved in it" },
  });
  const { notice } = stage;
  const act = (verb, body) => notice.guard(() => table.act(verb, body));
  const status = h("p.status");
  const prompt = h("div.prompt");
  const spoken = h("p.spoken", { role: "status" });
  const legend = h("p.legend");
  const figures = h("dl.lone");
  const history = new Story(() => notice.guard(present));
  const undo = button("Undo", () => act("undo"));
  const redo = button("Redo", () => act("redo"));
  const hint = button("Hint", () =>
    notice.guard(async () => {
      const { position } = table.view;
      notice.say("Thinking…");
      const { move, text } = await table.ask("hint");
      if (position.made !== stage.position.made) return;
      stage.propose(move);
      notice.say(text);
    }),
  );
  let prompted = null;

  function draw({ position, marks }, labels) {
    stage.show(position, labels);
    stage.board.recall(marks);
    const kinds = Object.keys(MARKS).filter((kind) => Object.values(marks).includes(kind));
    fill(
      legend,
      kinds.map((kind) => h("span", { "data-past": kind }, MARKS[kind])),
    );
    const lone = stage.board.element.querySelector("g.board") ? loneFigures(position) : [];
    fill(
      figures,
      lone.map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))),
    );
  }

  /** Leaves the prompt alone unless `key` differs, so that a button is never swapped mid-click. */
  function ask(key, content) {
    if (prompted !== (prompted = JSON.stringify(key))) fill(prompt, content());
  }

  function asking(view) {
    const { question, ending, pass_to: next } = view;
    if (ending) return result(ending);
    if (!next) {
      const thinking = view.waiting && h("span.thinking", {}, " thinking…");
      return [drawOffer(view, act), h("p.question", {}, question?.text, thinking)];
    }
    const name = sentence(words(next));
    const reveal = () => act("show", { seat: next });
    const reveals = button(`I am ${name}: show my hand`, reveal, { class: "primary" });
    const curtain = h("div.curtain", {}, h("p.question", {}, `Pass the device to ${name}.`), reveals);
    return [drawOffer(view, act), curtain];
  }

  function lookingBack({ secret }) {
    const playOn = () => notice.guard(() => branch(table, history.at));
    const how = secret
      ? "You can play on from here once the game is over."
      : "Playing on from here opens a new table, and keeps this one.";
    return [
      h("p.question", {}, "You are looking back."),
      h("p.faint", {}, how),
      h(
        "div.buttons",
        {},
        button("Back to the present", () => history.present(), { class: "primary" }),
        !secret && button("Play on from here", playOn),
      ),
    ];
  }

  /** Shows the moment that the story is at. */
  async function present() {
    const { view } = table;
    const { at } = history;
    const { position, question, ending, pass_to: next } = view;
    undo.disabled = at !== null || view.history.length === 0;
    redo.disabled = at !== null || !view.can_redo;
    hint.disabled = at !== null || position.moves.length === 0;
    if (at !== null) {
      ask(["past", view.secret], () => lookingBack(view));
      const past = await table.ask("look", { at });
      if (at === history.at && view === table.view) draw(past);
      return;
    }
    draw(view, question?.options);
    ask([question, ending, next, view.draw, view.waiting, view.seats], () => asking(view));
    if (next && document.activeElement === document.body)
      prompt.querySelector(".primary").focus({ preventScroll: true });
    if (position.fault) notice.complain(position.fault);
  }

  let seat = null;
  function show(view) {
    fill(status, view.over ? "Game over" : `Turn ${view.turn}`);
    const added = history.show(view.history, view.news);
    table.pause = Math.min(LONGEST_PAUSE, READING_PACE * added.length);
    // An earlier position may show a hand that has now to be covered.
    if (seat !== (seat = view.seat) && history.at !== null) history.present();
    else notice.guard(present);
    const said = [added, view.question?.text ?? view.ending?.headline].join(" ");
    if (added || !spoken.textContent.endsWith(said)) fill(spoken, said);
  }

  const asked = h("div.asked", {}, prompt, figures);
  const controls = h("div.controls", {}, asked, stage.tray, notice.element, spoken);
  return { stage, status, controls, history, legend, undo, redo, hint, act, show };
}

export function playPage(table) {
  const parts = playing(table);
  const { stage } = parts;
  const { notice } = stage;
  const title = h("h1");
  const seats = h("ul.seats", { "aria-label": "Seats" });
  const seating = seatingControls(parts.act);
  const again = button("Play again", () => notice.guard(playAgain), { class: "primary" });
  const save = button("Download", () =>
    notice.guard(async () => download(await table.ask("record"))),
  );
  parts.controls.prepend(parts.history.element);
  parts.controls.append(again);
  const element = h(
    "div.table.playing",
    {},
    h("div.heading", {}, title, parts.status, rulesButton(table.path)),
    h("div.surface", {}, stage.board.element, parts.legend),
    parts.controls,
    h(
      "div.aside",
      {},
      stage.piles,
      h(
        "section.panel",
        { "aria-label": "The table" },
        seats,
        h("div.buttons", {}, parts.undo, parts.redo, parts.hint, save, seating.buttons),
        seating.form,
        stage.typing,
      ),
    ),
  );

  /** A table opened from a record has no game on the shelf to set up, but it has its own start. */
  async function playAgain() {
    const { origin, options, seats, host } = table.view;
    if (!origin || !host) return branch(table, 0);
    const sitters = Object.fromEntries(seats.map((seat) => [seat.player, seat.taken_by]));
    location.hash = setupAddress(origin, options, sitters);
  }

  let seated = null;
  function show(view) {
    fill(title, view.title);
    if (seated !== (seated = JSON.stringify([view.seats, view.invitations])))
      fill(seats, seatList(view.seats, view.invitations));
    seating.show(view);
    again.hidden = !view.over;
    parts.show(view);
    // A long, low board leaves room for its piles underneath.
    const { width, height } = stage.board.element.firstChild.viewBox.baseVal;
    const roomy = width > 1.8 * height || !stage.board.element.querySelector("g.board");
    const home = element.querySelector(roomy ? ".surface" : ".aside");
    element.classList.toggle("long", roomy);
    if (stage.piles.parentElement === home) return;
    if (roomy) home.append(stage.piles);
    else home.prepend(stage.piles);
  }

  return { element, notice, show };
}
