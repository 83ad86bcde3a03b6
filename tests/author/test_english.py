"""Rules read back as the sentences that a rulebook would use."""

import re

import pytest

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import read_back
from ruleboard.dsl.files import bundled_games
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import open_rulebook, read_rulebook


def said(text):
    book = read_rulebook(f"game T extends lemma\n{text}")
    lower(book)
    return read_back(book, book.declarations[-1])


SENTENCES = {
    "may place when piece is red and to in corners":
        "A player may place a red disk on a corner point.",
    "never place when to in gold & neighbours(red)":
        "A player may never place a disk on a gold point next to a red disk.",
    "place only when to in edge | gold":
        "A player may place a disk only on an edge point or a gold point.",
    "may exchange when at is red and piece is green":
        "A player may exchange a red disk for a green disk.",
    "may cover when piece is green and to is red":
        "A player may cover a red disk with a green disk.",
    "must jump when over is red":
        "A player who can jump over a red disk must do so.",
    "always count(red) <= 3":
        "After every move it must hold that there are at most 3 red disks.",
    "after jump: remove(over)":
        "After a player jumps, remove the disk passed over.",
    "after place: turn_over(flanked(to))":
        "After a player places a disk, turn over every disk caught between the destination and "
        "a matching piece.",
    "after lift: then may lift":
        "After a player lifts a disk, the mover may go on to lift.",
    "win when has_line(red, 3)":
        "At the end of a turn, if there is a line of 3 red disks, the mover wins.",
    "never place when to in next(red, north, 2)":
        "A player may never place a disk on a point 2 steps along a line from a red disk "
        "(going north).",
    "lose when stuck":
        "When the mover has no legal move, the mover loses.",
    "may place when not (piece is yellow and to in gold)":
        "A player may place a disk except when the new disk is yellow and the destination is a "
        "gold point.",
}  # fmt: skip


@pytest.mark.parametrize("rule", SENTENCES)
def test_a_rule_reads_as_a_sentence(rule):
    assert said(rule) == SENTENCES[rule]


def test_grouping_and_negation_are_never_lost():
    conditions = [
        "(no red or no green) and no yellow",
        "no red or (no green and no yellow)",
        "not (no red or no green) and no yellow",
        "not no red or no green and no yellow",
        "every p in red: p in gold",
        "some p in red: p in gold",
        "no p in red: p in gold",
        "not every p in red: p in gold",
        "count(red) - (count(green) - 1) > 0",
        "count(red) - count(green) - 1 > 0",
        "some red - gold",
        "some red & gold",
        "some red | gold",
        "some was(red)",
        "some ever(red)",
    ]
    assert len({said(f"win when {condition}") for condition in conditions}) == len(conditions)


def test_after_a_move_its_destination_holds_the_piece_that_came():
    assert "if the destination holds a red disk" in said("after step when to is red: remove(to)")


def test_a_description_in_lower_case_is_the_phrase_for_a_definition():
    rule = "def shadow(p) = next(p, north)\nnever place when to in shadow(red)"
    assert said(f'"a point just above {{p}}"\n{rule}').endswith("on a point just above a red disk.")


def test_nested_blocks_become_an_outline():
    rule = "after place:\n    if no red: remove(to)\n    else: turn_over(to)"
    assert said(rule).splitlines() == [
        "After a player places a disk:",
        "- If there is no red disk, remove the disk on the destination.",
        "- Otherwise, turn over the disk on the destination.",
    ]


def test_a_condition_reads_within_its_rule():
    book = read_rulebook("game T extends lemma\nnever step when from in edge")
    rule = book.declarations[-1]
    assert read_back(book, rule.condition, rule) == "the starting point is an edge point"


@pytest.mark.parametrize("name", bundled_games())
def test_every_bundled_declaration_reads_without_code(name):
    book = open_rulebook(name)
    for node in (*book.declarations, *book.examples, *book.prelude.values()):
        words = read_back(book, node)
        assert words.endswith((".", ":"))
        if isinstance(node, (s.Rule, s.Action, s.Def, s.Phase, s.Setup, s.Play)):
            assert not re.search(r"[][{}&|=<>_]|\w\(", words), words


def test_templates_inside_templates_stay_small():
    text = f'"the {"{p} " * 50}"\ndef twice(p) = p\nwin when some {"twice(" * 90}red{")" * 90}'
    assert len(said(text)) < 10_000
