// A game's text beside its board.

import { button, debounced, download, fill, h } from "./dom.js";
import { Editor } from "./editor.js";
import { playing } from "./play.js";
import { optionFields, valuesIn } from "./setup.js";

const TYPING_PAUSE = 300;

export function writePage(table) {
  const parts = playing(table);
  const { stage } = parts;
  const { notice } = stage;
  const name = h("h1");
  const follows = h("span.faint");
  const verdict = h("p.verdict", { role: "status" });
  const faults = h("ul.faults");
  const tally = h("p.verdict.examples", { role: "status" });
  const failures = h("ul.faults");
  const options = h("div.options", { onchange: () => send({ options: valuesIn(options) }) });
  const game = h(
    "div.trial",
    {},
    parts.status,
    stage.board.element,
    parts.controls,
    stage.piles,
    h(
      "section.panel",
      { "aria-label": "The table" },
      options,
      parts.history.element,
      stage.typing,
      h(
        "div.buttons",
        {},
        parts.undo,
        parts.hint,
        button("Restart", () => send({})),
      ),
    ),
  );
  const typed = debounced(() => send({}), TYPING_PAUSE);
  const editor = new Editor(typed);
  let known = null; // The text as the server last had it.
  let sending = 0;
  let shownOptions = null;
  let tested = null;

  function send(more) {
    typed.cancel();
    sending += 1;
    const sent = notice.guard(() => table.act("edit", { text: editor.text, ...more }));
    return sent.finally(() => (sending -= 1));
  }
  // Leaving the page in the pause after a key must not lose that key.
  const flush = () => editor.text !== known && send({});
  table.signal.addEventListener("abort", flush);
  addEventListener("beforeunload", (event) => flush() && event.preventDefault(), {
    signal: table.signal,
  });

  function faultItem({ text, line, column }) {
    const go = line && button(`Line ${line}`, () => editor.goTo(line, column), { class: "quiet" });
    return h("li", {}, h("pre", {}, text), go);
  }

  async function runExamples(edition) {
    const failed = [];
    for (let done = 0, total = 1; done < total;) {
      const batch = await table.ask("examples", { start: done });
      if (edition !== tested || table.signal.aborted) return;
      ({ done, total } = batch);
      failed.push(...batch.failures);
      const passed = `${done - failed.length} of ${total} examples pass${done < total ? " so far…" : ""}`;
      fill(tally, total ? `${failed.length ? "✕" : "✓"} ${passed}` : "No examples yet");
      tally.classList.toggle("bad", failed.length > 0);
      fill(failures, failed.map(faultItem));
      editor.markLines(failed.map(({ line }) => line));
    }
  }

  function show(view) {
    const { draft } = view;
    const untouched = known === null || (editor.text === known && !sending);
    if (draft.text !== editor.text && (untouched || draft.reloaded)) editor.text = draft.text;
    known = draft.text;
    fill(name, draft.name);
    fill(follows, draft.follows && "reloads when you save the file");
    game.hidden = !view.position;
    if (view.position) parts.show(view);
    if (shownOptions !== (shownOptions = JSON.stringify(draft.options))) {
      fill(options, optionFields(draft.options));
    }
    if (tested === draft.edition) return;
    tested = draft.edition;
    const errors = draft.faults.filter((fault) => fault.error).length;
    const behind = view.position ? "; the board has the last rules that worked" : "";
    fill(verdict, errors ? `✕ ${errors} error${errors > 1 ? "s" : ""}${behind}` : "✓ No errors");
    verdict.classList.toggle("bad", errors > 0);
    fill(faults, draft.faults.map(faultItem));
    editor.markLines(draft.faults.map(({ line }) => line));
    fill(tally);
    fill(failures);
    if (!errors) notice.guard(() => runExamples(draft.edition));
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
      h("div.bar", {}, name, follows, save),
      editor.element,
      h("div.findings", {}, h("div.bar", {}, verdict, tally), faults, failures),
    ),
    game,
  );
  return { element, notice, show };
}
