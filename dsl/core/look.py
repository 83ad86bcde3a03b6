"""How a game asks to be drawn. Nothing here bears on play."""

from __future__ import annotations

from collections.abc import Mapping

from attrs import field, frozen

from ruleboard.dsl.core.expressions import Expr

Style = Mapping[str, str]
"""Properties and their values, as `look` lines give them: `{"colour": "red"}`."""


@frozen
class Panel:
    """A `show` line: a figure to print beside the board, one entry for each combination of keys."""

    name: str
    entries: tuple[tuple[tuple[str, ...], Expr], ...]


@frozen
class Look:
    board: Style = field(factory=dict)
    points: Mapping[int, Style] = field(factory=dict)
    pieces: Mapping[int, Style] = field(factory=dict)
    """By piece. A `symbols` line gives the property `symbol`."""
    panels: tuple[Panel, ...] = ()
