"""Resigning and agreeing a draw, which any table allows and no game's rules provide for.

Each stands in a history as a move, so that undo, views and records need no second kind of step.
None is ever among the legal moves, and its brackets keep it apart from any action's name.
"""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter.engine.frame import VARIABLES, Cause, World
from ruleboard.interpreter.engine.move import Move, MoveSignature

AGREED_DRAW = -2
"""The `index` of that move. Those of the resignations follow it downward, seat by seat."""
BY_RESIGNATION = Cause("resignation", None, None)
BY_AGREEMENT = Cause("agreement", None, None)


def concession(core: Game, seat: int | None) -> Move:
    """A player's resignation, or with None the agreed draw."""
    if seat is None:
        return Move(MoveSignature(AGREED_DRAW, "[draw agreed]", (), core.board), ())
    name = f"[{core.players.labels[seat]} resigns]"
    return Move(MoveSignature(AGREED_DRAW - 1 - seat, name, (), core.board), ())


def is_concession(move: Move | None) -> bool:
    return move is not None and move.index <= AGREED_DRAW


def resigner(index: int) -> int | None:
    """The seat that resigns by the move of this index, if it is a resignation."""
    return AGREED_DRAW - 1 - index if index < AGREED_DRAW else None


def release(core: Game, initial: Sequence[object], world: World, seat: int) -> None:
    """Gives up whatever the rules have put in a player's charge, so that play does not wait on it.

    Only an entry that began as nobody's is cleared, since the rules have to provide for that.
    """
    for at, variable in enumerate(core.variables):
        if variable.origin == "declared" and variable.type == core.players and initial[at] is None:
            held = world[VARIABLES + at]
            if variable.keys:
                world[VARIABLES + at] = {keys: one for keys, one in held.items() if one != seat}
            elif held == seat:
                world[VARIABLES + at] = None
