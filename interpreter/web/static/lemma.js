// The table at which the players invent the rules.

import { Board } from "./board.js";
import { button, debounced, download, fill, h, panel, sentence } from "./dom.js";
import { seatList } from "./record.js";
import { Stage } from "./stage.js";

const TYPING_PAUSE = 200;
const MARKS = { accepted: "✓", refused: "✕", undecided: "?" };

function law({ number, text, author, reading, example, dormant, house }, clash) {
  const notes = [
    `by ${author}`,
    example,
    house && "house rule",
    dormant && "dormant",
    clash && "clashes",
  ];
  return h(
    "li",
    { class: clash && "clash" },
    h("b", {}, `${number}.`),
    h("span", {}, reading || text),
    !house && h("code", {}, text),
    h("small", {}, notes.filter(Boolean).join(" · ")),
  );
}

function witnessFigure({ svg, move }) {
  const board = new Board();
  board.draw(svg);
  const caption = `A position that shows it${move ? `, with the move ${move}` : ""}.`;
  return h("figure.witness", {}, board.element, h("figcaption.faint", {}, caption));
}

function vocabularyPanel(table, notice) {
  const list = h("div");
  const group = ([title, entries]) => [
    h("h3", {}, sentence(title)),
    h(
      "dl.rulebook",
      {},
      Object.entries(entries).map(([word, meaning]) => [
        h("dt", {}, h("code", {}, word)),
        h("dd", {}, meaning),
      ]),
    ),
  ];
  const ontoggle = ({ target }) =>
    notice.guard(async () => {
      if (!target.open) return;
      const { groups, conditions } = await table.ask("vocabulary");
      const known = Object.fromEntries(conditions.map((condition) => [condition, ""]));
      const all = conditions.length ? { "conditions in use": known, ...groups } : groups;
      fill(list, Object.entries(all).map(group));
    });
  return h("details.panel.vocabulary", { ontoggle }, h("summary", {}, "Words you can use"), list);
}

export function lemmaPage(table) {
  /** The rule whose example is being chosen: its text, its moves so far, and any vote for it. */
  let trial = null;
  const stage = new Stage({
    move: (move) => goOn([...trial.moves, move]),
    typed: (example) => play([...trial.moves, example]),
    why: async (points, picked) => {
      if (!trial) return { reason: "first type a rule and check it, and then choose its example" };
      return table.ask("why", { ...trial, points, picked });
    },
  });
  const { notice } = stage;
  const title = h("h1");
  const status = h("p.status", { role: "status" });
  const reading = h("p.reading", { "aria-live": "polite" });
  const ruling = h("div", { "aria-live": "polite" });
  const laws = h("ol.laws");
  const seats = h("ul.seats", { "aria-label": "Seats" });
  const readSoon = debounced(readBack, TYPING_PAUSE);
  const input = h("textarea", {
    "aria-label": "Your rule",
    placeholder: "Type a rule, such as: may place when to in gold",
    rows: 2,
    enterkeyhint: "go",
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      checker.click();
    },
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
    oninput: () => {
      if (trial || ruling.childElementCount) rest();
      readSoon();
    },
  });
  const onsubmit = (event) => {
    event.preventDefault();
    notice.guard(check);
  };
  const checker = h("button.primary", {}, "Check");
  const composer = h("form.composer", { onsubmit }, input, checker);

  function showLaws(clashing = []) {
    const { rules, definitions } = table.view;
    const empty = h("p.faint", {}, "None yet. A turn is one new rule, and one move that shows it.");
    const defined = definitions.map((text) => h("li", {}, h("b"), h("code", {}, text)));
    fill(
      laws,
      rules.length ? rules.map((rule) => law(rule, clashing.includes(rule.number))) : empty,
      defined,
    );
  }

  /** `rule` is the text that was judged, in case the table may vote to allow it. */
  function showVerdict(verdict, rule) {
    const allow = () => {
      trial = { rule, moves: [], allow: true };
      notice.guard(() => goOn([]));
    };
    const clashing = verdict.verdict === "accepted" ? [] : verdict.rules;
    const box = h(
      `div.ruling.${verdict.verdict}`,
      {},
      h("p", {}, `${MARKS[verdict.verdict]} ${sentence(verdict.message)}`),
      verdict.witness && witnessFigure(verdict.witness),
      rule && verdict.allowable && button("The table votes to allow it", allow),
    );
    fill(ruling, box);
    showLaws(clashing);
  }

  /** Goes back to the table as it stands, with no rule on trial. */
  function rest() {
    trial = null;
    stage.show(table.view.position);
    notice.say();
    fill(ruling);
    showLaws();
  }

  async function readBack() {
    const rule = input.value;
    const verdict = rule.trim() ? await table.ask("read", { rule }).catch(() => null) : null;
    if (rule !== input.value) return;
    reading.classList.toggle("bad", !verdict?.reading);
    fill(reading, verdict && (verdict.reading || verdict.message));
  }

  async function check() {
    const [rule, example] = input.value.split("=>").map((part) => part.trim());
    if (!rule) return;
    rest();
    trial = { rule, moves: [], allow: false };
    if (example || /^def\s/i.test(rule)) await play([example ?? ""]);
    else await goOn([]);
  }

  /** Lights up the ways to finish an example that starts with these moves, or plays it if whole. */
  async function goOn(moves) {
    const asked = trial;
    notice.say("Checking…");
    const { verdict, position, whole } = await table.ask("check", { rule: asked.rule, moves });
    if (asked !== trial) return;
    notice.say();
    if (whole) {
      await play(moves);
    } else if (verdict.verdict !== "accepted" && !trial.allow) {
      trial = null;
      showVerdict(verdict, asked.rule);
    } else if (position) {
      trial.moves = moves;
      stage.show(position);
      const next = moves.length
        ? `So far: ${moves.join(", ")}. Finish the turn.`
        : "Now choose its example.";
      const message = `${trial.allow ? "Allowed by vote." : "That rule can stand."} ${next}`;
      showVerdict({ ...verdict, verdict: "accepted", message, witness: null });
    } else {
      rest();
      notice.complain("that rule could stand, but no move shows it on this board");
    }
  }

  const play = (moves) => table.act("turn", { ...trial, example: moves.join(", ") });

  const motion = (name, label, question) =>
    button(label, () => {
      if (!question || confirm(question)) notice.guard(() => table.act("motion", { motion: name }));
    });
  const saving = (verb, label) =>
    button(label, () => notice.guard(async () => download(await table.ask(verb))));
  const hint = button("Hint", () =>
    notice.guard(async () => {
      notice.say("Thinking…");
      input.value = (await table.ask("hint")).rule;
      await Promise.all([readBack(), check()]);
    }),
  );
  const house = button("House rule", () => {
    const rule = prompt(
      "A rule in plain words, which the table adopts by vote and nothing checks:",
    );
    if (rule) notice.guard(() => table.act("house", { rule }));
  });
  const giveUp = motion("give_up", "Give up", "Give up, and be out of the game?");
  const adjourn = motion("adjourn", "Adjourn", "Adjourn? Everyone who is still in wins.");
  const challenge = motion("challenge", "Challenge", "Does the table vote the last rule down?");
  const downloads = [saving("record", "Download"), saving("export", "Export as a game")];
  composer.append(hint);

  const element = h(
    "div.table.inventing",
    {},
    h("div.heading", {}, title, status),
    h("div.surface", {}, stage.board.element),
    h("div.controls", {}, composer, reading, ruling, stage.tray, notice.element, stage.typing),
    h(
      "div.aside",
      {},
      panel("The rules so far", laws),
      vocabularyPanel(table, notice),
      h(
        "section.panel",
        { "aria-label": "The table" },
        seats,
        h("div.buttons", {}, motion("undo", "Undo"), challenge, house, giveUp, adjourn, downloads),
      ),
    ),
  );

  function show(view) {
    const tried = trial?.rule;
    if (tried && view.said?.verdict === "accepted") {
      input.value = "";
      fill(reading);
    }
    fill(title, view.title);
    fill(status, view.position.status, view.waiting && h("span.thinking", {}, " thinking…"));
    status.classList.toggle("over", view.over);
    fill(seats, seatList(view.seats));
    composer.hidden = view.over;
    for (const control of [checker, hint, house, giveUp])
      control.disabled = view.waiting || view.over;
    adjourn.disabled = view.over;
    challenge.disabled = view.rules.length === 0;
    rest();
    if (view.said) showVerdict(view.said, tried);
  }

  return { element, notice, show };
}
