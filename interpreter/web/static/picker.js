// Narrows the legal moves down to one, from clicks on points and on other choices.

export class Picker {
  constructor({ moves, actions, following }) {
    this.actions = actions;
    this.moves = moves.map((move) => ({
      ...move,
      path: move.choices.filter((_, index) => actions[move.action].choices[index].point),
    }));
    // In a follow-up, the piece that has to go on is already in hand.
    const placed = this.moves.filter((move) => move.path.length > 0);
    const start = placed[0]?.path[0];
    const held = following && placed.every(({ path }) => path.length > 1 && path[0] === start);
    this.given = held && start !== undefined ? [start] : [];
    this.reset();
  }

  reset() {
    this.points = [...this.given];
    this.action = null;
    this.values = new Map();
  }

  get touched() {
    return this.points.length > this.given.length || this.action !== null;
  }

  get candidates() {
    return this.#through.filter(
      ({ action, choices }) =>
        (this.action === null || action === this.action) &&
        [...this.values].every(([index, value]) => choices[index] === value),
    );
  }

  /** The moves that fit the points clicked so far, whatever values are picked. */
  get #through() {
    const open = this.points.length === this.given.length;
    return this.moves.filter(
      ({ path }) =>
        this.points.every((point, index) => path[index] === point) || (open && !path.length),
    );
  }

  /** The points that may be clicked next, each with whether it would be the move's last. */
  get targets() {
    const targets = new Map();
    const step = this.points.length;
    for (const { path } of this.candidates) {
      if (step < path.length) targets.set(path[step], step === path.length - 1);
    }
    return targets;
  }

  /** The move, once the clicks leave nothing to decide. */
  get move() {
    const [move, other] = this.candidates;
    return move && !other && move.path.length <= this.points.length ? move : null;
  }

  /** Takes a click on a point, or says that it leads nowhere. */
  clickPoint(point) {
    if (this.targets.has(point)) {
      this.points.push(point);
      return true;
    }
    if (this.points.length === this.given.length) return false;
    const before = { points: this.points, action: this.action, values: this.values };
    const again = this.points.at(-1) === point;
    this.reset();
    if (again || this.clickPoint(point)) return true;
    Object.assign(this, before);
    return false;
  }

  /** Picks a value for one of an action's choices, or puts it back if it was picked. */
  clickValue(action, index, value) {
    if (this.action !== action) this.values.clear();
    const again = this.values.get(index) === value;
    for (const later of [...this.values.keys()].filter((i) => i >= index))
      this.values.delete(later);
    if (!again) this.values.set(index, value);
    this.action = this.values.size ? action : null;
  }

  /** What needs a button, since the board cannot show it: whole moves, and rows of values. */
  get offers() {
    const candidates = this.#through;
    const offers = { moves: [], rows: [] };
    for (const name of new Set(candidates.map((move) => move.action))) {
      this.#offer(
        name,
        candidates.filter((move) => move.action === name),
        offers,
      );
    }
    return offers;
  }

  #offer(action, moves, offers) {
    const placed = moves[0].path.length <= this.points.length;
    if (placed && moves.length === 1) {
      offers.moves.push(moves[0]);
      return;
    }
    for (const [index, choice] of this.actions[action].choices.entries()) {
      if (choice.point && !placed) return;
      const values = [...new Set(moves.map((move) => move.choices[index]))];
      if (values.length === 1) continue;
      const picked = this.action === action ? this.values.get(index) : undefined;
      const settled = moves[0].choices.filter((value, at) =>
        moves.every((move) => move.choices[at] === value),
      );
      offers.rows.push({ action, settled, index, choice, values, picked });
      if (picked === undefined) return;
      moves = moves.filter((move) => move.choices[index] === picked);
    }
  }
}
