"""The syntax of values and conditions."""

from __future__ import annotations

from ruleboard.dsl.syntax.nodes import Node, node


class Expr(Node):
    pass


@node
class Name(Expr):
    key: str
    """The name in its normal spelling."""


@node
class Number(Expr):
    value: int


@node
class Text(Expr):
    value: str


@node
class Unary(Expr):
    op: str
    """`not`, `no`, `some` or `-`."""
    operand: Expr


@node
class Chain(Expr):
    """Operands joined by operators of one rank: `or`; `and`; `|`; `&`; `+ -`; or `* / %`."""

    ops: tuple[str, ...]
    operands: tuple[Expr, ...]


@node
class Compare(Expr):
    op: str
    """`is`, `is not`, `in`, `not in`, `==`, `!=`, `<`, `<=`, `>` or `>=`."""
    left: Expr
    right: Expr


@node
class Range(Expr):
    low: Expr
    high: Expr


@node
class Conditional(Expr):
    then: Expr
    condition: Expr
    otherwise: Expr


@node
class Binder(Node):
    """`name in source`."""

    name: Name
    source: Expr


@node
class Quantifier(Expr):
    word: str
    """`some`, `every` or `no`."""
    binders: tuple[Binder, ...]
    body: Expr


@node
class Generator(Expr):
    """`body for name in source where condition`: a set in braces, or an argument of `sum`."""

    body: Expr
    binders: tuple[Binder, ...]
    condition: Expr | None


@node
class Subset(Expr):
    binder: Binder
    condition: Expr


@node
class Listed(Expr):
    items: tuple[Expr, ...]


@node
class Rank(Node):
    word: str
    """`most` or `least`."""
    value: Expr


@node
class Pick(Expr):
    """`first name in source where condition by most a, least b`."""

    binder: Binder
    condition: Expr | None
    ranks: tuple[Rank, ...]


@node
class Argument(Node):
    name: Name | None
    value: Expr


@node
class Call(Expr):
    name: Name
    arguments: tuple[Argument, ...]


@node
class Owned(Expr):
    """`white king`."""

    owner: Name
    kind: Name


@node
class Attribute(Expr):
    value: Expr
    name: Name


@node
class Index(Expr):
    value: Expr
    keys: tuple[Expr, ...]


@node
class Last(Expr):
    """`last jump.to`, `last.to`, `my last.action`."""

    mine: bool
    action: Name | None
    choice: Name


@node
class Since(Expr):
    event: Name


@node
class Times(Expr):
    action: Name


@node
class Can(Expr):
    offer: Call
    player: Expr | None


@node
class SetType(Expr):
    """`set of points`, where a type is expected."""

    member: Expr
