"""The syntax of effects, setups and the `play` block."""

from __future__ import annotations

from ruleboard.dsl.syntax.expressions import Binder, Call, Expr, Name, Rank, Text
from ruleboard.dsl.syntax.nodes import Node


class Statement(Node):
    pass


Suite = tuple[Statement, ...]


class Do(Statement):
    """An effect or a phase, by name."""

    call: Call


class Assign(Statement):
    target: Expr
    op: str
    value: Expr


class Let(Statement):
    name: Name
    value: Expr


class Spoken(Statement):
    """A line of a `say` block: texts, with a value between each two."""

    parts: tuple[Expr, ...]


class Marking(Statement):
    """`mark` in a `say` block."""

    points: Expr


class Require(Statement):
    condition: Expr


class If(Statement):
    condition: Expr
    then: Suite
    otherwise: Suite


class For(Statement):
    binders: tuple[Binder, ...]
    start: Expr | None
    condition: Expr | None
    body: Suite


class While(Statement):
    condition: Expr
    body: Suite


class Repeat(Statement):
    count: Expr | None
    body: Suite


class Then(Statement):
    mode: str
    """`plain`, `may` or `must`."""
    offers: tuple[Call, ...]
    player: Expr | None


class Ask(Statement):
    """`player: action` or `player may: action`, in a `play` block."""

    player: Expr
    optional: bool
    offers: tuple[Call, ...]
    at_once: bool = False
    """`players at once: action`, where `player` is a set."""


class Turn(Statement):
    player: Expr
    body: Suite | None


class GameEnd(Statement):
    word: str
    """`win`, `lose` or `draw`."""
    player: Expr | None


class ByScore(Statement):
    rank: Rank
    ties: str
    """`draw` or `share`."""


class Row(Node):
    symbols: tuple[Text, ...]


class Diagram(Statement):
    rows: tuple[Row, ...]
    mirrored: tuple[Name, ...] = ()


class Start(Statement):
    """`start phase(...)`, in a position."""

    call: Call
