"""Runs the code blocks of the README and the docs, page by page, in a folder of their own."""

import io
import re
import shlex
from pathlib import Path

import pytest

from ruleboard.dsl.files import bundled_games, libraries
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.parse.parser import literals
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.cli import main
from ruleboard.interpreter.engine import run_example

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w*)(?: title="([^"]*)")?\n(.*?)^```$', re.M | re.S)


def check_game(path):
    book = open_rulebook(path)
    lower(book)
    for example in book.examples:
        assert run_example(lower_example(book, example)).failure is None, example.title


def check_console(text, capsys, monkeypatch):
    """Each line shown has to be printed, in order. `...` stands for anything."""
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
        typed = re.findall(r"^\w+> (.*)", shown, re.M)
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        program, *arguments = shlex.split(command, comments=True)
        assert program == "ruleboard"
        assert main(arguments) in (0, 1, None), command
        printed = " ".join("".join(capsys.readouterr()).split())
        at = 0
        for line in re.sub(r"^\w+> .*", "", shown, flags=re.M).splitlines():
            for part in filter(None, (" ".join(part.split()) for part in line.split("..."))):
                assert part in printed[at:], f"{command} does not print: {part}\n{printed}"
                at = printed.index(part, at) + len(part)


def check_usage(text, capsys):
    """These commands wait for a person or run for minutes, so only their flags are tried."""
    for line in re.findall(r"^ruleboard (.*)", text, re.M):
        command, *words = shlex.split(line, comments=True)
        assert main([command, "--help"]) in (0, None)
        usage = capsys.readouterr().out
        assert all(word.split("=")[0] in usage for word in words if word.startswith("--")), line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_block_runs(page, tmp_path, monkeypatch, capsys):
    if "import open_spiel" in (text := page.read_text("utf-8")) or "import pyspiel" in text:
        pytest.importorskip("pyspiel")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    namespace = {}
    for language, title, text in BLOCK.findall(page.read_text("utf-8")):
        path = tmp_path / (title or "block.game")
        path.write_text(text, "utf-8")
        if language == "game" and not title:
            check_game(path)
        elif language == "python":
            exec(compile(text, str(page), "exec"), namespace)
        elif language == "console":
            check_console(text, capsys, monkeypatch)
        elif language == "sh":
            check_usage(text, capsys)


def spoken(*pages):
    text = " ".join((ROOT / "docs" / page).read_text("utf-8") for page in pages)
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`+([^`]+)`+", text))))


def test_the_reference_has_every_keyword_and_built_in_function():
    from ruleboard.dsl.lower.registry import BUILTINS

    keywords = {word for word in literals() if word[0].isalpha()}
    assert (keywords | BUILTINS.keys()) - spoken("language.md") == set()


def test_the_library_page_has_every_definition():
    prelude = open_rulebook("hex").prelude
    defined = {
        name
        for library, path in libraries().items()
        if library != "prelude"
        for name in re.findall(r"^(?:def|action|board) (\w+)", path.read_text("utf-8"), re.M)
    }
    assert (defined | set(prelude)) - spoken("library.md") == set()


def test_every_game_is_on_a_page():
    text = " ".join(page.read_text("utf-8") for page in PAGES)
    assert [name for name in bundled_games() if name not in text] == []
