"""Rules said in English. `english.toml` is model-labelled, and the grammar was tuned on it."""

import tomllib
from pathlib import Path
from random import Random

import pytest
from same_rule import same_rule, table_after
from terminal import Terminal

from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.lemma.interpreting.readings import explore, need

CASES = tomllib.loads(Path(__file__).with_name("english.toml").read_text("utf-8"))["rule"]
BUSY = ["may place", "may step", "may jump", "may cover", "may flip"]


def test_the_labelled_rule_is_offered():
    tables = {}
    for case in CASES:
        before = tuple(case["before"])
        table = tables[before] = tables.get(before) or table_after(before)
        offers = table.interpret(case["english"])
        assert case["rule"] in offers if "rule" in case else not offers, case["english"]


def test_the_scorer_tells_rules_apart_by_what_they_do():
    table, ban = table_after(["may place"]), "never place when piece is red and to in edge"
    assert same_rule(table, ban, "place only when to not in edge or piece is not red", walks=3)
    assert not same_rule(table, ban, "never place when to in edge")
    assert not same_rule(table, "win when has_line(red, 3)", "win when has_line(red, 4)")


def test_only_a_senseless_reading_is_passed_over():
    cuts = [(0, ())]
    assert not list(explore(cuts, lambda parts, doubts: need(parts)))
    with pytest.raises(IndexError):
        list(explore(cuts, lambda parts, doubts: parts[0]))


def test_words_that_are_not_understood_are_named_and_nothing_changes():
    table = Table()
    before, verdict = table.to_text(), table.submit("No blue disks on the edge => place red e5")
    assert (verdict.reason, verdict.suggestions) == ("syntax", ())
    assert table.understand("No blue disks on the edge").unknown == ("blue",)
    assert table.submit("No red disks on the edge => place red e5").suggestions
    assert table.to_text() == before


def test_the_vocabulary_is_the_tables_own(tmp_path):
    path = tmp_path / "pond.game"
    path.write_text(
        "game Pond extends lemma\nboard:\n    grid 4 x 4\n    region gold = {a1}\n"
        "    region corners = {a4}\n    region lily_pad = {b2, c2}\n"
        "piece blue with side\nsupply blue: 4\n"
    )
    own = "may nudge(at in occupied): remove(at)"
    table = table_after(["may place", "def shore = edge - gold", own], path)
    for english, rule in {
        "No blues on the lily pad": "never place when piece is blue and to in lily_pad",
        "Stay off the shore": "never place when to in shore",
        "Blue disks can't be nudged": "never nudge when at is blue",
        "Only play in the left half": "place only when to.x < 3",
    }.items():
        assert table.interpret(english)[0] == rule


@pytest.mark.parametrize("before", [[], BUSY])
def test_every_path_of_the_builder_ends_in_a_rule(before):
    table, rng = table_after(before), Random(1)
    for _ in range(15):
        text = ""
        while phrases := table.next_phrases(text):
            text = f"{text} {rng.choice(phrases)}".strip()
        assert table.interpret(text), text


def test_a_front_end_gets_offers_and_phrases_in_one_call():
    hosted = HostedLemma(Table())
    begun = hosted.phrasing("You may not place a red disk")
    assert begun.offers[0].rule == "never place when piece is red"
    assert "red" in begun.offers[0].reading and "next to" in begun.phrases
    lost = hosted.phrasing("xyzzy")
    assert (lost.unknown, lost.begun, lost.phrases[0]) == (("xyzzy",), False, "You may not")


def test_any_line_gets_an_answer():
    table, rng = table_after(BUSY), Random(2)
    words = " ".join(case["english"] for case in CASES).split()
    lines = ["", "'", "\x1b[2J", "²", "9" * 400, "(" * 400, "a red next to " * 15, "x " * 9999]
    lines += [" ".join(rng.choices(words, k=rng.randint(1, 9))) for _ in range(30)]
    for line in lines:
        found = table.understand(line)
        assert len(found.offers) <= 3 and "\x1b" not in found.note


def test_one_key_takes_an_offer_and_tab_builds_a_rule():
    table = Terminal("lemma", "--players", "Ann,Bob")
    table.answer("Ann>", "nothing in the middle => put a red on a5\r")
    table.wait("Press 1")
    table.answer("Ann>", "1")
    table.wait("Rule 1 is accepted.")
    table.answer("Bob>", "You may not pl\t")
    table.answer("You may not place", "a gr\t")
    table.answer("a green disk", "\r")
    table.wait("never place when piece is green")
    table.answer("Bob>", "no reds on the gold\r")
    table.wait("never place when piece is red and to in gold")
    table.answer("Bob>", "1\r")  # An Enter out of habit does not give the rule up.
    table.answer("example>", "green d6\r")
    table.wait("Rule 2 is accepted.")
    table.child.close(force=True)
