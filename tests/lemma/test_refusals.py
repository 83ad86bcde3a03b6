"""What a refusal says and offers, and the slips at the table that must cost nothing."""

import re

import pytest

from ruleboard.interpreter import loads
from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table

PLACE = "may place => red e5"


def played(*lines, computers=()):
    table = Table(["Ann", "Bob"], computers)
    for line in lines:
        verdict = table.submit(line)
        assert verdict.accepted, verdict.message
    return table


@pytest.mark.parametrize(
    ("turns", "rule", "offered"),
    [
        (
            ["may place when piece is red and to in edge => red a5"],
            "never place when to in edge",
            "never place when to in edge and piece is not red",
        ),
        (
            ["may place when piece is red and to in corners => red a5"],
            "place only when to in gold",
            "place only when to in gold or piece is red",
        ),
        (
            ["must place when to in gold => red e5"],
            "must place when to in edge",
            "must place when to in edge or to in gold",
        ),
        (
            [PLACE, "may lift => lift e5", "must place when to in gold => red e5"],
            "must lift when at is red",
            "must lift or place when (action is lift) and at is red "
            "or (action is place) and to in gold",
        ),
        (
            [PLACE, "after place: remove(neighbours(to) & red) => green e6"],
            "after place: turn_over(neighbours(to))",
            "after place: turn_over(neighbours(to) - (neighbours(to) & red))",
        ),
        (
            [PLACE, "after place when piece is green: remove(neighbours(to)) => green e6"],
            "after place: turn_over(neighbours(to))",
            "after place when piece is not green: turn_over(neighbours(to))",
        ),
        (
            [PLACE, "after place when (height(to) if to is red else 0) > 0: remove(e5) => red e6"],
            "after place: turn_over(e5)",
            "after place when (height(to) if to is red else 0) <= 0: turn_over(e5)",
        ),
        (
            [PLACE, "after turn when e6 is red: remove(e5) => red e6"],
            "rule over: after turn: turn_over(e5)",
            "rule over: after turn when e6 is not red: turn_over(e5)",
        ),
        (
            [PLACE, "win when some green => red d5", "win when count(red) >= 5 => red f5"],
            "lose when count(occupied) >= 10",
            "lose when count(occupied) >= 10 and no green and count(red) < 5",
        ),
        ([], "may step or slide", "may step"),
        (
            [],
            "never place when not (to in gold or to in edge)",
            "never place when not (to in gold)",
        ),
        ([], "place only when to in edge - corners", "place only when to in edge"),
        (
            [],
            "always every p in red: p in gold and p not in neighbours(green)",
            "always every p in red: p in gold",
        ),
        (
            ["may place when piece is red => red e9", "never place when to in centre => red e1"],
            "may place when piece is green and to in centre",
            None,
        ),
    ],
)
def test_a_rewording_keeps_the_meaning_and_is_sound(turns, rule, offered):
    table = played(*turns)
    refusal = table.check(rule)
    assert refusal.to_json()["suggestions"] == [offered] * bool(offered), refusal.message
    if offered:
        verdict = table.check(offered)
        assert verdict.accepted
        assert refusal.to_json()["message"].endswith(verdict.reading)


def test_a_duty_that_gives_way_binds_only_when_the_earlier_one_cannot():
    table = played("must place when to in centre => red e5")
    [offered] = table.check("must place when to in corners").suggestions
    assert {move.points for move in table.preview(offered).moves} == {
        (point,) for point in ("a5", "e1", "e9", "i5")
    }
    assert table.play("may lift", "lift e5").accepted
    assert {move.points for move in table.preview(offered).moves} == {("e5",)}


def test_refusals_name_rules_by_number_and_give_no_advice_for_one_screen_only():
    table = played(
        "never place when to in corners => red e5",
        "always no green & gold => red e6",
        "must place when piece is not yellow => red e7",
    )
    lines = [
        *(f"never place when to is c3 => {move}" for move in ("red a5", "green d5", "yellow d5")),
        "never place when to is c3 => red c3",
        "never place when to is c3 => red e5",
        "never place when to is c3 => dance",
        "never place when to is c3",
        "never place when to in {a5}",
        "never place when to in neighbours(red) or count(red & edge) > 2",
        "never place when moon is full",
        "never jump",
        "drop r2",
    ]
    for line in lines:
        message = table.submit(line).message
        assert message.startswith("Refused"), line
        told = "\n".join(re.findall(r"(?m)^(?!This would|  never|  +\^).*", message))
        assert not re.search(r"\br\d|'(hint|words|examples)'|=>|to in |&", told), message
    assert not re.search(r"\br\d", table.why("place green a5"))


def test_undo_after_a_challenge_takes_back_only_the_challenge():
    table = played(PLACE, "may lift => lift e5", computers=["Ann"])
    hosted, before = HostedLemma(table), table.to_text()
    assert hosted.submit("challenge").accepted and not table.can_challenge
    assert hosted.undo().accepted and table.to_text() == before


@pytest.mark.parametrize(
    "turn", [["house hush => red e6"], ["win when turns > 99 => red e6", "allow"]]
)
def test_a_challenge_can_be_taken_back_after_resuming(turn):
    table = played(PLACE)
    assert [table.submit(line) for line in turn][-1].accepted
    before = table.to_text()
    table.challenge()
    resumed = Table.from_text(table.to_text())
    assert resumed.undo().accepted and resumed.to_text() == before


def test_a_whole_turn_may_be_typed_where_a_rule_was_asked_for():
    table = played()
    assert table.read_back("may place → red e5").accepted
    assert table.play("may place → red e5").accepted
    assert table.play("may step", "e5→e6").accepted
    assert table.house_rule("place gently => place red a5").accepted
    assert (list(table.state.board), table.rules[2].text) == (["a5", "e6"], "place gently")


@pytest.mark.parametrize("text", ["region wings = {a5, i5}", "action tap(at in red): remove(at)"])
def test_a_definition_says_that_it_needs_no_example(text):
    table = played()
    assert table.read_back(text).defines and table.check(text).defines
    assert table.play(text).accepted and not table.check("may place").defines


def test_an_example_may_show_its_rule_only_in_a_later_move():
    table = played(
        "may place => green e5", "after place when piece is red: then place => red c3, green c4"
    )
    rule = "after place when to in {e9}: remove(red)"
    firsts = {str(move) for move in table.next_moves(rule)}
    assert {"place red h6", "place yellow e9"} <= firsts and "place green h6" not in firsts
    assert "place yellow e9" in map(str, table.next_moves(rule, ["place red h6"]))
    assert table.next_moves(rule, ["place red h6", "place yellow e9"]) == ()


@pytest.mark.parametrize(
    ("turns", "winners"),
    [
        (["win when some green => red e6", "may cover => cover green e5"], ("first",)),
        (["draw when some green => red e6", "may cover => cover green e5"], ()),
        (["lose when some green => red e6", "may cover => cover green e5"], ("second",)),
        (["give up"], ("first",)),
    ],
)
def test_a_decided_game_is_exported_as_decided(turns, winners):
    table = played(PLACE, *turns)
    state = loads(table.export()).start()
    assert (state.outcome.winners, state.board) == (winners, table.state.board)


def test_a_ban_binds_an_own_action_in_the_export_too():
    table = played(
        "never any when to in centre => red e4",
        "may hop(a in occupied, b in empty): move(a, b) => hop e4 e6",
    )
    moves = {str(move) for move in loads(table.export()).start().moves}
    assert "hop e6 e4" in moves and not {"hop e6 e5", "place red e5"} & moves


def test_an_older_log_keeps_verdicts_that_would_not_be_given_now():
    turns = [
        ("never any when to in centre", "place red e4"),
        ("may hop(a in occupied, b in empty): move(a, b)", "hop e4 e5"),
        ("win when turns == 1000", "place red a5"),
        ("never any when some green", "place green i5"),
    ]
    text = Table().to_text() + "".join(
        f"rule {n}: {rule}\n  by: {('second', 'first')[n % 2]}\n  example: {move}\n"
        "  verdict: accepted\n"
        for n, (rule, move) in enumerate(turns, 1)
    )
    table = Table.from_text(text)
    assert (list(table.state.board), table.warnings) == (["a5", "e5", "i5"], ())


def test_a_new_condition_is_read_back_with_its_brackets():
    rule = "never place when (count(red) if piece is red else count(green)) != 3 and height(e5) > 1"
    why = played(PLACE).check(rule).explanation[1]
    assert "and otherwise the number of green disks) is not 3" in why
