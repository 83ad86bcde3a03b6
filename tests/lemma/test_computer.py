"""The computer player."""

from random import Random
from statistics import mean

from ruleboard.interpreter.lemma import Table


def test_it_plays_varied_rules_that_hem_the_game_in():
    table, rng, room = Table(computers=["first", "second"]), Random(5), []
    for _ in range(16):
        assert table.computer_turn(rng).accepted
        room.append(0 if table.state.stuck else len(table.state.moves))
    assert len(table.rules) == 16
    openers = {"only" if " only " in r.text else r.text.split()[0] for r in table.rules}
    assert len(openers) >= 4 and len(table.conditions) >= 8
    assert mean(room[-4:]) < mean(room[:4]) * 0.75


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
