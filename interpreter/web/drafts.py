"""What a new draft says and is called, and how the rest of the page gets at its text."""

from __future__ import annotations

import re
from collections.abc import Collection
from itertools import count

from attrs import frozen

from ruleboard.dsl.errors import Diagnostic, printable
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game
from ruleboard.interpreter.hosting.game import GUEST
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.web.inventing import LemmaRoom
from ruleboard.interpreter.web.messages import Asked, Json, around
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.room import Room
from ruleboard.interpreter.web.shelf import Shelf

_LONGEST_NAME = 60
_QUOTED_WIDTH = 120
_ENDING = re.compile(r"(\.game)*(\.txt)?$", re.IGNORECASE)
FIRST_DRAFT = """\
game "My Game"
about "Hop over an enemy disk to take it."

use actions: step, jump

board:
    grid 5 x 5
    lines orthogonal, diagonal
players white, black
piece disk

setup:
    | b b b b b |
    | . . . . . |
    | . . . . . |
    | . . . . . |
    | w w w w w |

"A disk steps to the next square."
rule walk: may step when from in mine
"A disk hops over an enemy disk, which is taken."
rule leap: may jump when from in mine and over in theirs
rule capture: after jump: remove(over)
"Leave the other side just two disks to win."
rule victory: win when count(theirs) <= 2
rule blocked: lose when stuck
"After 60 turns the game is a draw."
rule weary: draw when turns >= 60 and count(theirs) > 2

# Take the # off the next line, and a hop cannot be passed up.
#rule duty: must jump

example "a disk that is hopped is taken":
    play c1-c2, c5-c4, c2-c3, c4xc2
    expect count(white) == 4
"""


def is_game_file(name: str, text: str) -> bool:
    """Editors and mail programs add `.txt` unasked, so the text has a say as well as the name."""
    opens_as_game = re.match(r"(?:[ \t]*(?:#.*)?\n){0,200}[ \t]*game[ \t]", text, re.IGNORECASE)
    return bool(opens_as_game) or name.lower().removesuffix(".txt").endswith(".game")


def file_name(wanted: str) -> str:
    """What someone typed, as a name that any system can save a game under. It may be empty."""
    stem = "_".join(re.findall(r"[\w-]+", _ENDING.sub("", wanted.strip()[:200], count=1)))
    return stem and f"{stem[:_LONGEST_NAME]}.game"


def new_name(wanted: str, taken: Collection[str]) -> str:
    name = file_name(wanted) or "my_game.game"
    stem = re.sub(r"_\d+$", "", name.removesuffix(".game"))
    later = (f"{stem}_{number}.game" for number in count(2))
    return name if name not in taken else next(each for each in later if each not in taken)


def fault_json(fault: Diagnostic, name: str) -> Json:
    """In parts, so that the page can wrap each. Only a fault in the draft itself has a `line`."""
    found: Json = {
        "text": printable(fault.message),
        "hint": printable(fault.hint),
        "severity": fault.severity,
        "line": None,
    }
    if (span := fault.span) is None:
        return found
    before, marked, after = around(span)
    parts = before[-_QUOTED_WIDTH:].lstrip(), marked, after
    found["quote"] = [printable(part[:_QUOTED_WIDTH].replace("\t", " ")) for part in parts]
    if span.source.name == name:
        return found | {"line": span.line, "column": span.column, "length": len(marked)}
    return found | {"elsewhere": printable(f"{span.source.name}, line {span.line}")}


@frozen
class _DraftShelf(Shelf):
    """A shelf on which whatever game is asked for is the draft."""

    book: Rulebook

    def open(self, game: str) -> Rulebook:
        return self.book


def table_for(shelf: Shelf, asked: Asked) -> Room:
    """A table of its own for a draft's text, so that no link to it leads back to the draft."""
    name = asked.get("name", str)
    book = shelf.read(asked.get("draft", str), name)
    game = Game(lower(book, asked.named("options")), book)
    kind = LemmaRoom if LemmaRoom.suits(game) else PlayRoom
    friend = asked.get("friend", bool, False)
    other = (GUEST if GUEST in kind.sitters else PERSON) if friend else kind.opponent
    first, *rest = game.players
    seats = {first: other if friend and not rest else PERSON, **dict.fromkeys(rest, other)}
    request = {"game": name, "options": asked.named("options"), "seats": seats}
    return kind.open(_DraftShelf(shelf.given, book), Asked(request))
