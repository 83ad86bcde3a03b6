"""Refusals and results are in a player's words: no source text, and no internal name."""

import pytest

from ruleboard.interpreter import IllegalMoveError, load, loads

GAME = """
game T
board: grid 3 x 3
players red, green
piece disk with owing: bool
use actions: step, jump
setup: put(red disk, a1); put(green disk, c3)
action take_off(at in theirs & owing): remove(at)
may take_off
may step or jump when from in mine
rule no_middle: never step when to is b1
"Whoever steps up loses."
rule blunder: after step when to is a2: lose
"""


@pytest.mark.parametrize(
    ("move", "words", "rule"),
    [
        ("take_off c3", "to take off, the chosen point must hold an enemy owing disk", "take_off"),
        ("jump a1 a3", "to jump, the point jumped over must hold a disk", "jump"),
        ("step a1 b1", 'the rule "You may never step to b1" forbids it', "no_middle"),
        ("step c3 c2", 'the rule "You may step or jump with one of your disks" does not', "r2"),
    ],
)
def test_a_refusal_cites_what_a_rule_says(move, words, rule):
    with pytest.raises(IllegalMoveError) as refusal:
        loads(GAME).start().play(move)
    assert words in str(refusal.value)
    assert refusal.value.rule == rule


def test_a_win_by_anothers_blunder_says_who_is_out():
    outcome = loads(GAME).start().play("step a1 a2").outcome
    assert outcome.reason == 'green wins, since red is out by the rule "Whoever steps up loses"'
    assert outcome.rule == "blunder"


def test_a_move_that_fits_none_of_many_actions_gets_one_reason():
    with pytest.raises(IllegalMoveError) as refusal:
        load("chess").start().play("e7-e5")
    assert str(refusal.value).count("will not do") == 1
