"""The log, the exported game, and other equipment."""

from pathlib import Path
from random import Random

import pytest

from ruleboard.interpreter import RecordError, load
from ruleboard.interpreter.lemma import Table
from ruleboard.interpreter.prover import Prover

LOG = Path(__file__).with_name("three_players.lemma")
TURNS = [
    "def wings = {a5, i5}",
    "may place when piece is red and to in wings => place red a5",
    "rule greens: may place when piece is green => place green e5",
    "never place when to is a5 => place green d5",
    "never place when to is i5 => place green f5",
    "may step when from in gold - corners => step f5 f6",
    "allow",
    "never step when to in edge => step f6 g6",
    "challenge",
    "give up",
    "house rule: No humming.",
    "never any when from is last.to => step d5 d6",
]
SMALL = """game Pocket extends lemma
use parts: shove
use actions: pass
board:
    grid 4 x 4
    region gold = {b2, c3}
    region corners = {a1, d4}
piece blue with side
supply blue: 2
"A coin is never buried."
replace action cover(piece in pool, to in occupied - blue): put(piece, to)
setup: put(blue, b2)
rule home: never place when to in corners
"""
PARTS = """def ahead(p) = next(p, north)
action shove(at in occupied): move(at, ahead(at))
"""


def test_the_log_is_written_as_it_always_was():
    table = Table(["Ann", "Bob", "Zoë"], ["Zoë"])
    for line in TURNS:
        table.submit(line)

    def without_fingerprint(text):
        return [line for line in text.splitlines() if not line.startswith("fingerprint")]

    # What was compound when that log was saved is so no longer, so the rule now needs more.
    text = table.to_text().replace("gold - corners", "gold")
    assert without_fingerprint(text) == without_fingerprint(LOG.read_text("utf-8"))


def test_resuming_proves_nothing_and_keeps_the_verdicts(monkeypatch):
    for call in ("review", "same_condition", "every_move_meets", "tests_only_kinds"):
        monkeypatch.setattr(Prover, call, None)
    table = Table.resume(LOG)
    assert (table.playing, table.computers, table.mover) == (("Ann", "Bob"), ("Zoë",), "Bob")
    assert [rule.number for rule in table.rules if rule.dormant] == [1]
    assert [rule.vote for rule in table.rules] == ["", "", "", "", "compound", "house", ""]
    assert list(table.state.board) == ["a5", "e5", "d6", "f6"]
    assert table.points("last.to") == ("d6",)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").rstrip().encode("cp1252"),
        lambda text: text.replace("  ", "\t").replace(": ", ":\xa0").encode(),
        lambda text: ("\n# Friday\n" + text.upper().replace("\n", "\n\n")).encode(),
    ],
)
def test_a_log_reads_as_people_save_it(tmp_path, saved):
    (tmp_path / "copy").write_bytes(saved(LOG.read_text("utf-8")))
    copy, table = Table.resume(tmp_path / "copy"), Table.resume(LOG)
    assert (copy.state.board, len(copy.rules)) == (table.state.board, len(table.rules))
    assert copy.mover.casefold() == "bob"


@pytest.mark.parametrize(
    ("old", "new", "message", "line"),
    [
        ("log 1", "log 2", "version 2", "log 2"),
        ("ruleboard lemma log 1", "hello", "not a Lemma log", "hello"),
        ("person: Bob", "person: Ann", "two players are called", "computer"),
        ("equipment: lemma", "equipment: /etc/hosts", "no bundled equipment", "equipment"),
        ("equipment: lemma", "equipment: alquerques", "extends lemma", "equipment"),
        ("to is a5", "to is", "cannot be read", "rule 3"),
        ("to is a5", "to is z9", "cannot be loaded", "rule 3"),
        ("place green d5", "place green e5", "cannot be played", "rule 3"),
        ("  example: place green d5\n", "", "no 'example:' line", "rule 3"),
        ("out: Zoë", "out: Bob", "belongs to Zoë", "out"),
        ("out: Zoë", "out: Max", "nobody called 'Max'", "out"),
        ("out: Zoë", "adjourned: Zoë", "over before this", "house rule"),
        ("dormant: 1", "dormnat: 1", "did you mean 'dormant'", "dormnat"),
    ],
)
def test_a_damaged_log_names_the_line(old, new, message, line):
    with pytest.raises(RecordError, match=message) as caught:
        Table.from_text(LOG.read_text("utf-8").replace(old, new))
    assert line in caught.value.diagnostics[0].span.text


def test_a_mangled_log_resumes_or_is_refused():
    text, rng, refused = LOG.read_text("utf-8"), Random(1), 0
    for _ in range(40):
        start = rng.randrange(len(text))
        try:
            table = Table.from_text(text[:start] + text[start + rng.choice([1, 9, 60, 9999]) :])
            assert table.rules is not None and table.export()
        except RecordError as error:
            refused += 1
            assert error.diagnostics[0].span
    assert refused > 12


def test_changed_equipment_gives_a_warning():
    text = Table().to_text()
    assert not Table.from_text(text).warnings
    [warning] = Table.from_text(text.replace("fingerprint: ", "fingerprint: 0")).warnings
    assert "has changed" in warning.message


def exported(table, tmp_path):
    path = tmp_path / "elsewhere" / "ours.game"
    path.parent.mkdir()
    path.write_text(table.export(), encoding="utf-8")
    return load(path).start()


def test_the_export_plays_on_from_the_same_position(tmp_path):
    table = Table.resume(LOG)
    state = exported(table, tmp_path)
    assert (state.board, state.mover) == (table.state.board, "second")
    assert list(map(str, state.moves)) == list(map(str, table.state.moves))
    assert not [move for move in state.moves if move.choices.get("from") == "d6"]
    assert state.play(state.moves[0]).mover == "first"
    assert "# House rule 6, by Ann, unchecked: No humming." in table.export()


def test_in_the_export_a_stuck_player_loses(tmp_path):
    table = Table(['Ann "A\\"', "Bob"])
    table.submit("place only when to in {e5, e6} => place red e5")
    assert exported(table, tmp_path).play("place red e6").outcome.winners == ("second",)


def test_the_export_opens_the_turn_only_once(tmp_path):
    table = Table()
    table.submit("may place => place red e5")
    assert table.submit("before turn: turn_over(centre) => place red d5").accepted
    assert table.state.board["e5"][0].attributes["side"] == "down"
    assert exported(table, tmp_path).board == table.state.board


def test_other_equipment_travels_with_the_log_and_the_export(tmp_path):
    (tmp_path / "pocket.game").write_text(SMALL)
    (tmp_path / "parts.game").write_text(PARTS)
    table = Table(equipment=tmp_path / "pocket.game")
    assert [(rule.number, rule.author) for rule in table.rules] == [(1, "the equipment")]
    assert table.check("may place when to in corners").rules == (1,)
    assert table.check("may place when count(blue) > 2").reason == "impossible"
    assert table.check("may place when to is e5").reason == "outside"
    assert table.submit("may place when piece is blue and to in gold => place blue c3").accepted
    assert table.submit("may shove => shove c3").accepted
    assert table.submit("def both(p):\n    turn_over(p)").accepted
    assert table.submit("after shove:\n    both(b2) => shove b2").reason == "example"
    assert table.submit("after shove:\n    both(c4) => shove b2").accepted
    assert table.computer_turn(Random(0)).accepted
    for name in ("pocket.game", "parts.game"):
        (tmp_path / name).unlink()
    resumed = Table.from_text(table.to_text())
    assert (resumed.rules, resumed.state.board) == (table.rules, table.state.board)
    state = exported(resumed, tmp_path)
    assert list(map(str, state.moves)) == list(map(str, table.state.moves))


def test_a_table_can_start_from_an_export(tmp_path):
    table = Table.resume(LOG)
    (tmp_path / "ours.game").write_text(table.export(), encoding="utf-8")
    again = Table(["A", "B", "C"], equipment=tmp_path / "ours.game")
    assert (again.mover, again.playing) == ("B", ("A", "B"))
    assert again.submit("may lift => lift e5").accepted
    assert exported(again, tmp_path).board == again.state.board
