// Who sits at a table.

import { h, sentence, words } from "./dom.js";
import { face } from "./piles.js";

export function seatList(seats, invitations = {}) {
  const seat = ({ player, sitter, face: picture, moving, out }) => {
    const token = Object.hasOwn(invitations, player) && invitations[player];
    const href = token && new URL(`#/table/${token}`, location.href);
    return h(
      "li",
      { "aria-current": String(moving), class: out && "out" },
      picture && face(picture),
      h("b", {}, sentence(words(player))),
      h("span.faint", {}, out ? "out" : sitter),
      href &&
        h(
          "label.invitation",
          {},
          h("small", {}, `Send ${words(player)} this link`),
          h("input", {
            readonly: true,
            value: href,
            onfocus: (event) => event.target.select(),
          }),
        ),
    );
  };
  return seats.map(seat);
}
