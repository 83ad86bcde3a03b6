"""The games with secrets beside OpenSpiel's own, and under its algorithms."""

import copy
import pickle
from random import Random

import pytest
from playing import bundled, pick

from ruleboard.interpreter import load

pyspiel = pytest.importorskip("pyspiel")

from open_spiel.python.algorithms import cfr, exploitability, ismcts, mcts  # noqa: E402
from open_spiel.python.algorithms.expected_game_score import policy_value  # noqa: E402

from ruleboard.interpreter.adapters import open_spiel  # noqa: E402

KUHN = {"check": 0, "fold": 0, "bet": 1, "call": 1, "card:jack": 0, "card:queen": 1, "card:king": 2}


def test_every_line_of_kuhn_poker():
    informed, ends = set(), 0

    def compare(ours, theirs):
        nonlocal ends
        if theirs.is_terminal():
            assert list(ours.outcome.payoffs.values()) == theirs.returns()
            ends += 1
            return
        moves = {KUHN[move.choices.get("card", move.action)]: move for move in ours.moves}
        assert sorted(moves) == theirs.legal_actions()
        if theirs.is_chance_node():
            assert {n: m.probability for n, m in moves.items()} == dict(theirs.chance_outcomes())
        else:
            assert ours.mover == ours.game.players[theirs.current_player()]
            informed.add((ours.view(ours.mover), theirs.information_state_string()))
        for number, move in moves.items():
            compare(ours.play(move), theirs.child(number))

    compare(bundled("kuhn_poker").start(), pyspiel.load_game("kuhn_poker").new_initial_state())
    assert ends == 30
    assert [len(set(side)) for side in (informed, *zip(*informed, strict=True))] == [12, 12, 12]


@pytest.mark.parametrize("cards", [3, 6, 13])
def test_goofspiel_in_lockstep(cards):
    game, rng = load("goofspiel", {"cards": cards}), Random(cards)

    def number(move):
        return int(move.choices["card"].removeprefix("card:")) - 1

    for _ in range(15):
        ours = game.start()
        theirs = pyspiel.load_game("goofspiel", {"num_cards": cards}).new_initial_state()
        while not theirs.is_terminal():
            odds = {number(move): move.probability for move in ours.moves}
            assert odds == pytest.approx(dict(theirs.chance_outcomes()))
            ours = ours.play(pick(ours, rng))
            theirs.apply_action(number(ours.move))
            for seat in range(2):
                assert list(map(number, ours.moves)) == theirs.legal_actions(seat)
                ours = ours.play(pick(ours, rng))
            theirs.apply_actions([number(move) for move in ours.history[-2:]])
        for _ in range(3):  # OpenSpiel plays the last round by itself.
            [only] = ours.moves
            ours = ours.play(only)
        assert list(ours.outcome.payoffs.values()) == theirs.returns()
        assert f"Points: {' '.join(map(str, ours.outcome.scores.values()))}" in str(theirs)


def test_cfr_finds_the_value_of_kuhn_poker():
    game = open_spiel.game("kuhn_poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(40):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    value = policy_value(game.new_initial_state(), [policy, policy])[0]
    assert value == pytest.approx(-1 / 18, abs=0.001)
    assert exploitability.exploitability(game, policy) < 0.005


@pytest.mark.parametrize(
    ("name", "moves"), [("kuhn_poker", 3), ("goofspiel", 5), ("lattaque", 80), ("pony_express", 36)]
)
def test_information_set_search_runs(name, moves):
    import numpy as np

    game, rng = open_spiel.game(name, max_moves=moves + 10), np.random.RandomState(1)
    state = game.new_initial_state()
    for _ in range(moves):
        state.apply_action(rng.choice(state.legal_actions()))
    player = state.current_player()
    guess = state.resample_from_infostate(player, rng.uniform)
    assert guess.information_state_string(player) == state.information_state_string(player)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, rng), 2.0, 4, random_state=rng)
    assert bot.step(state) in state.legal_actions()


def test_a_game_can_be_copied_and_loaded_with_options():
    game = pyspiel.load_game("ruleboard(game=goofspiel,options=cards:4)")
    for each in (game, copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
        assert len(each.new_initial_state().legal_actions()) == 4
