"""The position key, on play that comes round again."""

from playing import played

from ruleboard.dsl.core.identity import PositionKey
from ruleboard.interpreter import loads

SHUFFLE = """\
game Shuffle
board: grid 3 x 2
players white, black
piece disk
var tolls: 0..9
setup:
    put(white disk, a1)
    put(black disk, a2)
rule walking: may walk(from in mine, to in empty): move(from, to)
rule resting: may rest(at in mine): move(at, at)
rule paying: may pay(at in mine): tolls = tolls + 1
rule tired: draw when last walk.to == c1 and turns == 50
"""
START = loads(SHUFFLE).start()


def key(state, **how):
    variables, now = state.game.core.variables, state.snapshot()
    values = [now.variables.get((at, ()), each.initial) for at, each in enumerate(variables)]
    return PositionKey(variables).of(now.stacks, now.piles, values, **how)


def test_a_position_comes_round_again_though_the_state_does_not():
    again = played(START, "walk a1 b1", "walk a2 b2", "walk b1 a1", "walk b2 a2")
    assert key(again) == key(START)
    assert again != START


def test_the_mover_counts_only_when_asked_for():
    passed = START.play("rest a1")
    assert key(passed) != key(START)
    assert key(passed, mover=False) == key(START, mover=False)


def test_pieces_and_declared_variables_count():
    moves = ("rest a1", "pay a1", "walk a1 b1")
    assert len({key(START.play(move), mover=False) for move in moves}) == len(moves)
