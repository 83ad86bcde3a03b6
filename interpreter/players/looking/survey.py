"""A first guess at what things are worth, from a few random games. It is ready in a moment."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from random import Random
from statistics import fmean

from ruleboard.dsl.core.pieces import KIND, OWNER
from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.native import NativeGame, PackedPosition
from ruleboard.interpreter.native.planning.features import Feature
from ruleboard.interpreter.native.runtime.looking import LookAhead
from ruleboard.interpreter.players.estimate import rewards_being_stuck

_MOVES, _LONGEST, _EVERY = 900, 300, 5
_WEAKEST, _MOST_RATIO, _DAMPING = 0.4, 10, 0.85
"""The weakest kind of piece adds the first to the logarithm of the odds. Another is worth more by
how many more moves it has, to the power of the last."""
_CENTRE, _ADVANCE, _EXCHANGE = 0.012, 0.003, 0.025
_STATED = 3.0
"""What a typical lead in the author's own measure adds to the logarithm of the odds."""


def _random_positions(native: NativeGame, start: PackedPosition) -> Iterator[PackedPosition]:
    rng, position, length = Random(0), start, 0
    for _ in range(_MOVES):
        yield position
        position, length = native.play(position, rng.choice(native.moves(position))), length + 1
        if position.mover is None or length == _LONGEST:
            position, length = start, 0


class FirstGuess:
    def __init__(self, looker: LookAhead, start: PackedPosition) -> None:
        self._looker, self._native = looker, looker.native
        self._pieces, self._moves = Counter[int | None](), Counter[int | None]()
        self._rise, self._travel = Counter[int | None](), Counter[int | None]()
        """By kind, the rows that its moves go up the board for the first seat, and up or down."""
        self._positions = list(_random_positions(self._native, start))[::_EVERY]
        crowds = [self._count(position) for position in self._positions]
        self.takes = min(crowds) < 0.8 * crowds[0] and bool(self._moves)
        """Whether it is a game in which pieces move, and are whittled away."""

    def _count(self, position: PackedPosition) -> int:
        game, spots = self._native.layout.game, self._native.layout.board.spots
        tops = {
            p: game.pieces.values[s[-1]] for p, s in self._native.snapshot(position).stacks.items()
        }
        own = {point: top[KIND] for point, top in tops.items() if top[OWNER] == position.mover}
        self._pieces.update(own.values())
        for action, values in self._native.moves(position):
            choices = game.actions[action].choices if values else ()
            points = [v for c, v in zip(choices, values, strict=True) if c.local.type == POINT]
            if len(points) > 1 and points[0] in own:
                kind, rise = own[points[0]], round(spots[points[-1]][1] - spots[points[0]][1])
                self._moves[kind] += 1
                self._rise[kind] += -rise if position.mover else rise
                self._travel[kind] += abs(rise)
        return len(tops)

    def weights(self) -> list[float]:
        if self._looker.features and self._looker.features[0].aspect == "stated":
            typical = fmean(abs(self._looker.measures(p)[0]) for p in self._positions)
            return [_STATED / max(1.0, typical), 0.0]
        sign = -1 if rewards_being_stuck(self._native.layout.game) else 1
        return [*(sign * self._weight(feature) for feature in self._looker.features), 0.0]

    def _weight(self, feature: Feature) -> float:
        kind = feature.kind
        if feature.aspect == "count" and kind is None:
            return _EXCHANGE
        if feature.aspect == "count":
            mobility = {k: moves / self._pieces[k] for k, moves in self._moves.items()}
            ratio = mobility[kind] / min(mobility.values()) if kind in mobility else 1.0
            return float(_WEAKEST * min(_MOST_RATIO, ratio**_DAMPING))
        if feature.aspect == "centre" and not feature.late:
            return _CENTRE
        # A piece that can only go forward presumably has something to go for.
        if feature.aspect == "row" and feature.late and self._travel[kind]:
            return _ADVANCE * int(self._rise[kind] / self._travel[kind])
        return 0.0
