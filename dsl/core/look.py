"""How a game asks to be drawn. Nothing here bears on play."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen

from ruleboard.dsl.core.expressions import Expr
from ruleboard.dsl.core.shapes import ShapeSet

Style = Mapping[str, str]
"""Properties and their values, as `look` lines give them: `{"colour": "red"}`."""


@frozen
class Panel:
    """A `show` line: a figure to print beside the board, one entry for each combination of keys."""

    name: str
    entries: tuple[tuple[tuple[str, ...], Expr], ...]


@frozen
class TrackPath:
    """The points of a track, in order."""

    name: str
    owner: int | None
    points: tuple[int, ...]
    ring: bool

    @property
    def walk(self) -> tuple[int, ...]:
        """Its points, and then on a ring the first again."""
        return self.points + self.points[:1] * self.ring


@frozen
class Look:
    board: Style = field(factory=dict)
    points: Mapping[int, Style] = field(factory=dict)
    pieces: Mapping[int, Style] = field(factory=dict)
    """By piece. A `symbols` line gives the property `symbol`."""
    panels: tuple[Panel, ...] = ()
    figures: Mapping[int, Expr] = field(factory=dict)
    """By point, a value that changes in play and is drawn there."""
    routes: tuple[TrackPath, ...] = ()
    shapes: ShapeSet | None = None
