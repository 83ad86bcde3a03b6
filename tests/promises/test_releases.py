"""What each release wrote opens as it did then.

Each `release_*` folder holds files that the release wrote or came with, and in `said.json` what it
said of them. None is ever edited. A release that adds to a format brings a folder of its own.
"""

import json
import re

import pytest
from frozen_files import said_of
from surface import FROZEN

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.files import bundled_games
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.parse.parser import literals
from ruleboard.dsl.rulebook import open_rulebook, read_rulebook
from ruleboard.interpreter.engine import run_example

EDITIONS = {"release_1_0": 1, "release_1_1": 2}
"""The edition of the bundled games that each release came with."""
NOT_YET = {"release_1_0": ("payoffs", "terms")}
SAID = {
    f"{release}/{name}": said
    for release in EDITIONS
    for name, said in json.loads((FROZEN / release / "said.json").read_text("utf-8")).items()
}


@pytest.mark.parametrize("name", [name for name in SAID if not name.endswith(".game")])
def test_a_record_or_log_gives_the_same_positions_and_no_warning(name):
    path = FROZEN / name
    found = said_of(path)
    for key in NOT_YET.get(path.parent.name, ()):
        found.pop(key, None)
    assert found == SAID[name]
    assert found["warnings"] == 0


@pytest.mark.parametrize("name", [name for name in SAID if name.endswith(".game")])
def test_a_game_means_the_same_and_gives_no_warning(name):
    path = FROZEN / name
    beside = {other.name: other.read_text("utf-8") for other in path.parent.glob("*.game")}
    book = read_rulebook(beside.pop(path.name), path.name, beside, EDITIONS[path.parent.name])
    assert (fingerprint(lower(book)), book.warnings) == (SAID[name]["fingerprint"], ())


def test_the_examples_of_the_additions_hold():
    book = open_rulebook(FROZEN / "release_1_1" / "additions.game")
    failures = [run_example(lower_example(book, example)).failure for example in book.examples]
    assert failures == [None] * 10


def test_every_bundled_game_has_a_frozen_record_or_log():
    recorded = {name.partition("/")[2].removesuffix(".record") for name in SAID}
    assert set(bundled_games()) - recorded == {"lemma"}


def test_every_word_of_the_language_is_in_a_frozen_file():
    paths = [*FROZEN.rglob("*.game"), *FROZEN.rglob("*.record")]
    code = re.sub(r'".*"|#.*', "", "\n".join(path.read_text("utf-8") for path in paths))
    words = {word for word in literals() if word[0].isalpha()} | BUILTINS.keys()
    assert words - set(re.findall(r"[\w-]+", code)) == set()
