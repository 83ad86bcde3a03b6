"""Tree search in machine code."""

from functools import cache

import pytest

from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import TreeSearch, compile_game

GAMBLE = """
game Gamble
board: grid 1 x 1
players one, two
piece disk
follow-up roll(n in 1..10)
var needed: 0..10 = 0
may bet(odds in {2, 8, 5}): needed = odds; then roll by chance
after roll when n <= needed: one wins
after roll: two wins
"""


def after(name, *moves, **options):
    state = load(name, options).start()
    for move in moves:
        state = state.play(move)
    return state


def searched(state, simulations, **settings):
    search = TreeSearch(compile_game(state.game), state, **settings)
    search.run(simulations)
    return search


def best(search):
    def rank(b):
        return b.proven == "win", b.proven != "loss", b.visits, b.value

    return max(search.branches(), key=rank).move


def name(state, key):
    return next(str(move) for move in state.moves if (move.index, move.values) == key)


@cache
def minimax(state):
    """The winners under best play, in a game of two."""
    if state.outcome:
        return state.outcome.winners
    results = {minimax(state.play(move)) for move in state.moves}
    return min(results, key=lambda winners: (state.mover not in winners, bool(winners)))


@pytest.mark.parametrize(
    "moves", [("a1", "b1"), ("b2", "a1"), ("a1", "b2", "c3"), ("b2", "b1", "a1")]
)
def test_proofs_agree_with_minimax(moves):
    state = after("tic_tac_toe", *moves)
    search = searched(state, 1_000_000)
    assert search.simulations < 1_000_000
    words = {(state.mover,): "win", (): "draw"}
    for branch in search.branches():
        truth = words.get(minimax(state.play(name(state, branch.move))), "loss")
        assert branch.proven in (truth, None)
    assert minimax(state.play(name(state, best(search)))) == minimax(state)


def test_it_blocks_a_threat():
    state = after("connect_four", "a1", "g1", "a2", "g2", "a3")
    search = searched(state, 2_000)
    assert name(state, best(search)) == "drop a4"
    assert [branch.proven for branch in search.branches()].count("loss") == 6


def test_bursts_do_not_change_the_tree():
    state = after("connect_four")
    whole, parts = searched(state, 3_000, seed=4), searched(state, 1, seed=4)
    for simulations in (999, 2_000):
        parts.run(simulations)
    assert whole.branches() == parts.branches() != searched(state, 3_000, seed=5).branches()
    assert sum(branch.visits for branch in whole.branches()) == 3_000
    parts.restart(state, seed=4)
    parts.run(3_000)
    assert parts.branches() == whole.branches()


def test_a_full_arena_is_refined_but_not_grown():
    search = searched(after("connect_four"), 20_000, nodes=1)
    assert len(search.branches()) == 7
    assert name(after("connect_four"), best(search)) == "drop d1"


def test_chance_gives_a_move_its_expected_value():
    state = loads(GAMBLE).start()
    search = searched(state, 20_000)
    best = max(search.branches(), key=lambda branch: branch.visits)
    assert (name(state, best.move), best.proven) == ("bet 8", None)
    assert best.value == pytest.approx(0.8, abs=0.02)


def test_a_lost_solitaire_is_a_loss():
    lost = after("blast_off", "a5", "a5", players=1)
    assert {branch.proven for branch in searched(lost, 1_000).branches()} == {"loss"}
    start = after("blast_off", players=1)
    assert name(start, best(searched(start, 1_000_000)))[-2:] in {"e5", "d4", "f6", "d6", "f4"}
