"""Lets one process at a time keep a record or a log, so that none saves over another's turns."""

from __future__ import annotations

import hashlib
import os
from typing import TYPE_CHECKING

from ruleboard.dsl.caches import cache_folder
from ruleboard.dsl.errors import printable
from ruleboard.interpreter.engine.errors import SaveError

if TYPE_CHECKING:
    from filelock import BaseFileLock


class Claim:
    """Holds a file until `release`, or until the process ends in any way.

    The lock is on a file in the cache, since a save puts a new file in the old one's place, and
    since a lock beside it would be left lying there.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        from filelock import FileLock, Timeout

        self._lock: BaseFileLock | None = None
        if "\0" in os.fspath(path) or (folder := cache_folder("locks")) is None:
            return
        name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(path)))).hexdigest()
        lock = FileLock(folder / name[:32], timeout=0, thread_local=False, is_singleton=True)
        try:
            lock.acquire()
        except Timeout:
            raise SaveError(
                printable(
                    f"{os.fspath(path)} is open in another Ruleboard, so it was left alone: "
                    "leave the game there first, or play on in a copy of the file"
                )
            ) from None
        self._lock = lock

    def release(self) -> None:
        if self._lock:
            self._lock.release()
            self._lock = None

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        self.release()
