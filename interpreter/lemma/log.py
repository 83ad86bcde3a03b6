"""A table written down as readable text, and read again."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import PurePath
from typing import get_args

from attrs import define, evolve, field, frozen

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, Span, suggest
from ruleboard.dsl.files import bundled_path, plain_lines
from ruleboard.dsl.rulebook import as_saved, read_rulebook
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import RecordError
from ruleboard.interpreter.engine.record_format import problem, quoted, saved_source
from ruleboard.interpreter.lemma.book import Book, bundled_equipment
from ruleboard.interpreter.lemma.examples import split_moves
from ruleboard.interpreter.lemma.seats import EASY, TableTerms, checked_names
from ruleboard.interpreter.lemma.standing import Happening, Kind, Standing
from ruleboard.interpreter.lemma.verdicts import TableError

HEADING = "ruleboard lemma log"
VERSION = 1
_HEADING = re.compile(r"\s*ruleboard\s+lemma\s+log(?:\s+(\S+))?\s*", re.IGNORECASE)
_KINDS: tuple[Kind, ...] = get_args(Kind)
_HEADERS = ("person", "computer", "equipment", "fingerprint", "file", "match", "clock")
_DETAILS = ("by", "example", "verdict", "dormant")
_BY_VOTE = {
    "accepted": "",
    "compound, allowed by vote": "compound",
    "undecided, allowed by vote": "undecided",
    "outside, allowed by vote": "outside",
    "adopted by vote": "",
    "struck out by vote": "",
    **{
        f"{vote}, struck out by vote": vote
        for vote in ("compound", "undecided", "outside", "house")
    },
}
_VERDICTS = {"house rule": "adopted by vote", "challenged": "struck out by vote"}

_fingerprint = lru_cache(maxsize=4)(fingerprint)


@frozen
class Log:
    standing: Standing
    terms: TableTerms
    warnings: tuple[Diagnostic, ...]


def is_log(text: str) -> bool:
    lines = (line for line in plain_lines(text).split("\n") if line.strip()[:1] not in ("", "#"))
    return bool(_HEADING.fullmatch(next(lines, "")))


def write(standing: Standing, terms: TableTerms) -> str:
    book = standing.book
    equipment = book.equipment
    lines = [f"{HEADING} {VERSION}"]
    for name in standing.players:
        strength = terms.computers.get(name)
        seat = "computer" if strength == EASY else f"computer {strength}" if strength else "person"
        lines.append(f"{seat}: {name}")
    lines += ["match: yes"] * terms.match + [f"clock: {terms.clock}"] * bool(terms.clock)
    lines += [f"fingerprint: {_fingerprint(book.kit)}"]
    if equipment.bundled:
        lines += [f"equipment: {equipment.bundled}"]
    else:
        lines += quoted(f"equipment {_file_name(equipment.name)}", equipment.text)
        for name, text in equipment.files.items():
            lines += quoted(f"file {name}", text)
    number = len(book.numbers.keys() & {r.name for r in book.kit.rules})
    for entry in standing.entries:
        number += entry.kind in ("rule", "house rule")
        lines += ["", *_entry_lines(entry, number)]
    return "\n".join(lines) + "\n"


def _file_name(name: str) -> str:
    return " ".join(PurePath(name).name.replace(":", "_").split()) or "equipment.game"


def _entry_lines(entry: Happening, number: int) -> Iterator[str]:
    if entry.kind in ("out", "adjourned"):
        yield f"{entry.kind}{f' {entry.text}' * bool(entry.text)}: {entry.author}"
        return
    first, *rest = entry.text.split("\n")
    yield f"{entry.kind}{f' {number}' * ('rule' in entry.kind)}: {first}"
    yield from (f"  | {line}" for line in rest)
    yield f"  by: {entry.author}"
    if entry.moves:
        yield f"  example: {', '.join(entry.moves)}"
    if entry.kind != "definition":
        overruled = f"{entry.vote}, allowed by vote" if entry.vote else "accepted"
        struck = f"{entry.vote}, " * bool(entry.kind == "challenged" and entry.vote)
        yield f"  verdict: {struck}{_VERDICTS.get(entry.kind, overruled)}"
    if entry.dormant:
        yield f"  dormant: {', '.join(map(str, entry.dormant))}"


@define
class _Line:
    """`key label: value`, with the lines behind bars and the details that follow it."""

    key: str
    label: str
    value: str
    span: Span
    more: list[str] = field(factory=list)
    details: dict[str, _Line] = field(factory=dict)

    @property
    def text(self) -> str:
        return "\n".join([self.value, *self.more] if self.value else self.more)


def read(text: str, name: str) -> Log:
    """Replays a log without proving anything. Raises `RecordError`."""
    source = saved_source(text, name)
    top = Span(source, 1, 1, 1, len(source.lines[0]) + 1)
    if not is_log(text):
        raise problem(f"{name} is not a Lemma log", top, f"a log begins '{HEADING} {VERSION}'")
    lines = _lines(source)
    seated = [line for line in lines if line.key in ("person", "computer")]
    try:
        players = checked_names([line.value for line in seated])
    except TableError as error:
        raise problem(str(error), seated[-1].span if seated else top) from None
    noted = [line for line in lines if line.key == "fingerprint"]

    def misfits(book: Book) -> list[_Line]:
        return [line for line in noted if line.value.lower() != _fingerprint(book.kit)]

    book = as_saved(partial(_book, lines, len(players), top), lambda book: not misfits(book))
    entries = [_entry(line, players) for line in lines if line.key in _KINDS]
    changed = "the bundled equipment has changed since this table was saved"
    warnings = tuple(
        Diagnostic(changed, line.span, "it is replayed with today's", "fingerprint", "warning")
        for line in misfits(book)
    )
    terms = _terms(lines, dict(zip(players, seated, strict=True)))
    return Log(Standing.rebuilt(players, book, entries), terms, warnings)


def _terms(lines: list[_Line], seated: dict[str, _Line]) -> TableTerms:
    terms = TableTerms()
    for line in sorted(lines, key=lambda line: line.key != "match"):
        value = line.value.casefold()
        try:
            if line.key == "computer":
                [name] = (name for name, seat in seated.items() if seat is line)
                strength = {name: line.label.casefold() or EASY}
                terms = evolve(terms, computers={**terms.computers, **strength})
            elif line.key == "match":
                if value not in ("yes", "no"):
                    raise TableError("'match' is yes or no")
                terms = evolve(terms, match=value == "yes")
            elif line.key == "clock":
                terms = evolve(terms, clock=int(value) if re.fullmatch("[0-9]{1,9}", value) else 0)
        except TableError as error:
            raise problem(str(error), line.span) from None
    return terms


def _lines(source: Source) -> list[_Line]:
    lines: list[_Line] = []
    for number, raw in enumerate(source.lines, 1):
        bare, indent = raw.strip(), len(raw) - len(raw.lstrip())
        span = Span(source, number, indent + 1, number, indent + 1 + len(bare))
        if not bare or bare.startswith("#"):
            continue
        if not lines and (heading := _HEADING.fullmatch(raw)):
            if heading[1] not in (None, str(VERSION)):
                message = f"this log is in version {heading[1]} of the format, and this "
                hint = "install a newer Ruleboard" if heading[1].isdecimal() else ""
                raise problem(f"{message}Ruleboard reads version {VERSION}", span, hint, "version")
        elif bare.startswith("|") and lines:
            lines[-1].more.append(re.sub("^[ \xa0]", "", raw[indent + 1 :]))
        else:
            line = _line(bare, span)
            if line.key not in _DETAILS:
                lines.append(line)
            elif not lines or lines[-1].key not in _KINDS or line.key in lines[-1].details:
                raise problem(f"this '{line.key}' belongs to no rule", span, "is a line missing?")
            else:
                lines[-1].details[line.key] = line
    return lines


def _line(text: str, span: Span) -> _Line:
    head, colon, value = text.partition(":")
    keys, words = (*_HEADERS, *_KINDS, *_DETAILS), head.split()
    size = 2 if normal(" ".join(words[:2])) in keys and len(words) > 1 else 1
    key = normal(" ".join(words[:size]))
    if not colon or key not in keys:
        hint = suggest(key, keys) or f"each line is 'KEY: VALUE', of {', '.join(keys)}"
        raise problem("cannot read this line of the log", span, hint)
    return _Line(key, " ".join(words[size:]), value.strip(), span)


def _book(lines: list[_Line], seats: int, top: Span, edition: int | None) -> Book:
    named = [line for line in lines if line.key == "equipment"]
    if len(named) != 1:
        span = named[-1].span if named else top
        raise problem("a log names its equipment once", span, "write 'equipment: lemma'")
    [line] = named
    bundled = None if line.label else bundled_path(line.value, edition)
    if not (line.label or bundled):
        raise problem(f"there is no bundled equipment called '{line.value}'", line.span)
    files = {other.label: other.text + "\n" for other in lines if other.key == "file"}
    try:
        if bundled:
            return Book.open(bundled_equipment(bundled.stem, edition), seats)
        return Book.open(read_rulebook(line.text + "\n", line.label, files, edition), seats)
    except (GameFileError, TableError) as error:
        head = Diagnostic("this log's equipment cannot be loaded", line.span, code="record")
        causes = getattr(error, "diagnostics", [Diagnostic(str(error))])
        raise RecordError([head, *causes]) from None


def _entry(line: _Line, players: Sequence[str]) -> Happening:
    kind = _KINDS[_KINDS.index(line.key)]
    short = kind in ("out", "adjourned")
    for key in ("by", "example", "verdict") if kind == "rule" else () if short else ("by",):
        if not (key in line.details and line.details[key].value):
            raise problem(f"this {kind} has no '{key}:' line", line.span, "was the log cut short?")
    signed = line if short else line.details["by"]
    author = next((p for p in players if normal(p) == normal(" ".join(signed.value.split()))), None)
    if author is None:
        hint = f"the players are {', '.join(players)}"
        raise problem(f"nobody called '{signed.value}' sits at this table", signed.span, hint)
    if short:
        return Happening(kind, author, line.label, span=line.span)
    said = {key: " ".join(detail.value.split()) for key, detail in line.details.items()}
    verdict, dormant = said.get("verdict", "accepted").lower(), said.get("dormant", "")
    if verdict not in _BY_VOTE:
        hint = suggest(verdict, _BY_VOTE) or "write 'accepted'"
        raise problem("this is not a verdict", line.details["verdict"].span, hint)
    if not re.fullmatch(r"([0-9]{1,6}(?![0-9])[ ,]*)*", dormant):
        raise problem("these are not the numbers of rules", line.details["dormant"].span)
    numbers = tuple(map(int, re.findall("[0-9]+", dormant)))
    moves = tuple(split_moves(said.get("example", "")))
    return Happening(kind, author, line.text, moves, _BY_VOTE[verdict], numbers, line.span)
