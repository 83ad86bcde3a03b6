"""Seeded random rule sets on Lemma's equipment mean the same in machine code as in the engine."""

import os
import random
import re

import pytest
from lockstep import follow_playout, lockstep

from ruleboard.interpreter import RuleError, loads
from ruleboard.interpreter.engine import perft
from ruleboard.interpreter.native import compile_game

SEEDS = int(os.environ.get("RULE_SETS", "10"))
GRAMMAR = {
    "COLOUR": ["red", "green", "yellow"],
    "NUMBER": ["1", "2", "3"],
    "WAYS": ["orthogonal", "diagonal", "forward", "{north}", "horizontal"],
    "MOVING": ["step", "jump", "slide"],
    "SET": [
        *("COLOUR", "occupied", "empty", "mine", "theirs", "gold", "edge", "far_row"),
        *("neighbours(SET)", "next(SET, WAYS)", "(SET & SET)", "(SET | SET)", "(SET - SET)"),
        *("in_line(COLOUR, 2)", "reach(COLOUR, occupied)", "rays(COLOUR, WAYS)", "ever(occupied)"),
        "{p in occupied where count(neighbours(p) & SET) >= NUMBER}",
        "{p in board where some neighbours(p) & SET}",
        "{p in board where mirror(p) in SET}",
        "{p in occupied where owner(p) is not mover and p.x % 2 == 0}",
        "union(beyond(p) for p in SET)",
    ],
    "TEST": [
        *("to in SET", "to not in SET", "some neighbours(to) & SET", "no row(to) & COLOUR"),
        *("(TEST or TEST)", "(TEST and TEST)", "not (TEST)", "count(SET) > NUMBER"),
        *("(to.x - 7) / NUMBER < to.y - 7", "distance(to, e5) <= NUMBER", "turns % 2 == 0"),
        *("to in neighbours(last place.to)", "rotate(to) in SET", "some rays(to) & COLOUR"),
        *("(every q in neighbours(to): q in SET)", "(some q in beyond(to): q is COLOUR)"),
        "max(p.y for p in COLOUR) > to.y",
        "sum(p.x for p in COLOUR) % 2 == 1",
    ],
    "PAIR": [
        *("TEST", "from in SET", "direction(from, to) in WAYS", "from is last.to"),
        *("kind(from) is not COLOUR", "from.x < to.x", "(PAIR or PAIR)", "(PAIR and PAIR)"),
    ],
    "EFFECT": [
        *("remove(neighbours(to) & SET)", "turn_over(neighbours(to) & occupied)"),
        *("remove(flanked(to))", "put(COLOUR, mirror(to) & empty)", "move(to, rotate(to))"),
        *("then may lift", "then step(from: to)", "then may jump(from: to)", "then must lift"),
        *("for each p in neighbours(to) & COLOUR: p.kind = green", "move(SET & edge, e5)"),
        *("remove(occupied & was(SET) & neighbours(to))", "move(COLOUR, by: rotate)"),
    ],
    "RULE": [
        *("may MOVING when PAIR", "may MOVING", "never MOVING when PAIR", "must MOVING when PAIR"),
        *("never place when piece is COLOUR and TEST", "must place when TEST"),
        *("after place when TEST: EFFECT", "after MOVING: EFFECT", "before place: EFFECT"),
        *("always count(SET & COLOUR) <= NUMBER", "may lift when at in SET", "may exchange"),
        *("may place when TEST and can jump", "lose when count(mine & SET) > 5"),
        *("win when has_line(mine, 4)", "may swap when PAIR", "must jump with most count(SET)"),
    ],
    "STACKING": [
        *("may cover when TEST", "may stack when height(to) <= height(from)", "may flip"),
        "always count(pieces(board) & red) == count(red)",
        "may march(from in occupied, to in at_distance(from, height(from))): move_stack(from, to)",
    ],
}
FLAT = """
game Flat
use boards: lemma
use actions: place, step, slide, jump, swap, lift, exchange
players first, second, third
piece red, green, yellow
def turn_over(points: points): points.owner = opponent
"""


def expand(text, rng, depth=0):
    def choose(match):
        options = GRAMMAR[match[0]]
        return expand(rng.choice(options[:3] if depth > 3 else options), rng, depth + 1)

    return re.sub("|".join(GRAMMAR), choose, text)


def rule_set(seed):
    """Half are played without stacks or a supply, which machine code keeps as sets alone."""
    rng = random.Random(seed)
    head, extra = (FLAT, []) if seed % 2 else ("game Table extends lemma", ["STACKING"])
    lines = ["may place when to in gold or TEST", *["RULE"] * 6, *extra, "may step or jump"]
    return "\n".join([head, *(expand(line, rng) for line in lines), "lose when stuck", ""])


@pytest.mark.parametrize("seed", range(SEEDS))
def test_random_rules_agree_with_the_engine(seed):
    game = loads(rule_set(seed))
    native = compile_game(game, optimise=seed % 5 == 0)
    try:
        state = lockstep(native, seed, moves=40)
    except RuleError as error:
        assert error.kind in ("steps", "turn")
        return
    if "then" not in rule_set(seed):
        assert native.perft(state, 1) == perft(state, 1)
    follow_playout(native, seed, moves=25)
