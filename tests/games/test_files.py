import re

import pytest

from ruleboard.dsl.files import bundled_games, bundled_path
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.parse import parse
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.engine import run_example

NOT_RULES = re.compile(
    r'"|about |by |look |show |say |notation |advantage |symbols |example |overlap '
)


def rule_lines(name):
    """Lines without descriptions, comments, drawing and examples."""
    count, skipping = 0, False
    for line in bundled_path(name).read_text(encoding="utf-8").splitlines():
        if line.strip() and not line.strip().startswith("#"):
            skipping = bool(NOT_RULES.match(line)) if line[0] != " " else skipping
            count += not skipping
    return count


@pytest.mark.parametrize("name", bundled_games())
def test_every_example_passes(name):
    book = open_rulebook(name)
    assert not parse(book.source).faults
    assert book.examples or not lower(book).rules
    for example in book.examples:
        assert run_example(lower_example(book, example)).failure is None, example.title


@pytest.mark.parametrize("name", bundled_games())
def test_the_game_and_each_rule_are_described(name):
    core = lower(open_rulebook(name))
    assert core.about and core.credit
    assert [rule.name for rule in core.rules if not rule.description] == []


@pytest.mark.parametrize(
    ("name", "most"),
    [
        ("alquerques", 35),
        ("english_draughts", 35),
        ("cul_de_sac", 30),
        ("chess", 60),
        ("go", 25),
        ("djambi", 54),
        ("goofspiel", 45),
        ("kuhn_poker", 45),
        ("lattaque", 45),
        ("lava", 79),
        ("pony_express", 109),
        ("oware", 45),
        ("pentominoes", 45),
    ],
)
def test_the_file_stays_short(name, most):
    assert rule_lines(name) <= most


def test_each_variant_is_under_fifteen_lines_in_all():
    paths = [bundled_path(name) for name in bundled_games()]
    variants = [path for path in paths if path.parent.name == "variants"]
    assert len(variants) >= 6
    assert all(len(path.read_text(encoding="utf-8").splitlines()) < 15 for path in variants)
