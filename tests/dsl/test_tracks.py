"""Tracks, against walking along a list one step at a time."""

import random

import pytest
from lockstep import lockstep
from playing import entry

from ruleboard.interpreter import GameFileError, loads
from ruleboard.interpreter.native import compile_game

WALKS = {"one": ["a1", "b1", "c1", "c2", "b2"], "two": ["c2", "b2", "a2", "a1"]}
"""The first is a ring, and the second has ends."""
POINTS = ["a1", "b1", "c1", "a2", "b2", "c2"]
GAME = """\
game Walks
board: grid 3 x 2
players one, two
track way per player:
    one: a1..c1, c1..c2, b2, a1
    two: c2..a2, a1
var seeds per point: 0..99
var on: point
var back: point
var place: 0..9
var passed: points
may go(from in board, n in 0..12, skip in board):
    on = ahead(from, n, skipping: skip)
    back = behind(from, n)
    place = progress(from)
    passed = stretch(from, skip)
    for each p in board: seeds[p] = 0
    seeds[from] = n
    sow(seeds[from], skipping: skip)
"""


def visited(player, start, count, skip=None, way=1):
    walk = WALKS[player]
    at, found = walk.index(start), []
    while len(found) < count:
        at += way
        if player == "two" and not 0 <= at < len(walk):
            return found + ["none"] * (count - len(found))
        found += [walk[at % len(walk)]] * (walk[at % len(walk)] != skip)
    return found


def test_going_along_and_sowing():
    state, rng = loads(GAME).start(), random.Random(1)
    for _ in range(400):
        player, walk = state.mover, WALKS[state.mover]
        start, count, skip = rng.choice(POINTS), rng.randrange(13), rng.choice(POINTS)
        state = state.play(f"go {start} {count} {skip}")
        got = {name: entry(state, name) for name in ("on", "back", "place", "passed")}
        seeds = [int(entry(state, "seeds", point)) for point in POINTS]
        if start not in walk:
            assert (got["on"], got["back"], got["place"]) == ("none",) * 3
            assert seeds == [count * (point == start) for point in POINTS]
            continue
        dropped = visited(player, start, count, skip)
        assert got["on"] == [start, *dropped][-1]
        assert got["back"] == [start, *visited(player, start, count, way=-1)][-1]
        assert got["place"] == str(walk.index(start) + 1)
        assert seeds == [dropped.count(point) for point in POINTS]
        onward = [start, *visited(player, start, len(walk))]
        assert set(got["passed"].split()) == set(
            onward[: onward.index(skip) + 1] if skip in onward else ()
        )


def test_the_compiler_agrees():
    lockstep(compile_game(loads(GAME), optimise=False), seed=1, moves=8)


def test_numbered_points_run_by_their_numbers():
    text = """\
game Numbers
board:
    grid 3 x 2
    names 1..6 from top left
players solo
track down: 6..2
may go(from in down, to in ahead(from, 2) | ahead({nth(5)}, 0))
"""
    moves = {" ".join(move.points) for move in loads(text).start().moves}
    assert moves == {"6 4", "5 3", "4 2", "6 2", "5 2", "3 2", "2 2"}


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("track t: a1..c2", "these points do not lie in a straight line"),
        ("track t: a1..c1, b1", "this track comes to b1 twice"),
        ("track t: a1, z9", "no point is called 'z9'"),
        ("track t per player: a1, b1", "it is not clear whose track this is"),
        ("track t per 1..2:\n    1: a1", "only players can each have their own track"),
        ("track t: a1, b1\ntrack u: a2\nmay go(to in ahead(a1))", "this game has several tracks"),
        ("track t: a1, b1\nmay go: sow(a1)", "'sow' takes a number that is kept for a point"),
        ("may go(to in ahead(a1))", "it comes with a 'track' declaration"),
    ],
)
def test_a_faulty_track_is_named(lines, message):
    with pytest.raises(GameFileError, match=message):
        loads(f"game Bad\nboard: grid 3 x 2\nplayers one, two\n{lines}\n")


def test_a_track_that_only_an_absent_player_has_leads_nowhere():
    game = loads(
        "game Alone\nboard: grid 3 x 1\noption players: 1..2 = 1\nplayers one, two\n"
        "track t per player:\n    two: a1..c1\nmay go(from in board) when ahead(from) is none\n"
    )
    assert len(game.start().moves) == 3


def test_a_run_does_not_go_round_the_back_of_a_board_that_wraps():
    text = (
        "game Ring\nboard:\n    grid 4 x 1\n    wraps horizontal\nplayers solo\ntrack t: a1..d1\n"
    )
    assert len(loads(text + "may go(to in t)").start().moves) == 4
