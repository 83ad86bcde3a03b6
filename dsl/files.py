"""Reads text files as people save them, and finds the bundled games."""

from __future__ import annotations

import codecs
import re
from pathlib import Path

from ruleboard import games
from ruleboard.dsl import limits
from ruleboard.dsl.errors import Diagnostic, Source, Span, fault
from ruleboard.dsl.spelling import normal

_ROOT = Path(games.__file__).parent
_LINE_END = re.compile("\r+\n|\r|\x85|\u2028|\u2029")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)


def plain_lines(text: str) -> str:
    """`text` with every kind of line end as a newline, and no marks around it."""
    return _LINE_END.sub("\n", text.lstrip("\ufeff").rstrip("\x1a"))


def check_size(size: int, name: str) -> None:
    if size > limits.FILE_BYTES:
        raise fault(f"{name} is larger than the limit of 1 MB a file", code="limit")


def decode(data: bytes, name: str) -> tuple[str, tuple[Diagnostic, ...]]:
    """The text in `data`, and a warning if its encoding had to be guessed."""
    check_size(len(data), name)
    encoding = next((codec for mark, codec in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data:
        raise fault(
            f"{name} is not text, or is UTF-16 without a byte order mark",
            hint="save it as plain text in UTF-8",
            code="file",
        )
    try:
        return plain_lines(data.decode(encoding)), ()
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise fault(
                f"{name} is damaged {encoding.upper()}", hint="save it as UTF-8", code="file"
            ) from None
        data, start = data.removeprefix(codecs.BOM_UTF8), error.start
        text = plain_lines(data.decode("cp1252", errors="replace"))
        before = plain_lines(error.object[:start].decode("cp1252", errors="replace")).split("\n")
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
        raise fault(f"cannot read {path}: {cause.lower()}", code="file") from None
    return decode(data, str(path))


def _listed(*folders: str) -> dict[str, Path]:
    return {
        path.stem: path for folder in folders for path in sorted((_ROOT / folder).glob("*.game"))
    }


def bundled_games() -> list[str]:
    """The names of the bundled games, and then of the bundled variants."""
    return list(_listed(".", "variants"))


def bundled_path(name: str) -> Path | None:
    """The file of a bundled game, named in any case, with `-` or `_`."""
    return _listed(".", "variants").get(normal(name.replace("-", "_")))


def libraries() -> dict[str, Path]:
    """The files of the standard library, by name."""
    return _listed("lib")
