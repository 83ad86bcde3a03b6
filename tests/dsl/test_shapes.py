"""Shapes and their placings, against counts that are made another way."""

import random
from collections import Counter
from functools import cache
from itertools import product

import pytest
from lockstep import lockstep

from ruleboard.interpreter import (
    AmbiguousMoveError,
    GameFileError,
    UnreadableMoveError,
    load,
    loads,
)
from ruleboard.interpreter.native import compile_game

GAME = """\
game Tiles
board: {board}
players one, two
shapes{freedoms}:
{rows}
piece tile with shape
rule laying: may lay(place in placings(shapes)): put(tile, place)
rule blocked: lose when stuck
"""


def tiles(*rows, board="grid 4 x 4", freedoms=" with rotations, reflections", more=""):
    drawn = "\n".join(f"    | {row} |" for row in rows)
    return loads(GAME.format(board=board, freedoms=freedoms, rows=drawn) + more)


def connected(cells, size):
    """Every connected set of so many cells, grown a cell at a time with no notion of a shape."""
    found = {frozenset([cell]) for cell in cells}
    for _ in range(size - 1):
        found = {
            group | {near}
            for group in found
            for x, y in group
            for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
            if near in cells and near not in group
        }
    return found


def cells_of(move):
    return frozenset((ord(name[0]) - 96, int(name[1:])) for name in move.points)


@cache
def congruent(cells):
    """The same for two sets of cells just when one is a turn or a reflection of the other."""
    images = (
        sorted((a * x, b * y)[::order] for x, y in cells)
        for a, b, order in product((1, -1), repeat=3)
    )
    return min(tuple((x - image[0][0], y - image[0][1]) for x, y in image) for image in images)


def test_the_pentominoes_lie_once_on_every_five_connected_free_squares():
    state, rng = load("pentominoes").start(), random.Random(1)
    fits = connected({(x, y) for x in range(1, 9) for y in range(1, 9)}, 5)
    assert (len(fits), len(set(map(congruent, fits)))) == (2308, 12)
    while fits:
        assert Counter(map(cells_of, state.moves)) == Counter(fits)
        state = state.play(move := rng.choice(state.moves))
        laid = cells_of(move)
        fits = {fit for fit in fits if not fit & laid and congruent(fit) != congruent(laid)}
    assert state.outcome.rule == "blocked"


@pytest.mark.parametrize(
    ("freedoms", "poses"),
    [
        ("", 1),
        (" with reflections", 2),
        (" with rotations", 4),
        (" with rotations, reflections", 8),
    ],
)
def test_a_shape_turns_and_flips_only_if_it_may(freedoms, poses):
    # Each pose of a shape that is 3 by 2 has 2 times 3 places on a board of 4 by 4.
    assert len(tiles("l l l", "l . .", freedoms=freedoms).start().moves) == 6 * poses


def test_shapes_of_hexagons_turn_six_ways():
    game = tiles("i i i . t . . v .", ". . . . t t . . .", board="hex grid 4 x 4")
    found = Counter(move.choices["place"][0] for move in game.start().moves)
    # A rhombus of side 4 has 8 + 8 + 4 lines of three, and 9 triangles each way up.
    assert found == {"i": 20, "t": 18, "v": 16}


@pytest.mark.parametrize(
    "text", ["lay l:a1:b1:a2", "a1 a2 b1", "B1-A1-A2", "l a2 b1 a1", "lay a2xa1xb1", "a2:b1:a1"]
)
def test_a_placing_is_typed_as_its_points_in_any_order(text):
    state = tiles("d d . l . . p p", ". . . l l . p p").start()
    assert str(state.play(text).move) == "lay l:a1:b1:a2"


def test_a_few_points_do_if_they_leave_no_doubt():
    state = tiles("d d . l . . p p", ". . . l l . p p").start()
    assert str(state.play("p a1").move) == "lay p:a1:b1:a2:b2"
    assert str(state.play("a1 b1").move) == "lay d:a1:b1"
    with pytest.raises(AmbiguousMoveError) as raised:
        state.play("d a1")
    assert sorted(raised.value.candidates) == ["lay d:a1:a2", "lay d:a1:b1"]
    with pytest.raises(UnreadableMoveError):
        state.play("a1 d4")


def test_a_placing_serves_as_its_points():
    rules = "region low where y < 3\nlay only when place in low and a1 in place\n"
    state = tiles("i i i . d d", more=rules).start()
    assert {move.choices["place"] for move in state.moves} == {"d:a1:b1", "d:a1:a2", "i:a1:b1:c1"}
    assert state.play("a1 a2").board["a2"][0].label == "one:tile:d"


def test_sets_of_thousands_of_placings_compile():
    more = """\
var early: placing
after lay: early = first p in placings(place.shape) - {place}
never lay when place is early
"""
    game = tiles("l l l . n n .", "l . . . . n n", board="grid 21 x 21", more=more)
    assert len(game.start().moves) == 12 * 19 * 20
    lockstep(compile_game(game, optimise=False), seed=1, moves=3)


@pytest.mark.parametrize(
    ("rows", "change", "message"),
    [
        (["i i i i i"], {}, "the shape 'i' fits nowhere on the board"),
        (["3 3"], {}, "'3' cannot name a shape"),
        ([". ."], {}, "no shape is drawn here"),
        (["d d"], {"freedoms": " with flips"}, "shapes cannot have 'flips'"),
        (["d d"], {"board": "open grid"}, "a shape needs a board with edges"),
        (["d d"], {"board": "line a1 b1 c1"}, "a shape needs a grid to lie on"),
        (["d d"], {"more": "shapes:\n    | d |"}, "'d' is already a shape"),
        (["l l l", "l . ."], {"board": "grid 100 x 100"}, "limit of 50,000 placings"),
    ],
)
def test_a_faulty_shape_is_named(rows, change, message):
    with pytest.raises(GameFileError, match=message):
        tiles(*rows, **change)


def test_a_shape_crosses_the_seam_of_a_board_that_wraps():
    game = tiles("d d . i i i", board="\n    grid 3 x 2\n    wraps horizontal")
    # Three dominoes round each of two rings and three between them; each ring is one tromino.
    assert Counter(move.choices["place"][0] for move in game.start().moves) == {"d": 9, "i": 2}
