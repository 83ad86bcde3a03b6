"""A faulty rule ends in an error that names it, never in a hang or a traceback."""

import copy
import pickle
import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from playing import bundled, names, random_states, small

from ruleboard.dsl import limits
from ruleboard.interpreter import RuleError, StuckError, load

PLACE = "rule write: may place(to in empty): put(disk, to)\n"
NEST = "some " + ", ".join(f"{v} in empty" for v in "pqrstuvw") + ": "
NEST += " + ".join(f"height({v})" for v in "pqrstuvw") + " > 0"


@pytest.fixture
def tight(monkeypatch):
    monkeypatch.setattr(limits, "STEPS", 50_000)


def trouble(rules, *moves, **kwargs):
    with pytest.raises(RuleError) as caught:
        state = small(rules, **kwargs)
        for move in moves:
            state = state.play(move)
        assert state.moves
    return caught.value


def test_a_loop_runs_into_the_step_budget():
    error = trouble(PLACE + "rule spin: after place: while some occupied: put(disk, to)", "a1")
    assert (error.kind, error.rule) == ("steps", "spin")
    assert "2,000,000 steps" in str(error) and "rule spin" in str(error)


@pytest.mark.parametrize(
    "rule",
    [
        f"never place when to in occupied or {NEST}",
        f"must place when {NEST}",
        f"always {NEST}",
        f"after place when {NEST}: win",
        f"win when {NEST}",
        "must place with most count(mine & top_row)\nafter place: then may place",
    ],
)
def test_an_exponential_rule_is_named(tight, rule):
    error = trouble(
        f"{PLACE}rule huge: {rule}\nnever place when to is c3", "a1", board="grid 5 x 5"
    )
    assert (error.kind, error.rule) == ("steps", "huge")


def test_too_many_moves_names_the_action(tight):
    error = trouble("may many(p in board, q in board, r in board): win", board="grid 9 x 9")
    assert (error.kind, error.rule) == ("steps", "many")


def test_a_follow_up_that_must_lead_to_itself():
    error = trouble("may idle: remove(occupied)\nrule again: after idle: then must idle")
    assert error.kind == "steps" and error.rule in ("idle", "again")


def test_a_number_out_of_range_is_an_error_and_the_state_survives():
    state = small(PLACE + "var n: 0..1\nrule tally: after place: n += 1").play("a1")
    with pytest.raises(RuleError, match=r"rule 'tally' sets 'n' to 2, outside its range 0\.\.1"):
        state.play("a2")
    assert list(state.board) == ["a1"]


def test_a_turn_has_at_most_a_thousand_moves():
    state = small("may idle: remove(occupied)\nrule again: after idle: then idle")
    for _ in range(1000):
        state = state.play(state.moves[0])
    with pytest.raises(RuleError, match="rule 'again' takes a turn past the limit of 1,000 moves"):
        state.play("idle")


def test_being_stuck_is_an_error_only_when_moves_are_asked_for():
    state = small(PLACE, board="grid 1 x 1").play("a1")
    assert (state.stuck, state.mover, state.outcome) == (True, "black", None)
    assert not state.previous.stuck
    with pytest.raises(StuckError, match="black has no legal move"):
        names(state)


def test_everyone_stuck_for_ever(tight):
    assert trouble("rule shrug: when stuck: remove(occupied)").rule == "shrug"


def test_a_play_block_that_runs_out():
    assert trouble(PLACE + "play: turn white", "a1").kind == "program"


@pytest.mark.parametrize(
    ("rule", "kind"),
    [
        ("never poke when count(empty) > 3", "endless"),
        ("after poke: put(disk, empty)", "endless"),
        ("never poke when count(rays(point(0, 0))) > 3", "steps"),
    ],
)
def test_endless_sets_cannot_be_listed(tight, rule, kind):
    error = trouble(f"may poke: remove(occupied)\nrule far: {rule}", "poke", board="open grid")
    assert (error.kind, error.rule) == (kind, "far")


def test_the_deepest_expression_runs():
    condition = "to in empty"
    for level in range(90):
        shape = "not (to in mine or not {})" if level % 2 else "({} and to not in theirs)"
        condition = shape.format(condition)
    state = small(f"may place(to in board) when {condition}: put(disk, to)").play("a1")
    assert len(state.moves) == 8


def test_a_long_history_pickles_and_is_freed():
    state = small("may idle: remove(occupied)")
    for _ in range(25_000):
        state = state.play(state.moves[0])
    again = pickle.loads(pickle.dumps(state))
    assert again == state and hash(again) == hash(state) and len(again.history) == 25_000
    assert copy.deepcopy(state) is state


def test_errors_survive_pickling():
    error = trouble(PLACE + "var n: 0..0\nrule tally: after place: n += 1", "a1")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


def test_threads_share_a_game_safely():
    def history(game, seed):
        return random_states(game.start(), random.Random(seed), 40)[-1].history

    shared = load("djambi")
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(history, [shared] * 4, range(4)))
    assert together == [history(bundled("djambi"), seed) for seed in range(4)]
