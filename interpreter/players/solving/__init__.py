"""Proves the result of a game with best play."""

from __future__ import annotations

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter.engine import State
from ruleboard.interpreter.players.solving.solution import Solution


def solve(
    state: State, *, seconds: float | None = None, values: bool = False, solutions: int = 0
) -> Solution:
    """The result of a position for the player to move, if it can be proved within `seconds`."""
    from ruleboard.interpreter.players.solving.solver import PositionSolver

    if seconds is not None and not seconds > 0:
        raise RuleboardError(f"the seconds for solving must be more than 0, not {seconds}")
    return PositionSolver(state).run(seconds, values=values, solutions=solutions)
