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
    "may place when to not in centre": "You may place a disk on a point other than the centre.",
    "never lift when at is not e5": "You may never lift a disk on a point other than e5.",
    "may place when piece is red and to in corners":
        "You may place a red disk on a corner point.",
    "never place when to in gold & neighbours(occupied)":
        "You may never place a disk on a gold point next to a disk.",
    "never place when to in centre and piece is not yellow":
        "You may never place a disk that is not yellow on the centre.",
    "place only when to in edge | gold":
        "You may place a disk only on an edge point or on a gold point.",
    "place only when to in neighbours(last place.to)":
        "You may place a disk only next to the point of the last placement.",
    "may exchange when at is red and piece is green":
        "You may exchange a red disk for a green disk.",
    "may cover when piece is green and to is red":
        "You may cover a red disk with a green disk.",
    "never step when from is not red and direction(from, to) in diagonal":
        "You may never step diagonally with a disk that is not red.",
    "step only when distance(to, e5) < distance(from, e5)":
        "You may step only if the destination is nearer to e5 than the starting point is.",
    "never jump when colour(over) is not colour(from)":
        "You may not jump if the disk jumped over is not the same colour as the disk on the "
        "starting point.",
    "must jump when over is red":
        "If you can jump over a red disk, you must.",
    "any only when to in gold":
        "You may make a move only to a gold point. A move with no destination is not affected.",
    "may teleport(from in occupied, to in corners & empty): move(from, to)":
        "You may teleport: move a disk to an empty corner point.",
    "always count(red) <= 3":
        "After every move, there must be at most 3 red disks. Buried disks do not count.",
    "always count(pieces(e5) & red) <= 3":
        "After every move, there must be at most 3 red disks at any height on e5.",
    "always count(yellow) % 2 == 0":
        "After every move, the number of yellow disks must be even. Buried disks do not count.",
    "always every p in red: p.x < 5":
        "After every move, every red disk must be in columns a to d. Buried disks do not count.",
    "always every p in occupied: some neighbours(p) & empty":
        "After every move, for every disk, there must be an empty point next to that disk.",
    "always no red & neighbours(green)":
        "No move may leave a red disk next to a green disk. Buried disks do not count.",
    "always no in_line(mine, 3)":
        "No move may leave a line of 3 of your disks. Buried disks do not count.",
    "flip only when at in corners":
        "You may flip a disk only on a corner point.",
    "after jump: remove(over)":
        "After you jump, remove the disk jumped over.",
    "after jump: then may jump(from: to)":
        "After you jump, you may jump again with the same disk, and go on as long as you like.",
    "after place when piece is red: then place":
        "After you place a red disk, you must then place a disk, if possible. This repeats "
        "whenever the further move fits the rule too.",
    "after place when piece is green: turn_over(mirror(to))":
        "After you place a green disk on a point, turn over the disk on the mirror image of that "
        "point.",
    "win when some p in board: height(p) >= 5":
        "You win if, at the end of your turn, some point holds at least 5 disks.",
    "never place when to in next(e5, orthogonal, 2)":
        "You may never place a disk on a point 2 steps orthogonally along the lines from e5 (the "
        "steps may turn or double back).",
    "never place when next(to, north, 2) in occupied":
        "You may not place a disk on a point if the point 2 steps north along a line from that "
        "point holds a disk.",
    "lose when stuck":
        "If you have no legal move, you lose.",
    "lose when players == 2":
        "You lose if, at the end of your turn, the number of players is 2.",
    "may step when not (from is yellow and to in gold)":
        "You may step unless the starting point holds a yellow disk and the destination is a gold "
        "point.",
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
        "some p in red: p in gold and p in edge",
        "(some p in red: p in gold) and (some p in red: p in edge)",
        "every p in red: p in gold or p in edge",
        "(every p in red: p in gold) or (every p in red: p in edge)",
        "not every p in red: p in gold",
        "count(red) - (count(green) - 1) > 0",
        "count(red) - count(green) - 1 > 0",
        "some red - edge",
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
    assert said(f'"a point just above {{p}}"\n{rule}').count("a disk just above a red disk.") == 1


def test_a_description_can_be_the_phrase_for_a_variable_and_agrees_with_you():
    variable = '"{player} has a spare move"\nvar spare per player: bool'
    assert said(f"{variable}\nnever step when not spare[mover]").endswith(
        "if you do not have a spare move."
    )
    assert said(f"{variable}\nnever step when spare[opponent]").endswith(
        "if the next player has a spare move."
    )


def test_nested_blocks_become_an_outline():
    rule = "after place:\n    if no red: remove(to)\n    else: turn_over(to)"
    assert said(rule).splitlines() == [
        "After you place a disk on a point:",
        "- If there is no red disk, remove the disk on that point.",
        "- Otherwise, turn over the disk on that point.",
        "Buried disks do not count.",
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


def last_read(text):
    book = read_rulebook(f"game T\nboard: grid 3 x 3\nplayers ann, bob\n{text}")
    lower(book)
    return read_back(book, book.declarations[-1])


@pytest.mark.parametrize(
    ("description", "noun"),
    [
        ("A stone belongs to nobody.", "stone"),
        ("Each player has sixteen marbles.", "marble"),
        ("The counters are a common pool.", "counter"),
        ("A small glass bead, in one of two colours.", "bead"),
        ("A red disk beats a blue one.", "disk"),
        ("Coloured DICE, shared by all.", "die"),
        ("Every turn adds one.", "piece"),
        ("A player owns what they place.", "piece"),
        ("Two colours, placed on tiles.", "piece"),
        ("Frogs that counter each other.", "piece"),
        ("", "piece"),
    ],
)
def test_colours_take_only_a_sure_noun_from_their_description(description, noun):
    text = f'"{description}"\npiece red, blue unowned\nwin when no red'
    assert last_read(text).endswith(f"there is no red {noun}.")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('"a roll of a {n} is lucky"\ndef lucky(n) = n > 7\nwin when lucky(8)', "a roll of an 8"),
        (
            '"a square guarded by {men}"\ndef guarded(men) = next(men)\n'
            "action go(from in mine, to in guarded(from)): move(from, to)",
            "guarded by the man on the starting point",
        ),
        (
            "action drop(one in mine, other in theirs): remove(other); move(one, other)",
            "Remove the man on the second point",
        ),
        ("var marked: point\nwin when marked is a1", 'the "marked" point is a1'),
        (
            "var coins per player: 0..3 seen by owner\naction tell: reveal(coins)",
            "show every entry of the coins to everyone",
        ),
    ],
)
def test_a_name_that_is_no_noun_still_gives_a_sentence(text, words):
    assert words in last_read(f"piece man\n{text}")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("option size: 3 | 4\nboard: grid size x 3", 'as many columns as the "size" option and 3'),
        ("option players: 2 | 1\nplayers ann, bob", 'the "players" option says how many take part'),
        (
            "pile box\npile hand per player\naction deal(card in box, to in hand): move(card, to)",
            'a "hand" pile, then move the card to the chosen pile',
        ),
    ],
)
def test_equipment_that_varies_is_read_as_what_it_is(text, words):
    book = read_rulebook(f"game T\npiece disk\n{text}")
    assert words in read_back(book, book.declarations[-1])
