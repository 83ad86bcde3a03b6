import itertools
import time
from collections import Counter
from pathlib import Path
from random import Random

import pytest
from small_games import BETTING, ENDLESS, GUESSING, NIM, OVERFLOWING

from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import extras, load, loads
from ruleboard.interpreter.players import STRENGTHS, Player, PlayerError, roll
from ruleboard.interpreter.players.estimate import estimator_of

both_backends = pytest.mark.parametrize("backend", ["python", "native"])


def advise(state, **settings):
    return Player(**{"seed": 1, **settings}).advise(state.view(state.mover))


@both_backends
def test_it_proves_the_winning_move_and_the_lost_position(backend):
    start = loads(NIM).start()
    best = advise(start, simulations=5_000, backend=backend)[0]
    assert str(best) == "take 2: wins by force"
    lost = advise(start.play("take 2"), simulations=5_000, backend=backend)
    assert [advice.proven for advice in lost] == ["loss"] * 3


@both_backends
def test_it_weighs_chance_and_proves_nothing_by_luck(backend):
    advice = advise(loads(BETTING).start(), simulations=600, backend=backend)
    assert str(advice[0].move) == "choose 3"
    assert advice[0].value == pytest.approx(0.75, abs=0.08)
    assert {each.proven for each in advice} == {None}


@both_backends
def test_it_cannot_see_a_hidden_card(backend):
    start = loads(GUESSING).start()
    guesses = Counter()
    for seed in range(20):
        answers = [
            advise(start.play(deal), simulations=40, seed=seed, backend=backend)
            for deal in start.moves
        ]
        assert answers[0] == answers[1] == answers[2]
        assert {advice.proven for advice in answers[0]} == {None}
        guesses[str(answers[0][0].move)] += 1
    assert guesses.most_common(1)[0][0] == "guess 2"


def test_with_three_players_each_is_taken_to_play_for_itself():
    game = loads(NIM.replace("first, second", "first, second, third"), {"heap": 4})
    assert {advice.proven for advice in advise(game.start(), backend="python")} == {"loss"}


def test_one_simulation_is_enough_to_win_or_to_block():
    state = load("tic_tac_toe").start()
    for point in ("a1", "b2", "a2"):
        state = state.play(point)
    for seed in range(5):
        threatened = state.play("c3")
        win = advise(threatened, simulations=1, seed=seed)[0]
        assert (list(win.move.choices.values()), win.proven) == (["a3"], "win")
        block = advise(state, simulations=1, seed=seed)[0]
        assert list(block.move.choices.values()) == ["a3"]


@both_backends
def test_a_seed_and_a_number_of_simulations_repeat(backend):
    state = loads(NIM, {"heap": 30}).start()
    player = Player(simulations=60, seed=5, backend=backend)
    first = player.advise(state.view("first"))
    player.advise(state.play("take 1").view("second"))
    assert player.advise(state.view("first")) == first
    assert sum(advice.visits for advice in first) == 60
    assert advise(state, simulations=60, seed=6, backend=backend) != first


def test_the_time_limit_ends_a_search_of_an_endless_game(monkeypatch):
    ticks = itertools.count()
    monkeypatch.setattr(time, "perf_counter", lambda: next(ticks) / 1000)
    assert len(advise(loads(ENDLESS).start(), seconds=0.5, backend="python")) == 2
    assert 500 <= next(ticks) < 520


@both_backends
def test_a_fault_in_a_line_of_play_is_not_the_players_fault(backend):
    state = loads(OVERFLOWING).start().play("add 2")
    assert str(advise(state, simulations=50, backend=backend)[0].move) in ("add 1", "add 2")


@pytest.mark.parametrize(
    ("name", "position"),
    [
        ("breakthrough", None),
        ("get_a_jump_on", None),
        ("cul_de_sac", "setup\nfor each p in players, w in ways: stock[p, w] = 0"),
    ],
    ids=["pieces", "scores", "nearness"],
)
def test_two_simulations_on_the_engine_beat_random_play(name, position):
    game = load(name, position=position)
    for seed, ours in enumerate(game.players):
        player, rng, state = Player(simulations=2, seed=seed), Random(seed), game.start()
        while state.mover:
            mine = state.mover == ours
            state = state.play(player.choose(state.view(ours)) if mine else roll(state, rng))
        assert state.outcome.winners == (ours,)


@pytest.mark.parametrize(("word", "leader"), [("most", 0), ("least", 1)])
def test_the_estimate_reads_which_way_a_score_counts(word, leader):
    text = f"""
game Tally
board: grid 1 x 1
players first, second
piece counter
var score per player: 0..50 = 0
rule gain: may gain(n in 1..3): score[mover] += n
rule end: after turn when turns == 10: {word} min(score[player], 40) wins, ties draw
"""
    game = loads(text)
    estimate = estimator_of(game).estimate(game.start().play("gain 3"))
    assert estimate[leader] > 0.5 > estimate[1 - leader]


def test_auto_compiles_only_when_it_repays_and_can(monkeypatch):
    def note(game, **settings):
        player = Player(**settings)
        player.choose(game.start().view(game.players[0]))
        return player.backend_note

    assert "would not repay" in note(loads(NIM), strength="easy")
    assert "compiles to machine code" in note(loads(NIM))
    too_wide = load(Path(__file__).parents[1] / "support" / "too_wide.game")
    assert "1,024 points" in note(too_wide, seconds=0.01)
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    assert "ruleboard[native]" in note(loads(NIM))
    with pytest.raises(RuleboardError, match=r"ruleboard\[native\]"):
        note(loads(NIM), backend="native")


def test_random_play_is_uniform_and_chance_follows_its_weights():
    view = loads(NIM).start().view("first")
    picks = Counter(str(Player("random", seed=seed).choose(view)) for seed in range(900))
    assert all(250 < picks[f"take {n}"] < 350 for n in (1, 2, 3))
    rng, start = Random(0), loads(GUESSING).start()
    deals = Counter(str(roll(start, rng)) for _ in range(1000))
    assert 550 < deals["deal card:2"] < 650


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"strength": "hadr"}, "did you mean 'hard'.*" + ", ".join(STRENGTHS)),
        ({"seconds": 0}, "more than 0 seconds"),
        ({"seconds": float("nan")}, "more than 0 seconds"),
        ({"simulations": 0}, "at least 1"),
        ({"backend": "gpu"}, "auto, python or native"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(PlayerError, match=message):
        Player(**settings)


def test_it_takes_only_the_view_of_the_player_to_move():
    state = loads(NIM, {"heap": 1}).start()
    for given, message in [
        (state, "takes a view"),
        (state.view("second"), "it is first's move"),
        (state.play("take 1").view("first"), "the game is over"),
    ]:
        with pytest.raises(PlayerError, match=message):
            Player().choose(given)
