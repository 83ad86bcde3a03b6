"""Turns, votes and endings, through the Python API."""

from random import Random

import pytest

from ruleboard.interpreter import GameFileError
from ruleboard.interpreter.lemma import Table, TableError, arbiter
from ruleboard.interpreter.prover import ProofCancelled, Prover, Review, Unproved

THREE = ["Ann", "Bob", "Cy"]


def played(*lines, players=THREE):
    table = Table(players)
    for line in lines:
        verdict = table.submit(line)
        assert verdict.accepted, verdict.message
    return table


@pytest.mark.parametrize(
    "players", [["Ann"], list("abcdefg"), ["Ann", "ANN"], ["Ann", " "], ["Ann", "\x1b[2J"], "AB"]
)
def test_players_that_cannot_sit(players):
    with pytest.raises(TableError):
        Table(players)


def test_equipment_must_extend_lemma():
    with pytest.raises(TableError, match="extends lemma"):
        Table(equipment="alquerques")


def test_only_an_accepted_turn_passes_the_move_on():
    table = played("def wings = {a5, i5}", "try may place => place red e5")
    before = table.to_text()
    assert not table.submit("may place when to in wings => place red e5").accepted
    assert (table.mover, table.to_text(), table.state.board) == ("Ann", before, {})
    assert table.submit("may place when to in wings => place red a5").accepted
    assert (table.mover, table.definitions) == ("Bob", ("def wings = {a5, i5}",))
    [rule] = table.rules
    assert (rule.number, rule.name, rule.author, rule.example) == (1, "r1", "Ann", "place red a5")


def test_a_try_shows_the_board_that_would_result():
    table = played("may place => place red e5")
    assert list(table.check("may step", "step e5 e6").state.board) == ["e6"]
    assert list(table.state.board) == ["e5"]


def test_giving_up_skips_that_seat_and_the_last_one_in_wins():
    table = played("may place => place red e5", "give up")
    assert (table.mover, table.playing) == ("Cy", ("Ann", "Cy"))
    table.submit("may lift => lift e5")
    table.submit("never place when to is last lift.at => place red d5")
    assert table.mover == "Cy"
    assert "Winner: Ann" in table.give_up().message
    assert (table.mover, table.outcome.winners) == (None, ("Ann",))
    assert table.submit("may flip => flip d5").reason == "order"


@pytest.mark.parametrize(
    ("word", "playing", "winners"),
    [("win", THREE, ["Cy"]), ("lose", ["Ann", "Bob"], None), ("draw", THREE, THREE)],
)
def test_results(word, playing, winners):
    table = played(
        "may place => place red e5",
        f"{word} when last place.piece is green => place red d5",
        "never place when to in edge => place green f5",
    )
    assert list(table.playing) == playing
    assert (table.outcome and list(table.outcome.winners)) == winners


def test_all_who_are_still_in_win_an_adjourned_game():
    assert played("give up", "adjourn").outcome.winners == ("Bob", "Cy")


def test_having_no_move_is_no_error():
    table = played("may place when to in centre => place red e5")
    assert (table.mover, table.examples("")) == ("Bob", [])
    assert table.submit("may flip => flip e5").accepted


def test_a_vote_allows_a_compound_rule_but_not_a_bad_example():
    table = played()
    assert table.submit("allow").reason == "order"
    rule = "may place when to in gold and to in edge"
    assert table.submit(f"{rule} => place red e5").allowable
    assert table.submit("allow").reason == "example"
    assert table.submit(f"{rule} => place red c3").accepted, "the vote outlasts the bad example"
    assert table.rules[0].vote == "compound"
    assert "compound, allowed by vote" in table.to_text()
    assert table.conditions == ("to in gold", "to in edge")


def test_a_vote_does_not_allow_a_contradiction():
    table = played("may place when to in corners => place red a5")
    assert table.play("never place", "place red i5", allow=True).kind == "negates"


def test_an_open_question_is_undecided_until_the_table_votes(monkeypatch):
    stumped = Prover()
    stumped.review = lambda *_, **__: Review(None, (Unproved(None, None, "it is too hard"),))
    monkeypatch.setattr(arbiter, "Prover", lambda: stumped)
    table = played()
    verdict = table.submit("may place => place red e5")
    assert (verdict.verdict, verdict.reason, table.rules) == ("undecided", None, ())
    assert "it is too hard" in verdict.message
    assert table.submit("allow").accepted
    assert Table.from_text(table.to_text()).rules[0].vote == "undecided"


def test_a_challenged_rule_is_struck_out_and_stays_on_record():
    table = played("may place => place red e5", "never place when to in edge => place red d5")
    assert table.challenge().accepted
    assert (table.mover, len(table.rules), list(table.state.board)) == ("Bob", 1, ["e5"])
    assert (table.conditions, table.challenge().reason) == ((), "order")
    assert table.submit("never place when to in corners => place red c3").accepted
    assert "challenged: never place when to in edge" in table.to_text()
    assert Table.from_text(table.to_text()).rules == table.rules
    assert table.undo().accepted and table.undo().accepted
    assert [rule.text for rule in table.rules] == ["may place", "never place when to in edge"]
    assert table.undo().accepted and table.undo().accepted
    assert table.to_text() == Table(THREE).to_text()


def test_a_house_rule_is_a_turn_only_with_an_example():
    table = played("may place when piece is red => place red e5", "house no humming")
    assert table.mover == "Bob"
    assert table.submit("house place gently => place green d5").reason == "example"
    assert table.submit("house place gently => place red d5").accepted
    assert table.submit("never place when to in edge => place red f5").accepted
    assert [rule.house for rule in table.rules] == [False, True, True, False]
    assert table.check("never place when to in corners").rules == (4,)


def test_undo_leaves_no_trace():
    table, texts = played(), []
    assert table.undo().reason == "order"
    for line in ("def a = e5", "may place => red e5", "give up", "house hush", "adjourn"):
        texts.append((table.to_text(), table.mover, table.state.board))
        assert table.submit(line).accepted
    for before in reversed(texts):
        assert table.undo().accepted
        assert (table.to_text(), table.mover, table.state.board) == before


def test_the_past_counts_from_before_the_rule_that_asks_about_it():
    table = played(
        "may place => place red e5",
        "never place when to in corners => place green d5",
        "after place: remove(neighbours(to) & green) => place red c5",
        "give up",
        "never place when piece is yellow => place red e8",
    )
    assert table.points("ever(green)") == ("d5",)
    assert table.points("my last.to") == ("c5",)
    assert table.play("place only when turns since remove == 1", "place red e2").accepted


def test_a_follow_up_that_opens_the_turn_may_be_passed_over():
    table = played(
        "may place => place red e5",
        "may flip => flip e5",
        "before turn: then may flip => place red d5",
        "never place when to in edge => place red f5",
        "never place when piece is green => flip f5, place red e6",
    )
    assert table.rules[3].example == "stop, place red f5"


def test_examples_are_exactly_the_turns_that_show_the_rule():
    table = played("may place when piece is red => place red a5")
    found = table.examples("may place when piece is green and to in corners")
    assert [e.text for e in found] == [f"place green {at}" for at in ("e1", "i5", "e9")]
    assert [e.points for e in found] == [("e1",), ("i5",), ("e9",)]
    assert len(table.examples("after place: remove(neighbours(to))")) == 3
    assert table.examples("may plaice") == []


def test_questions_about_the_position():
    table = played("never place when to in edge => place red e5")
    assert f"Rule 1, by Ann: {table.rules[0].reading}" in table.why("place red a5")
    assert "is legal" in table.why("place red d5")
    assert len(table.points("neighbours(red)")) == 8
    with pytest.raises(GameFileError, match="did you mean 'gold'"):
        table.points("golf")
    assert "Not yet introduced" in table.vocabulary()["actions"]["lift(at)"]
    assert {"gold", "neighbours", "e5"} <= set(table.words()) - {"first", "chance"}


@pytest.mark.parametrize("stop", [KeyboardInterrupt, ProofCancelled])
def test_a_cancelled_proof_changes_nothing(monkeypatch, stop):
    table = played("may place => place red e5")
    before = table.to_text()
    with monkeypatch.context() as patch:

        def review(*_, **__):
            raise stop

        patch.setattr(Prover, "review", review)
        with pytest.raises(stop):
            table.submit("may lift => lift e5")
    assert table.to_text() == before
    assert table.submit("may lift => lift e5").accepted


def test_definitions_that_double_at_each_step_cannot_hang_the_table():
    table = played("def wide0(s) = s | neighbours(s)")
    for n in range(1, 9):
        assert table.submit(f"def wide{n}(s) = wide{n - 1}(wide{n - 1}(s))").accepted
    assert table.submit("try may place when to in wide8(red)").reason in ("compound", "syntax")


def test_any_line_gets_a_verdict_and_a_refusal_changes_nothing():
    lines = [
        "after place when to in in_line(piece, 3): then may place => place red d5, stop",
        "may hop(from in occupied, to in corners & empty): move(from, to) => hop e5 e9",
        "try never any when from is my last.to or count({p in red where p.x > 3}) != 2",
        "after place: for each p in neighbours(to) where p is up: p.side = down => green e6",
        "def near(p, s = red) = some neighbours(p) & s",
    ]
    words = [word for line in lines for word in line.replace("(", " ( ").split()]
    words += ["\x1b[2J", "\0", '"', "#", ";", "\n", "=>", "9" * 30, "é", "(" * 300]
    rng, table = Random(3), played("may place => place red e5")
    before = table.to_text()
    for _ in range(100):
        line = rng.choice(lines).replace("(", " ( ").split()
        at = rng.randrange(len(line))
        line[at : at + rng.randrange(2)] = rng.choices(words, k=rng.randrange(2))
        verdict = table.submit("try " + " ".join(line).removeprefix("try "))
        assert verdict.message and not {"\x1b", "\0"} & set(verdict.message)
    assert table.to_text() == before
