"""The meaning of each rule form and effect, on games small enough to work out by hand."""

import pytest
from playing import bundled, names, played, small

from ruleboard.interpreter import IllegalMoveError, load, loads
from ruleboard.interpreter.engine import explain

PLACE = "rule write: may place(to in empty): put(disk, to)\n"


def test_a_game_on_a_hand_listed_graph():
    state = loads(
        """game Wheel
use actions: step, jump
board:
    point hub at 0, 0
    point peak at 0, 2
    point left at -2, -1
    point right at 2, -1
    point tail at 0, -3
    line peak hub right
    line peak left tail
players white, black
piece disk
setup: put(white disk, peak); put(black disk, left)
rule walk: may step when from in mine
rule leap: may jump when from in mine and over in theirs
rule capture: after jump: remove(over)
rule victory: win when no theirs
"""
    ).start()
    assert set(names(state)) == {"step peak hub", "jump peak tail"}
    assert state.play("peak x tail").outcome.winners == ("white",)
    assert set(names(state.play("peak-hub"))) == {"step left peak", "step left tail"}


def test_earlier_duties_narrow_first():
    state = small(PLACE + "must place when to in top_row\nmust place when to in {a1, b3, c3}")
    assert names(state) == ["place b3", "place c3"]
    state = small(PLACE + "must place when to in top_row\nmust place when to is a1")
    assert names(state) == ["place a3", "place b3", "place c3"]


def test_a_duty_leaves_stop_and_a_duty_with_no_move_is_void():
    rules = "after place when to is a1: then may place\nmust place when to is a1 or to is c3"
    state = small(PLACE + rules).play("a1")
    assert names(state) == ["place c3", "stop"]
    assert len(state.play("c3").moves) == 7


def test_always_is_judged_after_the_after_rules():
    rules = "after place when to is a1: put(disk, c3)\nrule clear: always c3 in empty"
    state = small(PLACE + rules)
    assert len(state.moves) == 7
    with pytest.raises(IllegalMoveError) as refusal:
        state.play("a1")
    assert refusal.value.rule == "clear"


def test_then_must_forbids_the_move_that_queued_it():
    state = small(
        PLACE
        + "follow-up climb(from in occupied, to in next(from, north) & empty): move(from, to)\n"
        + "rule onward: after place: then must climb(from: to)"
    )
    assert len(state.moves) == 6
    assert [each.name for each in explain(state, "place a3").objections] == ["onward"]
    assert list(state.play("a1 a2").board) == ["a2"]


def test_new_follow_ups_go_first_and_equal_ones_merge():
    state = small(
        PLACE
        + "follow-up one\nfollow-up two\nfollow-up three\n"
        + "after place: then one; then two; then one\nafter one: then three; then two"
    ).play("a1")
    order = []
    while state.turn == 0:
        order += names(state)
        state = state.play(state.moves[0])
    assert order == ["one", "three", "two"]


def test_a_failed_effect_is_illegal_in_a_body_and_ignored_in_a_rule():
    state = small(
        """
        setup: put(black disk, b1)
        may drop(to in bottom_row): put(disk, to)
        after drop: put(disk, bottom_row)
        """
    )
    assert names(state) == ["drop a1", "drop c1"]
    owners = {point: stack[0].owner for point, stack in state.play("a1").board.items()}
    assert owners == {"a1": "white", "b1": "black", "c1": "white"}


def test_supply_counts_piles_and_comes_back_on_removal():
    state = small(
        PLACE
        + "supply disk: 2\npile bag\nsetup: put(white disk, bag)\n"
        + "may burn: remove(bag)\nlose when stuck"
    ).play("a1")
    assert names(state) == ["burn"]
    assert len(state.play("burn").moves) == 8


def test_stacks_are_carried_together_or_not_at_all():
    state = small(
        """
        stacks to 2
        setup: put(white disk, {a1, b1}); put(black disk, a1)
        may shove: move(occupied, by: east)
        lose when stuck
        """
    ).play("shove")
    owners = {point: [piece.owner for piece in stack] for point, stack in state.board.items()}
    assert owners == {"b1": ["white", "black"], "c1": ["white"]}
    assert state.outcome.losers == ("black",)


def test_was_lasts_until_the_next_decision():
    state = small(PLACE + "var fresh: points\nbefore turn: fresh = occupied - was(occupied)\n"
                  "never place when to in neighbours(fresh)")  # fmt: skip
    assert set(names(played(state, "a1", "c3"))) == {
        f"place {p}" for p in ["b1", "c1", "a2", "b2", "a3"]
    }


def test_players_who_are_out_are_skipped_and_the_last_one_wins():
    state = small(PLACE + "rule trap: after place when to in top_row: lose", players="p, q, r")
    state = played(state, "a1", "a3", "b1", "c1")
    assert (state.mover, state.turn, state.outcome) == ("r", 4, None)
    outcome = state.play("b3").outcome
    assert (outcome.winners, outcome.losers, outcome.rule) == (("p",), ("q", "r"), "trap")
    assert outcome.reason.startswith('p wins, since the last opponent is out by the rule "After')


def test_a_win_ends_the_game_at_once_and_counts_the_turn():
    state = small(PLACE + "after place: win\nafter place: remove(to)").play("b2")
    assert (list(state.board), state.turn, state.mover) == (["b2"], 1, None)


def test_scores_and_a_solitaire_lost():
    state = small(PLACE + "after turn when turns == 3: most count(player) wins, ties draw")
    assert played(state, "a1", "a2", "a3").outcome.scores == {"white": 2, "black": 1}
    outcome = played(load("blast_off", {"players": 1}).start(), "a5", "a5", "a5").outcome
    assert (outcome.winners, outcome.losers) == ((), ("first",))


def test_a_goal_keeps_the_longest_chains_at_every_jump():
    position = "put(black man, {1, 12})\nput(white man, {6, 15, 14, 23, 16})"
    state = load("greedy_draughts", position=position).start()
    assert names(state) == ["jump 1 10"]
    assert names(state.play("1x10")) == ["jump 10 19"]


def test_chance_weighs_pieces_by_their_copies():
    state = small(
        """
        pile bag
        setup: put(white disk, bag); put(white disk, bag); put(black disk, bag)
        follow-up pull(one in bag): move(one, a1)
        play:
            chance: pull
            draw
        """
    )
    assert state.mover == "chance"
    odds = {state.play(move).board["a1"][0].owner: move.probability for move in state.moves}
    assert odds == pytest.approx({"white": 2 / 3, "black": 1 / 3})


def test_an_explanation_lists_what_each_rule_did():
    state = bundled("alquerques").start().play("b2-c3")
    verdict = explain(state, "d4xb2")
    assert (verdict.legal, verdict.permitted_by, verdict.duties) == (True, ("leap",), ("duty",))
    changes = {effect.name: effect.changes for effect in verdict.effects}
    assert "from d4 to b2" in changes["jump"][0]
    assert "removes" in changes["capture"][0] and "c3" in changes["capture"][0]
    assert [(o.kind, o.name) for o in explain(state, "b3-b2").objections] == [("must", "duty")]


def test_an_explanation_gives_every_rule_that_forbids():
    rules = "rule one: never place when to is a1\nrule two: never place when to in bottom_row"
    verdict = explain(small(PLACE + rules), "a1")
    assert [objection.name for objection in verdict.objections] == ["one", "two"]
    assert verdict.permitted_by == ("write",)


# `nowhere`, `nobody` and `zero` are variables, so that nothing is worked out before play.
ODD = """
var nowhere: point = none
var nobody: player = none
var zero: 0..9 = 0
var unset: 0..9 = none
var corner: point = a1
var marks per 1..2: 0..9 = 4
table prices per 1..2: 5, 6
pile bag
piece stone unowned with heavy: bool
setup: put(white disk, a1); put(stone, b1)
"""


@pytest.mark.parametrize(
    "condition",
    [
        "unset + 1 is none and 1 / zero is none and 1 % zero is none",
        "(zero - 7) / 2 == 0 - 4 and (zero - 7) % 2 == 1 and 7 % (zero - 2) == 0 - 1",
        "not unset == unset and not unset < 3 and not unset >= 3 and unset is not 3",
        "nowhere not in board and no {nowhere} and count({nowhere, corner}) == 1",
        "zero - 1 not in 0..3",
        "next(corner, south) is none and next(nowhere, north) is none",
        "point(zero, 1) is none and point(unset, 1) is none and nowhere.x is none",
        "direction(corner, b3) is none and direction(corner, corner) is none",
        "distance(corner, nowhere) is none and distance(corner, c3) == 4",
        "top(c3) is none and top(bag) is none and top(nowhere) is none",
        "owner(b1) is none and not a1.heavy and not c3.heavy",
        "height(nowhere) == 0 and count(bag) == 0 and no rays(nowhere)",
        "marks[zero] is none and marks[unset] is none and marks[zero + 1] == 4",
        "prices[zero] is none and prices[zero + 2] == 6",
        "sum(p.x for p in black) == 0 and max(p.x for p in black) is none",
        "sum(prices[p.x - 1] for p in occupied) == 5",
        "min(prices[p.x - 1] for p in occupied) == 5",
        "not (some p in black: p is a1) and (every p in black: p is a1)",
        "(first p in black by most p.x) is none and only(occupied) is none",
        "no occupied & nobody",
    ],
)
def test_odd_input_to_expressions(condition):
    assert names(small(f"{ODD}may test when {condition}: draw\nlose when stuck")) == ["test"]


@pytest.mark.parametrize(
    ("effect", "legal"),
    [
        ("remove(black)", True),
        ("put(disk, black)", True),
        ("move(corner, corner)", True),
        ("corner.heavy = yes", True),
        ("remove(nowhere)", False),
        ("put(disk, nowhere)", False),
        ("put(top(c3), c2)", False),
        ("move(corner, nowhere)", False),
        ("move(corner, b1)", False),
        ("move(c3, c2)", False),
        ("move(top(a1), bag, c3)", False),
        ("c3.kind = stone", False),
        ("marks[zero] = 1", False),
        ("move(occupied, by: west)", False),
    ],
)
def test_odd_input_to_effects(effect, legal):
    state = small(f"{ODD}may test: {effect}\nmay idle: draw")
    assert ("test" in names(state)) == legal
    lenient = small(f"{ODD}may idle: zero = 0\nafter idle: {effect}").play("idle")
    assert lenient.board == state.board


@pytest.mark.parametrize(
    "condition",
    [
        "point(5, 5) in empty and point(0, 0) not in empty",
        "neighbours(empty) == cells and cells - empty == occupied",
        "next(empty, north) == cells - next(occupied, north)",
        "(empty | occupied) == cells and no empty & occupied",
        "count(neighbours(occupied) & empty) == 6",
        "count(rays(point(0, 0), east, occupied)) == 2",
        "count(spread(point(0, 0), occupied for d in orthogonal)) == 8",
    ],
)
def test_endless_sets_on_an_open_board(condition):
    setup = "setup: put(white disk, {point(0, 0), point(1, 0)})\n"
    state = small(f"{setup}may test when {condition}: draw\nlose when stuck", board="open grid")
    assert names(state) == ["test"]
