"""Expressions of the core form. Each carries its type, and none changes anything.

Unless a node says otherwise, a `none` operand gives the blank of the node's type: none, no, or the
empty set.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar, Literal

from attrs import field, frozen

from ruleboard.dsl.core.board import Layer, Way
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.types import Type, Value

SetOp = Literal["|", "&", "-"]
Extent = Literal["position", "board"]
"""How much has to be alike for a repetition. `core/identity.py` says what each takes in."""


@frozen
class Expr(Node):
    writes = Part.NOTHING

    type: Type


@frozen
class Pure(Expr):
    """Its value follows from its operands and the game's equipment, whatever the position."""

    reads = Part.NOTHING


# Values and names


@frozen
class Const(Pure):
    value: Value


@frozen
class Local(Pure):
    """A choice, a `let` or a loop variable. `slot` is unique to its binder within a game."""

    slot: int
    name: str = field(eq=False)


@frozen
class Let(Pure):
    local: Local
    value: Expr
    body: Expr


@frozen(eq=False)
class LookupTable:
    name: str
    entries: Mapping[tuple[int, ...], Value] = field(repr=False)


@frozen
class Lookup(Pure):
    """An entry of a constant table; blank when there is no such entry."""

    table: LookupTable
    keys: tuple[Expr, ...]


# Logic and arithmetic


@frozen
class Not(Pure):
    operand: Expr


@frozen
class Logic(Pure):
    """Two or more conditions, tested from the left until the result is known."""

    op: Literal["and", "or"]
    operands: tuple[Expr, ...]


@frozen
class Choose(Pure):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen
class Compare(Pure):
    """False when either side is none. `==` takes any one type, sets too; the others integers."""

    op: Literal["==", "<", "<="]
    left: Expr
    right: Expr


@frozen
class IsNone(Pure):
    operand: Expr


@frozen
class Arithmetic(Pure):
    """`/` rounds down and `%` has the divisor's sign; dividing by zero gives none."""

    op: Literal["+", "-", "*", "/", "%", "min", "max"]
    left: Expr
    right: Expr


# Sets


@frozen
class Gather(Pure):
    """The set of these values, leaving out any that is none."""

    items: tuple[Expr, ...]


@frozen
class Combine(Pure):
    """Two or more sets. `-` takes all the others from the first."""

    op: SetOp
    operands: tuple[Expr, ...]


@frozen
class Member(Pure):
    item: Expr
    set: Expr


@frozen
class Some(Pure):
    set: Expr


@frozen
class Count(Pure):
    set: Expr


@frozen
class First(Pure):
    """The lowest member, or none. With `start`, the lowest that is not below it, if any is."""

    set: Expr
    start: Expr | None = None


@frozen
class Filter(Pure):
    costly = True

    local: Local
    set: Expr
    condition: Expr


@frozen
class Fold(Pure):
    """`body` over the members of a set. `sum`, `min` and `max` skip none; of nothing, a sum is 0
    and `min` and `max` are none."""

    costly = True

    op: Literal["some", "every", "sum", "min", "max", "union"]
    local: Local
    set: Expr
    body: Expr


# The board's shape


@frozen
class Endless(Pure):
    """Every point in these layers of an open board. Listing or counting it is an error."""

    layers: frozenset[Layer]


@frozen
class Step(Pure):
    way: Way
    point: Expr
    direction: Expr


@frozen
class Shift(Pure):
    """The points one step from any of `points` in any of the set `directions`."""

    way: Way
    points: Expr
    directions: Expr


@frozen
class Rays(Pure):
    """The points met going straight on from any of `points` in any of `directions`, up to and
    including the first that is not in `through`."""

    costly = True

    way: Way
    points: Expr
    directions: Expr
    through: Expr


@frozen
class Gate(Node):
    """A step in `direction` may be taken from the points of `open`."""

    reads = writes = Part.NOTHING

    direction: int
    open: Expr


@frozen
class Spread(Pure):
    """`start`, and every point reached from it by any number of steps through the gates."""

    costly = True

    way: Way
    start: Expr
    gates: tuple[Gate, ...]


@frozen
class Between(Pure):
    """`board.heading` or `board.distance` of two points."""

    op: Literal["heading", "distance"]
    start: Expr
    end: Expr


@frozen
class Coordinate(Pure):
    axis: Literal[0, 1]
    point: Expr


@frozen
class At(Pure):
    """The cell with these coordinates, or none."""

    x: Expr
    y: Expr


# Pieces


@frozen
class FieldOf(Pure):
    """`pieces.read`."""

    piece: Expr
    field: int


@frozen
class WithField(Pure):
    """`pieces.changed`. The value may be none, to leave a piece without an owner."""

    piece: Expr
    field: int
    value: Expr


# The position. Only the nodes from here on depend on it.


@frozen
class Mover(Expr):
    """Whoever decides the move, none for chance; between moves, the player whose turn it is."""

    reads = Part.MOVER
    slot: ClassVar[int] = -1
    """Wherever values are given by slot, the mover's goes here."""


@frozen
class Read(Expr):
    """An entry of `game.variables[variable]`; blank when a key is none or not among its keys."""

    reads = Part.VARIABLES

    variable: int
    keys: tuple[Expr, ...] = ()


@frozen
class Occupied(Expr):
    reads = Part.HEIGHTS


@frozen
class Having(Expr):
    """The points whose top piece has `value` in this field. For a bool field, `value` is yes."""

    reads = Part.PIECES

    field: int
    value: Expr


@frozen
class Top(Expr):
    """The top piece on a point, or the lowest-numbered piece in a pile."""

    reads = Part.PIECES

    place: Expr


@frozen
class Contents(Expr):
    """The set of pieces that lie, at any height, on a point, a set of points or a pile."""

    reads = Part.PIECES
    costly = True

    place: Expr


@frozen
class Tally(Expr):
    """How many pieces lie there, at any height (0 for none); with `among`, how many of that set."""

    reads = Part.PIECES

    place: Expr
    among: Expr | None = None


@frozen
class Was(Expr):
    """`operand` in the position just before the move being made, which lasts until the next
    decision. While moves are being chosen, that is the present one. The mover does not change."""

    reads = Part.PAST

    operand: Expr


@frozen
class Recall(Expr):
    """How many entries of the history equal the digest of the present position, with `player`."""

    reads = Part.PIECES | Part.VARIABLES | Part.HISTORY
    costly = True

    extent: Extent
    player: Expr


@frozen
class Offer(Node):
    """An action with some choices fixed. A choice fixed to none leaves no move."""

    reads = writes = Part.NOTHING

    action: int
    fixed: tuple[Expr | None, ...]


@frozen
class Can(Expr):
    """Whether `player` would have a legal move of the offer here and now, duties aside."""

    reads = Part.PIECES | Part.VARIABLES | Part.RULES
    costly = True

    offer: Offer
    player: Expr
