// The table at which the players invent the rules.

import { button, fill, h } from "./dom.js";
import { Composer } from "./lemma-composer.js";
import { Laws } from "./lemma-laws.js";
import { Motions } from "./lemma-motions.js";
import { newsBoxes, offerList, refusalBox } from "./lemma-rulings.js";
import { Clock, Seats } from "./lemma-seats.js";
import { Turn } from "./lemma-turn.js";

export function lemmaPage(table) {
  const status = h("p.status", { role: "status" });
  const told = h("div.told", { "aria-live": "polite" });
  const rations = h("small.rations");
  const again = h("a.button.primary", {}, "Play again");
  const turn = new Turn(table, {
    tell,
    choosing,
    spent: () => {
      composer.clear();
      composer.refresh();
    },
    askToAllow: (rule) => motions.put("allow", { rule }),
  });
  const { stage, notice } = turn;
  const composer = new Composer(table, notice, {
    take: (offer) => turn.take(offer, true),
    edited: () => {
      turn.rest();
      tell(null);
    },
  });
  const motions = new Motions(table, notice, {
    reveal: () => {
      scrollTo(0, 0);
      talk.scrollTop = 0;
    },
    houseTurn: (reading) => turn.take({ rule: "", reading }, false),
  });
  const [laws, seats, clock] = [
    new Laws(table, notice),
    new Seats(table, notice),
    new Clock(table),
  ];
  const hint = button("Hint", () =>
    notice.guard(async () => {
      notice.say("Thinking…");
      const idea = await table.ask("hint");
      notice.say();
      tell(offerList("The computer would say:", [idea], (offer) => turn.takeHint(offer)));
    }),
  );
  composer.form.append(hint);
  table.onback = () => composer.refresh();

  const toLists = () => laws.element.firstChild.scrollIntoView();
  const more = button("Rules and votes ↓", toLists, { class: "quiet more" });
  const talk = h("div.talk", {}, motions.question, told, seats.invitations, composer.help);
  const example = h("div.exemplar", { tabindex: -1 }, stage.tray, stage.typing, turn.cancel);
  const element = h(
    "div.inventing",
    {},
    h(
      "div.scene",
      {},
      h("div.heading", {}, h("h1", {}, table.view.title), status, clock.element, more),
      h("div.controls", {}, composer.form, talk, notice.element, example, again),
      h("div.surface", {}, stage.board.element),
    ),
    h(
      "section.panel.company",
      { "aria-label": "The table" },
      motions.element,
      rations,
      seats.element,
    ),
    laws.element,
  );

  /** Puts a verdict or the news where the last one was. */
  function tell(boxes, clashing = []) {
    fill(told, boxes);
    laws.mark(clashing);
    talk.scrollTop = 0;
    // A space meant for the box would take the offer.
    if (document.activeElement.matches("textarea")) return;
    told.querySelector(".proposal")?.focus({ preventScroll: true });
  }

  function choosing(now) {
    const was = element.classList.contains("choosing");
    element.classList.toggle("choosing", now);
    if (now === was) return;
    // What had the focus has just been hidden.
    if (!now) composer.focus();
    else example.focus({ preventScroll: true });
  }

  let seen = {};
  function show(view) {
    const before = seen;
    seen = view;
    const movedOn = view.moment !== before.moment;
    const held = view.seats.filter((seat) => seat.held);
    const yours = view.mine && held.length === 1 && h("b", {}, `Your turn, ${held[0].player}`);
    fill(
      status,
      yours || view.position.status,
      view.waiting && h("span.thinking", {}, " thinking…"),
    );
    status.classList.toggle("over", view.over);
    status.classList.toggle("lost", view.over && held.length > 0 && !held.some((seat) => seat.won));
    element.classList.toggle("over", view.over);
    const left = Object.entries(view.rations).map(([sort, count]) => `${sort} ${count}`);
    const mover = view.seats.find((seat) => seat.moving)?.player;
    fill(rations, left.length > 0 && `Left for ${mover} to make: ${left.join(", ")}.`);
    again.href = `#/lemma/${encodeURIComponent(view.origin || "lemma")}`;
    again.hidden = !(view.over && view.host);
    hint.disabled = !view.mine;
    seats.show(view);
    clock.show(view);
    motions.show(view, movedOn);
    // A vote or an arrival elsewhere must not disturb an example that is being chosen.
    if (movedOn || (turn.trial && !view.mine)) turn.rest();
    if (movedOn || JSON.stringify(view.news) !== JSON.stringify(before.news)) {
      tell(newsBoxes(view));
      told.lastElementChild?.scrollIntoView({ block: "nearest" });
    }
    if (movedOn) {
      laws.show(view);
      if (!view.over) composer.refresh();
    }
    const refused = view.said && view.said.verdict !== "accepted";
    if (refused && !turn.trial) tell(refusalBox(view.said), view.said.rules);
    if (view.mine && view.allowed && view.allowed !== before.allowed) turn.resume(view.allowed);
    if (!view.host && held.some((seat) => seat.absent)) notice.guard(() => table.act("arrive"));
    if (!before.moment) composer.focus();
  }

  return { element, notice, show };
}
