"""Everything that one drawing shows, whether as text or as SVG."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import frozen

from ruleboard.interpreter import State
from ruleboard.interpreter.drawing.figures import Figures
from ruleboard.interpreter.drawing.plan import BoardPlan, plan
from ruleboard.interpreter.drawing.tables import SideTable, tables
from ruleboard.interpreter.drawing.tokens import Face, face, hatches_of, one_line
from ruleboard.interpreter.engine import Observation


@frozen
class Scene:
    title: str
    status: str
    plan: BoardPlan
    stacks: dict[int, tuple[Face, ...]]
    lit: frozenset[int]
    last: frozenset[int]
    tables: list[SideTable]
    hatches: dict[str, str]
    figures: dict[int, str]
    """What is written on each point that has a figure."""


def status(state: State | Observation) -> str:
    """Whose move it is, or how the game ended."""
    outcome = state.outcome
    if outcome is None:
        return one_line(f"Turn {state.turn + 1}: {state.mover} to move")
    text = outcome.reason
    if outcome.scores:
        text += ". Scores: " + ", ".join(f"{who} {score}" for who, score in outcome.scores.items())
    return one_line(f"Game over: {text}", 1000)


def scene(
    position: State | Observation,
    highlight: Iterable[str],
    *,
    secrets: bool,
    board_only: bool,
    glyphs: bool = False,
) -> Scene:
    seen = position.observe(secrets=secrets) if isinstance(position, State) else position
    game = seen.game.core
    stacks = {
        point: tuple(face(game, piece, glyphs=glyphs) for piece in stack)
        for point, stack in seen.known.stacks.items()
        if stack
    }
    lit = frozenset(point for name in highlight if (point := game.board.find(name)) is not None)
    drawn = plan(game, stacks, lit)
    figures = Figures(seen)
    on_points = figures.on_points()
    return Scene(
        title=one_line(game.title),
        status=status(seen),
        plan=drawn,
        stacks=stacks,
        lit=lit,
        last=_last_points(figures),
        tables=[] if board_only and drawn.cells else tables(figures, glyphs=glyphs),
        hatches=hatches_of(game),
        figures=on_points,
    )


def _last_points(figures: Figures) -> frozenset[int]:
    """The points that the last player to move named in that turn, and changed."""
    seen, named = figures.seen, set[int]()
    if seen.limited:
        # A view is drawn as its samples are, and they know only the moves that led to them.
        names = [name for move in seen.history[-1:] for name in move.points]
        return frozenset(at for at in map(seen.game.core.board.find, names) if at is not None)
    last, start = seen.beforehand, seen
    while last and (before := start.beforehand) and (move := start.last_move):
        if (before.turn, before.mover) != (last.turn, last.mover):
            break
        named.update(at for at in map(seen.game.core.board.find, move.points) if at is not None)
        start = before
    old, new = start.known.stacks, seen.known.stacks
    written = seen.game.core.look.figures

    def changed(point: int) -> bool:
        expr = written.get(point)
        recounted = expr is not None and figures.value(expr, start) != figures.value(expr)
        return recounted or old.get(point) != new.get(point)

    return frozenset(filter(changed, named))
