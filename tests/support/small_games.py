"""Games small enough to solve by hand, for the tests of players, playtests and adapters."""

NIM = """
game Nim
option heap: 1..30 = 10
board: grid 1 x 1
players first, second
piece counter
var left: 0..30 = heap
rule take: may take(n in 1..3) when n <= left: left -= n
rule last: win when left == 0
"""
"""Whoever leaves a multiple of four wins."""

BETTING = """
game Betting
board: grid 1 x 1
players one, two
piece counter
var bet: 0..3 = 0
follow-up choose(odds in 1..3): bet = odds
follow-up roll(n in 1..4):
    if n <= bet: one wins
    else: two wins
play:
    turn one:
        one: choose
        chance: roll
    draw
"""
"""The first player wins with probability `odds` / 4."""

GUESSING = """
game Guessing
board: grid 1 x 1
players guesser, holder
piece card unowned with value: 1..3
pile deck seen by nobody
pile hand per player seen by owner
setup:
    put(card(1), deck); put(card(3), deck)
    repeat 3 times: put(card(2), deck)
follow-up deal(card in deck): move(card, hand[holder])
follow-up guess(n in 1..3):
    if top(hand[holder]).value == n: guesser wins
    else: holder wins
play:
    chance: deal
    turn guesser:
        guesser: guess
    draw
"""
"""The hidden card is a 2 three times in five."""

ENDLESS = """
game Endless
board: grid 1 x 1
players first, second
piece counter
rule wait: may wait(n in 1..2)
"""

OVERFLOWING = """
game Overflowing
board: grid 1 x 1
players first, second
piece counter
var total: 0..3 = 0
rule add: may add(n in 1..2): total += n
"""
"""Every game takes `total` out of its range."""
