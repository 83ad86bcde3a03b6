"""Object code is reused when it is sound, and never otherwise."""

import re
import sys
from pathlib import Path

import pytest

from ruleboard.dsl import errors
from ruleboard.interpreter import load, loads
from ruleboard.interpreter.native import compile_game, is_cached
from ruleboard.interpreter.native.codegen import exports, ir
from ruleboard.interpreter.native.layout import MemoryLayout
from ruleboard.interpreter.native.runtime import jit

GAME = """
game {title}
board: grid {width} x 1
players white, black
piece disk
rule lay: may place(to in empty): put(disk, to)
draw when stuck
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(jit, "folder", lambda: tmp_path / "native")
    return tmp_path / "native"


def was_cached(width=3, title="Row", position=None):
    game = loads(GAME.format(width=width, title=title), position=position)
    native, free = compile_game(game, optimise=False), width - bool(position)
    assert native.perft(game.start(), 2) == [free, free * (free - 1)]
    return native.cached


def test_code_is_kept_by_meaning(folder):
    assert not was_cached()
    assert was_cached()
    assert was_cached(title="Renamed", position="put(white disk, a1)")
    assert not was_cached(width=4)


def test_the_key_covers_every_module_that_the_compiler_is_built_from():
    covered = jit.sources()
    used = {
        Path(sys.modules[name].__file__)
        for path in covered
        for name in re.findall(r"^from (ruleboard\.\S+) import", path.read_text(), re.MULTILINE)
        if "runtime" not in path.parts and name in sys.modules
    }
    # These hold no logic but the wording of errors.
    spared = {Path(errors.__file__), Path(errors.__file__).with_name("__init__.py")}
    assert Path(ir.__file__) in used
    assert used - spared <= set(covered)


def test_is_cached_says_whether_compiling_is_quick(folder):
    assert not is_cached(load("blast_off"))
    compile_game(load("blast_off"))
    assert is_cached(load("blast_off"))
    assert not is_cached(load("lava"))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
    ],
    ids=["empty", "cut short", "one bit"],
)
def test_a_damaged_entry_is_rebuilt(folder, damage):
    was_cached()
    (entry,) = folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert not was_cached()
    assert was_cached()


def test_another_games_entry_is_rebuilt(folder):
    was_cached(width=4)
    (other,) = folder.iterdir()
    was_cached()
    (entry,) = set(folder.iterdir()) - {other}
    entry.write_bytes(other.read_bytes())
    assert not was_cached()


def test_an_entry_that_others_could_write_is_rebuilt(folder):
    was_cached()
    next(folder.iterdir()).chmod(0o666)
    assert not was_cached()
    assert was_cached()


def test_another_processor_has_its_own_entry_and_needs_no_special_instructions(folder, monkeypatch):
    was_cached()
    monkeypatch.setattr(jit, "_host", lambda: ("generic", ""))
    assert not was_cached()
    game = load("hex", {"size": 12})
    generic = compile_game(game, optimise=False).playouts(game.start(), 50)
    monkeypatch.undo()
    monkeypatch.setattr(jit, "folder", lambda: folder)
    game = load("hex", {"size": 12})
    assert compile_game(game, optimise=False).playouts(game.start(), 50).moves == generic.moves


def test_a_large_game_is_compiled_in_a_process_that_ctrl_c_can_end(folder, monkeypatch):
    monkeypatch.setattr(jit, "_LARGE", 0)
    monkeypatch.delattr(jit.assembling, "assemble")
    game = load("tic_tac_toe")
    assert compile_game(game).perft(game.start(), 3) == [9, 72, 504]


def test_a_cache_that_cannot_be_written_costs_only_time(folder):
    folder.write_text("a file where the folder should be")
    assert not was_cached()
    assert not was_cached()


def test_no_text_from_the_game_reaches_the_ir():
    words = {
        "white": "zebra",
        "disk": "quoit",
        "lay:": "jackdaw:",
        "place": "vixen",
        "to": "wombat",
    }
    text = GAME.format(width=3, title="Yonder")
    for old, new in words.items():
        text = text.replace(old, new)
    module = ir.Module("")
    exports.write_game(module, MemoryLayout(loads(text).core))
    assert "define" in str(module)
    assert not [
        word for word in (*words.values(), "jackdaw", "yonder") if word in str(module).lower()
    ]
