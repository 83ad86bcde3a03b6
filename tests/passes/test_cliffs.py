"""One innocent line costs little. The work is counted here, and timed in tests/benchmarks."""

import pytest
from lockstep import lockstep

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.walk import walk
from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import compile_game
from ruleboard.interpreter.native.layout import MemoryLayout
from ruleboard.interpreter.native.planning.groups import Planner

SIDESTEP = """game Sidestep
board: hex grid 9 x 9 where x + y > 5 and x + y < 15
players black, white
piece marble
setup: put(black marble, {{e1, f1, g1, e2}}); put(white marble, {{c9, d9, e9}})
action sidestep(from in mine, to in rays(from, axes, mine) & mine, way in directions):
    require {}
    move(from | to | between(from, to), by: way)
may sidestep
lose when stuck
"""


@pytest.mark.parametrize(
    ("test", "loops"),
    [
        ("way not in {direction(from, to), direction(to, from)}", 0),
        ("distance(from, to) != count(mine) - 2", 0),
        ("distance(next(from, way), to) < distance(next(to, way), from) + 1", 1),
    ],
)
def test_a_test_of_three_choices_never_loops_over_the_board(test, loops):
    game = loads(SIDESTEP.format(test))
    [group] = Planner(MemoryLayout(game.core)).groups((0, (False,) * 3))
    found = [node for node in walk(group.members) if isinstance(node, x.Filter)]
    assert len(found) == loops
    assert not any(isinstance(loop.set, x.Const) for loop in found)
    lockstep(compile_game(game, optimise=False), seed=1, moves=4)


@pytest.mark.parametrize("ends", ["to, last.to", "last.to, to"])
def test_distance_searches_from_the_point_that_stays_the_same(ends):
    game = loads(
        "game Near\nboard: grid 60 x 60\nplayers one, two\npiece stone\n"
        f"may place(to in empty): put(stone, to)\nnever place when distance({ends}) > 3\n"
    )
    assert len(game.start().play("place ad30").moves) == 4 + 8 + 12
    assert game.core.board._distances.visited <= 2 * 60 * 60


def test_distances_go_round_holes_and_not_over_gaps():
    board = loads(
        "game Holes\nboard: grid 5 x 3 where x != 4 and (x != 2 or y == 3)\nplayers one, two\n"
    ).core.board
    for start, end, steps in [
        ("a1", "c1", 6),
        ("c1", "a2", 5),
        ("a1", "e1", None),
        ("e1", "e1", 0),
    ]:
        ends = board.find(start), board.find(end)
        assert board.distance(*ends) == board.distance(*ends[::-1]) == steps


def test_shapes_are_not_tried_one_placing_at_a_time():
    [group] = Planner(MemoryLayout(load("pentominoes").core)).groups((0, (False,)))
    assert not any(isinstance(node, x.Filter) for node in walk(group.members))
