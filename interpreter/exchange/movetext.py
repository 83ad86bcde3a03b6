"""Cuts PGN, PDN and bare lists of moves into games. The three share one syntax.

The libraries that read these each know one game, and none gives the line of a move.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TextIO

from ruleboard.dsl import limits
from ruleboard.interpreter.engine.notation import plain_marks
from ruleboard.interpreter.engine.sequences import NUMBER, REMARK, SEMICOLON, WORD
from ruleboard.interpreter.exchange.transcript import TOO_LARGE, Jotting, Transcript

_TAG = r'\[\s*(?P<key>\w+)\s*["“”](?P<value>.{0,2000}?)["“”]\s*\]'
# 0-0 is left out, as it is also a move. A star that touches a move marks it as the only good one.
_RESULT = (
    r"(?:1\s?[-–]\s?0|0\s?[-–]\s?1|2-0|0-2|1-1|1/2(?:\s?[-–]\s?1/2)?|½[-–]½|(?<![\w!?])\*)"
    r"(?![\w/-])"
)
_TOKEN = re.compile(
    rf"(?P<tag>{_TAG})|(?P<rest>(?<!\S)(?:#|//)|^%|;)|(?P<sign>[{{}}()\[])|(?P<result>{_RESULT})"
    rf"|(?P<number>{NUMBER}|^\s*[0-9]+\))|{REMARK}|\*|(?P<word>{WORD})"
)
_TAG_LINE = re.compile(rf"\s*{_TAG}\s*$")
# Lists of whole games often have one to a line, with its moves run together and perhaps a score.
_WHOLE_GAME = re.compile(
    r"\s*((?:[A-Za-z][0-9]{1,2}){4,}|[0-9]{3,})(?:[\s,;:]+[-+]?[0-9][-0-9]*)*\s*$"
)
_UNWRAPPED = re.compile(r"[^.{}()\[#]{140,}")
_STRAYS = str.maketrans("\ufeff\x1a\u200b", "   ")


def games(file: TextIO, name: str, format_: str) -> Iterator[Transcript]:
    cutter, number = _Cutter(name, format_), 1
    while line := file.readline(limits.FILE_BYTES + 1):
        cutter.take(_legible(line), number)
        number += line.endswith("\n")
        yield from cutter.done
        cutter.done.clear()
    cutter.finish()
    yield from cutter.done


def _legible(line: str) -> str:
    """The standard has Latin-1, and most programs now write UTF-8."""
    if re.search("[\udc80-\udcff]", line):
        line = line.encode(errors="surrogateescape").decode("cp1252", "replace")
    return line.translate(_STRAYS)


class _Cutter:
    def __init__(self, name: str, format_: str) -> None:
        self._name, self._format, self._count, self._size = name, format_, 0, 0
        self._game: Transcript | None = None
        self._comment: Jotting | None = None
        self._variations: list[Jotting] = []
        self._gap, self._tagged = -1, False
        """The number of the last blank line, and whether there has been any tag."""
        self.done: list[Transcript] = []

    def take(self, line: str, number: int) -> None:
        if (self._comment or self._variations) and self._starts_anew(line, number):
            self.finish()
        self._gap = self._gap if line.strip() else number
        self._size = self._size + len(line) if self._game else len(line)
        if self._size > limits.FILE_BYTES:
            game = self._open(Jotting("", number))
            game.spoil(TOO_LARGE, game.head)
            game.moves.clear()
            self._variations.clear()
            if len(line) > limits.FILE_BYTES:
                return
        if not (self._tagged or self._comment) and (whole := _WHOLE_GAME.match(line)):
            self.finish()
            moves = Jotting(whole[1], number, line, *whole.span(1))
            self._open(moves).moves.append(moves)
            self.finish()
            return
        # No program wraps text as wide as this, so such a line is a whole game too.
        alone = not (self._tagged or self._comment) and _UNWRAPPED.fullmatch(line.strip())
        if alone:
            self.finish()
        self._scan(line, number)
        if alone:
            self.finish()

    def _starts_anew(self, line: str, number: int) -> bool:
        """A bracket that is never closed must not swallow the games after it."""
        tag = _TAG_LINE.match(line)
        return tag is not None and (self._gap == number - 1 or tag["key"].lower() == "event")

    def _scan(self, line: str, number: int) -> None:
        at = 0
        while True:
            if self._comment:
                if not (at := line.find("}", at) + 1):
                    return
                self._comment = None
            token = _TOKEN.search(line, at)
            if token and self._format == "list" and SEMICOLON.match(line, token.start()):
                at = token.end()
                continue
            if token is None or token.lastgroup == "rest":
                return
            at = token.end()
            self._token(token, Jotting(token[0].strip(), number, line, *token.span()))

    def _token(self, token: re.Match[str], here: Jotting) -> None:
        kind, game = token.lastgroup, self._game
        if here.text == "{":
            self._comment = here
        elif here.text == "(":
            self._variations.append(here)
        elif self._variations:
            if here.text == ")":
                self._variations.pop()
        elif kind == "tag":
            self._tag(token["key"].lower(), token["value"], here)
        elif kind == "sign" and (game or here.text == "["):
            hint = 'a tag is written [Name "value"]' if here.text == "[" else "nothing opens it"
            self._open(here).spoil(f"cannot read this '{here.text}'", here, hint)
        elif kind == "result" and game:
            game.result = here._replace(text=plain_marks(here.text).replace(" ", ""))
            self.finish()
        elif kind == "number" and not self._tagged and here.text in ("1.", "1)"):
            self.finish()
            self._open(here)
        elif kind == "word" and (game or not self._tagged):
            self._open(here).moves.append(here)
        elif kind == "number" and here.text == "1.":
            self._open(here)  # After a result, only this or a tag is more than stray text.

    def _tag(self, key: str, value: str, here: Jotting) -> None:
        game = self._game
        if game and not game.tags and not self._tagged and not _has_moves(game):
            self._game, self._count = None, self._count - 1  # It was a title above the first game.
        elif game and (game.moves or (key == "event" and key in game.tags)):
            self.finish()
        elif game and key in game.tags and game.tags[key].line < self._gap:
            # The entry above the gap had only tags. Those below it belong to the next game.
            below = {name: tag for name, tag in game.tags.items() if tag.line > self._gap}
            game.tags = {name: tag for name, tag in game.tags.items() if name not in below}
            self.finish()
            self._open(next(iter(below.values()), here)).tags = below
        self._tagged = True
        value = re.sub(r'\\(["\\])', r"\1", value).strip()
        self._open(here).tags[key] = here._replace(text=value)

    def _open(self, here: Jotting) -> Transcript:
        if self._game is None:
            self._count += 1
            self._game = Transcript(self._format, self._name, self._count, here)
        return self._game

    def finish(self) -> None:
        if unclosed := self._comment or next(iter(self._variations), None):
            what = "comment" if self._comment else "variation"
            self._open(unclosed).spoil(f"this {what} is never closed", unclosed)
        if game := self._game:
            # A result of any other form, such as a score, is known by its tag.
            if game.moves and game.result is None and game.moves[-1].text == game.tag("result"):
                game.moves.pop()
            if game.result is None or game.result.text == "*":
                game.result = game.tags.get("result", game.result)
            self.done.append(game)
        self._game, self._comment, self._variations, self._size = None, None, [], 0


def _has_moves(game: Transcript) -> bool:
    return bool(game.moves) and game.head.text in ("1.", "1)") and game.format != "list"
