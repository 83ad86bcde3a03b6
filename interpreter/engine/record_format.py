"""The lines of a record, read without regard to what they mean for the game."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import define, field

from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, Span, suggest
from ruleboard.dsl.files import check_size, plain_lines
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.engine.errors import RecordError

HEADING = "ruleboard record"
VERSION = 1
_HEADING = re.compile(r"ruleboard\s+record(?:\s+(\S+))?", re.IGNORECASE)
_NUMBER = re.compile(r"[0-9]+\.(?:\s+|(?=[^\W\d]))")
_NAMED = ("option", "player", "rules", "file")
_BLOCKS = ("rules", "file", "position", "moves")
_KEYS = ("game", "fingerprint", "option", "player", *_BLOCKS)


class RecordLine(NamedTuple):
    text: str
    span: Span


def problem(message: str, span: Span | None, hint: str = "", code: str = "record") -> RecordError:
    return RecordError([Diagnostic(message, span, hint, code)])


def saved_source(text: str, name: str) -> Source:
    try:
        check_size(len(text), name)
    except GameFileError as error:
        raise RecordError(error.diagnostics) from None
    return Source(name, plain_lines(text))


def opens_a_record(text: str) -> bool:
    return bool(re.search(r"(?im)^(ruleboard record|moves: *$)", text))


def quoted(heading: str, text: str) -> Iterator[str]:
    """A block of text under a heading, each line behind a bar."""
    yield from ("", f"{heading}:")
    for line in plain_lines(text).removesuffix("\n").split("\n"):
        yield f"  | {line}" if line else "  |"


@define
class Sheet:
    origin: Span
    """The line that names the game or begins its rules."""
    game: RecordLine | None = None
    fingerprint: RecordLine | None = None
    options: dict[str, RecordLine] = field(factory=dict)
    players: dict[str, RecordLine] = field(factory=dict)
    moves: list[RecordLine] = field(factory=list)
    _blocks: dict[tuple[str, str], list[str]] = field(factory=dict)
    _seen: set[tuple[str, str]] = field(factory=set)

    def _texts(self, key: str) -> dict[str, str]:
        blocks = self._blocks.items()
        return {name: "\n".join(lines) + "\n" for (kind, name), lines in blocks if kind == key}

    @property
    def rules(self) -> tuple[str, str]:
        return next(iter(self._texts("rules").items()))

    @property
    def files(self) -> dict[str, str]:
        return self._texts("file")

    @property
    def position(self) -> str | None:
        return self._texts("position").get("")

    @classmethod
    def read(cls, text: str, name: str) -> Sheet:
        source = saved_source(text, name)
        sheet = cls(Span(source, 1, 1, 1, 1))
        block: list[str] | None = None
        for number, line in enumerate(source.lines, 1):
            bare, indent = line.strip(), len(line) - len(line.lstrip())
            span = Span(source, number, indent + 1, number, indent + 1 + len(bare))
            if not bare or bare.startswith("#"):
                continue
            if bare.startswith("|"):
                if block is None:
                    hint = "it belongs under 'rules NAME:', 'file NAME:' or 'position:'"
                    raise problem("this quoted line is outside any block", span, hint)
                block.append(re.sub("^[ \xa0]", "", line[indent + 1 :]))
            elif ("moves", "") in sheet._seen:
                turn = _NUMBER.match(bare)
                sheet.moves.append(RecordLine(bare[turn.end() if turn else 0 :], span))
            elif not sheet._seen and (heading := _HEADING.fullmatch(bare)):
                _check_version(heading[1], span)
            else:
                block = sheet._header(bare, span)
        if ("game", "") not in sheet._seen:
            hint = "it needs a line 'game: NAME', or a block 'rules NAME:'"
            raise problem(f"{name} does not say which game it is a record of", sheet.origin, hint)
        if ("moves", "") not in sheet._seen:
            last = len(source.text.rstrip().split("\n"))
            end = Span(source, last, 1, last, len(source.lines[last - 1]) + 1)
            raise problem("this record ends before its 'moves:' line", end, "was it cut short?")
        return sheet

    def _header(self, line: str, span: Span) -> list[str] | None:
        """Takes in one line. If it opens a block of text, gives the list for that text."""
        head, colon, value = line.rpartition(":") if line.endswith(":") else line.partition(":")
        if normal(line[:6]) == "player":
            head, colon, value = line.partition(":")
        word, name = [*head.split(None, 1), "", ""][:2]
        key, name, value = normal(word), name.strip(), value.strip()
        if not colon or key not in _KEYS:
            if not self._seen and key not in _KEYS[1:] and not (colon and suggest(key, _KEYS)):
                hint = f"a record begins '{HEADING} {VERSION}'"
                raise problem(f"{span.source.name} is not a record", span, hint)
            hint = suggest(key, _KEYS) or f"each line is 'KEY: VALUE', of {', '.join(_KEYS)}"
            raise problem("cannot read this line of the record", span, hint)
        if bool(name) != (key in _NAMED) or (value and key in _BLOCKS):
            shape = f"{key}{' NAME' * (key in _NAMED)}:{' VALUE' * (key not in _BLOCKS)}"
            raise problem("cannot read this line of the record", span, f"write it as '{shape}'")
        name = normal(name) if key in ("option", "player") else name
        once = ("game", "") if key == "rules" else (key, name)
        if once in self._seen:
            raise problem(f"the record gives its {' '.join(once).strip()} twice", span)
        self._seen.add(once)
        if once == ("game", ""):
            self.origin = span
        if key in ("option", "player"):
            (self.options if key == "option" else self.players)[name] = RecordLine(value, span)
        elif key in ("game", "fingerprint"):
            setattr(self, key, RecordLine(value, span))
        elif key != "moves":
            return self._blocks.setdefault((key, name), [])
        return None


def _check_version(version: str | None, span: Span) -> None:
    if version is not None and version != str(VERSION):
        later = version.isdecimal() and version.strip("0")
        raise problem(
            f"this record is in version {version} of the format, and this Ruleboard reads "
            f"version {VERSION}",
            span,
            "install a newer Ruleboard" if later else f"write '{HEADING} {VERSION}'",
            "version",
        )
