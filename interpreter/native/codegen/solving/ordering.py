"""Machine code that guesses which moves are best. A bad guess costs only time."""

from __future__ import annotations

from collections import Counter, defaultdict

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import WORD, Lvalue, Val
from ruleboard.interpreter.native.codegen.solving.blocks import HISTORY_BITS, MIX, Block
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.planning.patterns import winning
from ruleboard.interpreter.native.planning.symmetry import centred

_MOST_SHAPES = 200
_THREAT, _PIECE, _PLACE = 1 << 14, 1 << 10, 1 << 8
"""The weights in a move's rank: of threats made, pieces gained, and where a piece lands."""
_MEMORY, _SLOW = 1 << 12, 8
"""A move's history stays within `_MEMORY` of zero. Each lesson takes it a small part of the way to
one end, the gap shifted down by `_SLOW`, so what is recent counts most."""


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

    def history(self, table: Block, player: Val, earlier: Val, move: Val) -> list[Lvalue]:
        """How well a move has done anywhere, and as an answer to the move before it."""
        alone = (move * 2 + player) * MIX
        keys = alone, (alone + earlier + 1) * MIX
        return [Lvalue(table.pointer("history").at((k >> 64 - HISTORY_BITS) * 8)) for k in keys]

    def rank(
        self, context: CallContext, table: Block, was: PositionRef, now: PositionRef, *moves: Val
    ) -> tuple[Val, Val]:
        """How promising the second of two moves is, and how many threats it leaves its maker."""
        f, player = context.f, was.decider.get()
        filled = now.occupied.get() & ~was.occupied.get()
        worth = f.table([self._worth[n] for n in range(self.layout.board.size)] + [0], 2)
        point = bitsets.some(filled).select(bitsets.first(filled), self.layout.board.size)
        rank = worth.at(point * 2).load("i16").to(WORD, signed=True) * _PLACE
        for cell in self.history(table, player, *moves):
            rank += cell.get()
        if self.sees_threats:
            threats = bitsets.count(self.threats(context, now, player))
            return rank + threats * _THREAT, threats
        return rank + (self._lead(now, player) - self._lead(was, player)) * _PIECE, f.const(0)

    def _lead(self, now: PositionRef, player: Val) -> Val:
        """How many more points show a piece of this player than of the other."""
        mine, theirs = (now.having(OWNER, Nullable.sure(seat)) for seat in (player, player ^ 1))
        return bitsets.count(mine) - bitsets.count(theirs)

    def learn(self, table: Block, player: Val, earlier: Val, move: Val, worked: Val) -> None:
        """Notes whether a move that was searched settled its position."""
        for cell in self.history(table, player, earlier, move):
            cell.add((worked.select(_MEMORY, -_MEMORY) - cell.get()).binary("ashr", _SLOW))
