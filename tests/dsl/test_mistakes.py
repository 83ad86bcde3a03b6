import random
import re
import tomllib
from pathlib import Path

import pytest
from mutations import mutate
from playing import DISTINCT

from ruleboard.dsl.files import bundled_path
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.rulebook import read_rulebook
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import GameFileError, load, loads

MISTAKES = tomllib.loads(Path(__file__).with_name("mistakes.toml").read_text("utf-8"))["mistake"]
HEAD = "game Mine extends alquerques\n"


def diagnostics(text):
    try:
        book = read_rulebook(text)
        lower(book)
        for example in book.examples:
            lower_example(book, example)
    except GameFileError as error:
        assert error.diagnostics
        return error.diagnostics
    return ()


@pytest.mark.parametrize("case", MISTAKES, ids=lambda case: case["message"])
def test_a_mistake_is_placed_named_and_mended(case):
    found = diagnostics(case.get("file") or HEAD + case["lines"])[0]
    assert [found.span.line, found.span.text] == case["at"]
    assert re.sub(r"(\.game:)\d+", r"\1", found.message) == case["message"]
    assert found.hint == case["hint"] != ""


def test_a_diagnostic_reads_like_a_compiler_s():
    with pytest.raises(GameFileError) as caught:
        loads(HEAD + "\n\nrule again: after jmup: then may jump(from: to)", name="gentle.game")
    assert str(caught.value).splitlines() == [
        "error: no action is called 'jmup'",
        "  --> gentle.game:4:19",
        "   |",
        " 4 | rule again: after jmup: then may jump(from: to)",
        "   |                   ^^^^ did you mean 'jump'?",
    ]


def test_every_error_comes_at_once_and_none_follows_from_another():
    text = HEAD + "def near = (\nwin when some near\ndrop nothing\nlose when some mien\nmay jmup"
    assert [found.span.line for found in diagnostics(text)] == [2, 4, 5, 6]


def test_faulty_shapes_are_one_error():
    text = HEAD + "shapes with rotations and reflections:\n    | I I |\npiece tile with shape"
    assert [found.span.line for found in diagnostics(text)] == [2]


def test_a_region_that_went_with_the_parent_s_board_is_explained():
    [found] = diagnostics("game Mine extends almost_chess\nboard: grid 8 x 8")
    assert found.hint == (
        "chess.game has it under 'board:', so a new board needs a 'region dark' line too"
    )


def test_a_circle_of_parents_is_an_error(tmp_path):
    (tmp_path / "a.game").write_text("game A extends b")
    (tmp_path / "b.game").write_text("game B extends a")
    with pytest.raises(GameFileError, match=r"circle: .*a\.game -> .*b\.game -> .*a\.game"):
        load(tmp_path / "a.game")


def test_control_codes_in_a_faulty_line_are_shown_harmlessly():
    assert "\x1b" not in str(diagnostics(HEAD + "win when \x1b[2J")[0])


@pytest.mark.parametrize("name", DISTINCT)
def test_a_slip_gives_a_game_or_an_error_on_the_right_line(name):
    """The right line is the slip's or the next, or one that uses a name that it lost or took."""
    original = bundled_path(name).read_text("utf-8").split("\nexample ")[0]
    rng = random.Random(name)
    for _ in range(12):
        text, line = mutate(original, rng)
        lines = original.split("\n")
        cut = text.count("\n") < original.count("\n")
        lost = set(
            map(normal, re.findall(r"\w+", " ".join(lines[line - 1 : None if cut else line])))
        )
        lost |= set(map(normal, re.findall(r"\w+", "".join(text.split("\n")[line - 1 : line]))))
        found = diagnostics(text)
        assert not found or any(
            d.span.line - 1 <= line <= d.span.end_line + 1
            or lost & set(map(normal, re.findall(r"\w+", d.span.text)))
            or (cut and d.code == "missing")
            for d in found
        ), f"{text.splitlines()[line - 1 : line]}: {found[0]}"
