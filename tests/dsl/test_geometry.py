"""Leaps, rides and boards that wrap, against coordinates worked out here."""

from itertools import product

import pytest
from lockstep import lockstep
from playing import small

from ruleboard.dsl.errors import GameFileError
from ruleboard.interpreter.drawing import to_svg, to_text
from ruleboard.interpreter.native import compile_game

WRAPPED = "\n    grid {}\n    lines all\n    wraps {}"


def reached(where, board, pieces="c3", **more):
    rules = f"""
        setup: put(white, {{{pieces}}})
        may go(to in {where}): remove(to & occupied); put(disk, to)
        draw when stuck
    """
    return {move.choices["to"] for move in small(rules, board=board, **more).moves}


def name(x, y):
    return f"{'abcdefg'[x - 1]}{y}"


@pytest.mark.parametrize("wraps", ["", "horizontal", "horizontal, vertical"])
@pytest.mark.parametrize(("ahead", "aside"), [(1, 2), (2, 0)])
def test_leaps_and_rides_land_where_the_offsets_say(wraps, ahead, aside):
    board = WRAPPED.format("7 x 6", wraps) if wraps else "grid 7 x 6"
    blockers, leaps, rides = {"b2", "d3", "d6", "f4"}, set(), set()
    for (a, b), east, north in product([(ahead, aside), (aside, ahead)], (1, -1), (1, -1)):
        for times in range(1, 50):
            x, y = 2 + times * a * east, 2 + times * b * north
            x, y = (x - 1) % 7 + 1 if wraps else x, (y - 1) % 6 + 1 if "vertical" in wraps else y
            if not (1 <= x <= 7 and 1 <= y <= 6):
                break
            rides.add(name(x, y))
            leaps |= {name(x, y)} if times == 1 else set()
            if name(x, y) in blockers:
                break
    pieces = ", ".join(blockers)
    assert reached(f"leaps(b2, {ahead}, {aside})", board, pieces) == leaps
    assert reached(f"rides(occupied & b2, {ahead}, {aside})", board, pieces) == rides


def test_a_leap_crosses_a_gap_and_can_be_kept_to_one_direction():
    assert reached("leaps(a1, 2, 1)", "grid 3 x 3 where x + y != 3") == {"b3", "c2"}
    assert reached("leaps(c3, 2, 1, facing(mover))", "grid 5 x 5") == {"b5", "d5"}
    assert reached("rides(a1, 1, 0, north, through: a2)", "grid 5 x 5") == {"a2", "a3"}


def test_leaps_on_hexagons_and_on_an_open_grid():
    # The twelve cells three steps away that lie on no line through the start.
    ring = "at_distance(d4, 3) - rays(d4, through: board)"
    assert reached("leaps(d4, 2, 1)", "hex grid 7 x 7") == reached(ring, "hex grid 7 x 7")
    assert len(reached(ring, "hex grid 7 x 7")) == 12
    found = reached("leaps(occupied, 2, 1, east)", "open grid", "point(0, 0)")
    assert found == {"2,1", "2,-1"}


def test_steps_may_turn_unless_they_are_straight():
    assert len(reached("next(c3, orthogonal, 2)", "grid 5 x 5")) == 9
    assert reached("straight(c3, orthogonal, 2)", "grid 5 x 5") == {"a3", "c1", "c5", "e3"}


def test_a_cylinder_has_no_side_edges_and_directions_take_the_short_way():
    board = WRAPPED.format("5 x 3", "horizontal")
    assert reached("neighbours(a1)", board) == {"e1", "b1", "e2", "a2", "b2"}
    assert reached("edge & row(a2)", board) == set()
    assert reached("between(b2, e2)", board) == {"a2"}
    assert reached("at_distance(a1, 2) & row(a1)", board) == {"c1", "d1"}


def test_a_torus_compiles_and_is_drawn_with_arrows_and_no_line_across():
    rules = """
        setup: put(white, a1); put(black, c3)
        may go(from in mine, to in (rays(from) | leaps(from, 2, 1)) & empty): move(from, to)
        look board: style = lines
    """
    state = small(rules, board=WRAPPED.format("4 x 3", "horizontal, vertical"))
    lockstep(compile_game(state.game, optimise=False), seed=1, moves=20)
    assert [to_text(state, board_only=True).count(arrow) for arrow in "<>^v"] == [3, 3, 4, 4]
    assert to_svg(state).count('class="seam"') == 14
    lines = to_svg(state).split('class="lines"')[0].rsplit("<path", 1)[1]
    assert lines.count("M") == 9 + 8 + 12


@pytest.mark.parametrize(
    ("where", "board", "message"),
    [
        ("a1", WRAPPED.format("4 x 4", "diagonal"), "cannot wrap 'diagonal'"),
        ("a1", WRAPPED.format("2 x 4", "horizontal"), "three points across"),
        ("a1", WRAPPED.format("4 x 4 with sides", "vertical"), "plain cells"),
        ("occupied", "\n    open grid\n    wraps vertical", "no edges to join"),
        ("leaps(c3, 0, 0)", "grid 4 x 4", "goes nowhere"),
        ("leaps(c3, 2, 1)", "line a1 b2 c3", "needs a grid"),
        ("rides(c3, 1, 0)", "grid 99 x 3", "limit of 64 leaps"),
    ],
)
def test_what_cannot_be_done_is_said(where, board, message):
    with pytest.raises(GameFileError, match=message):
        reached(where, board)


def test_the_new_words_are_still_free_as_names():
    rules = """
        enum hand: straight, wraps
        var leaps: hand = wraps
        def rides(n) = n + 1
        may deal: leaps = straight
        win when leaps is straight and rides(1) == 2
    """
    assert small(rules).play("deal").outcome.winners == ("white",)


def test_a_kind_or_an_attribute_keeps_a_name_that_is_now_a_function():
    rules = """
        piece leaps with rides: 0..3, straight: bool
        may drop_one: put(leaps(2, yes), a1)
        win when rides(a1) == 2 and straight(a1) and a1.rides == 2
    """
    assert small(rules).play("drop_one").outcome.winners == ("white",)
