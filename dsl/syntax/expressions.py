"""The syntax of values and conditions."""

from __future__ import annotations

from ruleboard.dsl.syntax.nodes import Node


class Expr(Node):
    pass


class Name(Expr):
    key: str
    """The name in its normal spelling."""


class Numeral(Expr):
    value: int


class Text(Expr):
    value: str


class Unary(Expr):
    op: str
    """`not`, `no`, `some` or `-`."""
    operand: Expr


class Chain(Expr):
    """Operands joined by operators of one rank: `or`; `and`; `|`; `&`; `+ -`; or `* / %`."""

    ops: tuple[str, ...]
    operands: tuple[Expr, ...]


class Compare(Expr):
    op: str
    """`is`, `is not`, `in`, `not in`, `==`, `!=`, `<`, `<=`, `>` or `>=`."""
    left: Expr
    right: Expr


class Range(Expr):
    low: Expr
    high: Expr


class Conditional(Expr):
    then: Expr
    condition: Expr
    otherwise: Expr


class Binder(Node):
    """`name in source`."""

    name: Name
    source: Expr
    seen_by: Expr | None = None
    """Only for the choice of an action."""


class Quantifier(Expr):
    word: str
    """`some`, `every` or `no`."""
    binders: tuple[Binder, ...]
    body: Expr


class Generator(Expr):
    """`body for name in source where condition`: a set in braces, or an argument of `sum`."""

    body: Expr
    binders: tuple[Binder, ...]
    condition: Expr | None


class Subset(Expr):
    binder: Binder
    condition: Expr


class Listed(Expr):
    items: tuple[Expr, ...]


class Rank(Node):
    word: str
    """`most` or `least`."""
    value: Expr


class Pick(Expr):
    """`first name in source where condition by most a, least b`."""

    binder: Binder
    condition: Expr | None
    ranks: tuple[Rank, ...]


class Argument(Node):
    name: Name | None
    value: Expr


class Call(Expr):
    name: Name
    arguments: tuple[Argument, ...]


class Owned(Expr):
    """`white king`."""

    owner: Name
    kind: Name


class Attribute(Expr):
    value: Expr
    name: Name


class Index(Expr):
    value: Expr
    keys: tuple[Expr, ...]


class Last(Expr):
    """`last jump.to`, `last.to`, `my last.action`."""

    mine: bool
    action: Name | None
    choice: Name


class Since(Expr):
    event: Name
    moved: bool = False
    """Whether `event` is a kind of piece, as in `turns since man moved`."""

    @property
    def counted(self) -> str:
        return f"{self.event.key} moved" if self.moved else self.event.key


class Times(Expr):
    action: Name


class Repetitions(Expr):
    """`times position` or `times board`."""

    extent: Name


class Can(Expr):
    offer: Call
    player: Expr | None


class SetType(Expr):
    """`set of points`, where a type is expected."""

    member: Expr
