"""Tells what a file is, so that no command writes over a file of another kind."""

from __future__ import annotations

import os
import re
from enum import StrEnum
from pathlib import Path

from ruleboard.dsl.conventions import FORMATS
from ruleboard.dsl.errors import printable
from ruleboard.interpreter.engine import SaveError, atomic_write

_HEAD_BYTES = 1 << 16


class FileKind(StrEnum):
    """Each is as a message names it."""

    LOG = "a Lemma log"
    RECORD = "a saved game"
    GAME = "the rules of a game"
    PICTURE = "an SVG picture"
    PAGE = "a web page"
    FOREIGN = "games in PGN, PDN or SGF"
    OTHER = "another kind of file"


# A record or a log may quote a whole game, so those two are looked for first.
_MARKS = {
    FileKind.PICTURE: r"\A\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*|<!doctype svg[^>]*>\s*)*<svg\b",
    FileKind.PAGE: r"\A\s*<(!doctype html|html)\b",
    FileKind.LOG: r"^\s*ruleboard lemma\b",
    FileKind.RECORD: r"^(ruleboard record|moves: *\r?$)",
    FileKind.GAME: r"^(game|board|players)\b",
}


def kind_of(path: Path) -> FileKind | None:
    """None where there is nothing to lose: no file, or an empty one."""
    if not os.path.isfile(path) or not os.path.getsize(path):
        return None
    if path.suffix.casefold() == ".game":
        return FileKind.GAME
    from ruleboard.interpreter.exchange.sources import format_at  # Not needed by a first prompt.

    with path.open("rb") as file:
        # Every mark is ASCII, which is what is left of any encoding without its other bytes.
        head = file.read(_HEAD_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    marked = (kind for kind, mark in _MARKS.items() if re.search(f"(?ims){mark}", head))
    found = next(marked, FileKind.OTHER)
    # A line in one of its comments may look like the start of a game or a record of ours.
    foreign = found not in (FileKind.PICTURE, FileKind.PAGE) and format_at(path) in FORMATS
    return FileKind.FOREIGN if foreign else found


def check_kind(path: Path, *allowed: FileKind) -> None:
    """Refuses a path that holds anything but these kinds. Call it before any long work."""
    if (found := kind_of(path)) not in (None, *allowed):
        hint = "choose another name"
        raise SaveError(
            printable(f"{path} already exists and holds {found}, so it was left alone: {hint}")
        )


def write_output(path: Path, text: str, kind: FileKind) -> None:
    check_kind(path, kind)
    atomic_write(path, text)
