// Shows the page that the address names.

import { Connection } from "./api.js";
import { fill, h, sentence } from "./dom.js";
import { draftAddress, draftToken } from "./drafts.js";
import { galleryPage } from "./gallery.js";
import { lemmaPage } from "./lemma.js";
import { whenBack } from "./line.js";
import { countClicksOnce } from "./once.js";
import { playPage } from "./play.js";
import { forget, remember } from "./recent.js";
import { setupPage } from "./setup.js";
import { writePage } from "./write.js";

const TABLE_PAGES = { play: playPage, write: writePage, lemma: lemmaPage };
const main = document.querySelector("main");
let leaving = new AbortController();

function announce(section, title) {
  document.title = title ? `${title} · Ruleboard` : "Ruleboard";
  for (const link of document.querySelectorAll("[data-section]")) {
    link.setAttribute("aria-current", link.dataset.section === section ? "page" : "false");
  }
}

async function tablePage(token, signal) {
  const table = new Connection(token, signal);
  const first = await table.act("show").catch((error) => {
    if (error.status === 404) forget(token);
    throw error;
  });
  const page = TABLE_PAGES[first.kind](table);
  table.onerror = (error) => page.notice.fail(error);
  table.onview = (view) => {
    const { kind, title, host, origin } = view;
    announce(kind, title);
    remember({ token, kind, title, host, origin, status: view.position?.status ?? "" });
    page.show(view);
    if (view.warning) page.notice.complain(view.warning);
  };
  return { element: page.element, shown: () => table.onview(table.view) };
}

async function pageAt(section, name, signal, more) {
  if (section === "table") return tablePage(name, signal);
  if (section === "draft") return tablePage(draftToken(name), signal);
  if (section === "write") {
    const address = await draftAddress(name);
    if (!signal.aborted) location.replace(address);
    return { element: h("p.empty", {}, "Opening the draft…") };
  }
  announce(section === "lemma" ? "lemma" : "play");
  if (section === "lemma") return { element: await setupPage(name ?? "lemma") };
  return { element: await (name ? setupPage(name, more) : galleryPage(signal)) };
}

async function route() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  try {
    const [, section, name, more] = location.hash.split("/").map(decodeURIComponent);
    const page = await pageAt(section, name || undefined, signal, more || undefined);
    if (signal.aborted) return;
    fill(main, page.element);
    scrollTo(0, 0);
    page.shown?.();
  } catch (error) {
    if (signal.aborted) return;
    const back = h("a", { href: "#/" }, "Back to the games");
    fill(main, h("div.empty", { role: "alert" }, h("pre", {}, sentence(error.message)), back));
    if (error.away) whenBack().then(() => signal.aborted || route());
  }
}

countClicksOnce();
addEventListener("hashchange", route);
route();
