import random

import pytest
from playing import bundled, names, played, small

from ruleboard.interpreter import (
    AmbiguousMoveError,
    IllegalMoveError,
    MoveError,
    UnreadableMoveError,
    load,
)

CHAIN = "put(white disk, {c4, a5})\nput(black disk, {c3, d2, a1})"


def chain():
    return load("alquerques", position=CHAIN).start()


@pytest.mark.parametrize(
    "text",
    [
        "step b2 c3",
        "STEP B2 C3",
        "b2-c3",
        "b2 c3",
        "b2xc3",
        " b2 - c3 ",
        "b2\xa0c3",
        "b2–c3",
        "step b2-c3",
    ],
)
def test_the_ways_to_type_a_move(text):
    assert str(bundled("alquerques").start().play(text).move) == "step b2 c3"


@pytest.mark.parametrize(
    "text",
    [
        "c4xc2xe2",
        "c4 c2 e2",
        "jump c4 c2 e2",
        "jump c4 c2, jump c2 e2",
        "c4xc2 c2xe2",
        "C4 × C2 × E2",
    ],
)
def test_a_chain_plays_every_jump(text):
    state = chain().play(text)
    assert [str(move) for move in state.history] == ["jump c4 c2", "jump c2 e2"]
    assert (state.mover, state.turn, state.previous.turn) == ("black", 1, 0)


@pytest.mark.parametrize("text", ["e2", "jump e2", "xe2", "c2xe2"])
def test_a_fixed_choice_may_be_left_out(text):
    assert str(chain().play("c4xc2").play(text).move) == "jump c2 e2"


def test_a_chain_neither_stops_early_nor_switches_piece():
    state = load("alquerques", position=CHAIN + "\nput(black disk, b5)").start().play("c4xc2")
    assert (state.mover, names(state)) == ("white", ["jump c2 e2"])
    for text in ("stop", "a5xc5", "a5-a4"):
        with pytest.raises(IllegalMoveError, match=r"jump \(from c2\)"):
            state.play(text)


def test_a_chain_ends_on_crowning():
    position = "put(black man, 22)\nput(white man, {26, 27})"
    state = load("english_draughts", position=position).start()
    assert state.play("22x31").mover == "white"
    with pytest.raises(IllegalMoveError, match="no further move after 'jump 22 31'"):
        state.play("22x31x24")


def test_two_chains_between_the_same_points_have_two_notations():
    position = "put(black man, 2)\nput(white man, {6, 7, 14, 15, 32})"
    state = load("english_draughts", position=position).start()
    assert state.play("2x9x18") != state.play("2x11x18")
    with pytest.raises(AmbiguousMoveError) as caught:
        state.play("2x18")
    assert set(caught.value.candidates) == {"jump 2 9 jump 9 18", "jump 2 11 jump 11 18"}


def test_numbered_points():
    assert str(bundled("english_draughts").start().play("11-15").move) == "step 11 15"


def test_the_canonical_form_survives_the_separators():
    state = bundled("lava").start().play("lay 0,0 u")
    assert str(state.play("lay -1,0 x").move) == "lay -1,0 x"
    assert str(state.play("−1,0 X").move) == "lay -1,0 x"


def test_a_turn_of_two_actions_on_one_line():
    state = bundled("cul_de_sac").start().play("d4-d6 e5 horizontal")
    assert [str(move) for move in state.history] == ["walk d4 d6", "wall e5 horizontal"]


def test_both_spellings():
    state = small("enum spot: centre, rim\nmay pick_disk(where_to in spots): draw")
    assert str(state.play("Pick_Disc center").move) == "pick_disk centre"


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("jmup b2 d4", "did you mean 'jump'"),
        ("b2-z9", "no point 'z9'"),
        ("stepb2 c3", "did you mean 'step b2'"),
        ("step b2", "step FROM TO"),
        ("", "nothing was given"),
        ("\x1b[2J", "cannot read"),
        ("a1-" * 10_000, "20,000 characters"),
    ],
    ids=range(7),
)
def test_unreadable(text, says):
    with pytest.raises(UnreadableMoveError, match=says) as caught:
        bundled("alquerques").start().play(text)
    assert "\x1b" not in str(caught.value)


@pytest.mark.parametrize(
    ("moves", "rule", "says"),
    [
        (["b2-c3", "b3-b2"], "duty", "jump d4 b2"),
        (["b4-c3"], "walk", "does not cover it"),
        (["step a1 a2"], "step", "a2 will not do: to step, the destination must be an empty point"),
        (["step c3 c4"], "step", "c3 will not do: to step, the starting point must hold a disk"),
        (["huff a5"], "huff", "nothing calls on you to huff"),
    ],
)
def test_illegal(moves, rule, says):
    with pytest.raises(IllegalMoveError, match=says) as caught:
        played(bundled("alquerques").start(), *moves)
    assert caught.value.rule == rule


def test_a_move_object_is_checked_too():
    start = bundled("alquerques").start()
    with pytest.raises(IllegalMoveError):
        start.play(start.moves[0]).play(start.moves[0])
    assert load("alquerques").start().play(start.moves[0]) == start.play(start.moves[0])


def test_no_move_after_the_end():
    state = load("alquerques", position="put(white disk, a1)\nput(black disk, a2)").start()
    with pytest.raises(IllegalMoveError, match="the game is over: white wins"):
        played(state, "a1xa3", "a3-a4")


def test_ambiguous():
    state = small("may mark(at in empty): put(disk, at)\nmay dig(at in empty): draw")
    with pytest.raises(AmbiguousMoveError) as caught:
        state.play("b2")
    assert caught.value.candidates == ("mark b2", "dig b2")


def test_any_text_gives_a_move_or_a_move_error():
    rng = random.Random(5)
    bits = [
        "jump",
        "step",
        "huff",
        "stop",
        "c4",
        "c2",
        "e2",
        "a1",
        "-",
        "x",
        " ",
        " ",
        ",",
        "7",
        ":",
    ]
    outcomes = set()
    for state in (chain(), chain().play("c4xc2")):
        for _ in range(1500):
            try:
                state.play("".join(rng.choices(bits, k=rng.randint(1, 6))))
                outcomes.add(None)
            except MoveError as error:
                outcomes.add(type(error))
    assert outcomes == {None, IllegalMoveError, UnreadableMoveError}
