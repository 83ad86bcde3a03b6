// The Help panel: lines to copy, and the words that this draft can use.

import { Notice, fill, h } from "./dom.js";

/** @import { Offer, Query } from "./shapes.js" */

/** @param {Query} query */
export function guidePanel(query) {
  const notice = new Notice();
  const found = h("div.guide-entries");
  /** @type {HTMLInputElement} */
  const search = h("input", {
    type: "search",
    placeholder: "Search, such as “corner” or “win”",
    "aria-label": "Search the help",
    oninput: () => list(),
  });
  /** @type {{patterns: [string, string][], offers: Offer[]}} */
  let guide = { patterns: [], offers: [] };

  function list() {
    const wanted = search.value.trim().toLowerCase();
    const matches = (/** @type {string[]} */ entry) => entry.join(" ").toLowerCase().includes(wanted);
    const patterns = guide.patterns.filter(matches);
    const words = guide.offers.map(([word, , about]) => [word, about]);
    const explained = words.filter((entry) => entry[1] && matches(entry));
    fill(
      found,
      patterns.length > 0 && [
        h("h2", {}, "What a line can say"),
        h("dl", {}, patterns.map(([aim, text]) => [h("dt", {}, aim), h("dd", {}, h("pre", {}, text))])),
      ],
      explained.length > 0 && [
        h("h2", {}, "Words that this game can use"),
        h("dl", {}, explained.map(([word, about]) => [h("dt", {}, h("code", {}, word)), h("dd", {}, about)])),
      ],
      !patterns.length && !explained.length && h("p.faint", {}, "Nothing here matches that."),
    );
  }

  const open = () =>
    notice.guard(async () => {
      guide = await query("guide");
      notice.say();
      list();
    });
  const keys =
    "Put the cursor on a rule or a name, and it is read back in English under the text. " +
    "As you type a word, Tab finishes it. Ctrl+Space lists every word that fits.";
  const element = h("div.guide", {}, h("p.faint", {}, keys), search, notice.element, found);
  return { element, open };
}
