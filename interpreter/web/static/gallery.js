// The first page: tables to go back to, and the games.

import { ask, askPatiently } from "./api.js";
import { Notice, button, drawing, fill, h, sentence, words } from "./dom.js";
import { openAsking } from "./opening.js";
import { forget, recentTables } from "./recent.js";

export const gamePath = (name) => `games/${encodeURIComponent(name)}`;

function gameCard(name) {
  const link = (section) => `#/${section}/${encodeURIComponent(name)}`;
  const card = h("a.card", { href: link("play"), "data-game": name });
  const show = (picture, title, about) =>
    fill(card, h("div.picture", { "aria-hidden": "true" }, picture), h("h3", {}, title), about);
  show(null, sentence(words(name.replace(/\.game$/, ""))), h("p", {}, "Setting out the board…"));
  card.setAttribute("aria-busy", "true");
  const load = async () => {
    try {
      const game = await askPatiently("GET", gamePath(name));
      show(drawing(game.svg), game.title, h("p", {}, game.about));
    } catch (error) {
      card.href = link("write");
      show("!", name, h("p", {}, `Open it to mend it: ${error.message.split("\n")[0]}`));
    }
    card.removeAttribute("aria-busy");
  };
  return { card, load };
}

const REFRESH = 5000;
const WHEN = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function recentRow({ token, kind, title, status, host, since }, notice) {
  const link = h("a", { href: `#/table/${token}` });
  const show = (summary) =>
    fill(
      link,
      h("b", {}, title),
      h("span.standing", {}, summary.status ?? (kind === "write" ? "Draft" : status)),
      summary.detail && h("span", {}, summary.detail),
      since && h("span", {}, `${host ? "Opened" : "Joined"} ${WHEN.format(since)}`),
    );
  const refresh = () =>
    ask("GET", `tables/${token}`).then(
      ({ summary }) => show(summary),
      (error) => error.status === 404 && show({ status: "This table has been closed" }),
    );
  show({});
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
    link,
    button("×", close, { "aria-label": `${host ? "Close" : "Forget"} ${title}`, class: "quiet" }),
  );
  return { row, refresh };
}

function uploader(notice) {
  const input = h("input", { type: "file", hidden: true });
  input.onchange = () =>
    notice.guard(async () => {
      const [file] = input.files;
      const address = await openAsking(file).finally(() => (input.value = ""));
      if (address) location.hash = address;
    });
  return [button("Open a record or a game…", () => input.click()), input];
}

export async function galleryPage(signal) {
  const { shelves } = await ask("GET", "games");
  const notice = new Notice();
  const recent = recentTables().map((table) => recentRow(table, notice));
  (async () => {
    while (!signal.aborted) {
      for (const { refresh } of recent) if (!signal.aborted && !document.hidden) await refresh();
      await new Promise((resolve) => setTimeout(resolve, REFRESH));
    }
  })();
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
        recent.map(({ row }) => row),
      ),
    ],
    sections,
  );
}
