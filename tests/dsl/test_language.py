from pathlib import Path

import pytest

from ruleboard.dsl.lower import lower_example
from ruleboard.dsl.rulebook import open_rulebook, read_rulebook
from ruleboard.interpreter import loads
from ruleboard.interpreter.engine import run_example

BOOK = open_rulebook(Path(__file__).with_name("language.game"))


@pytest.mark.parametrize("example", BOOK.examples, ids=lambda example: example.title)
def test_the_example_holds(example):
    failure = run_example(lower_example(BOOK, example)).failure
    assert failure is None, (failure.expected, failure.found)


def moves(text, *played):
    state = loads(text).start()
    for move in played:
        state = state.play(move)
    return sorted(map(str, state.moves))


def test_replace_keeps_a_rule_s_place():
    game = loads("game V extends alquerques\nrule extra: may step\nreplace walk: may step")
    names = [rule.name for rule in game.core.rules]
    assert (names[0], names[-1]) == ("walk", "extra")


def test_going_straight_on_follows_a_bent_line_and_a_ring():
    text = """game Ring
use actions: jump
board:
    point hub at 0, 0
    point n at 0, 2
    point e at 2, 0
    point s at 0, -2
    point w at -2, 0
    line n e s w n
    line n hub s
players a, b
piece disk
setup: put(disk, {w, n, hub})
may jump
"""
    assert moves(text) == ["jump n s", "jump w e"]


def test_any_leaves_out_actions_without_the_choice():
    text = "game V extends alquerques\nuse actions: pass\nmay pass\nany only when to is a1"
    assert moves(text) == ["pass"]


def test_a_choice_that_an_action_lacks_is_none_there():
    text = "game V extends alquerques\nuse actions: pass\nmay pass\nstep or pass only when to is c3"
    assert "pass" not in moves(text)


def test_a_library_keeps_its_own_meaning_of_a_name_that_the_game_redefines():
    assert len(moves("game V extends alquerques\ndef empty = {a1}")) == 4


def test_the_sides_and_corners_of_a_grid_are_points():
    text = (
        "game W\nboard: grid 2 x 1 with sides, corners\nplayers a, b\npiece wall\n"
        "may build(at in touching(a1, orthogonal) & touching(b1) | touching(a1, northeast))"
    )
    assert moves(text) == ["build a1e", "build a1ne"]


def test_a_line_may_be_as_long_as_the_board():
    text = "game V extends hex\nsetup: put(white, row(a2) - k2)\nmay pick(at in in_line(white, 10))"
    assert sum(move.startswith("pick") for move in moves(text)) == 10


def test_a_name_may_be_spelt_like_a_keyword():
    text = (
        "game G\nboard: grid 1 x 2\nplayers only, first\npiece piece\n"
        "may draw(to in empty): put(piece, to)\ndraw only when to is a2 and mover is not first"
    )
    assert moves(text) == ["draw a2"]


@pytest.mark.parametrize(
    ("condition", "holds"),
    [
        ("black == {a1, c1}", True),
        ("{a1, c1} == black", True),
        ("black == {a1}", False),
        ("{a1} == black", False),
        ("black == {a1, b1, c1}", False),
        ("{a1} == disk", False),
        ("a1 == {a1, c1}", False),
        ("black != {a1}", True),
        ("white == {}", True),
        ("1 == (1 if no white\n        else 2)", True),
    ],
)
def test_equality_with_a_set_is_exact(condition, holds):
    text = "game V extends alquerques\nsetup: put(black, {a1, c1})\nmay wait()\n"
    assert bool(moves(f"{text}may probe() when {condition}")[1:]) == holds


def test_a_line_may_break_before_else():
    text = "game V extends tic_tac_toe\ndef spot = a1 if turns == 0\n    else b1\n"
    assert moves(text + "place only when to is spot") == ["place a1"]


def test_a_bare_kind_takes_the_mover_s_own_piece_from_a_pile():
    text = (
        "game V extends tic_tac_toe\npile box\nsetup: put(cross, box); put(nought, box)\n"
        "may enter(to in empty): move(mark, box, to)"
    )
    state = loads(text, position="setup\nmover = nought").start().play("enter a1")
    assert state.board["a1"][0].owner == "nought"


def test_a_choice_with_one_possible_value_may_be_left_out():
    text = "game G\nuse actions: place\nboard: grid 2 x 2\nplayers a, b\npiece stone\nmay place"
    assert str(loads(text).start().play("a1").move) == "place stone a1"


def test_a_forced_pass_does_not_hide_why_a_move_is_illegal():
    text = (
        "game V extends tic_tac_toe\nfollow-up pass\nreplace full: when stuck: then pass\n"
        'rule ban: never place\nexample "one line": illegal a1 by ban'
    )
    book = read_rulebook(text)
    assert run_example(lower_example(book, book.examples[0])).failure is None
