"""What can be simulated here of Windows, of macOS, and of systems that are locked down."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import pytest

from ruleboard.dsl import caches, files
from ruleboard.interpreter.cli import console

ROOT = Path(__file__).parents[2]
COMMAND = "from ruleboard.interpreter.cli import main; sys.exit(main())"
AS_ON_WINDOWS = """
import multiprocessing.context, os, signal, sys
# These choose by the real system.
import asyncio, filelock, platformdirs, psutil, subprocess, tempfile, uvicorn
del multiprocessing.context.ForkServerContext, multiprocessing.context.ForkContext
multiprocessing.get_all_start_methods = lambda: ["spawn"]
del os.getuid, os.fork, signal.SIGHUP
"""
ASK_A_WORKER = """
from pathlib import Path
from ruleboard.interpreter.web import server, service, shelf, store, workers

async def ask():
    staff = workers.Workers(shelf.Shelf.of([]), store.Store(Path.cwd()))
    reply = await staff.ask("a", service.Job("nonsense", {}, "0" * 16, "0" * 32))
    await staff.stop_all()
    print(reply.status)

asyncio.run(ask())
"""


def run(script, *words, cwd=None, typed="", **variables):
    command, env = [sys.executable, "-c", script, *words], os.environ | variables
    return subprocess.run(
        command, input=typed.encode(), capture_output=True, cwd=cwd, env=env, timeout=200
    )


def test_the_server_starts_its_workers_without_fork(tmp_path):
    done = run(AS_ON_WINDOWS + ASK_A_WORKER, cwd=tmp_path)
    assert done.stdout.split() == [b"404"], done.stderr


def test_a_game_is_played_and_saved_through_a_windows_pipe(tmp_path):
    words = "play", "reversi", "--seats", "person,easy", "--save", "Zoë's game.record"
    legacy = {"PYTHONIOENCODING": "cp1252", "PYTHONUTF8": "0"}
    done = run(AS_ON_WINDOWS + COMMAND, *words, cwd=tmp_path, typed="d3\r\nquit\r\n", **legacy)
    assert done.returncode == 0, done.stderr
    assert "d3" in (tmp_path / words[-1]).read_text("utf-8")


def test_the_source_uses_nothing_that_only_unix_has():
    unix = {"fcntl", "termios", "tty", "pty", "pwd", "grp", "resource", "SIGALRM", "SIGKILL"}
    unix |= {"setitimer", "killpg", "setsid", "fork", "mkfifo", "pthread_sigmask", "O_NOFOLLOW"}
    for path in (p for top in ("dsl", "interpreter") for p in (ROOT / top).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                assert not unix & {alias.name for alias in node.names}, path
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
                assert node.value.id not in ("os", "signal") or node.attr not in unix, path


@pytest.mark.parametrize(
    ("platform", "name", "typed"),
    [
        ("win32", r"C:\Games\ours.record", r"C:\Games\ours.record"),
        ("win32", r"C:\Ann & Bo\it's.record", r'''"C:\Ann & Bo\it's.record"'''),
        ("darwin", "Ann & Bo.record", "'Ann & Bo.record'"),
    ],
)
def test_a_name_is_quoted_for_the_shell_at_hand(monkeypatch, platform, name, typed):
    monkeypatch.setattr(sys, "platform", platform)
    assert console.for_shell(name) == typed


def test_a_file_on_another_drive_is_named_in_full(monkeypatch, tmp_path):
    def on_another_drive(path, start):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    monkeypatch.setattr(os.path, "relpath", on_another_drive)
    assert files.path_from(Path("here"), tmp_path / "a.game") == (tmp_path / "a.game").as_posix()


@pytest.mark.skipif(sys.platform != "linux", reason="it asks Linux to forbid machine code")
def test_the_engine_takes_over_where_machine_code_is_forbidden():
    # PR_SET_MDWE: no memory that has been writable may become executable.
    forbid = "import ctypes, sys; ctypes.CDLL(None).prctl(65, 1, 0, 0, 0) and sys.exit(77); "
    done = run(forbid + COMMAND, "bench", "tic_tac_toe", "--playouts", "3")
    if done.returncode == 77:
        pytest.skip("this kernel cannot forbid it")
    assert done.returncode == 0, done.stderr
    assert b"Backend: python (not compiled, because this system" in done.stdout


@pytest.mark.skipif(not hasattr(os, "getuid"), reason="Windows has no such modes")
def test_a_cache_that_others_can_write_to_is_not_used(monkeypatch, tmp_path):
    monkeypatch.setattr(caches.platformdirs, "user_cache_path", lambda name: tmp_path)
    caches.cache_folder("parser").chmod(0o777)
    assert caches.cache_folder("parser") is None
