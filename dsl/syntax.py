"""The syntax tree: a file as it was written, each node with its span."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TypeVar, dataclass_transform

import attrs
from attrs import field

from ruleboard.dsl.errors import Span

N = TypeVar("N")


@dataclass_transform(eq_default=False, frozen_default=True, field_specifiers=(field,))
def node(cls: type[N]) -> type[N]:
    """Nodes compare by identity, and generate as little code as they can: start-up pays for it."""
    return attrs.frozen(eq=False, repr=False, getstate_setstate=False, slots=False)(cls)


def evolve(original: N, **changes: object) -> N:
    return type(original)(**(vars(original) | changes))


@node
class Node:
    span: Span

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.span.text!r}>"


def walk(*roots: Node) -> Iterator[Node]:
    """Every node at or under the roots, in reading order."""
    stack: list[object] = list(reversed(roots))
    while stack:
        item = stack.pop()
        if isinstance(item, Node):
            yield item
            stack.extend(reversed(vars(item).values()))
        elif isinstance(item, tuple):
            stack.extend(reversed(item))


# Expressions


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


# Statements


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


# Declarations


@node
class Declaration(Node):
    description: str = field(default="", kw_only=True)
    replaces: bool = field(default=False, kw_only=True)


@node
class Named(Declaration):
    name: Name


@node
class Header(Declaration):
    title: str
    parent: Name | Text | None


@node
class Note(Declaration):
    word: str
    """`about` or `by`."""
    text: str


@node
class Language(Declaration):
    version: int


@node
class Use(Declaration):
    library: Name | Text
    names: tuple[Name, ...]


@node
class Option(Named):
    values: Expr
    default: Expr | None


@node
class Setting(Declaration):
    name: Name
    value: Expr


@node
class Seat(Node):
    name: Name
    facing: Name | None


@node
class Players(Declaration):
    seats: tuple[Seat, ...]


@node
class Parameter(Node):
    """Of a `def` or a `phase`; also an attribute of a piece."""

    name: Name
    type: Expr | None
    default: Expr | None


@node
class Piece(Declaration):
    names: tuple[Name, ...]
    owned: bool
    attributes: tuple[Parameter, ...]


@node
class Supply(Declaration):
    names: tuple[Name, ...]
    count: Expr


@node
class Stacks(Declaration):
    height: Expr


@node
class EnumItem(Node):
    name: Name
    last: Name | None
    symbol: Text | None


@node
class Enum(Named):
    items: tuple[EnumItem, ...]


@node
class Var(Named):
    keys: tuple[Expr, ...]
    type: Expr
    initial: Expr | None


@node
class Pile(Named):
    keys: tuple[Expr, ...]
    seen_by: Name | None


@node
class TableRow(Node):
    key: Expr | None
    values: tuple[Expr, ...] | Diagram


@node
class Table(Named):
    keys: tuple[Expr, ...]
    type: Expr | None
    rows: tuple[TableRow, ...]


@node
class Region(Named):
    """`region name = points`, or `region name where` a condition on `x` and `y`."""

    points: Expr | None
    condition: Expr | None


@node
class Grid(Node):
    shape: str
    """`square`, `hex` or `open`."""
    columns: Expr | None
    rows: Expr | None
    layers: tuple[Name, ...]
    condition: Expr | None


@node
class Lines(Node):
    directions: tuple[Name, ...]
    condition: Expr | None


@node
class Line(Node):
    points: tuple[Name, ...]


@node
class Spot(Node):
    name: Name
    x: Expr
    y: Expr


@node
class Numbering(Node):
    numbers: Expr
    vertical: Name
    horizontal: Name


@node
class Board(Declaration):
    name: Name | None
    parts: tuple[Grid | Lines | Line | Spot | Numbering | Region, ...]


@node
class Setup(Declaration):
    body: Suite


@node
class Play(Declaration):
    body: Suite


@node
class Def(Named):
    parameters: tuple[Parameter, ...]
    body: Expr | Suite


@node
class Phase(Named):
    parameters: tuple[Parameter, ...]
    body: Suite


@node
class Action(Named):
    follow_up: bool
    choices: tuple[Binder, ...]
    body: Suite


@node
class Rule(Declaration):
    name: Name | None
    form: str
    """`may`, `never`, `only`, `must`, `always`, `before`, `after`, `after declining`,
    `before turn`, `after turn` or `when stuck`."""
    actions: tuple[Name, ...] = ()
    """The one name `any` stands for them all."""
    condition: Expr | None = None
    body: Suite = ()
    goal: Rank | None = None
    defines: Action | None = None
    """The action that a `may` defines on the spot."""


@node
class Drop(Declaration):
    names: tuple[Name, ...]


@node
class Overlap(Declaration):
    names: tuple[Name, ...]


@node
class Symbols(Declaration):
    entries: tuple[tuple[Text, Expr], ...]


@node
class Look(Declaration):
    subject: Expr
    properties: tuple[Argument, ...]


@node
class Show(Declaration):
    name: Name
    keys: tuple[Expr, ...]
    value: Expr


@node
class MoveList(Node):
    word: str
    """`play`, `legal`, `illegal` or `moves`."""
    moves: tuple[Text, ...]
    by: Name | None


@node
class Expect(Node):
    condition: Expr


@node
class Outcome(Node):
    word: str
    """`wins`, `loses`, `draw` or `none`."""
    players: tuple[Name, ...]
    by: Name | None


@node
class Example(Declaration):
    title: str
    steps: tuple[Setting | Setup | MoveList | Expect | Outcome, ...]
