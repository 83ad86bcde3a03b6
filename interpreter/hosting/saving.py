"""Keeps a game or a table in progress in a file, so that leaving it loses nothing."""

from __future__ import annotations

import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ruleboard.dsl.files import read_text
from ruleboard.interpreter.engine import SaveError
from ruleboard.interpreter.engine.locks import Claim
from ruleboard.interpreter.engine.saving import write_saved
from ruleboard.interpreter.hosting.hosted import Hosted
from ruleboard.interpreter.hosting.kinds import FileKind, check_kind, kind_of, write_output


class KeptFile:
    """A file that this process alone may save in. Make it before reading the file."""

    def __init__(self, path: Path) -> None:
        self.path, self.claim = path, Claim(path)
        self._held = self._contents()

    def _contents(self) -> bytes | None:
        return self.path.read_bytes() if os.path.isfile(self.path) else None

    def write(self, text: str) -> None:
        # A lock does not stop an editor, another account, or another machine that shares a folder.
        if self._contents() not in (self._held, None):
            raise SaveError(f"{self.path} was changed by another program, so it was left alone")
        write_saved(self.path, text)
        self._held = self._contents()


class Keeper:
    """`path` is its file once it has one, and that is then kept up to date."""

    def __init__(self, hosted: Hosted[Any], suffix: str, opened: KeptFile | None = None) -> None:
        self._hosted, self._suffix, self._file = hosted, suffix, opened
        self._kept = hosted.moment

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def behind(self) -> bool:
        """Whether anything has happened since it was last saved."""
        return self._kept is not self._hosted.moment

    def owns(self, path: Path) -> bool:
        with suppress(OSError):
            return self.path is not None and (path == self.path or path.samefile(self.path))
        return False

    def save(self, path: Path) -> None:
        moment = self._hosted.moment
        if self._file and self.owns(path):
            self._file.write(self._hosted.text)
        else:
            file = KeptFile(path)
            with ExitStack() as unless_saved:
                unless_saved.callback(file.claim.release)
                file.write(self._hosted.text)
                unless_saved.pop_all()
            self.let_go()
            self._file = file
        self._kept = moment

    def let_go(self) -> None:
        """Stops keeping its file, which another process may then take."""
        if self._file:
            self._file.claim.release()
            self._file = None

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
        stem = f"{file_stem(self._hosted.title)}-{time.strftime('%Y%m%d-%H%M%S')}"
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}{self._suffix}" for n in count(1))
        return next(path for path in paths if not os.path.lexists(path))


def file_stem(title: str) -> str:
    """A title as a name that any system can save a file under."""
    return "_".join(re.findall(r"\w+", title.lower()))[:60] or "game"


def set_aside(path: Path) -> Path | None:
    """Copies another game saved at `path`, and gives the copy. Any other file is refused."""
    check_kind(path, FileKind.RECORD)
    if kind_of(path) is None:
        return None
    backup = path.with_name(f"{path.name}~")
    with Claim(path):
        write_output(backup, read_text(path)[0], FileKind.RECORD)
    return backup
