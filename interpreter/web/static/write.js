// A game's text beside its board.

import { ask, openTable } from "./api.js";
import { Notice, button, debounced, download, fill, h } from "./dom.js";
import { addressOf, draftsPanel, newDraft } from "./drafts.js";
import { Editor } from "./editor.js";
import { Findings } from "./findings.js";
import { guidePanel } from "./guide.js";
import { Outbox } from "./outbox.js";
import { playing } from "./play.js";
import { forget } from "./recent.js";
import { optionFields, valuesIn } from "./setup.js";
import { studyPanel } from "./studies.js";
import { tabs } from "./tabs.js";
import { Versions } from "./versions.js";

const CURSOR_PAUSE = 250;
const FILE_NOTES = {
  same: "Follows the file: each save of it shows here.",
  changed: "Your changes are not in the file, which is what Play offers. Download them to keep.",
  gone: "The file has been deleted or moved. The draft is kept here.",
  apart: "This draft no longer follows a file.",
};
const BARE_NOTES = {
  lemma: "This is equipment for Lemma, where the players make up the rules. Play it to open a table.",
  game: "No rule allows a move yet. Add one that starts with “may”: Help has lines to copy.",
};

export function writePage(table) {
  const token = decodeURIComponent(table.path.split("/").pop());
  const query = (verb, body = {}) => ask("POST", `${table.path}/${verb}`, body);
  const parts = playing(table);
  const { stage } = parts;
  const notice = new Notice();
  const name = h("h1");
  const follows = h("p.faint.follows");
  const bare = h("p.notice.bare");
  const noBoard = h("p.empty", {}, "The board will appear here once the errors are mended.");
  const restart = (more) =>
    stage.notice.guard(async () => {
      try {
        await outbox.flush();
        await table.act("restart", { ...more, version: null });
      } finally {
        showOptions(table.view.draft.options, true);
      }
    });
  const options = h("div.options", { onchange: () => restart({ options: valuesIn(options) }) });
  const game = h(
    "div.trial",
    {},
    bare,
    h(
      "div.bar",
      {},
      parts.status,
      h(
        "div.buttons",
        {},
        parts.undo,
        parts.redo,
        parts.hint,
        button("Restart", () => restart({})),
      ),
    ),
    stage.board.element,
    parts.legend,
    parts.controls,
    stage.piles,
    h(
      "section.panel",
      { "aria-label": "The table" },
      options,
      parts.history.element,
      stage.typing,
    ),
  );
  const editor = new Editor(() => outbox.typed(editor.text), query);
  const findings = new Findings(query, editor);
  const outbox = new Outbox(table, token, showFindings, (text) => (editor.text = text));
  let shownOptions = null;
  let shownValues = null;

  table.onback = () => outbox.flush().catch(() => {});

  // The browser has a copy of unsent text, so leaving is a risk only where it could not make one.
  const onleaving = (event) => outbox.behind && !outbox.stored && event.preventDefault();
  addEventListener("beforeunload", onleaving, { signal: table.signal });

  let explaining = 0;
  const explain = debounced(async () => {
    const turn = (explaining += 1);
    if (outbox.behind || document.activeElement !== editor.area) return;
    const reply = await query("meaning", editor.cursor).catch(() => null);
    if (turn === explaining) findings.explain(reply?.words ?? "");
  }, CURSOR_PAUSE);
  for (const event of ["keyup", "click", "focus"]) editor.area.addEventListener(event, explain);

  async function ready() {
    await outbox.flush();
    if (table.view.draft.faults.some(({ severity }) => severity === "error")) {
      throw new Error("mend the errors in the text first.");
    }
  }

  /** A button that leads to another page, and that a double click presses once. */
  function leading(label, address, attributes) {
    const onclick = async () => {
      element.disabled = true;
      notice.say();
      await notice.guard(async () => (location.hash = await address()));
      element.disabled = false;
    };
    const element = button(label, onclick, attributes);
    return element;
  }

  async function tableAddress(friend) {
    await ready();
    const { name, text, chosen } = table.view.draft;
    return openTable({ draft: text, name, options: chosen, friend });
  }

  const copy = (text) => newDraft({ name: table.view.draft.name, text, game: table.view.origin });
  const rescue = leading("Keep this text as a new draft", async () => {
    const kept = await copy(editor.text);
    outbox.abandon();
    forget(token);
    return addressOf(kept.token);
  });
  const versions = new Versions({
    guard: (action) => notice.guard(action),
    copy: async (text) => (await copy(text)).title,
    choose: async (request) => {
      notice.say();
      await outbox.flush();
      await table.act("choose", { ...request, version: null });
    },
  });
  const study = (kind) => studyPanel(kind, table, ready, (...place) => editor.goTo(...place));
  const panels = {
    Board: { element: h("div", {}, noBoard, game) },
    Check: study("check"),
    Playtest: study("playtest"),
    Rulebook: study("rulebook"),
    Help: guidePanel(query),
    Drafts: draftsPanel(table, token, outbox, () => editor.text),
  };
  panels.Drafts.open = panels.Drafts.show;

  /** The controls stay while they can, so that the one in use keeps the focus. */
  function showOptions(listed, afresh) {
    const kinds = JSON.stringify(listed.map((option) => ({ ...option, value: null })));
    if (shownOptions !== (shownOptions = kinds)) fill(options, optionFields(listed));
    if (shownValues === (shownValues = JSON.stringify(listed)) && !afresh) return;
    const values = new Map(listed.map(({ name, value }) => [name, value]));
    for (const control of options.querySelectorAll("[name]")) control.value = values.get(control.name);
  }

  function showFindings() {
    if (table.signal.aborted) return;
    findings.show(table.view, outbox);
    rescue.hidden = outbox.trouble?.status !== 404;
  }

  function show(view) {
    const { draft } = view;
    history.replaceState(null, "", addressOf(token));
    if (outbox.hear(draft) && draft.text !== editor.text) editor.text = draft.text;
    editor.draw();
    fill(name, draft.name);
    fill(follows, FILE_NOTES[draft.file]);
    fill(bare, BARE_NOTES[draft.bare]);
    game.hidden = !view.position;
    noBoard.hidden = !game.hidden;
    parts.status.hidden = Boolean(draft.bare);
    if (view.position) parts.show(view);
    showOptions(draft.options);
    versions.show(draft);
    showFindings();
    for (const panel of Object.values(panels)) panel.show?.();
    explain();
  }

  const save = button("Download", () =>
    download({ name: table.view.draft.name, text: editor.text }),
  );
  const element = h(
    "div.desk",
    {},
    h(
      "div.manuscript",
      {},
      h(
        "div.bar",
        {},
        name,
        h(
          "div.buttons",
          {},
          leading("Play the computer", () => tableAddress(false), { class: "primary" }),
          leading("Play a friend", () => tableAddress(true)),
          save,
        ),
      ),
      follows,
      notice.element,
      rescue,
      versions.element,
      editor.element,
      findings.element,
    ),
    tabs(panels).element,
  );
  return { element, notice, show };
}
