"""What a match adds beyond its verdicts: rations, the computer's vote, the clock and the log."""

import pytest

from ruleboard.interpreter import RecordError
from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table, TableError
from ruleboard.interpreter.lemma import match as terms_of_a_match

COMPOUND = "never place when to in corners or to in neighbours(red) => place red e1"


def match(*lines, computers=(), **terms):
    table = Table(["Ann", "Hal"], computers, match=True, **terms)
    for line in lines:
        verdict = table.submit(line)
        assert verdict.accepted, verdict.message
    return table


def test_the_ways_out_are_rationed_for_each_player():
    table = match(
        "may place when piece is red => red e5",
        "never place when to in corners => red e6",
        "may flip => flip e5",
        "never place when to in neighbours(red) => red c3",
        "may step => step c3 d3",
        "never flip when at is down => flip e6",
        "may lift => lift d3",
        "may place when piece is green => green c7",
    )
    assert HostedLemma(table).rations == {
        "limits": 12,
        "permissions": 0,
        "effects": 4,
        "results": 4,
    }
    assert table.check("may cover", "cover red e5").reason == "not-new"
    assert table.check("never lift when at is red", "lift c7").accepted


@pytest.mark.parametrize(
    "lines",
    [
        ["house be brief => place red e6"],
        [COMPOUND.replace("e1", "e2"), "allow"],
        ["win when turns == 99 => place red e6", "allow"],
        ["challenge"],
        ["adjourn"],
    ],
)
def test_a_computer_votes_no_where_people_may_agree(lines):
    table = match("may place => red e5", computers=["Hal"])
    before = table.to_text()
    verdicts = [table.submit(line) for line in lines]
    assert not any(verdict.accepted or verdict.allowable for verdict in verdicts)
    assert "Hal does not agree" in verdicts[-1].message and table.to_text() == before
    people = match("may place => red e5")
    assert [people.submit(line) for line in lines][-1].accepted
    assert Table.from_text(people.to_text()).rules == people.rules


def test_a_computer_lets_a_house_rule_come_and_go():
    table = match("house no humming", computers=["Hal"])
    assert table.can_challenge and table.challenge().accepted


def test_whoever_runs_out_of_time_is_out():
    now = [0.0]
    hosted = HostedLemma(match(clock=60), now=lambda: now[0])
    assert hosted.seconds_left == 60
    now[0] = 59
    assert hosted.submit("may place => red e5").accepted
    for seconds, line in [(80, "def far = {a5}"), (100, "house hush"), (110, "challenge")]:
        now[0] = seconds
        assert hosted.submit(line).accepted
    assert hosted.seconds_left == 9
    now[0] = 120
    assert "Hal has run out of time" in hosted.submit("may lift => lift e5").message
    resumed = Table.from_text(hosted.text)
    assert (resumed.outcome.winners, len(resumed.rules)) == (("Ann",), 1)
    assert resumed.to_text() == hosted.text and "out of time: Hal" in hosted.text


def test_undo_buys_no_time_from_a_computer():
    assert not match("may place => red e5", computers=["Hal"], clock=60).undo().accepted


def test_the_log_keeps_the_terms():
    text = match(computers=["Hal"], strengths={"Hal": "hard"}, clock=90).to_text()
    table = Table.from_text(text)
    assert (table.match, table.clock, table.strengths) == (True, 90, {"Hal": "hard"})
    assert table.check("always count(red) <= 5", "red e5").reason == "example"
    assert not Table.from_text(Table().to_text()).match
    for old, new in [("yes", "maybe"), ("clock: 90", "clock: soon"), ("hard", "cruel")]:
        with pytest.raises(RecordError) as error:
            Table.from_text(text.replace(old, new))
        assert new.split()[-1] in error.value.diagnostics[0].span.text


@pytest.mark.parametrize(
    "terms", [{"clock": 60}, {"match": True, "clock": 0}, {"strengths": {"first": "hard"}}]
)
def test_terms_that_make_no_sense(terms):
    with pytest.raises(TableError):
        Table(**terms)


def test_the_terminal_sets_a_match_up_and_explains_it(cli):
    said = cli("lemma", "--clock", 90, "--players", "Ann,hard", "--save", "m.lemma", typed="help\n")
    assert "Ann (1:" in said.out and "No third rhyme" in said.out and "How to win" in said.out
    assert Table.resume("m.lemma").strengths == {"hard": "hard"}
    assert cli("lemma", "m.lemma", "--match").status == 0
    assert cli("lemma", "m.lemma", "--clock", 5).status == 2


def test_a_player_has_only_so_many_rules_in_all(monkeypatch):
    monkeypatch.setattr(terms_of_a_match, "IN_ALL", 1)
    table = match("may place => red e5", "may flip => flip e5")
    assert table.check("never place when to in edge", "red e6").reason == "not-new"
    assert table.suggest() is None
