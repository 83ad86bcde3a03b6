"""Whether a body succeeds, worked out beforehand, is what trying it finds."""

import os
import random

import pytest
from lockstep import lockstep
from playing import random_states, small

from ruleboard.dsl.passes.plan import plan_action
from ruleboard.dsl.passes.preconditions import precondition
from ruleboard.interpreter import Game
from ruleboard.interpreter.engine.planning.narrow import ClosureNarrower
from ruleboard.interpreter.native import compile_game

BODIES = int(os.environ.get("RANDOM_GAMES", "40"))
POINTS = ["from", "to", "to", "next(to, north)", "next(from, east)", "b2", "spot"]
SETS = ["mine", "neighbours(to)", "neighbours(from) & occupied", "{from, b2} - theirs"]
EFFECTS = [
    *("move(from, to)", "move(P, P)", "remove(P)", "remove(S)", "put(disk, P)", "put(disk, S)"),
    *("put(top(P), P)", "move(P, bag)", "move(S, bag)", "move(bag, P)", "move(disk, bag, P)"),
    *("spot = P", "marked[P] = yes", "let there = P\nmove(there, to)"),
    *("if P in S: remove(P)", "if marked[P]: move(P, P)\nelse: put(disk, P)"),
]


def start(body, height=1, starts="board", ends="board"):
    return small(
        f"stacks to {height}\npile bag\nvar spot: point = a1\nvar marked per point: bool\n"
        "setup: put(white disk, {a1, b1, c2}); put(black disk, {a3, b3}); put(white disk, bag)\n"
        f"may act(from in {starts}, to in {ends}):\n    " + body.replace("\n", "\n    ") + "\n"
        "may shuffle(from in occupied, to in empty): move(from, to)\ndraw when stuck"
    )


@pytest.mark.parametrize(
    ("body", "height", "known"),
    [
        ("move(from, to); put(disk, from)", 1, True),
        ("move(from, to)", 2, True),
        ("move(bag, to)", 1, True),
        ("remove(neighbours(to)); put(disk, to)", 1, True),
        ("if to in theirs: remove(to)\nmove(from, to)", 1, True),
        ("if to in theirs: move(bag, from)\nelse: put(disk, neighbours(to))", 1, True),
        ("move(from, to); move(to, b2)", 2, False),
        ("spot = to; remove(spot)", 1, False),
        ("for each p in neighbours(to): remove(p)", 1, False),
    ],
)
def test_what_can_be_worked_out(body, height, known):
    core = start(body, height).game.core
    act = [action.name for action in core.actions].index("act")
    assert (precondition(ClosureNarrower(core).facts, plan_action(core, act)) is not None) == known


@pytest.mark.parametrize("seed", range(BODIES))
def test_random_bodies(seed):
    rng = random.Random(seed)
    body = "\n".join(rng.choices(EFFECTS, k=rng.randint(1, 3)))
    body = "".join(rng.choice({"P": POINTS, "S": SETS}.get(letter, letter)) for letter in body)
    domains = rng.choice(["mine", "board"]), rng.choice(["board", "empty", "neighbours(from)"])
    first = start(body, rng.choice([1, 1, 2]), *domains)
    tried = Game(first.game.core, planned=False).start()
    for state in random_states(first, rng, 6):
        tried = tried.play(state.move) if state.move else tried
        assert (state, state.moves) == (tried, tried.moves), body
    if seed % 8 == 0:
        lockstep(compile_game(first.game, optimise=False), seed, moves=10)
