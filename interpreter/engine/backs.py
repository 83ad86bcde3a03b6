"""Pieces as they look to someone who may not see all of them.

Such a piece is a negative number where a whole one would be its index: `UNSEEN`, or a *back*. A
back is worked out from what shows, so two pieces that look alike have the same one.
"""

from __future__ import annotations

from ruleboard.dsl.core.pieces import KIND, OWNER, REVEALED, Pieces
from ruleboard.dsl.core.types import Value
from ruleboard.interpreter.engine.secrecy import sees

UNSEEN = -1
"""A piece in a hidden pile, of which nothing shows."""


class Backs:
    """How a game's pieces look to some seats."""

    def __init__(self, pieces: Pieces, seats: int) -> None:
        names = [field.name for field in pieces.fields]
        self.revealed = names.index(REVEALED) if any(k.secrets for k in pieces.kinds) else None
        self.shown: list[int] = []
        """For each piece, itself or its back."""
        self.on_board: list[int | None] = []
        """The same, but None for one that cannot be seen there at all."""
        self.behind: dict[int, list[int]] = {UNSEEN: list(range(len(pieces.values)))}
        """The pieces that each back may be."""
        firsts: dict[tuple[int, tuple[Value, ...]], int] = {}
        for piece, values in enumerate(pieces.values):
            kind = pieces.kinds[values[KIND] or 0]
            hidden = sum(1 << at for at, who in kind.secrets if not sees(seats, who, values[OWNER]))
            shown = piece
            if hidden and not values[self.revealed or 0]:
                if hidden & 1 << KIND:
                    hidden = (1 << len(values)) - 1 & ~(1 << OWNER)
                first = firsts.setdefault((hidden, _without(values, hidden)), piece)
                # One number holds the first piece that looks so and the mask of hidden fields,
                # below `UNSEEN`. `showing` takes it apart.
                shown = -2 - (first + len(pieces.values) * hidden)
                self.behind.setdefault(shown, []).append(piece)
            self.shown.append(shown)
            self.on_board.append(None if kind.invisible and shown < 0 else shown)


def _without(values: tuple[Value, ...], hidden: int) -> tuple[Value, ...]:
    return tuple(None if hidden >> at & 1 else value for at, value in enumerate(values))


def showing(pieces: Pieces, piece: int) -> tuple[Value, ...]:
    """The value of each field of a piece or a back, with None for those that are hidden."""
    if piece >= 0:
        return pieces.values[piece]
    hidden, first = divmod(-2 - piece, len(pieces.values))
    return _without(pieces.values[first], hidden)
