// The first page: tables to go back to, and the games.

import { ask, openTable } from "./api.js";
import { Notice, button, drawing, fill, h } from "./dom.js";
import { forget, recentTables } from "./recent.js";

export const gamePath = (name) => `games/${encodeURIComponent(name)}`;

function gameCard(name) {
  const link = (section) => `#/${section}/${encodeURIComponent(name)}`;
  const card = h("a.card", { href: link("play"), "data-game": name });
  const show = (picture, title, about) =>
    fill(card, h("div.picture", { "aria-hidden": "true" }, picture), h("h3", {}, title), about);
  show(null, name);
  const load = async () => {
    try {
      const game = await ask("GET", gamePath(name));
      show(drawing(game.svg), game.title, h("p", {}, game.about));
    } catch (error) {
      card.href = link("write");
      show("!", name, h("p", {}, `Open it to mend it: ${error.message.split("\n")[0]}`));
    }
  };
  return { card, load };
}

function recentRow({ token, kind, title, status, host }, notice) {
  const close = () =>
    notice.guard(async () => {
      if (host && !confirm(`Close “${title}” for good?`)) return;
      if (host) {
        await ask("DELETE", `tables/${token}`).catch((error) => {
          if (error.status !== 404) throw error;
        });
      }
      forget(token);
      row.remove();
    });
  const row = h(
    "li",
    {},
    h("a", { href: `#/table/${token}` }, h("b", {}, title), kind === "write" ? "Draft" : status),
    button("×", close, { "aria-label": `${host ? "Close" : "Forget"} ${title}`, class: "quiet" }),
  );
  return row;
}

const asBase64 = (file) =>
  new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });

function uploader(notice) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () =>
    notice.guard(async () => {
      const [file] = input.files;
      const upload = await asBase64(file);
      input.value = "";
      location.hash = await openTable({ upload, name: file.name });
    });
  return [button("Open a record or a game…", () => input.click()), input];
}

export async function galleryPage(signal) {
  const { shelves } = await ask("GET", "games");
  const notice = new Notice();
  const recent = recentTables();
  const sections = shelves.map(({ title, games }) => {
    const cards = games.map(gameCard);
    // One at a time, so that a click never waits behind a queue of pictures.
    (async () => {
      for (const { load } of cards) if (!signal.aborted) await load();
    })();
    return [
      h("h2", {}, title),
      h(
        "div.cards",
        {},
        cards.map(({ card }) => card),
      ),
    ];
  });
  return h(
    "div.gallery",
    {},
    h(
      "div.welcome",
      {},
      h(
        "div",
        {},
        h("h1", {}, "Choose a game"),
        h("p", {}, "Each one is a short text that you can change."),
      ),
      uploader(notice),
    ),
    notice.element,
    recent.length > 0 && [
      h("h2", {}, "Your tables"),
      h(
        "ul.recent",
        {},
        recent.map((table) => recentRow(table, notice)),
      ),
    ],
    sections,
  );
}
