// Building the page. Strings only ever become text nodes, so nothing in a game can be markup.

import { whenBack } from "./line.js";

const SVG = "http://www.w3.org/2000/svg";

const given = (value) => value !== null && value !== undefined && value !== false;

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (given(value)) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

/** An element, from a tag with classes such as "p.note". `onclick` and the like are listeners. */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = furnish(document.createElement(tag), attributes, children);
  element.classList.add(...classes);
  return element;
}

export function shape(tag, attributes) {
  return furnish(document.createElementNS(SVG, tag), attributes, []);
}

/** Replaces an element's children. Lists are flattened, and null and false are left out. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(given));
  return element;
}

/** A drawing that the interpreter made, and in which it has escaped all text. */
export function drawing(svg) {
  const parsed = new DOMParser().parseFromString(svg, "image/svg+xml");
  return document.importNode(parsed.documentElement, true);
}

export function button(label, onclick, attributes = {}) {
  return h("button", { type: "button", onclick, ...attributes }, label);
}

export const field = (label, control, note) =>
  h("label.field", {}, h("span", {}, label), control, note && h("small", {}, note));

export function menu(name, entries, chosen) {
  const option = ([value, label]) => h("option", { value, selected: value === chosen }, label);
  return h("select", { name }, entries.map(option));
}

/** The link to a table, in a box that makes it easy to copy. */
export function linkBox(token, attributes = {}) {
  const value = new URL(`#/table/${token}`, location.href);
  const box = h("input", { readonly: true, value, onfocus: () => box.select(), ...attributes });
  return box;
}

export function panel(title, ...children) {
  return h("section.panel", { "aria-label": title }, h("h2", {}, title), children);
}

export const words = (name) => name.replace(/[_:]/g, " ");

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);

export function download({ name, text }) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain;charset=utf-8" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/** A function that runs `action` once the calls to it have paused. */
export function debounced(action, milliseconds) {
  let timer;
  const later = () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
  later.cancel = () => clearTimeout(timer);
  return later;
}

/** A line that a screen reader reads out when it changes. */
export class Notice {
  element = h("p.notice", { role: "status" });

  say(text = "") {
    this.element.classList.remove("bad");
    fill(this.element, text);
  }

  complain(text) {
    this.element.classList.add("bad");
    fill(this.element, sentence(text));
  }

  /** Shows an error. One about a lost connection is taken down when it is no longer true. */
  fail(error) {
    this.complain(error.message);
    const said = this.element.firstChild;
    const retract = () => this.element.firstChild === said && this.say();
    if (error.away) whenBack().then(retract);
    return retract;
  }

  /** Runs `action`, and shows its error if it has one. */
  async guard(action) {
    try {
      return await action();
    } catch (error) {
      this.fail(error);
      return undefined;
    }
  }
}
