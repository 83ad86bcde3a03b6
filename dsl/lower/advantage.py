"""The `advantage` line, by which an author tells computer players who is ahead."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import convert
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import typed


def lower(game: Context) -> x.Expr | None:
    for node in game.of(s.Advantage):
        with game.recovering():
            stated = typed(Scope(game), node.value, convert.NUMBER)
            # Asking about these would give the game more to keep, and so make it another game.
            if any(_looks_elsewhere(game, part) for part in walk(stated)):
                hint = "count pieces, points or variables, and leave out 'can' and the past"
                message = "an advantage can depend only on the position as it stands"
                raise fault(message, node.value.span, hint, "type")
            return stated
    return None


def _looks_elsewhere(game: Context, part: object) -> bool:
    if isinstance(part, x.Read):
        return game.storage.variables[part.variable].origin == "past"
    return isinstance(part, x.Can | x.Was | x.Recall)
