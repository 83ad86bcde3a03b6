"""The tables on disk, one JSON file each."""

from __future__ import annotations

import contextlib
import json
import re
import secrets
from pathlib import Path

from attrs import frozen

from ruleboard.interpreter.engine import SaveError, atomic_write
from ruleboard.interpreter.engine.locks import Claim
from ruleboard.interpreter.web.messages import Json, RequestError, moved_on, no_such_table

FORMAT = 1
MOST_TABLES = 200
HOST = ""
"""The key that holds every seat at the device that opened the table is filed under this."""
Mark = tuple[int, ...]
"""Tells one save of a table from another, without reading it."""
_TOKEN = re.compile(r"([0-9a-f]{16})([0-9a-f]{32})")


def new_name() -> str:
    return secrets.token_hex(8)


def new_key() -> str:
    return secrets.token_hex(16)


def split_token(token: str) -> tuple[str, str]:
    """A link's token is the name of a table followed by one of its keys."""
    if (match := _TOKEN.fullmatch(token)) is None:
        raise no_such_table()
    return match[1], match[2]


def holder(keys: dict[str, str], key: str) -> str:
    """The seat that a key is for, or `HOST`."""
    for seat, known in keys.items():
        if secrets.compare_digest(known, key):
            return seat
    raise no_such_table()


@frozen
class Store:
    folder: Path

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def read(self, name: str) -> Json:
        try:
            saved = json.loads(self.path(name).read_bytes())
        except FileNotFoundError:
            raise no_such_table() from None
        except (OSError, ValueError):
            saved = None
        if not (isinstance(saved, dict) and saved.get("format") == FORMAT and "keys" in saved):
            raise RequestError(f"{name}.json is damaged, or comes from a later Ruleboard", 409)
        return saved

    def mark(self, name: str) -> Mark:
        """Empty if there is no such table."""
        with contextlib.suppress(OSError):
            found = self.path(name).stat()
            return found.st_ino, found.st_mtime_ns, found.st_size
        return ()

    def write(self, name: str, saved: Json, over: Mark) -> Mark:
        """Saves over that save and no later one, since another server may share the folder."""
        try:
            claim = Claim(self.path(name))
        except SaveError:
            raise moved_on() from None
        with claim:
            if self.mark(name) != over:
                raise moved_on()
            atomic_write(self.path(name), json.dumps({"format": FORMAT, **saved}))
            return self.mark(name)

    def remove(self, name: str) -> None:
        self.path(name).unlink(missing_ok=True)

    def make_room(self, coming: int) -> None:
        """At the limit, the game that finished longest ago gives way. No other ever does."""
        paths = list(self.folder.glob("*.json"))
        if len(paths) + coming <= MOST_TABLES:
            return
        for path in sorted(paths, key=lambda path: path.stat().st_mtime):
            with contextlib.suppress(RequestError):
                if self.read(path.stem).get("over"):
                    self.remove(path.stem)
                    return
        message = f"the limit of {MOST_TABLES} open tables is reached: close one under Your tables"
        raise RequestError(message, 429)
