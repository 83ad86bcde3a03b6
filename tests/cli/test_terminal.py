"""The real program: on a pseudo-terminal, in a pipe, and in other encodings."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from terminal import RULEBOARD, Terminal

from ruleboard.interpreter import Record

CARDS = Path(__file__).parents[1] / "drawing/games/cards.game"


def test_a_whole_game_with_completion_and_colour():
    terminal = Terminal("play", "tic_tac_toe", "--seats", "person")
    terminal.answer("cross>", "his\t")
    terminal.answer("cross> history", "\x15a1\r")
    assert terminal.coloured
    for prompt, move in [("nought>", "b1"), ("cross>", "a2"), ("nought>", "b2"), ("cross>", "a3")]:
        terminal.answer(prompt, f"{move}\r")
    assert terminal.finish() == 0
    assert "Game over: cross wins" in terminal.text


@pytest.mark.parametrize("leave", ["\x03", "\x04", signal.SIGHUP])
def test_no_way_of_leaving_loses_the_game(home, leave):
    terminal = Terminal("play", "alquerques", "--seats", "person", NO_COLOR="1")
    terminal.answer("white>", "step b\t")
    terminal.answer("white> step b2", "\t")
    terminal.answer("white> step b2 c3", "\r")
    terminal.answer("black>", leave if isinstance(leave, str) else "")
    if leave == signal.SIGHUP:
        terminal.child.kill(leave)
    assert terminal.finish() == (0 if leave == "\x04" else 130)
    assert "Saved. To go on" in terminal.text
    assert not terminal.coloured
    (path,) = home.rglob("*.record")
    assert [str(move) for move in Record.load(path).state.history] == ["step b2 c3"]


def test_a_hand_leaves_the_screen_before_the_keyboard_is_passed():
    terminal = Terminal("play", CARDS, "--seats", "person")
    terminal.answer("to ann, then press Enter.", "\r")
    terminal.answer("ann>", "discard card:1:blue\r")
    terminal.wait("to bob, then press Enter.", last=True)
    assert "2b" not in terminal.text
    assert "ann: discard card:1:blue" in terminal.text
    terminal.answer("to bob, then press Enter.", "quit\r")
    assert terminal.finish() == 0


def test_a_terminal_without_unicode_gets_ascii(home):
    (home / "zeta.game").write_text('game "Ζήτα" extends alquerques\n', encoding="utf-8")
    done = subprocess.run(
        [*RULEBOARD, "play", "zeta.game"],
        input=b"\xff\xfe\n",
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert done.returncode == 0
    assert b"3  b---b---.---w---w" in done.stdout
    assert b"cannot read" in done.stderr


def test_a_closed_pipe_ends_the_run_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [*RULEBOARD, "moves", "alquerques"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_the_first_prompt_needs_no_heavy_library():
    script = (
        "import sys; from ruleboard.interpreter.cli import main; main(['play', 'alquerques']);"
        "print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], input="", capture_output=True, text=True)
    assert "white>" in done.stdout
    heavy = {"z3", "llvmlite", "joblib", "numpy", "starlette", "pygls", "rich.console"}
    assert not heavy & set(done.stderr.split())
