"""Follows one piece through a run of effects, since pieces themselves have no identity."""

from __future__ import annotations

from attrs import evolve, frozen

from ruleboard.interpreter.prover.encoding.pieces import NO_PIECE, PieceOps, PieceTerm
from ruleboard.interpreter.prover.encoding.position import Loads, Placement
from ruleboard.interpreter.prover.encoding.values import NOTHING, Options, exactly


@frozen
class TrackedPiece:
    """Where the piece is and what it is. With no point or pile it has left the game."""

    box: PieceOps
    point: Options
    depth: Options
    token: PieceTerm
    pile: Options = NOTHING

    @staticmethod
    def of(placement: Placement, point: Options, depth: Options) -> TrackedPiece:
        stack = placement.at(point)
        token = placement.box.pick(tuple((literal, stack[d]) for d, literal in depth.items()))
        return TrackedPiece(placement.box, point, depth, token)

    def _at(self, guard: int, place: Options) -> int:
        return self.box.values.both(guard, self.box.values.overlap(self.point, place))

    def _on_top(self, guard: int, place: Options) -> int:
        values = self.box.values
        return values.both(self._at(guard, place), values.overlap(self.depth, exactly(0)))

    def _deeper(self, condition: int, by: Options) -> Options:
        values, depths = self.box.values, range(self.box.height)
        moved = values.apply(lambda a, b: [a + b] * (a + b in depths), self.depth, by)
        return values.branch(condition, moved, self.depth)

    def covered(self, guard: int, place: Options) -> TrackedPiece:
        return evolve(self, depth=self._deeper(self._at(guard, place), exactly(1)))

    def changed(self, guard: int, place: Options, token: PieceTerm) -> TrackedPiece:
        return evolve(self, token=self.box.branch(self._on_top(guard, place), token, self.token))

    def moved(self, guard: int, source: Options, point: Options, pile: Options) -> TrackedPiece:
        """After the top piece of `source` goes to a point, to a pile, or else out of the game."""
        values = self.box.values
        taken = self._on_top(guard, source)
        left = evolve(self, depth=self._deeper(self._at(guard, source), exactly(-1)))
        gone = values.all((taken, -values.some(point), -values.some(pile)))
        return TrackedPiece(
            self.box,
            values.branch(taken, point, self.point),
            values.branch(taken, exactly(0), left.covered(guard, point).depth),
            self.box.branch(gone, NO_PIECE, self.token),
            values.branch(taken, pile, self.pile),
        )

    def carried(self, guard: int, placement: Placement, loads: Loads) -> TrackedPiece:
        values = self.box.values
        lifted = [self._at(guard, source) for source, _ in loads]
        tracked = evolve(self, point=values.when(-values.any(lifted), self.point))
        for (source, target), taken in zip(loads, lifted, strict=True):
            depth = tracked._deeper(tracked._at(guard, target), self.box.size(placement.at(source)))
            point = values.branch(taken, target, tracked.point)
            tracked = evolve(tracked, point=point, depth=depth)
        return tracked

    def alike(self, other: TrackedPiece) -> int:
        values = self.box.values
        places = values.alike(self.point, other.point), values.alike(self.pile, other.pile)
        return values.all((*places, self.box.alike(self.token, other.token)))
