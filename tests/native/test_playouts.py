"""Playouts choose uniformly among legal moves, and chance goes by its weights."""

import random
from collections import Counter
from statistics import mean, stdev

import pytest

from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import compile_game

RACE = """
game Race
board:
    grid 12 x 12
    lines orthogonal
players one, two, three, four
piece disk unowned
setup: put(disk, {b1, l1, k12})
def prize(p):
    if p is a1: one wins
    if p is l12: two wins
    if p is f6: three wins
    draw
"""
BAG = """
game Bag
board: grid 2 x 1
players one, two, three
piece red, green, blue unowned
pile bag
setup:
    repeat 5 times: put(red, bag)
    repeat 2 times: put(green, bag)
    put(blue, bag)
follow-up pull(disk in bag):
    if disk is red: one wins
    if disk is green: two wins
    three wins
play: repeat: chance: pull
"""


def exact(state):
    """The chance of each result under uniformly random play, from the engine's whole tree."""
    if state.outcome:
        return Counter({state.outcome.winners: 1.0})
    chances = Counter()
    for move in state.moves:
        for winners, chance in exact(state.play(move)).items():
            chances[winners] += chance * (move.probability or 1 / len(state.moves))
    return chances


def assert_shares(game, chances, optimise=False, games=100_000):
    result = compile_game(game, optimise=optimise).playouts(game.start(), games, seed=3)
    seen = {(name,): wins for name, wins in zip(game.players, result.wins, strict=True)}
    for winners, count in {**seen, (): result.draws}.items():
        chance = chances.get(winners, 0)
        assert abs(count - games * chance) <= 4.5 * (games * chance * (1 - chance)) ** 0.5 + 1e-6


@pytest.mark.parametrize(
    "rules",
    [
        pytest.param(
            "may put_down(to in {a1, f6, l12, a12, g7}): prize(to)", id="members in several words"
        ),
        pytest.param(
            "use actions: step\nmay step\nafter step: prize(to)", id="sets split by offset"
        ),
        pytest.param(
            "use actions: slide\nmay slide\nafter slide: prize(to)", id="a set for each piece"
        ),
        pytest.param(
            "may mark(to in board): put(disk, to)\nafter mark: prize(to)\n"
            "always occupied - {a1, l12, f6, a2} == was(occupied)",
            id="nearly every candidate is illegal",
        ),
        pytest.param(
            "may mark(to in {a1, l12, f6, a2, a3}): put(disk, to)\nafter mark: prize(to)\n"
            "always f6 in empty\nmust mark when to is f6\nmust mark when to.x == 1",
            id="no legal move meets the first duty",
        ),
        pytest.param(
            "follow-up mark(to in {a1, l12, f6}): put(disk, to)\nafter mark: prize(to)\n"
            "always f6 in empty\nbefore turn: then may mark\nafter declining mark: four wins",
            id="stop beside illegal candidates",
        ),
        pytest.param(
            "follow-up mark(to in {a1, l12}): put(disk, to)\nafter mark: prize(to)\n"
            "before turn: then may mark\nafter declining mark: four wins",
            id="stop",
        ),
    ],
)
def test_each_legal_move_is_as_likely_as_any_other(rules):
    game = loads(f"{RACE}{rules}\n")
    chances = exact(game.start())
    assert len(chances) > 1
    assert_shares(game, chances, games=20_000)


def test_chance_draws_in_proportion_to_the_copies_in_a_pile():
    game = loads(BAG)
    native = compile_game(game, optimise=False)
    assert sorted(native.weights(game.start())) == [1, 2, 5]
    assert_shares(game, {("one",): 5 / 8, ("two",): 2 / 8, ("three",): 1 / 8})


def test_random_tic_tac_toe_ends_as_is_well_known():
    chances = {("cross",): 737 / 1260, ("nought",): 121 / 420, (): 8 / 63}
    assert_shares(load("tic_tac_toe"), chances, optimise=True)


@pytest.mark.parametrize("name", ["alquerques", "connect_four", "get_a_jump_on"])
def test_mean_length_and_results_match_the_engines(name):
    game, rng, lengths, firsts = load(name), random.Random(5), [], []
    for _ in range(100):
        state = game.start()
        while not state.outcome:
            state = state.play(rng.choice(state.moves))
        lengths.append(len(state.history))
        firsts.append(int(state.outcome.winners == game.players[:1]))
    result = compile_game(game).playouts(game.start(), 20_000)
    for sample, total in ((lengths, result.moves), (firsts, result.wins[0])):
        assert abs(mean(sample) - total / result.games) < 4 * stdev(sample) / len(sample) ** 0.5


def test_the_seed_alone_decides_the_games():
    game = load("connect_four")
    quick, slow = compile_game(game), compile_game(game, optimise=False)

    def totals(native, seed):
        result = native.playouts(game.start(), 5_000, seed=seed)
        return result.moves, result.wins

    assert totals(quick, 1) == totals(slow, 1) != totals(quick, 2)


def test_a_game_that_never_ends_is_cut_off():
    game = loads(f"{RACE}use actions: step\nmay step\n")
    result = compile_game(game, optimise=False).playouts(game.start(), 4, move_cap=700)
    assert (result.games, result.unfinished, result.moves, result.turns) == (4, 4, 2800, 2800)
    assert (result.draws, result.wins) == (0, (0, 0, 0, 0))


def test_a_time_limit_still_finishes_one_game():
    game = load("tic_tac_toe")
    assert compile_game(game).playouts(game.start(), seconds=0).games >= 1


@pytest.mark.parametrize(
    "duty",
    ["", "must step when to in {d2, c1}", "must step with most count(neighbours(mine) & empty)"],
)
def test_moves_are_drawn_evenly_on_a_graph_whose_rows_are_folded_together(duty):
    game = loads(f"""
game Web
use actions: step, slide
board:
    line a1 c1 g1
    line a1 a4 d5
    line c1 d2 d5
    line g1 f3 d2 a4
players one, two
piece disk
setup: put(one disk, {{a1, f3}}); put(two disk, d5)
may step when from in mine
may slide when from in mine and turns == 2
{duty}
after step or slide when to is a4 and turns > 0: win
draw when stuck
draw when turns >= 4
""")
    assert_shares(game, exact(game.start()), games=30_000)
