// The interpreter's SVG, made to answer the pointer and the keyboard.

import { drawing, fill, h, shape } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Board {
  element = h("div.board-frame");
  #points = new Map();
  #cursor = null;

  /** `onclick` and `onhover` get the point's name, the piece's, and where the pointer is. */
  constructor({ onclick, onhover } = {}) {
    this.live = Boolean(onclick);
    if (!onclick) return;
    this.element.onclick = (event) => onclick(this.#under(event));
    this.element.onpointermove = (event) => {
      if (event.pointerType === "mouse") onhover(this.#under(event));
    };
    this.element.onpointerleave = (event) => {
      if (event.pointerType === "mouse") onhover({});
    };
    this.element.onkeydown = (event) => {
      if (event.key in ARROWS) this.#step(ARROWS[event.key]);
      else if (event.key === "Enter" || event.key === " ") onclick(this.#at(event.target));
      else return;
      event.preventDefault();
    };
  }

  draw(markup) {
    const focused = this.element.contains(document.activeElement);
    const svg = drawing(markup);
    const { width, height } = svg.viewBox.baseVal;
    svg.removeAttribute("width");
    svg.removeAttribute("height");
    svg.setAttribute("role", this.live ? "group" : "img");
    svg.setAttribute("aria-label", svg.querySelector("title").textContent);
    svg.querySelector("title").remove();
    svg.style.setProperty("--width", width);
    svg.style.setProperty("--height", height);
    this.#points.clear();
    for (const element of svg.querySelectorAll("g.point")) {
      const { e: x, f: y } = element.transform.baseVal.consolidate().matrix;
      const title = element.querySelector("title").textContent;
      this.#points.set(element.dataset.point, { element, x, y, title });
    }
    fill(this.element, svg);
    this.refocus = focused;
  }

  /** Rings the chosen points, and marks the targets: a map from each to its kind of mark. */
  mark(chosen, targets) {
    for (const old of this.element.querySelectorAll(".mark")) old.remove();
    // Where nearly any point will do, strong marks would only hide the pieces.
    this.element.classList.toggle("anywhere", targets.size > 0.65 * this.#points.size);
    for (const [name, point] of this.#points) {
      const { element } = point;
      const kind = chosen.includes(name) ? "chosen" : targets.get(name);
      if (kind) element.dataset.mark = kind;
      else delete element.dataset.mark;
      if (kind && kind !== "quiet") this.#ring(element, kind);
      const reachable = this.live && (kind || element.dataset.layer === "cells");
      if (!reachable) {
        element.removeAttribute("tabindex");
        continue;
      }
      const state = kind === "chosen" ? ", chosen" : kind ? ", can be chosen" : "";
      element.setAttribute("role", "button");
      element.setAttribute("aria-label", point.title + state);
      element.setAttribute("tabindex", "-1");
    }
    if (!this.live) return;
    const kept = this.refocus || this.element.contains(document.activeElement);
    const order = [kept && this.#cursor, ...targets.keys(), this.#cursor, ...this.#points.keys()];
    const name = order.find((each) => this.#points.get(each)?.element.hasAttribute("tabindex"));
    if (name !== undefined) this.#moveCursor(name, this.refocus);
    this.refocus = false;
  }

  /** Outlines what has happened, in place of the drawing's own marks: a kind for each point. */
  recall(marks) {
    for (const old of this.element.querySelectorAll(".last, .highlight, .past")) old.remove();
    for (const { element } of this.#points.values()) delete element.dataset.past;
    for (const [name, kind] of Object.entries(marks)) {
      const element = this.#points.get(name)?.element;
      const hit = element?.querySelector(".hit");
      if (!hit) continue;
      element.dataset.past = kind;
      const bare = element.dataset.layer !== "cells" && !element.querySelector(".piece");
      const form = bare ? shape("circle", { r: 24 }) : hit;
      hit.before(this.#outline(form, `past ${kind} halo`), this.#outline(form, `past ${kind}`));
      hit.after(...element.querySelectorAll(".badge"));
    }
  }

  #outline(hit, style) {
    const outline = hit.cloneNode();
    outline.setAttribute("class", style);
    return outline;
  }

  /** Shows where something would lie, by shading these points. */
  ghost(names, legal = true) {
    for (const old of this.element.querySelectorAll("[data-ghost]")) delete old.dataset.ghost;
    for (const name of names) {
      const point = this.#points.get(name);
      if (point) point.element.dataset.ghost = legal ? "legal" : "illegal";
    }
  }

  describe(name) {
    return this.#points.get(name)?.title ?? name;
  }

  isTaken(name) {
    return Boolean(this.#points.get(name)?.element.querySelector(".piece"));
  }

  /** How far a spot of the drawing is from a point. */
  distance(name, { x, y }) {
    const point = this.#points.get(name);
    return point ? Math.hypot(point.x - x, point.y - y) : Infinity;
  }

  /** Slides the piece on `to` in from where it was. */
  slide(from, to) {
    const [start, end] = [from, to].map((name) => this.#points.get(name));
    if (!start || !end || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const translate = [`${start.x - end.x}px ${start.y - end.y}px`, "0 0"];
    const top = [...end.element.querySelectorAll(".piece")].at(-1);
    top?.animate({ translate }, { duration: 180, easing: "ease-out" });
  }

  #ring(element, kind) {
    const small = element.dataset.layer !== "cells";
    const dot = kind === "end" && !element.querySelector(".piece, .figure");
    // A dot stands below whatever is written in the middle of its point.
    const written = [...element.querySelectorAll(":scope > text")].some(
      (text) => Math.abs(text.getAttribute("y")) < 15,
    );
    const spot = dot && written ? { cy: 27, r: 9 } : { r: small || dot ? 13 : 44 };
    const style = `mark ${kind} ${dot ? "dot" : "ring"}`;
    element.append(
      shape("circle", { class: `${style} halo`, ...spot }),
      shape("circle", { class: style, ...spot }),
      ...element.querySelectorAll(".badge"), // A number has to stay on top of the ring.
    );
  }

  #at(target) {
    const element = target.closest("g.point");
    if (element?.hasAttribute("tabindex")) this.#moveCursor(element.dataset.point, false);
    const piece = [...(element?.querySelectorAll(".piece") ?? [])].at(-1);
    return { point: element?.dataset.point, piece: piece?.dataset.piece };
  }

  #under(event) {
    const matrix = this.element.querySelector("g.board")?.getScreenCTM();
    const spot =
      matrix && new DOMPoint(event.clientX, event.clientY).matrixTransform(matrix.inverse());
    const point = event.target.closest("g.point")?.dataset.point;
    const found = event.type === "click" ? this.#at(event.target) : { point };
    return { ...found, spot, touch: event.pointerType === "touch" };
  }

  #moveCursor(name, focus) {
    const old = this.#points.get(this.#cursor)?.element;
    if (old?.hasAttribute("tabindex")) old.setAttribute("tabindex", "-1");
    this.#cursor = name;
    const { element } = this.#points.get(name);
    element.setAttribute("tabindex", "0");
    // The cursor is drawn last, so that no ring can hide it.
    for (const old of this.element.querySelectorAll(".cursor")) old.remove();
    const hit = element.querySelector(".hit");
    element.append(this.#outline(hit, "cursor halo"), this.#outline(hit, "cursor"));
    if (focus) element.focus({ preventScroll: this.refocus });
  }

  /** Goes to the nearest point that way, preferring those straight ahead. */
  #step([dx, dy]) {
    const here = this.#points.get(this.#cursor);
    let [best, least] = [null, Infinity];
    for (const [name, { element, x, y }] of this.#points) {
      const ahead = (x - here.x) * dx + (y - here.y) * dy;
      const aside = Math.abs((x - here.x) * dy + (y - here.y) * dx);
      const cost = ahead + 2 * aside;
      if (ahead > 1 && cost < least && element.hasAttribute("tabindex"))
        [best, least] = [name, cost];
    }
    if (best !== null) this.#moveCursor(best, true);
  }
}
