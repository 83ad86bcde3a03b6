"""Follows one piece through a run of effects, since pieces themselves have no identity."""

from __future__ import annotations

from attrs import evolve, frozen

from ruleboard.interpreter.prover.pieces import NO_PIECE, Box, Token
from ruleboard.interpreter.prover.position import Layout
from ruleboard.interpreter.prover.values import NOTHING, Options, exactly


@frozen
class Fate:
    """Where the piece is and what it is. With no point or pile it has left the game."""

    box: Box
    point: Options
    depth: Options
    token: Token
    pile: Options = NOTHING

    @staticmethod
    def of(layout: Layout, point: Options, depth: Options) -> Fate:
        stack = layout.at(point)
        token = layout.box.pick(tuple((literal, stack[d]) for d, literal in depth.items()))
        return Fate(layout.box, point, depth, token)

    def _at(self, guard: int, place: Options) -> int:
        return self.box.values.both(guard, self.box.values.overlap(self.point, place))

    def _on_top(self, guard: int, place: Options) -> int:
        values = self.box.values
        return values.both(self._at(guard, place), values.overlap(self.depth, exactly(0)))

    def _deeper(self, condition: int, by: Options) -> Options:
        values, depths = self.box.values, range(self.box.height)
        moved = values.apply(lambda a, b: [a + b] * (a + b in depths), self.depth, by)
        return values.branch(condition, moved, self.depth)

    def covered(self, guard: int, place: Options) -> Fate:
        return evolve(self, depth=self._deeper(self._at(guard, place), exactly(1)))

    def changed(self, guard: int, place: Options, token: Token) -> Fate:
        return evolve(self, token=self.box.branch(self._on_top(guard, place), token, self.token))

    def moved(self, guard: int, source: Options, point: Options, pile: Options) -> Fate:
        """After the top piece of `source` goes to a point, to a pile, or else out of the game."""
        values = self.box.values
        taken = self._on_top(guard, source)
        left = evolve(self, depth=self._deeper(self._at(guard, source), exactly(-1)))
        gone = values.all((taken, -values.some(point), -values.some(pile)))
        return Fate(
            self.box,
            values.branch(taken, point, self.point),
            values.branch(taken, exactly(0), left.covered(guard, point).depth),
            self.box.branch(gone, NO_PIECE, self.token),
            values.branch(taken, pile, self.pile),
        )

    def carried(
        self, guard: int, layout: Layout, loads: tuple[tuple[Options, Options], ...]
    ) -> Fate:
        values = self.box.values
        lifted = [self._at(guard, source) for source, _ in loads]
        fate = evolve(self, point=values.when(-values.any(lifted), self.point))
        for (source, target), taken in zip(loads, lifted, strict=True):
            depth = fate._deeper(fate._at(guard, target), self.box.size(layout.at(source)))
            fate = evolve(fate, point=values.branch(taken, target, fate.point), depth=depth)
        return fate

    def alike(self, other: Fate) -> int:
        values = self.box.values
        places = values.alike(self.point, other.point), values.alike(self.pile, other.pile)
        return values.all((*places, self.box.alike(self.token, other.token)))
