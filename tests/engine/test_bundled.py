"""What has to hold for every bundled game."""

import functools
import random

import pytest
from playing import PLAYABLE, bundled, pick, random_states

from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter import Game, Record, load
from ruleboard.interpreter.engine import divide, perft, position_text, read_moves

# From OpenSpiel, the Regular Games compiler, OEIS A133046 and separate models of the rules.
PERFT = {
    "alquerques": [4, 5, 6, 12, 29, 109, 541, 2730, 14375],
    "hounds_and_hares": [5, 41, 180, 1740, 7080, 72827],
    "blast_off": [41, 1681],
    "get_a_jump_on": [20, 968],
    "djambi": [30, 1205],
    "cul_de_sac": [4160],
    "lava": [12, 192],
    "tic_tac_toe": [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872],
    "connect_four": [7, 49, 343, 2401, 16807],
    "breakthrough": [22, 484, 11132],
    "english_draughts": [7, 49, 302, 1469, 7361],
    "amazons": [2176],
    "chess": [20, 400],
    "hex": [121, 14520],
}


@pytest.mark.parametrize(("name", "counts"), PERFT.items())
def test_perft(name, counts):
    assert perft(bundled(name).start(), len(counts)) == counts


def test_divide_splits_the_count_by_whole_first_turns():
    split = divide(bundled("get_a_jump_on").start(), 2)
    assert (len(split), sum(split.values())) == (20, 968)
    assert set(divide(bundled("alquerques").start(), 1).values()) == {1}


def test_the_blast_off_solitaire_has_twelve_solutions():
    @functools.cache
    def wins(state):
        if state.mover is None:
            return [[]] if state.outcome.winners else []
        return [[m.choices["at"], *rest] for m in state.moves for rest in wins(state.play(m))]

    solutions = [sorted(points) for points in wins(load("blast_off", {"players": 1}).start())]
    wins.cache_clear()
    assert sorted(solutions) == [["d4", "e5", "f6"]] * 6 + [["d6", "e5", "f4"]] * 6


def settings():
    """Each game as it comes, and with each other value of each option: for a range, its ends."""
    for name in PLAYABLE:
        yield pytest.param(name, {}, id=name)
        inherited = open_rulebook(name).parent is not None
        for option in () if inherited else bundled(name).core.options:
            allowed = option.allowed
            for value in allowed if len(allowed) <= 5 else (allowed[0], allowed[-1]):
                if value != option.value:
                    yield pytest.param(
                        name, {option.name: value}, id=f"{name}-{option.name}={value}"
                    )


def seen(state):
    return state.mover, state.turn, state.snapshot(), state.outcome


@pytest.mark.parametrize(("name", "options"), list(settings()))
def test_random_play(name, options):
    rng = random.Random(f"{name} {options}")
    state, earlier = load(name, options).start(), []
    # These take long, and are played to the end in lockstep with a peer.
    enough = 20 if name == "go" or name.endswith("chess") else None
    while state.outcome is None and len(earlier) != enough:
        assert len(earlier) < 5000, "the game does not end"
        earlier.append((state, seen(state)))
        moves = state.moves
        assert len({str(move) for move in moves}) == len(moves) > 0
        if state.mover == "chance":
            assert sum(move.probability for move in moves) == pytest.approx(1)
        most = 8 if len(earlier) < 4 else len(earlier) % 5 == 0
        for move in rng.sample(moves, min(most, len(moves))):
            assert read_moves(state, str(move)) == [move]
            assert state.play(str(move)).move == move
        state = state.play(pick(state, rng))
    assert enough or (state.mover, state.moves) == (None, ())
    assert all(seen(old) == then for old, then in earlier)
    again = Record.parse(Record(state).text)
    assert (again.state, again.state.history, again.warnings) == (state, state.history, ())
    assert again.state.outcome == state.outcome


@pytest.mark.parametrize("name", PLAYABLE)
def test_planned_listing_equals_listing_by_the_definition(name):
    game, rng = bundled(name), random.Random(name)
    naive = Game(game.core, planned=False)
    most = 450 if name == "pony_express" else 8 if name.endswith("_chess") else 60
    states = random_states(game.start(), rng, most)[:-1]
    for state in rng.sample(states, min(len(states), 3 if "cul_de_sac" in name else 12)):
        plain = naive.restore(state.snapshot())
        assert plain.moves == state.moves
        move = pick(state, rng)
        assert plain.play(move) == state.play(move)


@pytest.mark.parametrize("name", PLAYABLE)
def test_a_position_written_out_lays_out_the_same(name):
    game = bundled(name)
    states = random_states(game.start(), random.Random(name), 9)
    state = [s for s in states if s.mover and not (game.core.in_order and s.snapshot().pending)][-1]
    again = load(name, position=position_text(state)).start()
    assert (again.board, again.piles, again.turn) == (state.board, state.piles, state.turn)
    if game.core.in_order:
        assert (again.mover, again.moves) == (state.mover, state.moves)
