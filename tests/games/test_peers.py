"""Lockstep random play against OpenSpiel's hand-written games."""

import random
import re

import pytest

from ruleboard.interpreter import load

pyspiel = pytest.importorskip("pyspiel")

MORRIS = "a7 d7 g7 b6 d6 f6 c5 d5 e5 a4 b4 c4 e4 f4 g4 c3 d3 e3 b2 d2 f2 a1 d1 g1"


def morris(text):
    return tuple(MORRIS.split()[int(number)] for number in re.findall(r"\d+", text))


def othello(text):
    return () if text == "pass" else (text,)


@pytest.mark.parametrize(
    ("ours", "theirs", "points"),
    [("nine_mens_morris", "nine_mens_morris", morris), ("reversi", "othello", othello)],
)
def test_moves_and_results_agree(ours, theirs, points):
    game, peer, rng = load(ours), pyspiel.load_game(theirs), random.Random(1)
    for _ in range(25):
        state, other = game.start(), peer.new_initial_state()
        while not other.is_terminal():
            actions = {points(other.action_to_string(a)): a for a in other.legal_actions()}
            moves = {tuple(move.choices.values()): move for move in state.moves}
            assert moves.keys() == actions.keys()
            assert game.players.index(state.mover) == other.current_player()
            chosen = rng.choice(list(moves))
            state = state.play(moves[chosen])
            other.apply_action(actions[chosen])
        winners = [name for name, won in zip(game.players, other.returns(), strict=True) if won > 0]
        assert list(state.outcome.winners) == winners
