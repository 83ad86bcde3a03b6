// A row of tabs, and the panel of the one that is chosen.

import { button, h } from "./dom.js";

/** @typedef {{element: HTMLElement, open?: () => unknown}} Panel */

/** @param {Record<string, Panel>} panels By the label of their tab. */
export function tabs(panels) {
  const labels = Object.keys(panels);
  /** @type {HTMLElement[]} */
  const handles = labels.map((label) => button(label, () => choose(label), { role: "tab" }));
  /** @type {HTMLElement[]} */
  const leaves = labels.map((label) =>
    h("div.leaf", { role: "tabpanel", "aria-label": label }, panels[label].element),
  );

  /** @param {string} chosen */
  function choose(chosen) {
    labels.forEach((label, index) => {
      handles[index].setAttribute("aria-selected", String(label === chosen));
      handles[index].tabIndex = label === chosen ? 0 : -1;
      leaves[index].hidden = label !== chosen;
    });
    panels[chosen].open?.();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown({ key, target }) {
    const step = { ArrowRight: 1, ArrowLeft: labels.length - 1 }[key];
    if (!step) return;
    const next = (handles.findIndex((handle) => handle === target) + step) % labels.length;
    handles[next].focus();
    choose(labels[next]);
  }

  choose(labels[0]);
  const row = h("div.tabs", { role: "tablist", onkeydown }, handles);
  return { element: h("div.bench", {}, row, leaves), choose };
}
