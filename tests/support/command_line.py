"""Fixtures that run the command line in this process. A conftest imports them."""

import io
import json
from typing import NamedTuple

import pytest

from ruleboard.interpreter.cli import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A folder to work in, which also takes the automatic saves."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.setenv("RULEBOARD_DEBUG", "1")
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("NO_COLOR", raising=False)
    return tmp_path


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command line in this process, with `typed` as its piped input."""

    def run(*words, typed=""):
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(typed.encode()), "utf-8"))
        status = main([str(word) for word in words])
        return Ran(status, *capsys.readouterr())

    return run
