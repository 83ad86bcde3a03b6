"""Reads text files as people save them, and finds the bundled games."""

from __future__ import annotations

import codecs
import math
import os
import re
from pathlib import Path

from ruleboard import games
from ruleboard.dsl import limits
from ruleboard.dsl.errors import Diagnostic, Source, Span, fault
from ruleboard.dsl.spelling import normal

_ROOT = Path(games.__file__).parent
_LINE_END = re.compile("\r+\n|\r|\x85|\u2028|\u2029")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def plain_lines(text: str) -> str:
    """`text` with every kind of line end as a newline, and no marks around it."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x1a"))


def check_size(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        raise fault(f"{name} is larger than the limit of 1 MB a file", code="limit")


def decode(data: bytes, name: str) -> tuple[str, tuple[Diagnostic, ...]]:
    """The text in `data`, and a warning if its encoding had to be guessed."""
    from charset_normalizer import from_bytes  # Bundled games start sooner without it.

    check_size(len(data), name)
    # The matches are ranked by how much they look like prose, which rules do not: now and then
    # that would put Windows-1252 ahead of sound UTF-8.
    data = data.removeprefix(codecs.BOM_UTF8)
    matches = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    encoding = min((match.encoding for match in matches), key=_ENCODINGS.index, default="cp1252")
    text = plain_lines(data.decode(encoding, errors="replace"))
    if "\0" in text:
        raise fault(
            f"{name} is not text, or is UTF-16 without a byte order mark or cut short",
            hint="save it as plain text in UTF-8",
            code="file",
        )
    if encoding != "cp1252":
        return text, ()
    before = re.split("[^\0-\x7f]", text, maxsplit=1)[0].split("\n")
    line, column = len(before), len(before[-1]) + 1
    span = Span(Source(name, text), line, column, line, column + 1)
    message = "this file is not UTF-8, so it was read as Windows-1252"
    return text, (Diagnostic(message, span, "save it as UTF-8", "encoding", "warning"),)


def read_text(path: str | Path) -> tuple[str, tuple[Diagnostic, ...]]:
    """The text of a file, and any warning about it."""
    try:
        with open(path, "rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        message = f"cannot read {path}: {cause.lower()}"
        raise fault(message, hint=saved_as_text(path), code="file") from None
    return decode(data, str(path))


def saved_as_text(path: str | Path) -> str:
    """A hint for a missing file to which an editor added `.txt`, which some systems then hide."""
    for other in () if os.path.exists(path) else (f"{path}.txt", f"{path}.game.txt"):
        if os.path.isfile(other):
            return f"there is a file called {other}: take the .txt off its name"
    return ""


def path_from(folder: Path, path: str | Path) -> str:
    """How a file in `folder` names `path`. No relative path leads to another Windows drive."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        return Path(path).absolute().as_posix()


def _listed(*folders: str) -> dict[str, Path]:
    return {
        path.stem: path for folder in folders for path in sorted((_ROOT / folder).glob("*.game"))
    }


def bundled_games() -> list[str]:
    """The names of the bundled games, and then of the bundled variants."""
    return list(_listed(".", "variants"))


def bundled_path(name: str, edition: int | None = None) -> Path | None:
    """The file of a bundled game, named in any case, with `-` or `_`: today's, or as it stood in
    an earlier edition. Each edition's folder holds only the files that the next one changed."""
    since = [f"editions/{n}" for n in earlier_editions() if edition is not None and n >= edition]
    return _listed(".", "variants", *since).get(normal(name.replace("-", "_")))


def earlier_editions() -> list[int]:
    """The numbers of the bundled games' earlier editions, newest first."""
    return sorted((int(folder.name) for folder in _ROOT.glob("editions/[0-9]*")), reverse=True)


def libraries() -> dict[str, Path]:
    """The files of the standard library, by name."""
    return _listed("lib")
