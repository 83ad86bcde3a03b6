"""Tells which format a file is in, and reads it one game at a time."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Iterator
from pathlib import Path, PurePath
from typing import BinaryIO, TextIO

from ruleboard.dsl.conventions import FORMATS
from ruleboard.dsl.files import plain_lines
from ruleboard.dsl.prose import counted
from ruleboard.interpreter.engine.record_format import opens_a_record, problem
from ruleboard.interpreter.exchange import movetext
from ruleboard.interpreter.exchange.transcript import Transcript

HEAD_BYTES = 1 << 16
TAG_MARK = r'^[ \t]*\[[ \t]*\w+\s*["“]'
TREE_MARK = r"\(\s*;\s*[A-Za-z]+\s*\["
_OURS = re.compile(r"\A(\s*#.*)*\s*(ruleboard |(game|rules|option|player|board)\b[^\d\n]*$)", re.M)
_A_MOVE = re.compile(r"\A(\s*#.*)*\s*\S{0,8}\d")


def _encoding(head: bytes) -> str:
    return "utf-16" if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) else "utf-8-sig"


def format_of(head: bytes, name: str, *, told: bool = False) -> str | None:
    """The format of a file that begins so; None if it is one of ours, or no record at all.

    Once the game is `told`, any other text is taken for a list of its moves.
    """
    text = plain_lines(head[:HEAD_BYTES].decode(_encoding(head), "replace"))
    suffix = PurePath(name).suffix.lower().removeprefix(".")
    tags, tree = re.search(TAG_MARK, text, re.M), re.search(TREE_MARK, text)
    marked = min((found.start() for found in (tags, tree) if found), default=len(text))
    if suffix == "game" or opens_a_record(text[:marked]) or text.startswith("ruleboard "):
        return None
    if tree and tree.start() == marked:
        return "sgf"
    if tags or suffix in FORMATS:
        return suffix if suffix == "pdn" or (suffix == "sgf" and not tags) else "pgn"
    listed = suffix != "record" and _A_MOVE.match(text) and not _OURS.match(text)
    return "list" if told or listed else None


def format_at(path: str | Path, *, told: bool = False) -> str | None:
    try:
        with open(path, "rb") as file:
            return format_of(file.read(HEAD_BYTES), str(path), told=told)
    except (OSError, ValueError):
        return None  # Whoever reads it as one of ours will say what is wrong.


def transcripts(file: BinaryIO, name: str, format_: str) -> Iterator[Transcript]:
    """Each game in a file, of which only one is in memory at a time. There is at least one."""
    encoding = _encoding(file.read(2))
    file.seek(0)
    # Collections are pasted together from many sources, so bytes that are not UTF-8 are kept for
    # each game to read in its own way.
    errors = "replace" if encoding == "utf-16" else "surrogateescape"
    text: TextIO = io.TextIOWrapper(file, encoding, errors)
    if format_ == "sgf":
        from ruleboard.interpreter.exchange import sgf

        games = sgf.games(text, name)
    else:
        games = movetext.games(text, name, format_)
    if (first := next(games, None)) is None:
        raise problem(f"{name} holds no game", None)
    yield first
    yield from games


def pick(games: Iterator[Transcript], number: int) -> tuple[Transcript, bool]:
    """One game by its number from 1, and whether more follow it."""
    for game in games:
        if game.number == number:
            return game, next(games, None) is not None
    message = f"there is no game {number}: {game.name} holds {counted(game.number, 'game')}"
    raise problem(message, None)
