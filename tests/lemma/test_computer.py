"""The computer player."""

from random import Random

import pytest

from ruleboard.interpreter.lemma import Table


def test_a_hint_is_accepted_repeatable_and_changes_nothing():
    table = Table()
    hints = [table.suggest(Random(seed)) for seed in (0, 1, 2, 3, 0)]
    assert (hints[0], len(set(hints)), table.rules) == (hints[4], 4, ())
    assert all(table.check(hint.rule, hint.example).accepted for hint in hints)


def test_with_no_move_left_it_opens_the_game_up():
    table = Table()
    table.submit("place only when to in centre => place red e5")
    assert table.suggest(Random(0)).rule.startswith("may ")


def test_it_gives_up_when_nothing_can_be_played(tmp_path):
    (tmp_path / "shut.game").write_text("game Shut extends lemma\nrule shut: never any")
    table = Table(computers=["first"], equipment=tmp_path / "shut.game")
    assert table.computer_turn(Random(0)).accepted
    assert table.outcome.winners == ("second",)


def racing(strength, *more):
    """Three corners win, and Hal has the first."""
    table = Table(["Ann", "Hal"], ["Hal"], match=True, strengths={"Hal": strength})
    for line in ("may place => red e5", "win when count(mine & corners) >= 3 => red a5", *more):
        assert table.submit(line).accepted
    return table


@pytest.mark.parametrize("strength", ["easy", "hard"])
def test_it_takes_a_win_that_it_has_made(strength):
    table = racing(strength, "may flip => flip e5", "always no red & gold - centre => red i5")
    assert table.submit("may lift => lift e5").accepted
    assert table.computer_turn(Random(0)).accepted
    assert table.outcome.winners == ("Hal",)


def test_the_hard_one_stops_a_win():
    table = racing("hard", "never place when piece is green => red i5", "may flip => flip e5")
    assert table.submit("always no red & gold - centre => red e1").accepted
    assert table.computer_turn(Random(0)).accepted and not table.outcome
    assert not [move for move in table.state.moves if table.state.play(move).outcome]


def test_it_invents_an_action_when_no_ready_made_one_will_do(tmp_path):
    ready = "place or cover or step or slide or jump or stack or swap or flip or lift or exchange"
    text = f"game Shut extends lemma\nsetup: put(red, c5)\nrule open: may flip\nnever {ready}"
    (tmp_path / "shut.game").write_text(text)
    table = Table(computers=["first"], equipment=tmp_path / "shut.game", match=True)
    assert table.computer_turn(Random(0)).accepted
    assert table.state.move.action not in ready.split()
