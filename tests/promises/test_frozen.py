"""Files as version 1 wrote them. They are never edited: later releases have to read them."""

import json
from pathlib import Path

import pytest
from surface import FROZEN

from ruleboard.dsl.lower import lower_example
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter import GameFileError, Record, RuleboardError, loads
from ruleboard.interpreter.engine import run_example
from ruleboard.interpreter.lemma import Table

ENDINGS = json.loads((FROZEN / "endings.json").read_text("utf-8"))


def files(suffix):
    return pytest.mark.parametrize("path", sorted(FROZEN.glob(f"*.{suffix}")), ids=lambda p: p.stem)


def ending(state):
    board = {point: "/".join(p.label for p in stack) for point, stack in state.board.items()}
    return {"turn": state.turn, "mover": state.mover, "moves": len(state.moves), "board": board}


@files("game")
def test_a_game_loads_and_its_examples_hold(path: Path):
    book = open_rulebook(path)
    assert book.examples
    for example in book.examples:
        assert run_example(lower_example(book, example)).failure is None, example.title


@files("record")
def test_a_record_replays_to_the_same_position(path: Path):
    assert ending(Record.load(path).state) == ENDINGS[path.name]


@files("lemma")
def test_a_lemma_log_resumes_with_its_rules_and_verdicts(path: Path):
    table = Table.from_text(path.read_text("utf-8"))
    rules = [[rule.text, rule.author, rule.dormant, rule.vote] for rule in table.rules]
    board = ending(table.state)["board"]
    assert {"mover": table.mover, "rules": rules, "board": board} == ENDINGS[path.name]


def test_a_game_with_no_version_is_version_one_and_a_later_one_is_named():
    assert loads("game V extends hex\nlanguage 1").title == loads("game V extends hex").title
    with pytest.raises(GameFileError, match="version 2 of the language"):
        loads("game V extends hex\nlanguage 2\nsomething new entirely")


def test_a_record_with_no_version_is_version_one():
    text = (FROZEN / "alquerques.record").read_text("utf-8")
    assert ending(Record.parse(text.partition("\n")[2]).state) == ENDINGS["alquerques.record"]


@pytest.mark.parametrize(
    ("name", "read"), [("alquerques.record", Record.parse), ("table.lemma", Table.from_text)]
)
def test_a_later_record_or_log_is_named(name, read):
    head, _, rest = (FROZEN / name).read_text("utf-8").partition("\n")
    with pytest.raises(RuleboardError, match="version 2"):
        read(f"{head.replace('1', '2')}\n{rest}")
