"""Everything that one drawing shows, whether as text or as SVG."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

from attrs import frozen

from ruleboard.dsl.core.types import Point
from ruleboard.interpreter import State, View
from ruleboard.interpreter.drawing.plan import Plan, plan
from ruleboard.interpreter.drawing.tables import Table, tables
from ruleboard.interpreter.drawing.tokens import Token, hatches_of, one_line, tokens


@frozen
class Scene:
    title: str
    status: str
    plan: Plan
    stacks: dict[int, tuple[Token, ...]]
    lit: frozenset[int]
    last: frozenset[int]
    tables: list[Table]
    hatches: dict[str, str]


def status(state: State) -> str:
    """Whose move it is, or how the game ended."""
    outcome = state.outcome
    if outcome is None:
        return one_line(f"Turn {state.turn + 1}: {state.mover} to move")
    text = outcome.reason
    if outcome.scores:
        text += ". Scores: " + ", ".join(f"{who} {score}" for who, score in outcome.scores.items())
    return one_line(f"Game over: {text}", 1000)


def scene(
    position: State | View, highlight: Iterable[str], *, secrets: bool, board_only: bool
) -> Scene:
    state = position if isinstance(position, State) else position.sample(Random(0))
    game = state.game.core
    players = game.players.labels
    if isinstance(position, State):
        viewers = 0 if secrets else (1 << len(players)) - 1
    else:
        viewers = 1 << players.index(position.player)
    seen = {index for index, pile in enumerate(game.piles) if pile.seen_by & viewers == viewers}
    looks = tokens(game)
    stacks = {
        point: tuple(looks[piece] for piece in stack)
        for point, stack in state.snapshot().stacks.items()
        if stack
    }
    lit = frozenset(point for name in highlight if (point := game.board.find(name)) is not None)
    return Scene(
        title=one_line(game.title),
        status=status(state),
        plan=plan(game, stacks, lit),
        stacks=stacks,
        lit=lit,
        last=_last_points(state),
        tables=[] if board_only else tables(state, seen),
        hatches=hatches_of(game),
    )


def _last_points(state: State) -> frozenset[int]:
    """The points that the last player to move named in that turn, and changed."""
    named: set[int] = set()
    last, start = state.previous, state
    while last and (before := start.previous) and (move := start.move):
        if (before.turn, before.mover) != (last.turn, last.mover):
            break
        choices = state.game.core.actions[move.index].choices if move.index >= 0 else ()
        values = zip(choices, move.values, strict=True)
        named.update(at for c, at in values if at is not None and isinstance(c.local.type, Point))
        start = before
    old, new = start.snapshot().stacks, state.snapshot().stacks
    return frozenset(point for point in named if old.get(point) != new.get(point))
