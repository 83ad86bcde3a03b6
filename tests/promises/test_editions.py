"""A saved file outlives a change to the meaning of the bundled games that it names."""

import shutil

import pytest
from surface import FROZEN

from ruleboard.dsl import files
from ruleboard.interpreter import Record, load, loads
from ruleboard.interpreter.lemma import Table, book


@pytest.fixture
def amend(tmp_path, monkeypatch):
    """Adds a line to a bundled game as a release would, keeping the old file as an edition."""
    root = shutil.copytree(files._ROOT, tmp_path / "games")
    monkeypatch.setattr(files, "_ROOT", root)

    def amended(name, line):
        path = files.bundled_path(name)
        folder = root / "editions" / str(max(files.earlier_editions(), default=0) + 1)
        folder.mkdir(parents=True)
        shutil.copy(path, folder)
        path.write_text(f"{path.read_text('utf-8')}\n{line}\n", "utf-8")
        book.bundled_equipment.cache_clear()

    yield amended
    book.bundled_equipment.cache_clear()


def test_each_record_replays_under_its_own_edition(amend):
    first = Record(load("tic_tac_toe").start().play("b2")).text
    amend("tic_tac_toe", "never place when to is b2")
    second = Record(load("tic_tac_toe").start().play("a1")).text
    amend("hex", "never place when to is b2")
    amend("tic_tac_toe", "never place when to is a1")
    assert len(load("tic_tac_toe").start().moves) == 7
    for text, openings in ((first, 9), (second, 8)):
        record = Record.parse(text)
        assert not record.warnings
        assert len(record.state.game.start().moves) == openings
        assert record.text == text


@pytest.mark.parametrize("name", ["alquerques.record", "own_rules.record"])
def test_a_frozen_record_replays_after_its_game_or_a_parent_has_changed(amend, name):
    text = (FROZEN / name).read_text("utf-8")
    amend("alquerques", "never step")
    record = Record.parse(text)
    assert not record.warnings
    # The last line is a comment that tells the result, and its wording is not promised.
    assert record.text.partition("\n# ")[0] == text.partition("\n# ")[0]


def test_a_variant_that_no_longer_loads_still_replays(amend):
    variant = "game Mine extends tic_tac_toe\nrule shy: never place when to is b2"
    text = Record(loads(variant).start().play("a1")).text
    amend("tic_tac_toe", "rule shy: never place when to is a1")
    assert Record.parse(text).text == text


def test_a_log_resumes_under_its_own_edition(amend):
    text = (FROZEN / "table.lemma").read_text("utf-8")
    before = Table.from_text(text).to_text()
    amend("lemma", "never place")
    table = Table.from_text(text)
    assert not table.warnings
    assert table.to_text() == before


QUIET_FOR_39 = "put(black man, 4)\nput(white king, 32)\nturns since remove = 39"
RELEASED_DRAW = """\
ruleboard record 1
game: english_draughts
fingerprint: 6672e5dbb9638798

position:
  | put(black man, 4)
  | put(white king, 32)
  | turns since remove = 39

moves:
   1. step 4 8
# a draw by rule 'quiet' (Forty turns in a row with no capture is a draw)
"""
"""As the first release wrote it, when forty quiet turns in all were a draw."""


def test_a_draughts_record_keeps_the_draw_that_it_was_given():
    assert load("english_draughts", position=QUIET_FOR_39).start().play("4-8").outcome is None
    record = Record.parse(RELEASED_DRAW)
    assert (record.warnings, record.state.outcome.rule) == ((), "quiet")


@pytest.mark.parametrize("rule", [rule.name for rule in load("english_draughts").core.rules])
def test_a_variant_may_still_drop_or_replace_any_rule_of_draughts(rule):
    for line in (f"drop {rule}", f"replace {rule}: draw when turns since remove >= 50"):
        variant = loads(f"game Mine extends english_draughts\n{line}\nnever jump when turns < 2")
        assert variant.core.rules[-1].name == "r10"
