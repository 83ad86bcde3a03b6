import warnings
from importlib import import_module
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from small_games import BETTING, ENDLESS, GUESSING, NIM

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import bundled_games
from ruleboard.interpreter import load
from ruleboard.interpreter.adapters import pettingzoo

pyspiel = pytest.importorskip("pyspiel")
open_spiel = import_module("ruleboard.interpreter.adapters.open_spiel")

PLAYABLE = [name for name in bundled_games() if name != "lemma"]
MOVES = 12
"""Where the conformance tests cut off a bundled game, to stay quick. One with phases gets more."""


@pytest.fixture
def written(tmp_path):
    def write(text):
        path = tmp_path / "a game (mine), v=2.game"
        path.write_text(text, encoding="utf-8")
        return path

    return write


def conform(game, max_moves, **settings):
    with warnings.catch_warnings(action="ignore"):
        api_test(pettingzoo.env(game, max_moves=max_moves, **settings), num_cycles=max_moves)
    adapted = open_spiel.game(game, max_moves=max_moves, **settings)
    pyspiel.random_sim_test(adapted, num_sims=1, serialize=False, verbose=False)


@pytest.mark.parametrize("name", PLAYABLE)
def test_every_bundled_game_passes_both_libraries_own_tests(name):
    game = load(name)
    conform(name, MOVES * (1 if game.core.in_order else 5))


@pytest.mark.parametrize(
    "text", [NIM, BETTING, GUESSING, ENDLESS], ids=lambda text: text.split()[1]
)
def test_a_file_passes_them_to_its_end_and_serialises(text, written):
    conform(written(text), 50)
    game = open_spiel.game(written(text), max_moves=50)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    seed_test(lambda: pettingzoo.env(written(text), max_moves=50), num_cycles=10)


def test_a_solitaire_passes_them():
    conform("blast_off", 10, options={"players": 1})


def test_open_spiel_solves_a_game_through_the_adapter(written):
    from open_spiel.python.algorithms.minimax import alpha_beta_search

    game = open_spiel.game(written(NIM), {"heap": 6})
    value, action = alpha_beta_search(game)
    assert (value, game.new_initial_state().action_to_string(action)) == (1, "take 2")
    assert alpha_beta_search(open_spiel.game(written(NIM), {"heap": 8}))[0] == -1


def test_open_spiel_loads_it_by_name():
    assert pyspiel.load_game("ruleboard(game=tic_tac_toe)").num_players() == 2


def test_chance_is_explicit_and_a_hidden_card_shows_only_to_its_holder(written):
    game = open_spiel.game(written(GUESSING))
    assert game.get_type().information == pyspiel.GameType.Information.IMPERFECT_INFORMATION
    start = game.new_initial_state()
    assert [chance for _, chance in start.chance_outcomes()] == pytest.approx([0.2, 0.6, 0.2])
    dealt = [start.child(action) for action in start.legal_actions()]
    for observe in ("observation_tensor", "observation_string", "information_state_string"):
        seen = [{str(getattr(state, observe)(player)) for state in dealt} for player in (0, 1)]
        assert list(map(len, seen)) == [1, 3]


def test_a_hand_of_cards_does_not_show_in_anothers_observation():
    env = pettingzoo.env("pony_express")
    env.reset(seed=1)
    state, (viewer, other, *_) = env.unwrapped.game_state, env.agents
    before = [env.observe(agent)["observation"] for agent in (viewer, other)]
    env.unwrapped.game_state = state.view(viewer).sample(Random(2))
    assert np.array_equal(env.observe(viewer)["observation"], before[0])
    assert not np.array_equal(env.observe(other)["observation"], before[1])


def test_the_board_is_laid_out_in_rows_and_columns():
    env = pettingzoo.env("tic_tac_toe")
    env.reset()
    numbers = {move.choices.popitem()[1]: n for n, move in env.unwrapped.legal_moves.items()}
    assert numbers == {f"{x}{y}": 3 * (y - 1) + "abc".index(x) for y in (1, 2, 3) for x in "abc"}
    env.step(numbers["c1"])
    seen = env.last()[0]
    assert np.flatnonzero(seen["action_mask"]).tolist() == [0, 1, 3, 4, 5, 6, 7, 8]
    assert env.unwrapped.observation_parts["board"] == (3, 3, 3)
    marks = np.argwhere(seen["observation"][:27].reshape(3, 3, 3)).tolist()
    assert marks == [[0, 0, 2], [1, 0, 2]]


def test_every_move_on_an_open_board_has_a_number_however_narrow_the_window():
    env, rng = pettingzoo.env("lava", window=3), Random(0)
    env.reset()
    while env.unwrapped.game_state.mover:
        legal = env.unwrapped.legal_moves
        assert set(legal.values()) == set(env.unwrapped.game_state.moves)
        assert env.last()[0]["action_mask"].sum() == len(legal)
        env.step(rng.choice(list(legal)))


def test_the_winner_is_paid_by_the_losers_and_a_long_game_is_truncated(written):
    env = pettingzoo.env(written(NIM.replace("first, second", "first, second, third")), {"heap": 1})
    env.reset()
    env.step(0)
    assert env.rewards == {"first": 1, "second": -0.5, "third": -0.5}
    assert all(env.terminations.values())
    env = pettingzoo.env(written(ENDLESS), max_moves=1)
    env.reset()
    env.step(0)
    assert all(env.truncations.values())
    assert not any(env.terminations.values())


def test_an_illegal_action_is_refused_and_changes_nothing(written):
    env = pettingzoo.env(written(NIM), {"heap": 1}, render_mode="ansi")
    env.reset()
    shown = env.render()
    with pytest.raises(RuleboardError, match=r"action 2 is not legal.*0 \(take 1\)"):
        env.step(2)
    assert env.render() == shown


@pytest.mark.parametrize("adapt", [pettingzoo.env, open_spiel.game])
def test_equipment_with_no_rules_of_play_is_refused(adapt):
    assert load("lemma").start().stuck
    with pytest.raises(RuleboardError, match="no legal move"):
        adapt("lemma")
