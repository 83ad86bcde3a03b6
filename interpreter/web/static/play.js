// A table at which a game is played.

import { button, download, fill, h, sentence, words } from "./dom.js";
import { History, seatList } from "./record.js";
import { Stage } from "./stage.js";

/** The parts of a table that Write shows too. */
export function playing(table) {
  const stage = new Stage({
    move: (move) => table.act("move", { move }),
    why: (points, picked) => table.ask("why", { points, picked }),
  });
  const { notice } = stage;
  const status = h("p.status", { role: "status" });
  const curtain = h("div.curtain");
  const history = new History();
  const undo = button("Undo", () => notice.guard(() => table.act("undo")));
  const hint = button("Hint", () =>
    notice.guard(async () => {
      notice.say("Thinking…");
      const { move } = await table.ask("hint");
      stage.propose(move);
      notice.say(`The computer would play ${move}.`);
    }),
  );

  function show(view) {
    const { position, pass_to: next } = view;
    stage.show(position);
    fill(status, position.status, view.waiting && h("span.thinking", {}, " thinking…"));
    status.classList.toggle("over", view.over);
    const reveal = () => notice.guard(() => table.act("show", { seat: next }));
    const name = next && sentence(words(next));
    const reveals = next && button(`I am ${name}: show my hand`, reveal, { class: "primary" });
    fill(curtain, next && [h("p", {}, `Pass the device to ${name}.`), reveals]);
    if (next && document.activeElement === document.body) reveals.focus({ preventScroll: true });
    history.show(view.history);
    undo.disabled = view.history.length === 0;
    hint.disabled = position.moves.length === 0;
    if (position.fault) notice.complain(position.fault);
  }

  const controls = h("div.controls", {}, curtain, stage.tray, notice.element);
  return { stage, status, controls, history, undo, hint, show };
}

function rulesPanel(table, notice) {
  const list = h("dl.rulebook");
  const ontoggle = () =>
    notice.guard(async () => {
      if (list.childElementCount) return;
      const { rules } = await table.ask("rules");
      fill(
        list,
        rules.map(({ name, text }) => [h("dt", {}, name), h("dd", {}, text)]),
      );
    });
  return h("details.panel", { ontoggle }, h("summary", {}, "Rules"), list);
}

export function playPage(table) {
  const parts = playing(table);
  const { stage } = parts;
  const { notice } = stage;
  const title = h("h1");
  const seats = h("ul.seats", { "aria-label": "Seats" });
  const again = h("a.button.primary", {}, "Play again");
  const save = button("Download", () =>
    notice.guard(async () => download(await table.ask("record"))),
  );
  const element = h(
    "div.table",
    {},
    h("div.heading", {}, title, parts.status),
    h("div.surface", {}, stage.board.element),
    parts.controls,
    h(
      "div.aside",
      {},
      stage.piles,
      h(
        "section.panel",
        { "aria-label": "The table" },
        seats,
        parts.history.element,
        stage.typing,
        h("div.buttons", {}, again, parts.undo, parts.hint, save),
      ),
      rulesPanel(table, notice),
    ),
  );

  function show(view) {
    fill(title, view.title);
    fill(seats, seatList(view.seats, view.invitations));
    again.href = `#/play/${encodeURIComponent(view.origin)}`;
    again.hidden = !(view.over && view.origin);
    parts.show(view);
    // A long, low board leaves room for its piles underneath.
    const { width, height } = stage.board.element.firstChild.viewBox.baseVal;
    const roomy = width > 1.8 * height || !stage.board.element.querySelector("g.board");
    const home = element.querySelector(roomy ? ".surface" : ".aside");
    element.classList.toggle("long", home.matches(".surface"));
    if (stage.piles.parentElement !== home)
      home[home.matches(".aside") ? "prepend" : "append"](stage.piles);
  }

  return { element, notice, show };
}
