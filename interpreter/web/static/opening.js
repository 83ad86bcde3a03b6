// Opens a file from the gallery, and asks whatever another program's record leaves open.

import { ask, openFile } from "./api.js";
import { button, h, sentence, words } from "./dom.js";
import { draftNames } from "./drafts.js";

// The statuses by which the server asks.
const WHICH_NUMBER = 300;
const WHICH_GAME = 428;
const UNREADABLE = 422;

/** In megabytes. In base 64 this just fits the largest request that the server takes. */
const LARGEST = 1.4;

/**
 * @param {string[]} causes
 * @param {string} label
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @returns {Promise<string | null>} Null if the player thinks better of it.
 */
function answer(causes, label, field) {
  const dialog = h("dialog.panel", { "aria-label": label });
  const open = h("button.primary", { value: "open" }, "Open");
  const cancel = button("Cancel", () => dialog.close());
  const said = causes.map((cause) => h("p", {}, `${cause}.`));
  const parts = [said, h("p", {}, h("label", {}, `${label} `, field))];
  dialog.append(h("form", { method: "dialog" }, parts, h("div.buttons", {}, open, cancel)));
  document.querySelector("main")?.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === "open" ? field.value : null);
    };
  });
}

async function gameList() {
  /** @type {{shelves: {title: string, games: string[]}[]}} */
  const { shelves } = await ask("GET", "games");
  const groups = shelves.map(({ title, games }) =>
    h("optgroup", { label: title }, ...games.map((game) => h("option", { value: game }, words(game)))),
  );
  return h("select", {}, groups);
}

/**
 * @param {File} file
 * @returns {Promise<string | null>} The address of its page, unless the player gave up.
 */
export async function openAsking(file) {
  if (file.size > LARGEST * 1e6) {
    throw new Error(
      `the page opens files of up to ${LARGEST} MB, and ${file.name} is larger. ` +
        "If it holds many games, this command takes the first out of it, to open here:\n" +
        `ruleboard replay "${file.name}" --number 1 --export game.record`,
    );
  }
  /** @type {{number?: number, game?: string}} */
  let told = {};
  /** @type {string[]} Why the last answers would not do. */
  let failed = [];
  for (;;) {
    try {
      return await openFile(file, { ...told, taken: draftNames() });
    } catch (error) {
      const { status, message } = /** @type {Error & {status?: number}} */ (error);
      if (status === WHICH_NUMBER) {
        const field = h("input", { type: "number", min: 1, value: 1, required: true });
        const number = await answer([...failed.splice(0), message], "Open game number", field);
        if (number === null) return null;
        told.number = Number(number);
      } else if (status === WHICH_GAME) {
        const causes = [...failed.splice(0), sentence(message)];
        const game = await answer(causes, "Read it as", await gameList());
        if (game === null) return null;
        told.game = game;
      } else if (status === UNREADABLE && Object.keys(told).length) {
        // One bad game, or one wrong guess at what it is, does not shut the rest of the file.
        [told, failed] = [{}, [sentence(message)]];
      } else throw error;
    }
  }
}
