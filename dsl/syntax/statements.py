"""The syntax of effects, setups and the `play` block."""

from __future__ import annotations

from ruleboard.dsl.syntax.expressions import Binder, Call, Expr, Name, Rank, Text
from ruleboard.dsl.syntax.nodes import Node, node


class Statement(Node):
    pass


Suite = tuple[Statement, ...]


@node
class Do(Statement):
    """An effect or a phase, by name."""

    call: Call


@node
class Assign(Statement):
    target: Expr
    op: str
    value: Expr


@node
class Let(Statement):
    name: Name
    value: Expr


@node
class Require(Statement):
    condition: Expr


@node
class If(Statement):
    condition: Expr
    then: Suite
    otherwise: Suite


@node
class For(Statement):
    binders: tuple[Binder, ...]
    start: Expr | None
    condition: Expr | None
    body: Suite


@node
class While(Statement):
    condition: Expr
    body: Suite


@node
class Repeat(Statement):
    count: Expr | None
    body: Suite


@node
class Then(Statement):
    mode: str
    """`plain`, `may` or `must`."""
    offers: tuple[Call, ...]
    player: Expr | None


@node
class Ask(Statement):
    """`player: action` or `player may: action`, in a `play` block."""

    player: Expr
    optional: bool
    offers: tuple[Call, ...]


@node
class Turn(Statement):
    player: Expr
    body: Suite | None


@node
class Result(Statement):
    word: str
    """`win`, `lose` or `draw`."""
    player: Expr | None


@node
class ByScore(Statement):
    rank: Rank
    ties: str
    """`draw` or `share`."""


@node
class Row(Node):
    symbols: tuple[Text, ...]


@node
class Diagram(Statement):
    rows: tuple[Row, ...]
    mirrored: tuple[Name, ...] = ()


@node
class Start(Statement):
    """`start phase(...)`, in a position."""

    call: Call
