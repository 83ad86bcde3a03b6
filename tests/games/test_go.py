"""Go in lockstep with OpenSpiel. docs/games/go.md has the two rules in which they differ.

Set GO_GAMES for a longer run.
"""

import os
import random

import pytest

from ruleboard.interpreter import load

pyspiel = pytest.importorskip("pyspiel")

GAMES = int(os.environ.get("GO_GAMES", "1"))


def point(other, action):
    """OpenSpiel writes `B j9` for our i9."""
    return other.action_to_string(action).split()[1].lower().replace("j", "i")


def lockstep(game, peer, rng):
    """Plays one game, and gives how many stones superko alone kept off the board."""
    state, other, repeats = game.start(), peer.new_initial_state(), 0
    while not other.is_terminal():
        assert game.players.index(state.mover) == other.current_player()
        actions = {point(other, action): action for action in other.legal_actions()}
        moves = {move.choices.get("to", "pass"): move for move in state.moves}
        assert moves.keys() <= actions.keys()
        for banned in actions.keys() - moves.keys():
            drawn = other.child(actions[banned])
            assert drawn.is_terminal() and drawn.returns() == [0, 0]
            repeats += 1
        chosen = rng.choice(sorted(moves))
        state = state.play(moves[chosen])
        other.apply_action(actions[chosen])
    winners = [name for name, won in zip(game.players, other.returns(), strict=True) if won > 0]
    assert list(state.outcome.winners) == winners
    return repeats


@pytest.mark.parametrize(
    ("size", "komi", "games"), [(9, 7.5, 1), (5, 0.5, 3), (3, 2.0, 20), (2, 0.0, 30)]
)
def test_moves_and_results_agree(size, komi, games):
    game = load("go", {"size": size, "komi": int(komi), "half_point": "yes" if komi % 1 else "no"})
    peer = pyspiel.load_game("go", {"board_size": size, "komi": komi, "max_game_length": 5000})
    repeats = sum(lockstep(game, peer, random.Random(seed)) for seed in range(games * GAMES))
    assert repeats or size > 2
