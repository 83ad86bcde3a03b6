// What stands beside the board: piles and figures.

import { drawing, h } from "./dom.js";

/** A small picture of a piece. */
export function face({ svg, description }) {
  return h(
    "span.face",
    { role: "img", "aria-label": description, title: description },
    drawing(svg),
  );
}

function entry(value, faces) {
  if (typeof value === "string") return value;
  if (value.length === 0) return "-";
  const group = ({ piece, count }) =>
    h("span", { "data-piece": piece }, face(faces[piece]), count > 1 && `×${count}`);
  return h("div.heap", {}, value.map(group));
}

/** The lone figures of a position, such as a die, as names and values. */
export function loneFigures({ tables }) {
  const rows = tables.filter(({ head }) => head.length === 0).flatMap(({ rows }) => rows);
  return rows.filter(([, value]) => typeof value === "string");
}

export function pileTables({ tables, faces }) {
  return tables.map(({ head, rows }) => {
    const row = ([name, ...values]) =>
      h(
        "tr",
        {},
        h("th", { scope: "row" }, name),
        values.map((v) => h("td", {}, entry(v, faces))),
      );
    const titles = head.map((title) => h("th", { scope: "col" }, title));
    return h(
      "div.figures",
      {},
      h(
        "table",
        {},
        head.length > 0 && h("thead", {}, h("tr", {}, titles)),
        h("tbody", {}, rows.map(row)),
      ),
    );
  });
}
