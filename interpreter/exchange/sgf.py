"""Cuts an SGF collection into games, and gives the main line of each. sgfmill parses them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import TextIO

from sgfmill import sgf_grammar

from ruleboard.dsl import limits
from ruleboard.interpreter.exchange.transcript import TOO_LARGE, Jotting, Transcript

_CHUNK = 1 << 16
_SIGNS = re.compile(r"\\.|[][()]", re.DOTALL)
_TREE = re.compile(r"\(\s*;")
_ROOT = re.compile(r"\(\s*;\s*(?:GM|FF|CA|AP|SZ)\s*\[")
_SETUP = ("AB", "AW", "AE")
_QUOTED = 200


def games(file: TextIO, name: str) -> Iterator[Transcript]:
    trees = ((text, line) for text, line in _trees(file) if _TREE.match(text))
    for number, (text, line) in enumerate(trees, 1):
        head = Jotting("", line, _shown(text[:_QUOTED].partition("\n")[0]), 0, 1)
        game = Transcript("sgf", name, number, head)
        if len(text) > limits.FILE_BYTES:
            game.spoil(TOO_LARGE, head)
        else:
            _fill(game, text.encode(errors="surrogateescape"))
        yield game


def _trees(file: TextIO) -> Iterator[tuple[str, int]]:
    """Each outermost pair of brackets and its first line. One that is too large is cut short."""
    text, depth, in_value, line, first = "", 0, False, 1, 1
    while chunk := file.readline(_CHUNK):
        while chunk.endswith("\\") and len(chunk) <= 2 * _CHUNK and (more := file.read(1)):
            chunk += more
        start = 0
        for sign in _SIGNS.finditer(chunk):
            at, mark = sign.start(), sign[0]
            if mark == "(" and depth and not (in_value and at) and _ROOT.match(chunk, at):
                # The game before was never closed, and must not swallow this one.
                yield text + chunk[start:at], first
                depth, in_value = 0, False
            if in_value or mark == "[":
                in_value = bool(depth) and mark != "]"
            elif mark == "(":
                if not depth:
                    text, start, first = "", at, line
                depth += 1
            elif mark == ")" and depth:
                depth -= 1
                if not depth:
                    yield text + chunk[start : at + 1], first
        if depth and len(text) <= limits.FILE_BYTES:
            text += chunk[start:]
        line += chunk.count("\n")
    if depth:
        yield text, first


def _shown(text: str) -> str:
    return text.encode(errors="surrogateescape").decode(errors="replace")


def _fill(game: Transcript, data: bytes) -> None:
    try:
        nodes = list(sgf_grammar.main_sequence_iter(sgf_grammar.parse_sgf_game(data)))
    except ValueError as error:
        game.spoil(f"this is not whole SGF ({error})", game.head, "was it cut short?")
        return
    places, charset = _Places(data, game.head.line), nodes[0].get("CA", [b"utf-8"])[0]
    for node in nodes:
        for key, values in node.items():
            for raw in values:
                text = _decoded(sgf_grammar.simpletext_value(raw), charset).strip()
                here = places.next(key, raw)._replace(text=text)
                if key in ("B", "W") or (key in _SETUP and game.moves):
                    game.moves.append(here)
                elif key in _SETUP:
                    game.stones.append(here)
                elif key != "PL" or not game.moves:
                    game.tags.setdefault(key.lower(), here)
    game.result = game.tags.get("re")


def _decoded(value: bytes, charset: bytes) -> str:
    for encoding in ("utf-8", charset.decode("ascii", "ignore")):
        with suppress(LookupError, ValueError):
            return value.decode(encoding)
    return value.decode("cp1252", "replace")


class _Places:
    """Finds each value again, since the parser keeps no places. The main line comes first."""

    def __init__(self, data: bytes, line: int) -> None:
        self._data, self._at, self._line = data, 0, line

    def next(self, key: str, raw: bytes) -> Jotting:
        data, value = self._data, b"[" + raw + b"]"
        at = max(data.find(value, self._at), self._at)
        self._line += data.count(b"\n", self._at, at)
        self._at = at
        before = data[max(0, at - _QUOTED) : at].rpartition(b"\n")[2].decode(errors="replace")
        after = data[at : at + _QUOTED].partition(b"\n")[0].decode(errors="replace")
        start = len(before)
        self._at += data.startswith(b"[", at)
        return Jotting("", self._line, before + after, start, start + len(value), key)
