"""A draft: a game's text, its faults, and a game under the last rules that worked."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Mapping
from typing import Any

from ruleboard.dsl.errors import Diagnostic, GameFileError, OptionError, RuleboardError
from ruleboard.dsl.files import check_size, plain_lines
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, RuleError
from ruleboard.interpreter.engine import run_example
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.web.gallery import option_list
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.room import Room
from ruleboard.interpreter.web.shelf import Shelf

_BATCH_SECONDS = 0.1
_MOST_FAULTS = 50
_FIRST_DRAFT = """\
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

# Take the # off the next line, and a hop can no longer be passed up.
# rule duty: must jump

example "a disk that is hopped is taken":
    play c1-c2, c5-c4, c2-c3, c4xc2
    expect count(white) == 4
"""


class WriteRoom(Room):
    kind = "write"
    changes = ("edit", "move", "advance", "undo")
    questions = ("examples", "why", "hint")

    def __init__(self, shelf: Shelf, name: str, text: str, follows: bool) -> None:
        self.shelf, self.name, self.text = shelf, name, text
        self.on_disk = text if follows else None
        """The given file of this name as it was last seen, if the draft follows it."""
        self.options: dict[str, str] = {}
        self.edition = 0
        self.faults: list[Diagnostic] = []
        self.book: Rulebook | None = None
        self.trial: PlayRoom | None = None
        self._stamp = shelf.stamp()
        self._reloaded = False

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> WriteRoom:
        if not (game := asked.get("game", str, "")):
            return cls.begin(shelf, "my_game.game", _FIRST_DRAFT)
        return cls.begin(shelf, shelf.path(game).name, shelf.text(game), game in shelf.given)

    @classmethod
    def begin(cls, shelf: Shelf, name: str, text: str, follows: bool = False) -> WriteRoom:
        table = cls(shelf, name, text, follows)
        table._check()
        return table

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> WriteRoom:
        table = cls(shelf, saved["name"], saved["text"], False)
        table.on_disk, table.options = saved["on_disk"], saved["options"]
        table._check()
        table.edition, table._stamp = saved["edition"], saved["stamp"]
        if saved["trial"]:
            with contextlib.suppress(RuleboardError):
                table._try(PlayRoom.restore(shelf, saved["trial"]))
        return table

    def saved(self) -> Json:
        names = ("name", "text", "on_disk", "options", "edition")
        kept = {name: getattr(self, name) for name in names}
        return kept | {"stamp": self._stamp, "trial": self.trial and self.trial.saved()}

    def refresh(self) -> bool:
        """Takes up the file that the draft follows, or a file that it uses, once that is saved."""
        if self._stamp == (stamp := self.shelf.stamp()):
            return False
        self._stamp = stamp
        text = self.on_disk
        if text is not None and self.name in self.shelf.given:
            with contextlib.suppress(RequestError):
                text = self.shelf.text(self.name)
        if text is not None and text != self.on_disk:
            self.text = self.on_disk = text
            self._reloaded = True
        elif self._uses_the_same_files():
            return False
        self._check()
        return True

    def edit(self, asked: Asked, who: str) -> None:
        text, options = plain_lines(asked.get("text", str)), asked.named("options")
        check_size(len(text.encode(errors="replace")), self.name)
        if self.trial and asked.has("options"):
            defaults = {o.name: str(o.default) for o in self.trial.state.game.core.options}
            self.options = {name: v for name, v in options.items() if v != defaults.get(name)}
        if not self._reloaded:
            self.text = text
        self._check()

    def examples(self, asked: Asked, who: str) -> Json:
        """Runs a few examples, so that a move or a key never waits for them all."""
        book, failures = self.book, []
        examples = book.examples if book else ()
        done = min(max(0, asked.get("start", int, 0)), len(examples))
        deadline = time.monotonic() + _BATCH_SECONDS
        while book and done < len(examples) and time.monotonic() < deadline:
            example, done = examples[done], done + 1
            try:
                failure = run_example(lower_example(book, example)).failure
            except GameFileError as error:
                failures += self._listed(error.diagnostics[:1])
                continue
            if failure:
                message = f"'{example.title}': expected {failure.expected}, but {failure.found}"
                failures += self._listed([Diagnostic(message, failure.span)])
        return {"done": done, "total": len(examples), "failures": failures}

    def do(self, verb: str, asked: Asked, who: str) -> Any:
        """Whatever is not about the text is for the game that is being tried."""
        if verb in ("edit", "examples"):
            return super().do(verb, asked, who)
        if self.trial is None:
            raise RequestError("there is no game to play until the errors are mended", 409)
        return self.trial.do(verb, asked, who)

    def view(self, asked: Asked, who: str) -> Json:
        draft = {
            "name": self.name,
            "text": self.text,
            "edition": self.edition,
            "follows": self.on_disk is not None and self.name in self.shelf.given,
            "reloaded": self._reloaded,
            "faults": self._listed(self.faults),
            "options": option_list(self.trial.state.game.core) if self.trial else [],
        }
        self._reloaded = False
        game = self.trial.view(asked, who) if self.trial else {}
        return game | {"title": self.name, "draft": draft}

    def _try(self, trial: PlayRoom) -> None:
        self.trial, trial.open_handed = trial, True

    def _uses_the_same_files(self) -> bool:
        played = self.trial.state.game.rulebook if self.trial else None
        with contextlib.suppress(GameFileError):
            if self.book and played:
                return _texts(self.shelf.read(self.text, self.name).files) == _texts(played.files)
        return False

    def _check(self) -> None:
        """Reads the text, and starts the game afresh if it is sound."""
        self.edition += 1
        self.book = None
        try:
            book = self.shelf.read(self.text, self.name)
            try:
                core = lower(book, self.options)
            except OptionError:
                core, self.options = lower(book), {}
            self._try(PlayRoom.begin(Game(core, book), dict.fromkeys(core.players.labels, PERSON)))
            self.book, self.faults = book, list(book.warnings)
        except GameFileError as error:
            self.faults = list(error.diagnostics)
        except RuleError as error:
            self.faults = [error.diagnostic]

    def _listed(self, faults: Iterable[Diagnostic]) -> list[dict[str, Any]]:
        listed = []
        for fault in list(faults)[:_MOST_FAULTS]:
            span = fault.span if fault.span and fault.span.source.name == self.name else None
            place = {"line": span and span.line, "column": span and span.column}
            listed.append({"text": str(fault), "error": fault.severity == "error", **place})
        return listed


def _texts(files: Mapping[str, str]) -> dict[str, str]:
    """As a record keeps them, which is with a last newline."""
    return {name: text.removesuffix("\n") for name, text in files.items()}
