// This browser's drafts: finding them by address, making them, and the panel that lists them.

import { ask } from "./api.js";
import { Notice, button, fill, h, linkBox } from "./dom.js";
import { strikeOff, unsentTexts } from "./outbox.js";
import { forget, recentTables, remember } from "./recent.js";

/** @import { Outbox, Unsent } from "./outbox.js" */
/** @import { Table } from "./shapes.js" */
/** @typedef {{token: string, kind: string, title: string, origin: string}} Listed */

/** A token is a table's name, which is this long, and then its key. */
const NAME_LENGTH = 16;

/** @returns {Listed[]} The latest first. */
const myDrafts = () => recentTables().filter(({ kind }) => kind === "write");

export const draftNames = () => myDrafts().map(({ title }) => title);

/**
 * An address with no key in it, so that sending it to someone gives them nothing. A browser that
 * stores nothing has only the address to keep the key in.
 * @param {string} token
 */
export const addressOf = (token) =>
  myDrafts().some((draft) => draft.token === token)
    ? `#/draft/${token.slice(0, NAME_LENGTH)}`
    : `#/table/${token}`;

/** @param {string} name What follows `#/draft/`. */
export function draftToken(name) {
  const draft = myDrafts().find(({ token }) => token.slice(0, NAME_LENGTH) === name);
  if (draft) return draft.token;
  throw new Error(
    "this draft is not in this browser: it is someone else's, or it has been deleted.\n" +
      "To play a friend's draft, ask them for the link that “Play a friend” gives.",
  );
}

/**
 * @param {{game?: string, name?: string, text?: string, taken?: string[]}} request
 * @returns {Promise<Listed>}
 */
export async function newDraft(request) {
  const { token } = await ask("POST", "tables", { kind: "write", taken: draftNames(), ...request });
  const { kind, title, host, origin } = await ask("POST", `tables/${token}/show`, {});
  const listed = { token, kind, title, host, origin };
  remember(listed);
  return listed;
}

/** Goes back to this browser's draft of a game, or starts one. @param {string} [game] */
export async function draftAddress(game) {
  for (const { token, origin } of myDrafts()) {
    if (origin !== (game ?? "")) continue;
    const reply = await ask("POST", `tables/${token}/answers_to`, { game }).catch((error) => {
      if (error.status === 404) forget(token);
      else if (!error.status) throw error;
    });
    if (reply?.yes) return addressOf(token);
  }
  // A given file's draft has to bear its name, even if another folder's file gave one the same.
  const taken = draftNames().filter((name) => name !== game);
  return addressOf((await newDraft({ game, taken })).token);
}

/** For the page that sets a game up, which plays the game itself and no draft of it. */
export function draftNote(/** @type {string} */ game) {
  if (!myDrafts().some(({ origin }) => origin === game)) return null;
  const link = h("a", { href: `#/write/${encodeURIComponent(game)}` }, "play it from Write");
  const note = "This is the game as its file has it, without the changes in your draft. For those, ";
  return h("p.draft-note", {}, note, link, ".");
}

/** @param {Table} table @param {string} token @param {Outbox} outbox @param {() => string} text */
export function draftsPanel(table, token, outbox, text) {
  const notice = new Notice();
  const list = h("ul.drafts");
  /** @type {HTMLInputElement} */
  const name = h("input", { required: true, maxlength: 80, autocapitalize: "none" });
  const others = () => myDrafts().filter((draft) => draft.token !== token);
  let busy = false;

  /** One thing at a time, so that a double click makes one draft. */
  async function once(/** @type {() => Promise<unknown>} */ action) {
    if (busy) return;
    busy = true;
    notice.say();
    await notice.guard(action);
    busy = false;
  }

  /** @param {Parameters<typeof newDraft>[0]} request */
  async function open(request) {
    location.hash = addressOf((await newDraft(request)).token);
  }

  /** @param {Event} event */
  function rename(event) {
    event.preventDefault();
    once(async () => {
      const taken = others().map(({ title }) => title);
      const { draft } = await table.act("rename", { name: name.value, taken, version: null });
      name.value = draft.name;
      notice.say(`This draft is now ${draft.name}.`);
    });
  }

  async function remove() {
    await ask("DELETE", table.path).catch((error) => {
      if (error.status !== 404) throw error;
    });
    outbox.abandon();
    forget(token);
    location.replace(others().length ? addressOf(others()[0].token) : "#/");
  }

  const sure = h("div.sure", { hidden: true });
  function askFirst() {
    const keep = button("Keep it", () => (sure.hidden = true));
    const question = `Delete ${table.view.draft.name} for good? No file of yours is touched.`;
    const yes = button("Delete for good", () => once(remove), { class: "danger" });
    fill(sure, h("p", {}, question), h("div.buttons", {}, keep, yes));
    sure.hidden = false;
    keep.focus();
  }

  /** @param {Listed} draft */
  const row = (draft) =>
    h(
      "li",
      { "aria-current": String(draft.token === token) },
      h("a", { href: addressOf(draft.token) }, draft.title),
    );

  /** Text whose draft was deleted before it could be sent. @param {Unsent} unsent */
  function strayRow(unsent) {
    const recover = async () => {
      await open({ name: unsent.name, text: unsent.text });
      strikeOff(unsent);
    };
    const discard = () => {
      strikeOff(unsent);
      show();
    };
    return h(
      "li.stray",
      {},
      h("span", {}, `Unsaved text of ${unsent.name}, which is gone`),
      button("Recover", () => once(recover)),
      button("Discard", discard, { class: "quiet" }),
    );
  }

  function show() {
    const drafts = myDrafts().sort((one, other) => one.title.localeCompare(other.title));
    const strays = unsentTexts().filter((each) => !drafts.some((d) => d.token === each.token));
    const shown = JSON.stringify([drafts.map(({ title }) => title), strays.length]);
    if (list.dataset.shown !== shown) fill(list, drafts.map(row), strays.map(strayRow));
    list.dataset.shown = shown;
    if (name.defaultValue !== table.view.draft.name) {
      name.value = name.defaultValue = table.view.draft.name;
    }
    fresh.hidden = !game();
  }

  /** An uploaded file is not on the server to be copied again. */
  const game = () => (table.view.origin.startsWith("upload:") ? "" : table.view.origin);
  const fresh = button("Fresh copy of the original", () => once(() => open({ game: game() })));
  const copy = () => open({ name: table.view.draft.name, text: text(), game: game() });
  const element = h(
    "div.drafts-panel",
    {},
    h("h2", {}, "Your drafts"),
    list,
    h(
      "div.buttons",
      {},
      button("New draft", () => once(() => open({}))),
      button("Copy this one", () => once(copy)),
      fresh,
    ),
    h("h2", {}, "This draft"),
    h(
      "form.rename",
      { onsubmit: rename },
      h("label", {}, "Name", name),
      h("button", {}, "Rename"),
      button("Delete", askFirst),
    ),
    sure,
    notice.element,
    h(
      "details",
      {},
      h("summary", {}, "Open it in another browser"),
      h("p.faint", {}, "Whoever has this link can change and delete the draft, so keep it to yourself."),
      linkBox(token, { "aria-label": "The author's link" }),
    ),
  );
  return { element, show };
}
