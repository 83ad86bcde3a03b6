// Shows one of the interpreter's stand-alone pages, such as a rulebook, inside this one.

import { h, shape } from "./dom.js";

/**
 * The page's policy forbids styles that come as markup, and allows those that a script sets.
 * @param {Node} node
 * @param {boolean} drawn Whether it is inside a picture.
 * @returns {Node}
 */
function rebuilt(node, drawn) {
  if (!(node instanceof Element)) return node.cloneNode();
  drawn ||= node.localName === "svg";
  /** @type {HTMLElement} */
  const element = drawn ? shape(node.localName, {}) : h(node.localName);
  for (const { name, value } of node.attributes) {
    if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value);
  }
  for (const child of node.childNodes) element.append(rebuilt(child, drawn));
  return element;
}

/** @param {string} html A page in which the interpreter has escaped all text. */
export function paper(html) {
  // As XML it is only a tree. As HTML its styles would be refused, even before they were shown.
  const tree = new DOMParser().parseFromString(html.slice(html.indexOf("<html")), "text/xml");
  const styles = new CSSStyleSheet();
  styles.replaceSync(tree.querySelector("style")?.textContent ?? "");
  /** @type {HTMLElement} */
  const element = h("div.paper");
  const root = element.attachShadow({ mode: "open" });
  root.adoptedStyleSheets = [styles];
  root.append(rebuilt(tree.querySelector("body") ?? tree.documentElement, false));
  return element;
}
