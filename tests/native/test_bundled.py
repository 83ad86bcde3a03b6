"""Every bundled game means the same in machine code as in the engine."""

from pathlib import Path

import pytest
from lockstep import follow_playout, lockstep

from ruleboard.dsl.files import bundled_games
from ruleboard.dsl.lower import lower_example
from ruleboard.interpreter import Game, load
from ruleboard.interpreter.engine import divide, perft
from ruleboard.interpreter.native import compile_game

PUBLISHED = {
    "alquerques": [4, 5, 6, 12, 29, 109, 541, 2730, 14375, 83003],
    "hounds_and_hares": [5, 41, 180, 1740, 7080, 72827],
    "blast_off": [41, 1681, 68921],
    "get_a_jump_on": [20, 968, 68504],
    "djambi": [30, 1205, 49206],
    "cul_de_sac": [4160],
    "tic_tac_toe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872],
    "connect_four": [7, 49, 343, 2401, 16807, 117649, 823536],
    "breakthrough": [22, 484, 11132, 256036],
    "english_draughts": [7, 49, 302, 1469, 7361, 36768, 179740],
    "amazons": [2176],
    "chess": [20, 400, 8902, 197281],
    "lava": [12, 192, 4608],
    "hex": [121, 14520],
    "pentominoes": [2308],
}


@pytest.mark.parametrize("name", bundled_games())
def test_a_game_agrees_with_the_engine_from_its_start_and_its_examples(name):
    game = load(name)
    native = compile_game(game, optimise=False)
    long = "cul_de_sac" in name or name.endswith("chess") or name == "go"
    lockstep(native, seed=1, moves=8 if long else 120)
    if not long and not game.start().stuck:
        follow_playout(native, seed=1, moves=60)
    if name in PUBLISHED:
        assert native.perft(game.start(), len(PUBLISHED[name])) == PUBLISHED[name]
    # A first turn that deals the cards has too many outcomes to count.
    elif not game.start().stuck and game.start().mover != "chance":
        depth = 1 if long else 2
        assert native.perft(game.start(), depth) == perft(game.start(), depth)
    # Chess is played from many more positions in a test of its own.
    examples = game.rulebook.examples[:: 6 if name == "lava" else 1]
    for seed, example in enumerate(() if name == "chess" else examples):
        staged = Game(lower_example(game.rulebook, example).game)
        if staged.options == game.options and staged.core.variables == game.core.variables:
            lockstep(compile_game(staged, optimise=False), seed, moves=1 if long else 4)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("alquerques", {"jumps": "huffing"}),
        ("hounds_and_hares", {"chains": "yes"}),
        ("blast_off", {"players": 1}),
        ("hex", {"size": 13}),
    ],
)
def test_options_agree_with_the_engine(name, options):
    native = compile_game(load(name, options), optimise=False)
    for seed in range(2):
        lockstep(native, seed)


def test_flying_kings_and_the_longest_capture_give_the_published_counts():
    """The usual perft table for international draughts."""
    game = load(Path(__file__).parents[1] / "support" / "international_draughts.game")
    native = compile_game(game, optimise=False)
    assert native.perft(game.start(), 6) == [9, 81, 658, 4265, 27117, 167140]
    lockstep(native, seed=1)
    follow_playout(native, seed=1, moves=80)


def test_divide_splits_by_whole_first_turns():
    game = load("get_a_jump_on")
    state = game.start().play(game.start().moves[0])
    counts = compile_game(game, optimise=False).divide(state, 2)
    assert list(counts.items()) == list(divide(state, 2).items())
    assert any("," in turn for turn in counts)


def test_chance_hidden_piles_and_a_play_block_compile():
    native = compile_game(load("pony_express", {"players": 2, "course": 3}), optimise=False)
    lockstep(native, seed=1, moves=300)
    assert native.playouts(native.game.start(), 5).unfinished == 0
