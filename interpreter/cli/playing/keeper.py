"""Keeps a game in progress on disk, so that leaving it loses nothing."""

from __future__ import annotations

import os
import re
import shlex
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import read_text
from ruleboard.interpreter import Record
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.positions import RECORD_SUFFIX, opens_a_record
from ruleboard.interpreter.engine import atomic_write
from ruleboard.interpreter.engine.errors import SaveError
from ruleboard.interpreter.players.sitting import Sitting


class Keeper:
    """`path` is the game's file once it has one, and is then kept up to date."""

    def __init__(self, sitting: Sitting, path: Path | None, resumed: Path | None) -> None:
        self._sitting = sitting
        self.path = resumed
        self._kept = sitting.state
        if path is not None:
            self.save(path)

    def save(self, path: Path | None = None) -> Path:
        path = path or self.path or _unused(Path(), self._sitting.state.game.title, RECORD_SUFFIX)
        if self.path is None or path.resolve() != self.path.resolve():
            _make_room(path)
        state = self._sitting.state
        Record(state, players=self._sitting.seats).save(path)
        self.path, self._kept = path, state
        return path

    def update(self) -> None:
        """Saves any new moves, if the game has a file."""
        if self.path is not None and self._kept is not self._sitting.state:
            try:
                self.save()
            except SaveError as error:
                console.report(error)
                self.path = None

    def leave(self) -> None:
        """Saves the game somewhere, before printing anything, and says where."""
        state = self._sitting.state
        over = state.outcome is not None
        if not state.history and self.path is None:
            return
        failures = []
        for path in self._places():
            try:
                if path is not self.path or self._kept is not state:
                    self.save(path)
            except SaveError as error:
                failures.append(error)
                continue
            for failure in failures:
                console.report(failure)
            command = f"ruleboard {'replay' if over else 'play'} {shlex.quote(str(path))}"
            console.say(f"Saved. To {'see it again' if over else 'go on'}: {command}")
            return
        console.say(Record(state, players=self._sitting.seats).text)
        raise SaveError(f"{failures[0]}. The record is printed above, for you to copy")

    def _places(self) -> Iterator[Path]:
        return places(self.path, self._sitting.state.game.title, RECORD_SUFFIX)


def places(path: Path | None, title: str, suffix: str) -> Iterator[Path]:
    """Where to save a game, best first: its own file, and then new ones."""
    from platformdirs import user_state_path

    if path is not None:
        yield path
    with suppress(OSError):
        yield _unused(user_state_path("ruleboard", ensure_exists=True), title, suffix)
    yield _unused(Path(), title, suffix)
    with suppress(OSError):
        yield _unused(Path(tempfile.gettempdir()), title, suffix)


def _unused(folder: Path, title: str, suffix: str) -> Path:
    title = re.sub(r"\W+", "_", title.casefold())[:40].strip("_")
    stem = f"{title or 'game'}-{time.strftime('%Y%m%d-%H%M%S')}"
    paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{suffix}" for n in count(1))
    return next(path for path in paths if not os.path.lexists(path))


def _make_room(path: Path) -> None:
    """Keeps a copy of another game saved at `path`, and refuses to write over any other file."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return
    try:
        text = read_text(path)[0]
    except RuleboardError:
        text = ""
    if not opens_a_record(text):
        raise SaveError(f"{path} is not a saved game, so it was left alone: choose another name")
    backup = path.with_name(f"{path.name}~")
    atomic_write(backup, text)
    console.say(f"The game that was in {path} is now in {backup}.")
