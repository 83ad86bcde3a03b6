// A position to move in: the board, and buttons for whatever the board cannot show.

import { Board } from "./board.js";
import { Notice, button, fill, h, sentence, words } from "./dom.js";
import { Picker } from "./picker.js";
import { face, pileTables } from "./piles.js";

const REACH = 60;
const SUGGESTIONS = 300;

export class Stage {
  notice = new Notice();
  board = new Board({ onclick: (at) => this.#click(at), onhover: (at) => this.#hover(at) });
  tray = h("div.tray");
  piles = h("div.piles", { onclick: (event) => this.#clickPile(event) });
  #suggestions = h("datalist", { id: "moves" });
  #input = h("input", {
    "aria-label": "Type a move",
    placeholder: "or type a move",
    list: "moves",
    autocomplete: "off",
    autocapitalize: "none",
    spellcheck: "false",
  });
  typing = h(
    "form.typing",
    { onsubmit: (event) => this.#submit(event) },
    this.#input,
    this.#suggestions,
    h("button", {}, "Move"),
  );
  #busy = false;
  #proposed = null;

  /** `move` makes a chosen move and `typed` a typed one. `why` gives the fault in a click. */
  constructor({ move, typed = move, why }) {
    Object.assign(this, { move, typed, why });
    for (const part of [this.board.element, this.tray]) {
      part.addEventListener("keydown", (event) => event.key === "Escape" && this.#cancel());
    }
  }

  /** `labels` has the game's own words for its actions, where it has any. */
  show(position, labels = {}) {
    this.labels = new Map(Object.entries(labels));
    if (JSON.stringify(position) === JSON.stringify(this.position)) return;
    const moved = this.position && position.made === this.position.made + 1;
    this.position = position;
    this.picker = new Picker(position);
    this.#proposed = null;
    this.board.draw(position.svg);
    if (moved && position.slide) this.board.slide(...position.slide);
    fill(this.piles, pileTables(position));
    const options = position.moves
      .slice(0, SUGGESTIONS)
      .map(({ text }) => h("option", { value: text }));
    fill(this.#suggestions, options);
    this.notice.say();
    this.#offer();
  }

  /** Shows a move without making it. */
  propose(text) {
    this.picker.reset();
    this.#preview(text);
  }

  #preview(text) {
    this.#proposed = text;
    this.#offer();
  }

  async #play(text, make = this.move) {
    if (this.#busy) return false;
    this.#busy = true;
    this.board.element.setAttribute("aria-busy", "true");
    const made = await this.notice.guard(() => make(text).then(() => true));
    this.#busy = false;
    this.board.element.removeAttribute("aria-busy");
    if (!made) this.#cancel();
    return made;
  }

  async #submit(event) {
    event.preventDefault();
    const text = this.#input.value.trim();
    if (text && (await this.#play(text, this.typed))) this.#input.value = "";
  }

  #cancel() {
    this.propose(null);
  }

  #settle() {
    this.notice.say();
    this.#proposed = null;
    const move = this.picker.touched && this.picker.move;
    this.#offer();
    if (move) this.#play(move.text);
  }

  #click({ point, piece, spot, touch }) {
    if (this.#busy) return;
    const { picker } = this;
    const wall = (spot && this.#wallAt(spot)) || this.#heldAt(point);
    if (wall) {
      // A finger hides what it touches, so its first tap only shows the place.
      if (touch && wall.legal && this.#proposed !== wall.text) {
        if (wall.held) this.#preview(wall.text);
        else this.propose(wall.text);
      } else this.#play(wall.text);
    } else if (point === undefined) this.#cancel();
    else if (picker.clickPoint(point) || this.#pickPiece(piece)) this.#settle();
    else this.#explain(point);
  }

  #clickPile(event) {
    const piece = event.target.closest("span[data-piece]")?.dataset.piece;
    if (!this.#busy && this.#pickPiece(piece)) this.#settle();
  }

  /** Takes a click on a piece as the choice that it stands for, if just one is open. */
  #pickPiece(piece) {
    const found = this.picker.offers.rows.flatMap(({ action, index, choice, values }) =>
      values
        .filter((value) => piece && choice.faces[value] === piece)
        .map((v) => [action, index, v]),
    );
    if (found.length === 1) this.picker.clickValue(...found[0]);
    return found.length === 1;
  }

  #explain(point) {
    const { picker, position } = this;
    this.notice.guard(async () => {
      const name = (index) => position.actions[picker.action].choices[index].name;
      const picked = Object.fromEntries([...picker.values].map(([i, value]) => [name(i), value]));
      const { reason } = await this.why([...picker.points, point], picked);
      if (position === this.position && reason) this.notice.complain(reason);
    });
  }

  /** The move that lays something between the cells nearest to a spot, legal or not. */
  #wallAt(spot) {
    let [best, least] = [null, REACH];
    for (const wall of this.position.walls) {
      const [near, next = near] = wall.covers
        .map((name) => this.board.distance(name, spot))
        .sort((a, b) => a - b);
      if ((near + next) / 2 < least) [best, least] = [wall, (near + next) / 2];
    }
    if (!best) return null;
    const onlyWalls = this.picker.moves.every((m) => !m.path.length || this.#covers(m.text).length);
    const inGroove = best?.covers.some((name) => this.board.distance(name, spot) < REACH / 2);
    return onlyWalls || inGroove ? best : null;
  }

  /** The move that lays the shape in hand over a point, as near to its middle as there is room. */
  #heldAt(point) {
    const { candidates, points } = this.picker;
    const turned = (move) => move.choices.filter((value) => !move.path.includes(value)).join();
    if (!candidates[0]?.covers || candidates[0].path.length !== points.length + 1) return null;
    if (candidates.some((move) => turned(move) !== turned(candidates[0]))) return null;
    const over = candidates.filter((move) => move.covers.includes(point));
    const move = over.find(({ path }) => path.at(-1) === point) ?? over[0];
    return move ? { ...move, legal: true, held: true } : null;
  }

  #covers(text) {
    const { walls, moves } = this.position;
    return [...walls, ...moves].find((move) => move.text === text)?.covers ?? [];
  }

  #hover({ spot, point }) {
    if (this.picker?.candidates[0]?.covers) {
      this.board.ghost(this.#heldAt(point)?.covers ?? this.#covers(this.#proposed));
      return;
    }
    if (!this.position?.walls.length) return;
    const wall = spot && this.#wallAt(spot);
    this.board.ghost(wall?.covers ?? this.#covers(this.#proposed), wall?.legal ?? true);
  }

  #offer() {
    const { picker } = this;
    const focused = this.tray.contains(document.activeElement);
    const proposed = picker.moves.find((move) => move.text === this.#proposed);
    const anchors = new Set(this.position.walls.map((wall) => wall.point));
    const kind = (point, last) =>
      last && anchors.has(point) && !picker.points.length ? "quiet" : last ? "end" : "start";
    const targets = new Map([...picker.targets].map(([point, last]) => [point, kind(point, last)]));
    const covers = this.#covers(this.#proposed);
    this.board.mark(covers.length ? [] : (proposed?.path ?? picker.points), targets);
    this.board.ghost(covers);
    // The tap that confirms what is shown may come as quickly as it likes.
    this.board.element.toggleAttribute("data-repeats", covers.length > 0);
    const { moves, rows } = picker.offers;
    const whole = [...new Set([proposed, ...moves])].filter(Boolean);
    const buttons = whole.map((move) => this.#moveButton(move, move === proposed));
    const cancel =
      (picker.touched || proposed) && button("Cancel", () => this.#cancel(), { class: "quiet" });
    const asking =
      targets.size > 0 && h("div.asking", {}, h("p.faint", {}, this.#instruction(targets)), cancel);
    const choices = rows.map((row) => this.#row(row));
    if (cancel && !asking) {
      if (buttons.length || !rows.length) buttons.push(cancel);
      else choices.at(-1).append(cancel);
    }
    fill(
      this.tray,
      asking,
      choices,
      buttons.length > 0 && h("div.buttons", {}, buttons),
    );
    this.typing.hidden = picker.moves.length === 0;
    if (!focused) return;
    const next = this.tray.querySelector(
      ".choices:not(:has([aria-pressed=true])) [data-value], [data-move]",
    );
    (next ?? this.board.element.querySelector("[tabindex='0']"))?.focus({ preventScroll: true });
  }

  #instruction(targets) {
    const kinds = new Set(targets.values());
    const placed = this.picker.candidates.filter(
      ({ path }) => path.length > this.picker.points.length,
    );
    if (placed[0]?.covers) return "Choose a shape, which way round, and then where.";
    if (kinds.has("quiet") && kinds.size === 1) return "Choose a place between the cells.";
    const taken = [...targets.keys()].every((point) => this.board.isTaken(point));
    const where = taken ? "a ringed piece" : "a marked point";
    const chosen = this.picker.points.at(-1);
    if (chosen === undefined) return `Choose ${where} on the board.`;
    return `${this.board.describe(chosen)}. Now choose ${where}.`;
  }

  #moveButton({ text, action, choices }, primary) {
    const { actions, faces } = this.position;
    const title = actions[action].about || null;
    const attributes = { "data-move": text, title, class: primary && "primary" };
    const label = this.labels.get(action) ?? sentence(words(action));
    // The button stands for one whole move, so it shows whatever its words leave out.
    const details = choices.map((value, index) => {
      const choice = actions[action].choices[index];
      if (Object.hasOwn(choice.faces, value)) return face(faces[choice.faces[value]]);
      const said = this.#wordFor(choice, value);
      return !` ${label} `.includes(` ${said} `) && ` ${said}`;
    });
    return button([label, details], () => this.#play(text), attributes);
  }

  #wordFor(choice, value) {
    return Object.hasOwn(choice.words, value) ? choice.words[value] : words(value);
  }

  #row({ action, settled, index, choice, values, picked }) {
    const doing = this.labels.get(action) ?? sentence(words([action, ...settled].join(" ")));
    const title = `${doing}: which ${words(choice.name)}?`;
    const each = (value) => {
      const picture = this.position.faces[choice.faces[value]];
      const preview = () => {
        const move = this.picker.candidates.find(
          (m) => m.action === action && m.choices[index] === value,
        );
        const unplaced = move?.covers && move.path.length > this.picker.points.length;
        this.board.ghost(unplaced ? [] : this.#covers(move?.text));
      };
      const pick = () => {
        if (this.#busy) return;
        this.picker.clickValue(action, index, value);
        this.#settle();
      };
      const label = this.#wordFor(choice, value);
      return button(picture ? face(picture) : label, pick, {
        "data-value": value,
        "aria-pressed": String(value === picked),
        "aria-label": label,
        class: picture && "pictured",
        onfocus: preview,
        onpointerenter: preview,
      });
    };
    return h(
      "div.choices",
      { role: "group", "aria-label": title },
      h("p", {}, title),
      values.map(each),
    );
  }
}
