// Who sits at a table.

import { h, linkBox, sentence, words } from "./dom.js";
import { face } from "./piles.js";

export function seatList(seats, invitations = {}) {
  const seat = ({ player, sitter, face: picture, moving, out }) => {
    const token = Object.hasOwn(invitations, player) && invitations[player];
    return h(
      "li",
      { "aria-current": String(moving), class: out && "out" },
      picture && face(picture),
      h("b", {}, sentence(words(player))),
      h("span.faint", {}, out ? "out" : sitter),
      token &&
        h("label.invitation", {}, h("small", {}, `Send ${words(player)} this link`), linkBox(token)),
    );
  };
  return seats.map(seat);
}
