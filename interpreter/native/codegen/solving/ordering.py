"""Machine code that guesses which moves are best. A bad guess costs only time."""

from __future__ import annotations

from collections import Counter, defaultdict

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import WORD, Lvalue, Val
from ruleboard.interpreter.native.codegen.solving.blocks import HISTORY_BITS, Block
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.planning.patterns import winning
from ruleboard.interpreter.native.planning.symmetry import centred

_MOST_SHAPES = 200
_THREAT, _PIECE, _REPLY, _PLACE = 1 << 14, 1 << 13, 1 << 10, 1 << 9
"""The weights in a move's rank: of threats, pieces gained, replies left and where a piece lands."""
_MEMORY = 1 << 10
"""A move's history stays within this of zero, and so what is recent counts most."""


class MoveOrder:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.layout = stepper, stepper.layout
        board, found = self.layout.board, winning(self.layout.game)
        self._shapes: dict[frozenset[tuple[x.Expr, int]], int] = defaultdict(int)
        """The rest of an arrangement as seen from one piece of it, and where that piece can be."""
        for each in found:
            for set_, gap in each:
                if isinstance(set_, x.Having):
                    rest = frozenset((other, gap - at) for other, at in each if at != gap)
                    self._shapes[rest] |= 1 << gap
        if len(self._shapes) > _MOST_SHAPES:
            self._shapes.clear()
        self.sees_threats = bool(self._shapes)
        # A point is worth the arrangements that use it, or else its nearness to the middle.
        self._worth = Counter(point for each in found for _, point in each)
        if not found:
            self._worth.update({point: -int(abs(at)) for point, at in centred(board).items()})

    def threats(self, context: CallContext, now: PositionRef, player: Val) -> Val:
        """The empty points where one more piece would complete an arrangement for a player."""
        env = self.stepper.writer.env(context, now, mover=player)
        sets = {set_: env.set(set_) for set_ in {s for rest in self._shapes for s, _ in rest}}
        found = context.f.const(0, now.points)
        for rest, gaps in self._shapes.items():
            points = found.like(-1)
            # Nearest first, so that shapes along one line share their work.
            for set_, offset in sorted(rest, key=lambda pair: (abs(pair[1]), pair[1])):
                points &= bitsets.slide(sets[set_], offset)
            found |= points & gaps
        return found & ~now.occupied.get()

    def replies(self, context: CallContext, now: PositionRef) -> Val:
        return self.stepper.finder.legal(context, now.arrays, now.present_decision()).total()

    def _history(self, table: Block, player: Val, move: Val) -> Lvalue:
        index = (move * 2 + player) * 0x9E3779B97F4A7C15 >> 64 - HISTORY_BITS
        return Lvalue(table.pointer("history").at(index * 8))

    def rank(
        self, context: CallContext, table: Block, was: PositionRef, now: PositionRef, move: Val
    ) -> tuple[Val, Val]:
        """How promising a move is, and how many threats it leaves its maker with."""
        f, player = context.f, was.decider.get()
        filled = now.occupied.get() & ~was.occupied.get()
        worth = f.table([self._worth[n] for n in range(self.layout.board.size)] + [0], 2)
        point = bitsets.some(filled).select(bitsets.first(filled), self.layout.board.size)
        rank = worth.at(point * 2).load("i16").to(WORD, signed=True) * _PLACE
        rank += self._history(table, player, move).get()
        if self.sees_threats:
            threats = bitsets.count(self.threats(context, now, player))
            return rank + threats * _THREAT, threats
        rank += (self._lead(now, player) - self._lead(was, player)) * _PIECE
        theirs = now.decider.get().ne(player)
        return rank - theirs.select(self.replies(context, now), 0) * _REPLY, f.const(0)

    def _lead(self, now: PositionRef, player: Val) -> Val:
        """How many more points show a piece of this player than of the other."""
        mine, theirs = (now.having(OWNER, Nullable.sure(seat)) for seat in (player, player ^ 1))
        return bitsets.count(mine) - bitsets.count(theirs)

    def learn(self, table: Block, player: Val, move: Val, worked: Val) -> None:
        """Notes whether a move that was searched settled its position."""
        cell = self._history(table, player, move)
        change = worked.select(_MEMORY, -_MEMORY) - cell.get()
        cell.add(change.binary("ashr", 5))
