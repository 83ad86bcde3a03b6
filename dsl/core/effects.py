"""Effects of the core form.

A *place* is an expression for a point, a set of points or a pile. An effect on a set works out its
operands once and then acts on each point, lowest first; on the empty set it does nothing and
succeeds. An effect *fails* when a place or piece is none, there is nothing to take, the stack is
full or the supply is spent. In an action's body that makes the move illegal. Anywhere else that one
piece stays as it was and the rest goes on.
"""

from __future__ import annotations

from typing import Literal

from attrs import field, frozen

from ruleboard.dsl.core.expressions import Expr, Extent, Local, Offer
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.types import POINT, POINTS
from ruleboard.dsl.errors import Span


def on_board(place: Expr) -> bool:
    """Whether a place is a point or a set of points, rather than a pile."""
    return place.type in (POINT, POINTS)


@frozen
class Effect(Node):
    pass


Block = tuple[Effect, ...]


@frozen
class Put(Effect):
    """Adds a new piece on top."""

    reads = writes = Part.PIECES

    piece: Expr
    place: Expr


@frozen
class Transfer(Effect):
    """Moves a point's top piece to a point or pile, or out of the game when `target` is None.

    From a pile it moves one copy of `piece`, or else every piece, lowest-numbered first. A piece
    moved to where it is stays there, and that succeeds.
    """

    reads = writes = Part.PIECES

    source: Expr
    target: Expr | None
    piece: Expr | None = None


@frozen
class Change(Effect):
    """Applies `pieces.changed` to a point's top piece, or to every piece in a pile."""

    reads, writes = Part.PIECES, Part.FIELDS

    place: Expr
    field: int
    value: Expr


@frozen
class Carry(Effect):
    """Lifts the whole stacks on `points` together, then sets each on top of its `target`, lowest
    point first. Targets are worked out before lifting. If any one fails, nothing moves."""

    reads = writes = Part.PIECES

    local: Local
    points: Expr
    target: Expr


@frozen
class Assign(Effect):
    """Fails when a key is none or not among the variable's. An integer outside the variable's
    range is an error in a move that is made. In one that is only tried, it stops at the end."""

    reads, writes = Part.NOTHING, Part.VARIABLES

    variable: int
    keys: tuple[Expr, ...]
    value: Expr


@frozen
class Require(Effect):
    """Fails when the condition is false."""

    reads = writes = Part.NOTHING

    condition: Expr


@frozen
class Bind(Effect):
    reads = writes = Part.NOTHING

    local: Local
    value: Expr
    body: Block


@frozen(eq=False)
class Credit:
    """The rule that some effects came from, where they have been written out elsewhere."""

    name: str
    span: Span
    description: str


@frozen
class If(Effect):
    reads = writes = Part.NOTHING

    condition: Expr
    then: Block
    otherwise: Block = ()
    credit: Credit | None = field(default=None, eq=False)
    """Only for reasons and results."""


@frozen
class ForEach(Effect):
    """The set is worked out once, and gone through lowest first."""

    reads = writes = Part.NOTHING

    local: Local
    set: Expr
    body: Block


@frozen
class While(Effect):
    reads = writes = Part.NOTHING

    condition: Expr
    body: Block


@frozen
class Then(Effect):
    """Queues a decision among `offers` for `player` (none: chance), with operands as they are now.

    A decision with no legal move is skipped, as is one for a player who is out. `may` adds the
    move `stop`. `must` makes the move that queued it illegal if, just after that move, it has no
    legal move. What one move or moment queues goes, in its own order, ahead of what was queued
    before; an entry equal to one already there is dropped.
    """

    reads = writes = Part.QUEUE

    mode: Literal["plain", "may", "must"]
    player: Expr
    offers: tuple[Offer, ...]


@frozen
class Finish(Effect):
    """Ends the game at once, won by a set of players; the empty set is a draw. No later effect or
    rule runs, but `always` rules still judge the move. `scores` has one entry a player, or none."""

    reads, writes = Part.NOTHING, Part.OUTCOME

    winners: Expr
    scores: tuple[Expr, ...] = ()


@frozen
class Lose(Effect):
    """Takes a player out of `PLAYING`. If that changed it, then once all the rules of this moment
    have run, one player left wins and none left is a draw."""

    reads = writes = Part.VARIABLES

    player: Expr


@frozen
class Remember(Effect):
    """Adds to the history the digest of the present position, with `player`; or else `digest`.

    It runs only in the setup and as a turn begins. So trying a move never has to copy the history.
    """

    reads, writes = Part.PIECES | Part.VARIABLES, Part.HISTORY

    extent: Extent
    player: Expr
    digest: int | None = None
