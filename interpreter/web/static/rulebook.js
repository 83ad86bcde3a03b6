// The player's rulebook: beside the table, and on paper.

import { askPatiently } from "./api.js";
import { Notice, button, fill, h } from "./dom.js";

/**
 * Asked outside the table's queue, so that no move waits for it.
 * @param {string} path The table's.
 * @param {boolean} cutouts
 * @returns {Promise<Node>} The interpreter has escaped all of its text.
 */
async function article(path, cutouts) {
  const reply = await askPatiently("POST", `${path}/rulebook`, { cutouts });
  const parsed = new DOMParser().parseFromString(reply.article, "text/html");
  return document.importNode(parsed.body.children[0], true);
}

/**
 * The button that opens the Rules panel.
 * @param {string} path The table's.
 */
export function rulesButton(path) {
  const notice = new Notice();
  const pages = h("div.pages", { tabindex: 0 });
  /** @type {(cutouts: boolean, use: (booklet: Node) => void) => Promise<void>} */
  const fetchFor = (cutouts, use) =>
    notice.guard(async () => {
      notice.say("Setting out the rulebook…");
      const booklet = await article(path, cutouts);
      notice.say();
      use(booklet);
    });
  const dialog = h(
    "dialog.rules",
    { "aria-label": "Rules" },
    h(
      "div.buttons",
      {},
      button("Back to the game", () => dialog.close(), { class: "primary" }),
      button("Print", () => fetchFor(false, printAlone)),
      button("Print with pieces to cut out", () => fetchFor(true, printAlone)),
    ),
    notice.element,
    pages,
  );
  // Only the backdrop is the dialog itself.
  dialog.onclick = (/** @type {Event} */ { target }) => target === dialog && dialog.close();
  dialog.onclose = () => dialog.remove();
  const opener = button("Rules", () => {
    opener.closest("main").append(dialog);
    dialog.showModal();
    if (!pages.firstChild) fetchFor(false, (booklet) => fill(pages, booklet));
  });
  return opener;
}

/** @param {Node} booklet */
function printAlone(booklet) {
  document.querySelector(".printing")?.remove();
  const sheets = h("div.printing", {}, booklet);
  document.body.append(sheets);
  addEventListener("afterprint", () => sheets.remove(), { once: true });
  print();
}
