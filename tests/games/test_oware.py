"""Oware, in lockstep with OpenSpiel's hand-written game."""

import os
import random

import pytest
from playing import entry

from ruleboard.interpreter import load

pyspiel = pytest.importorskip("pyspiel")

HOUSES = ["a1", "b1", "c1", "d1", "e1", "f1", "f2", "e2", "d2", "c2", "b2", "a2"]


def numbers(state):
    """Each player's captures and then each house's seeds, as OpenSpiel lists them."""
    captured = [int(entry(state, "captured", player)) for player in state.game.players]
    seeds = [int(entry(state, "seeds", house)) for house in HOUSES]
    if state.outcome:  # OpenSpiel shares out the seeds even when the result is already settled.
        return [captured[0] + sum(seeds[:6]), captured[1] + sum(seeds[6:])] + [0] * 12
    return captured + seeds


def test_moves_seeds_and_results_agree():
    game, peer, rng = load("oware"), pyspiel.load_game("oware"), random.Random(1)
    endings = set()
    for _ in range(int(os.environ.get("OWARE_GAMES", 10))):
        state, other = game.start(), peer.new_initial_state()
        while not other.is_terminal():
            seat = other.current_player()
            assert game.players.index(state.mover) == seat
            actions = {HOUSES[6 * seat + action]: action for action in other.legal_actions()}
            assert {move.choices["from"] for move in state.moves} == actions.keys()
            house = rng.choice(list(actions))
            state = state.play(house)
            other.apply_action(actions[house])
            theirs = other.observation_string(0).replace("|", "").split()
            assert numbers(state) == list(map(int, theirs[1:]))
        winners = [name for name, won in zip(game.players, other.returns(), strict=True) if won > 0]
        assert list(state.outcome.winners) == winners
        endings.add(state.outcome.rule)
    assert "majority" in endings
