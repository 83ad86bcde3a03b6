"""Refusals and results are in a player's words: no source text, and no internal name."""

import pytest

from ruleboard.interpreter import IllegalMoveError, load, loads
from ruleboard.interpreter.engine.reasons import explain
from ruleboard.interpreter.hosting.game import HostedGame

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


def wordless_chess():
    """Chess without its own words for a refusal, so that the engine's are heard."""
    actions = "go or push or promote or en_passant or castle"
    return loads(f'game Wordless extends chess\nsay refusing {actions}: ""\n')


def test_a_move_that_fits_none_of_many_actions_gets_one_reason():
    with pytest.raises(IllegalMoveError) as refusal:
        wordless_chess().start().play("e7-e5")
    assert str(refusal.value).count("will not do") == 1


def test_an_action_that_could_not_be_played_from_there_is_left_out():
    with pytest.raises(IllegalMoveError, match="to push") as refusal:
        wordless_chess().start().play("e2-e5")
    assert "passant" not in str(refusal.value)


def test_a_shape_that_does_not_fit_is_told_what_is_in_its_way():
    state = load("pentominoes").start().play("a1 a2 a3 a4 a5")
    with pytest.raises(IllegalMoveError, match="and a1 is already occupied"):
        state.play("a1 b1 c1 d1 d2")
    with pytest.raises(IllegalMoveError) as refusal:
        state.play("b1 b2 b3 b4 b5")
    assert "occupied" not in str(refusal.value)


def test_moves_made_at_once_are_credited_to_their_action():
    state = load("goofspiel").start().play("turn_up card:7")
    assert explain(state, "bid card:9").effects[0].name == "bid"
    effects = explain(state.play("bid card:9"), "bid card:2").effects
    assert [effect.changes for effect in effects if effect.name == "bid"][1:] == [
        ("moves card 9 from hand:spades to bids:spades",),
        ("moves card 2 from hand:clubs to bids:clubs",),
    ]


def test_a_pieces_attributes_are_said_before_its_name():
    text = """
game T
board: grid 2 x 2
players first, second
enum suit: red, blue
piece card unowned with value: 1..9, suit
may lay(to in empty): put(card(5, red), to)
"""
    hosted = HostedGame(loads(text).start().play("lay a1"), {"first": "person"})
    assert "a red 5 card on a1" in hosted.story(["first"])[-1].sentences[0]
