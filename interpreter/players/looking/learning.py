"""Learns what each feature is worth, from quick games that look-ahead plays against itself.

Each quiet position is labelled with how the game went on to look (Sutton's TD(λ)), and the weights
are fitted to the labels by logistic regression. So few games say little of most features, so a
weight is held near its first guess unless they show otherwise.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from random import Random

from ruleboard.interpreter.native import PackedPosition
from ruleboard.interpreter.native.planning.features import Aspect, Feature
from ruleboard.interpreter.native.runtime.looking import LookAhead

Lesson = tuple[list[int], float]
"""A position's measures, and the first seat's prospects there, from 0 to 1."""

_MOVES, _POSITIONS, _LONGEST = 3_000, 1_000, 200
"""The moves in a round of self-play, the positions searched for each, and the most in one game."""
_SLIPS = 0.1
"""The share of moves made at random, without which a side would seldom be ahead."""
_LAMBDA = 0.85
_INDEPENDENCE = 0.7
"""What one position counts for, since those of a game are much alike."""
_DOUBT: dict[Aspect, float] = {
    "number": 0.3,
    "count": 0.2,
    "contact": 0.02,
    "band": 0.04,
    "centre": 0.012,
    "row": 0.012,
    "column": 0.006,
}
"""How far the weight of a feature is expected to lie from the guess."""
_LATE_DOUBT, _TEMPO_DOUBT, _NEWTON_STEPS = 0.1, 0.1, 6


def share_of(position: PackedPosition, seat: int) -> float:
    """What a seat has of a game: a half, unless it is over and has one winner."""
    winners = position.winners or ()
    return float(winners == (seat,)) if len(winners) == 1 else 0.5


def self_play(
    looker: LookAhead, start: PackedPosition, rng: Random
) -> Generator[None, None, list[Lesson]]:
    native, lessons, left = looker.native, list[Lesson](), _MOVES
    while left > 0:
        position, seen = start, list[tuple[list[int] | None, float, bool]]()
        while position.mover is not None and len(seen) < _LONGEST:
            next(looker.search(position, rng.getrandbits(63), _POSITIONS), None)
            best = next(iter(looker.prospects()), None)
            slips = best is None or rng.random() < _SLIPS
            value = 0.5 if best is None else 1 - best.value if position.mover else best.value
            # In the middle of an exchange, what is on the board says little.
            quiet = best is not None and not best.loud and not best.ends_in
            seen.append((looker.measures(position) if quiet else None, value, slips))
            move = best.move if best and not slips else rng.choice(native.moves(position))
            position = native.play(position, move)
            yield
        left -= len(seen)
        label = seen[-1][1] if position.winners is None else share_of(position, 0)
        for measures, value, slips in reversed(seen):
            label = value if slips else value + _LAMBDA * (label - value)
            if measures:
                lessons.append((measures, label))
    return lessons


def fitted(
    lessons: Sequence[Lesson], features: Sequence[Feature], guess: Sequence[float]
) -> list[float]:
    """The likeliest weights, by Newton's method."""
    import numpy as np

    if not lessons:
        return list(guess)
    doubt = np.array([*(_DOUBT[f.aspect] * _LATE_DOUBT**f.late for f in features), _TEMPO_DOUBT])
    measures, labels = (np.array(part, dtype=float) for part in zip(*lessons, strict=True))
    # In units of its own doubt, each weight is drawn back to the guess equally hard.
    scaled, change = measures * doubt, np.zeros(len(guess))
    # `@` would wake a pool of threads, which on a busy machine takes longer than a whole move.
    guessed = np.einsum("lf,f->l", measures, guess)
    for _ in range(_NEWTON_STEPS):
        expected = (1 + np.tanh((guessed + np.einsum("lf,f->l", scaled, change)) / 2)) / 2
        slope = _INDEPENDENCE * np.einsum("lf,l->f", scaled, labels - expected) - change
        # The floor keeps a step from overshooting where the guess is sure and wrong.
        spread = _INDEPENDENCE * np.maximum(expected * (1 - expected), 0.1)
        curve = np.einsum("lf,lg->fg", scaled * spread[:, None], scaled) + np.eye(len(guess))
        change += np.linalg.lstsq(curve, slope)[0]
    return [round(float(weight), 5) for weight in guess + change * doubt]
