"""Corners of the core form that no bundled game reaches mean the same in machine code."""

import pytest
from lockstep import follow_playout, lockstep

from ruleboard.interpreter import loads
from ruleboard.interpreter.engine import StuckError
from ruleboard.interpreter.native import compile_game

GAMES = {
    "numbers": """
board: grid 4 x 4
players one, two, three
piece disk
var a: -400..400 = 0
var b: -400..400 = none
var seen: set of 0..150
var marks per point: -3..3 = none
var score per player, 2..5: 0..1000 = 1
may pick(n in 0..130, m in {0, 3, 5}) when n not in seen and n % 9 == m:
    a = (60 - n) / (m - 3)
    b = (n - 70) % (4 - m)
    seen = seen | {n}
after pick: score[mover, m] = min(n, 100) + count(seen)
after pick: marks[point(n % 6, m)] = max(-3, min(3, b))
may note(at in board) when marks[at] < 1 or marks[at] is none and at.x == a % 4: put(disk, at)
after note: a = sum(marks[p] for p in board); b = min(marks[p] for p in occupied)
lose when count(mine) > 2
draw when stuck
""",
    "piles": """
board:
    grid 3 x 3
    lines orthogonal
players one, two
piece card with value: 1..4, bent: bool
piece token unowned
supply token: 3
stacks to 3
pile tray
pile hand per player
setup: for each v in 1..4: put(card(value: v), tray)
may take(c in tray): move(c, hand[mover])
may lay(c in hand[mover], to in board): move(c, to)
may spill(to in board): move(tray, to)
may scatter(to in board): for each p in neighbours(to): move(hand[mover], p)
may sweep(at in occupied): move(row(at) & occupied, tray)
may bend: tray.bent = yes
may raise(at in occupied): at.value = at.value + 1
may mint(at in board): put(token, at)
may melt(at in occupied): at.kind = token
after mint: put(token, hand[opponent]); tray.kind = card
after sweep: move(tray, a1)
never take when count(pieces(board) & token) > 2 and top(tray) is token
draw when stuck
""",
    "a ring": """
board:
    point p at 0, 0
    point q at 1, 0
    point r at 2, 1
    point s at 1, 2
    point t at 0, 2
    point hub at 1, 1
    line p q r s t p
    line q hub s
use actions: slide, jump
players one, two
piece disk
setup: put(one disk, p); put(two disk, r)
may slide when from in mine
may jump when distance(from, to) <= 2
may beam(to in rays(occupied) & empty) when count(occupied) < 4: put(disk, to)
may cut(at in reach(mine, occupied) & theirs): remove(at)
lose when stuck
""",
    "groups that grow and shrink": """
board:
    grid 4 x 4
    lines orthogonal
use actions: step
players one, two
piece disk
var touches: 0..1000 = 0
may place(to in empty): put(disk, to)
may step when from in mine
after any:
    let group = reach(to, mine)
    if some group & far_row and no group & first_column: touches += 1
never step when some reach(from, occupied) & top_row & last_column
after place when some reach(to, occupied) & bottom_row: remove(neighbours(to) & theirs)
draw when stuck
""",
    "a wide board": """
board:
    grid 19 x 17
    lines orthogonal, diagonal
use actions: slide, step
players one, two
piece disk
setup: put(one disk, {a1, j9, s17}); put(two disk, {s1, j10, a17})
may slide when from in mine and to in rays(theirs)
may step when from in mine
after step: put(disk, from); remove(flanked(to))
after slide: move(row(to) & mine, by: mirror)
lose when stuck
""",
    "decisions out of turn": """
board:
    grid 4 x 4
    lines orthogonal
players one, two, three
piece disk
follow-up lift(at in occupied): remove(at)
follow-up nudge(from in occupied, to in neighbours(from) & empty): move(from, to)
follow-up roll(n in 1..3)
var refusals: 0..1000 = 0
may place(to in empty): put(disk, to)
after place: then may nudge(from: next(to, north)) or lift(at: next(to, east)) by opponent
after place: for each p in players: then roll by chance
after place when to.x == 4: then may nudge(from: next(to, north)) by opponent
after place when to.x == 1: then must nudge(from: to)
after roll when n == 3: then lift by two
after declining nudge or lift: refusals += 1
must nudge with most count(row(to) & occupied) - was(count(row(from) & occupied))
after nudge when to.y == 1 and to.x > from.x: then may nudge(from: to)
after turn when refusals % 5 == 4: then may lift
after lift when at is d4: lose
draw when stuck
""",
}


@pytest.mark.parametrize("name", GAMES)
def test_an_odd_game_agrees_with_the_engine(name):
    native = compile_game(loads(f"game Odd{GAMES[name]}"), optimise=False)
    lengths = [len(lockstep(native, seed, moves=60).history) for seed in range(4)]
    assert max(lengths) > 10
    follow_playout(native, seed=0, moves=40)


def test_an_invariant_that_is_plainly_false_forbids_every_move():
    game = loads("game T extends lemma\nrule a: may place\nrule b: always count(gold) < 2\n")
    native = compile_game(game)
    with pytest.raises(StuckError):
        native.moves(native.position(game.start()))
