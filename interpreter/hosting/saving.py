"""Keeps a game or a table in progress in a file, so that leaving it loses nothing."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import read_text
from ruleboard.interpreter.engine import SaveError, atomic_write
from ruleboard.interpreter.engine.record_format import opens_a_record
from ruleboard.interpreter.engine.saving import write_saved
from ruleboard.interpreter.hosting.hosted import Hosted


class Keeper:
    """`path` is its file once it has one, and that is then kept up to date."""

    def __init__(self, hosted: Hosted[Any], suffix: str, path: Path | None) -> None:
        self._hosted, self._suffix, self.path = hosted, suffix, path
        self._kept = hosted.moment

    @property
    def behind(self) -> bool:
        """Whether anything has happened since it was last saved."""
        return self._kept is not self._hosted.moment

    def owns(self, path: Path) -> bool:
        return self.path is not None and path.resolve() == self.path.resolve()

    def save(self, path: Path) -> None:
        moment = self._hosted.moment
        write_saved(path, self._hosted.text)
        self.path, self._kept = path, moment

    def save_somewhere(self) -> tuple[bool, list[SaveError]]:
        """Tries each of `places`. Gives whether one would do, and why those before it did not."""
        failures: list[SaveError] = []
        for path in self.places():
            try:
                if path is not self.path or self.behind:
                    self.save(path)
            except SaveError as error:
                failures.append(error)
            else:
                return True, failures
        return False, failures

    def places(self) -> Iterator[Path]:
        """Where to save, best first: its own file, and then new ones."""
        if self.path is not None:
            yield self.path
        from platformdirs import user_state_path

        with suppress(OSError):
            yield self.unused(user_state_path("ruleboard", ensure_exists=True))
        yield self.unused(Path())
        with suppress(OSError):
            yield self.unused(Path(tempfile.gettempdir()))

    def unused(self, folder: Path) -> Path:
        title = re.sub(r"\W+", "_", self._hosted.title.casefold())[:40].strip("_")
        stem = f"{title or 'game'}-{time.strftime('%Y%m%d-%H%M%S')}"
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{self._suffix}" for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))


def _in_use(path: Path) -> bool:
    return os.path.isfile(path) and os.path.getsize(path) > 0


def check_free(path: Path) -> None:
    if _in_use(path):
        raise SaveError(f"{path} already exists, so it was left alone: choose another name")


def set_aside(path: Path) -> Path | None:
    """Copies another game saved at `path`, and gives the copy. Any other file is refused."""
    if not _in_use(path):
        return None
    try:
        text = read_text(path)[0]
    except RuleboardError:
        text = ""
    if not opens_a_record(text):
        raise SaveError(f"{path} is not a saved game, so it was left alone: choose another name")
    backup = path.with_name(f"{path.name}~")
    atomic_write(backup, text)
    return backup
