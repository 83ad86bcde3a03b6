"""Which game a transcript is of, and with which options, going by `notation` lines."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from ruleboard.dsl.conventions import Convention, conventions
from ruleboard.dsl.files import bundled_games, bundled_path
from ruleboard.dsl.rulebook import Rulebook, open_rulebook
from ruleboard.interpreter.engine import RecordError
from ruleboard.interpreter.exchange.transcript import Jotting, Transcript

VARIANT, OPTIONS = "Variant", "Options"
"""Tags that serve any game: its title, and the options that have no tag of their own."""
UNKNOWN_GAME = "unknown-game"
ASK_FOR_GAME = "say which with --game"


class Candidate(NamedTuple):
    book: Rulebook
    convention: Convention


_bundled = cache(open_rulebook)


@cache
def _declaring() -> list[Candidate]:
    """The bundled games that have `notation` lines of their own. The rest are not even parsed."""
    paths = {name: bundled_path(name) for name in bundled_games()}
    names = [n for n, p in paths.items() if p and "\nnotation " in p.read_text("utf-8")]
    return [Candidate(book, one) for book in map(_bundled, names) for one in conventions(book)]


def _alike(convention: Convention, transcript: Transcript) -> bool:
    """PGN and PDN are one syntax, and files often have the other's suffix."""
    return (convention.format == "sgf") == (transcript.format == "sgf")


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text.casefold())


def _fits(convention: Convention, transcript: Transcript) -> list[bool]:
    """For each of its tags that the transcript has, whether the value is one of the game's."""
    return [
        # A value may go on after a comma to describe the board.
        any(fnmatchcase(_squeezed(given.partition(",")[0]), _squeezed(v)) for v in values if v)
        for tag, values in convention.marks.items()
        if (given := transcript.tag(tag))
    ]


def _is_pattern(convention: Convention) -> bool:
    return any("*" in (value or "") for values in convention.marks.values() for value in values)


def _opens_so(convention: Convention, transcript: Transcript) -> bool:
    """Whether play opens on an empty board under the letter that is this line's `first`."""
    letters = [move.side for move in transcript.moves[:1]]
    return bool(convention.first) and letters == [convention.first] and not transcript.stones


def as_game(book: Rulebook, transcript: Transcript) -> Candidate:
    """A game that the reader has named, with whichever of its lines fits best."""
    lines = [one for one in conventions(book) if _alike(one, transcript)]

    def fit(line: Convention) -> tuple[bool, bool]:
        return any(_fits(line, transcript)), _opens_so(line, transcript)

    return Candidate(book, max(lines, key=fit, default=Convention()))


def named(transcript: Transcript) -> Candidate | None:
    """The bundled game that the tags name. None if they name no game at all."""
    title = transcript.tag(VARIANT)
    if title and bundled_path(name := re.sub(r"\W+", "_", title.replace("'", "")).lower()):
        return as_game(_bundled(name), transcript)
    candidates = [one for one in _declaring() if _alike(one.convention, transcript)]
    exact = [one for one in candidates if not _is_pattern(one.convention)]
    if found := _first_fit(exact, transcript):
        return found
    for tag in (*(tag for one in exact for tag in one.convention.marks), VARIANT):
        if value := transcript.tag(tag):
            message = f"no bundled game has the {tag} '{value}'"
            raise transcript.error(
                message, transcript.tags[tag.lower()], ASK_FOR_GAME, UNKNOWN_GAME
            )
    return _first_fit(candidates, transcript)


def _first_fit(candidates: Iterable[Candidate], transcript: Transcript) -> Candidate | None:
    fitting = (c for c in candidates if (fits := _fits(c.convention, transcript)) and all(fits))
    return next(fitting, None)


def unnamed(transcript: Transcript) -> list[Candidate]:
    """The games whose records may leave out the tags, the likeliest first."""

    def likelihood(one: Candidate) -> tuple[int, ...]:
        line = one.convention
        used = sum(tag.lower() in transcript.tags for tag in line.options)
        # The game that a format was made for is the one with a use for the fields of its FEN.
        return line.format == transcript.format, used, _opens_so(line, transcript), bool(line.fen)

    found = [
        one
        for one in (_declaring() if transcript.format != "list" else ())
        if _alike(one.convention, transcript)
        and (
            any(None in values for values in one.convention.marks.values())
            or _opens_so(one.convention, transcript)
        )
    ]
    if not found:
        raise no_game(transcript)
    return sorted(found, key=likelihood, reverse=True)


def no_game(transcript: Transcript) -> RecordError:
    message = "the file does not say which game this is"
    return transcript.error(message, transcript.head, ASK_FOR_GAME, UNKNOWN_GAME)


def tagged_options(
    convention: Convention, transcript: Transcript, given: Mapping[str, str]
) -> dict[str, Jotting]:
    """The value that the file has for each option which the reader has not `given`."""
    found: dict[str, Jotting] = {}
    for tag, (option, half, absent) in convention.options.items():
        at = transcript.tags.get(tag.lower(), transcript.head)
        if not (text := transcript.tag(tag) or absent) or option.key in given:
            continue
        # A size may be given twice, as columns and rows.
        number = re.fullmatch(r"\+?([0-9]+)(?::\1)?(?:[.,](?:(5)?0*))?", text)
        whole = number is not None and (half is not None or not number[2])
        found[option.key] = at._replace(text=number[1] if number and whole else text)
        if number and half:
            found[half.key] = at._replace(text="yes" if number[2] else "no")
    for name, value in re.findall(r"(\w+)=([^\s,]+)", transcript.tag(OPTIONS)):
        found[name] = transcript.tags[OPTIONS.lower()]._replace(text=value)
    return {name: at for name, at in found.items() if name not in given}
