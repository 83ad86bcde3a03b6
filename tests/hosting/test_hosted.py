"""Undo, redo and secrets, with no front end."""

import pytest

from ruleboard.interpreter import IllegalMoveError, load, loads
from ruleboard.interpreter.engine.backs import UNSEEN
from ruleboard.interpreter.engine.secrecy import SecretError
from ruleboard.interpreter.hosting.game import HostedGame
from ruleboard.interpreter.hosting.hosted import TurnError, UndoError
from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table

WHITE, BLACK = ["white"], ["black"]
PARTNERS = """\
game Partners
board: grid 3 x 1
players ann, bob, cy
piece card unowned with value: 1..4
pile deck seen by nobody
pile hand per player seen by owner
setup:
    put(card(1), hand[ann])
    put(card(2), hand[bob])
    put(card(3), hand[cy])
    put(card(4), deck)
rule hiding: may bury(card in hand[mover]): move(card, deck)
rule showing: may lay(card in hand[mover], to in empty): move(card, to)
rule over: draw when turns == 9
show size: count(deck)
show worth: sum(c.value for c in deck)
"""


def alquerques(black="person"):
    return HostedGame(load("alquerques").start(), {"white": "person", "black": black}, seed=1)


def test_redo_makes_a_move_again_with_its_reply():
    game = alquerques("random")
    game.play(WHITE, "b2-c3")
    game.advance()
    end = game.state
    assert list(map(str, game.undo(WHITE))) == ["step b2 c3", "jump d4 b2"]
    game.redo(WHITE)
    assert game.state is end
    with pytest.raises(UndoError, match="no move to make again"):
        game.redo(WHITE)


def test_redo_goes_forward_through_several_undos_for_each_mover_in_turn():
    game = alquerques("guest")
    game.play(WHITE, "b2-c3")
    game.play(BLACK, "d4xb2")
    game.undo(BLACK)
    game.undo(WHITE)
    with pytest.raises(TurnError, match="white's move"):
        game.redo(BLACK)
    game.redo(WHITE)
    game.redo(BLACK)
    assert list(map(str, game.state.history)) == ["step b2 c3", "jump d4 b2"]


def test_another_move_ends_redo_but_a_refused_one_does_not():
    game = alquerques()
    game.play(WHITE, "b2-c3")
    game.undo(WHITE)
    with pytest.raises(IllegalMoveError):
        game.play(WHITE, "a1-a2")
    assert game.can_redo
    game.play(WHITE, "c2-c3")
    assert not game.can_redo


def test_redo_restores_a_lemma_table_as_it_was():
    hosted = HostedLemma(Table(["Ann", "Bob"]))
    hosted.submit("may place => place red e5")
    hosted.submit("never place when to in corners => place green d5")
    log = hosted.text
    assert hosted.undo().accepted and hosted.undo().accepted and not hosted.undo().accepted
    hosted.redo()
    assert [rule.author for rule in hosted.table.rules] == ["Ann"]
    hosted.redo()
    assert hosted.text == log
    hosted.undo()
    hosted.submit("give up")
    with pytest.raises(UndoError):
        hosted.redo()


def test_an_observation_holds_only_what_all_its_seats_know():
    state = loads(PARTNERS).start().play("bury card:1").play("lay card:2 a1")
    assert list(map(str, state.observe("ann").history)) == ["bury card:1", "lay card:2 a1"]
    assert list(map(str, state.observe("ann", "bob").history)) == ["bury ?", "lay card:2 a1"]
    assert str(state.observe("bob").beforehand.last_move) == "bury ?"
    assert {piece for pile in state.observe().known.piles for piece in pile} == {UNSEEN}
    assert state.observe("cy").moves and not state.observe("ann", "cy").moves


def test_a_figure_that_turns_on_a_secret_is_withheld():
    state = loads(PARTNERS).start().play("bury card:1")
    size, worth = (panel.entries[0][1] for panel in state.game.core.look.panels)
    assert state.observe("bob").evaluate(size) == 2
    assert state.observe(secrets=True).evaluate(worth) == 5
    with pytest.raises(SecretError):
        state.observe("bob").evaluate(worth)
