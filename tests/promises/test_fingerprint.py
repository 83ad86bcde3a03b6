"""Saved files hold a digest of the rules, so it must outlive any change to the code's shape."""

import json
from pathlib import Path

import attrs
import pytest
from surface import FROZEN

from ruleboard.dsl.core import board, effects, expressions, game, pieces, types
from ruleboard.dsl.core import fingerprint as digests
from ruleboard.dsl.files import read_text
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import open_rulebook, read_rulebook
from ruleboard.interpreter import Record, load
from ruleboard.interpreter.lemma import Table

RELEASED = json.loads((Path(__file__).parent / "fingerprints.json").read_text("utf-8"))
"""What the first release gives for each game and frozen file, with each option changed in turn."""

NO_BEARING_ON_PLAY = {
    "Game": "title slots span options regions overlaps look about credit",
    "Rule": "name",
    "Variable": "name",
    "LookupTable": "name",
    "FixedBoard": "spots",
}
NEVER_DIGESTED = (
    effects.Credit,
    expressions.Expr,
    expressions.Pure,
    effects.Effect,
    expressions.Local,
    game.Option,
)


def released(source):
    """A file over the bundled games as they were released, which is how a record reads them."""
    if isinstance(source, str):
        return open_rulebook(source, edition=1)
    beside = {path.name: read_text(path)[0] for path in source.parent.glob("*.game")}
    return read_rulebook(beside.pop(source.name), source.name, beside, edition=1)


@pytest.mark.parametrize("case", RELEASED)
def test_a_released_game_keeps_its_digest(case):
    name, *settings = case.split()
    options = dict(setting.split("=") for setting in settings)
    source = FROZEN / name if name.endswith(".game") else name
    assert digests.fingerprint(lower(released(source), options)) == RELEASED[case]


@pytest.mark.parametrize(
    "path", [*sorted(FROZEN.glob("*.record")), *FROZEN.glob("*.lemma")], ids=lambda path: path.name
)
def test_a_frozen_file_opens_with_no_warning(path):
    read = Table.from_text if path.suffix == ".lemma" else Record.parse
    assert not read(path.read_text("utf-8")).warnings


def test_every_part_of_the_core_form_is_digested_or_left_out_on_purpose():
    for module in (board, effects, expressions, game, pieces, types):
        for cls in vars(module).values():
            mine = isinstance(cls, type) and cls.__module__ == module.__name__
            if not mine or not attrs.has(cls) or cls in NEVER_DIGESTED:
                continue
            assert cls in digests.FORMAT, f"{cls.__name__} needs a row in core/fingerprint.py"
            expected = {part.name for part in attrs.fields(cls) if part.eq and not part.inherited}
            expected -= set(NO_BEARING_ON_PLAY.get(cls.__name__, "").split())
            assert {name.lstrip("+") for name in digests.FORMAT[cls].split()[1:]} == expected, cls


def test_an_added_attribute_counts_only_where_it_is_used(monkeypatch):
    @attrs.frozen
    class Grown(game.Variable):
        secret: bool = False

    row = f"{digests.FORMAT[game.Variable]} +secret"
    monkeypatch.setitem(digests.FORMAT, Grown, row)
    core = load("alquerques").core

    def digest(**added):
        grown = (Grown(**attrs.asdict(old, recurse=False), **added) for old in core.variables)
        return digests.fingerprint(attrs.evolve(core, variables=tuple(grown)))

    assert digest() == RELEASED["alquerques"] != digest(secret=True)
