// The panels for what takes a while: a check, a playtest and the rulebook.

import { ask } from "./api.js";
import { Notice, button, download, fill, h, sentence } from "./dom.js";
import { counted, faultItem } from "./findings.js";
import { paper } from "./paper.js";

/** @import { Evidence, GoTo } from "./findings.js" */
/** @import { Fault, Table } from "./shapes.js" */

/**
 * @typedef {object} Status
 * @property {"none" | "running" | "done" | "failed" | "cancelled"} state
 * @property {string} [mark] The text that it is about.
 * @property {Record<string, string>} [options]
 * @property {string} [doing]
 * @property {number} [share]
 * @property {string} [error]
 * @property {{name: string, text: string}} [page]
 * @property {(Fault & Evidence)[]} [faults]
 * @property {{rules: string[], reason: string}[]} [doubts]
 * @property {number} [games]
 */

const POLL_PAUSE = 400;
const KINDS = {
  check: {
    about:
      "Looks for rules that clash or never apply, and for games that go wrong or never end. " +
      "It takes up to about 15 seconds.",
    start: "Check the rules",
    save: "",
  },
  playtest: {
    about:
      "The computer plays itself, to show who wins, how long a game lasts and which rules " +
      "matter. It takes up to about a minute.",
    start: "Run a playtest",
    save: "Download the report",
  },
  rulebook: {
    about: "The rules for a player, with a board and pieces to cut out.",
    start: "Make the rulebook",
    save: "Download to print",
  },
};

/** @param {Status} status @param {GoTo} goTo */
function checkup({ faults = [], doubts = [], games = 0 }, goTo) {
  const errors = faults.filter(({ severity }) => severity === "error").length;
  const verdict = errors ? `✕ ${counted(errors, "fault")} found` : "✓ No faults found";
  const doubt = (/** @type {(typeof doubts)[0]} */ { rules, reason }) =>
    h("li", {}, rules.length ? `${rules.join(", ")}: ${reason}.` : `${sentence(reason)}.`);
  return [
    h(errors ? "p.verdict.bad" : "p.verdict", { role: "status" }, verdict),
    h("p.faint", {}, `It played ${counted(games, "random game")}.`),
    h(
      "ul.faults",
      {},
      faults.map((fault) => faultItem(fault, goTo)),
    ),
    doubts.length > 0 && [h("h3", {}, "Not proved"), h("ul.doubts", {}, doubts.map(doubt))],
  ];
}

/**
 * @param {keyof typeof KINDS} kind
 * @param {Table} table
 * @param {() => Promise<void>} ready Saves the text, and fails unless it is sound.
 * @param {GoTo} goTo
 */
export function studyPanel(kind, table, ready, goTo) {
  const { about, start: label, save: saveLabel } = KINDS[kind];
  const path = `${table.path}/studies/${kind}`;
  const notice = new Notice();
  const bar = h("progress", { max: 1, "aria-label": "Progress" });
  const doing = h("span.faint");
  const result = h("div.studied");
  const outdated = h("p.outdated", {}, "The draft has changed since this was made.");
  const start = button(label, () => notice.guard(begin), { class: "primary" });
  const cancel = button("Cancel", () => notice.guard(() => request("DELETE")));
  const save = button(saveLabel, () => status.page && download(status.page));
  const running = h("div.running", {}, bar, cancel, doing);
  /** @type {Status} */
  let status = { state: "none" };
  let requests = 0;
  let timer = 0;
  let opened = false;

  async function begin() {
    notice.say();
    await ready();
    await request("POST");
  }

  /** @param {"GET" | "POST" | "DELETE"} method */
  async function request(method) {
    const turn = (requests += 1);
    clearTimeout(timer);
    try {
      /** @type {Status} */
      let reply = await ask(method, path);
      // A server that was restarted has forgotten what it was doing, so it is asked again.
      const forgotten = reply.state === "none" && status.state === "running";
      if (forgotten && method === "GET" && turn === requests) reply = await ask("POST", path);
      if (turn === requests) take(reply);
    } finally {
      if (turn === requests && status.state === "running" && !table.signal.aborted) {
        timer = setTimeout(poll, POLL_PAUSE);
      }
    }
  }

  function poll() {
    return request("GET").catch((error) => {
      if (error.status) take({ state: "failed", error: error.message });
      else fill(doing, "Waiting for the server");
    });
  }

  /** @param {Status} next */
  function take(next) {
    const { state, page } = (status = next);
    const hadFocus = document.activeElement === start || document.activeElement === cancel;
    running.hidden = state !== "running";
    start.hidden = state === "running";
    if (hadFocus) (start.hidden ? cancel : start).focus();
    save.hidden = !page;
    bar.value = next.share ?? 0;
    fill(doing, next.doing);
    fill(result, state === "done" && (page ? paper(page.text) : checkup(next, goTo)));
    if (state === "failed") notice.complain(next.error);
    else notice.say(state === "cancelled" ? "It was cancelled." : "");
    outdated.hidden = !isOutdated();
  }

  function isOutdated() {
    if (status.state !== "done") return false;
    const { mark, chosen } = table.view.draft;
    const sameOptions = kind === "check" || JSON.stringify(chosen) === JSON.stringify(status.options);
    return status.mark !== mark || !sameOptions;
  }

  /** What was made before a reload is still there. A rulebook is quick, so it needs no asking. */
  async function open() {
    if (!opened) await poll();
    opened = true;
    if (kind === "rulebook" && (status.state === "none" || isOutdated())) notice.guard(begin);
  }

  take(status);
  const element = h(
    "div.study",
    {},
    h("p.faint", {}, about),
    h("div.buttons", {}, start, save),
    running,
    notice.element,
    outdated,
    result,
  );
  return { element, open, show: () => (outdated.hidden = !isOutdated()) };
}
