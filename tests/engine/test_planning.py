"""Planning changes no answer: random rules are listed both by plan and by the definition."""

import random

import pytest
from playing import random_states, small

from ruleboard.interpreter import Game

POINTS = ["from", "to", "to", "next(to, north)", "next(from, east)", "b2", "spot"]
SETS = ["mine", "theirs", "empty", "occupied", "heavy", "top_row", "was(mine)"]


def point(rng):
    return rng.choice(POINTS)


def points(rng, depth=2):
    shapes = [lambda: rng.choice(SETS), lambda: f"neighbours({point(rng)})"]
    if depth:
        shapes += [
            lambda: f"({points(rng, depth - 1)} {rng.choice('|&-')} {points(rng, depth - 1)})",
            lambda: f"({{{point(rng)}}} & {points(rng, depth - 1)})",
            lambda: f"rays({point(rng)})",
            lambda: f"{{p in {points(rng, 0)} where {condition(rng, 0, 'p')}}}",
        ]
    return rng.choice(shapes)()


def condition(rng, depth=2, subject=None):
    at = subject or point(rng)
    shapes = [
        lambda: f"{at} in {points(rng, depth)}",
        lambda: f"{at} is {point(rng)}",
        lambda: f"owner({at}) is mover",
        lambda: f"midpoint(from, {at}) in {points(rng, 0)}",
        lambda: f"distance({at}, from) < 2",
        lambda: f"some neighbours({at}) & {points(rng, 0)}",
    ]
    if depth:
        shapes += [
            lambda: f"not ({condition(rng, depth - 1)})",
            lambda: f"({condition(rng, depth - 1)}) or ({condition(rng, depth - 1)})",
            lambda: f"({condition(rng, depth - 1)}) and ({condition(rng, depth - 1)})",
            lambda: f"every q in {points(rng, 1)}: {condition(rng, 0, 'q')}",
        ]
    return rng.choice(shapes)()


def effect(rng):
    return rng.choice(
        [
            "move(from, to)",
            f"move({point(rng)}, {point(rng)})",
            f"remove({point(rng)})",
            f"remove({points(rng, 1)} & occupied)",
            f"put(disk, {point(rng)})",
            f"put(disk, {points(rng, 1)})",
            f"put(top({point(rng)}), {point(rng)})",
            f"move({point(rng)}, bag)",
            f"move(bag, {point(rng)})",
            f"spot = {point(rng)}",
            f"marked[{point(rng)}] = yes",
            f"let there = {point(rng)}; move(there, to)",
        ]
    )


@pytest.mark.parametrize("seed", range(80))
def test_random_rules(seed):
    rng = random.Random(seed)
    first, second = (
        rng.choice(["mine", "board"]),
        rng.choice(["board", "empty", "neighbours(from)"]),
    )
    body = "; ".join(effect(rng) for _ in range(rng.randint(1, 3)))
    rules = [
        f"stacks to {rng.choice([1, 1, 2])}",
        "piece stone with heavy: bool = yes\npile bag\nvar spot: point = a1",
        "var marked per point: bool",
        "setup: put(white disk, {a1, b1, c2}); put(black disk, {a3, b3}); put(black stone, c3)",
        f"action act(from in {first}, to in {second}): {body}",
        "may shuffle(from in occupied, to in empty): move(from, to)\ndraw when stuck",
        f"may act when {condition(rng)}\nmay act when {condition(rng)}",
        *(
            f"{form} act when {condition(rng)}"
            for form in ("never", "must", "must")
            if rng.random() < 0.4
        ),
        f"before act: {effect(rng)}" if rng.random() < 0.2 else "",
        "after shuffle: then may act(from: to)" if rng.random() < 0.3 else "",
    ]
    start = small("\n".join(rules))
    naive = Game(start.game.core, planned=False).start()
    for state in random_states(start, rng, 8):
        naive = naive.play(state.move) if state.move else naive
        assert (state, state.moves) == (naive, naive.moves), "\n".join(rules)
