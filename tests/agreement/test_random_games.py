"""Whole random games mean the same to every back end. Set RANDOM_GAMES for a longer run.

The engine with no passes follows the definition of a legal move to the letter, so it is the oracle.
"""

import os
import random
from functools import cache
from typing import get_args

import attrs
import pytest
from core_nodes import NODE_CLASSES
from lockstep import follow_playout, lockstep
from playing import pick
from random_games import random_game
from secret_games import secret_game

from ruleboard.dsl.core.game import Form, Instruction
from ruleboard.interpreter import Game, loads
from ruleboard.interpreter.engine import perft
from ruleboard.interpreter.native import compile_game

GAMES = int(os.environ.get("RANDOM_GAMES", "80"))


@cache
def game_of(seed):
    return loads(random_game(seed))


def classes_in(item):
    if attrs.has(type(item)):
        return {type(item)}.union(*map(classes_in, attrs.astuple(item, recurse=False)))
    return set().union(*map(classes_in, item)) if isinstance(item, tuple) else set()


def test_the_games_use_every_node_and_form_of_rule():
    cores = [game_of(seed).core for seed in range(GAMES)]
    used = classes_in(tuple((c.setup, c.actions, c.rules, c.program) for c in cores))
    missing = [cls.__name__ for cls in {*NODE_CLASSES, *get_args(Instruction)} - used]
    assert not missing, "add a template to support/random_games.py"
    assert {rule.form for core in cores for rule in core.rules} == set(Form)


@pytest.mark.parametrize("seed", range(GAMES))
def test_the_passes_change_no_answer(seed):
    rng, game = random.Random(seed), game_of(seed)
    planned, plain = game.start(), Game(game.core, planned=False).start()
    for _ in range(12):
        assert (planned, planned.stuck) == (plain, plain.stuck), random_game(seed)
        if plain.outcome or plain.stuck:
            break
        assert planned.moves == plain.moves, random_game(seed)
        move = pick(plain, rng)
        planned, plain = planned.play(move), plain.play(move)


@pytest.mark.parametrize("seed", range(GAMES // 4))
def test_machine_code_agrees_with_the_engine(seed):
    game = game_of(seed)
    native = compile_game(game, optimise=seed % 5 == 0)
    state = lockstep(native, seed, moves=40)
    if "then" not in random_game(seed) and game.core.in_order:
        assert native.perft(state, 1) == perft(state, 1)
    follow_playout(native, seed, moves=25)


@pytest.mark.parametrize("seed", range(1, 1 + GAMES // 25))
def test_machine_code_agrees_about_secrets_and_moves_at_once(seed):
    text = secret_game(seed).replace("play:\n", "play:\n    players at once: bid or duck\n")
    native = compile_game(loads(text), optimise=False)
    for game in range(5):
        assert lockstep(native, game).outcome
