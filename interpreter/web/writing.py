"""A draft: a game's text, its faults, and a game under the last rules that worked."""

from __future__ import annotations

import contextlib
import time
from collections.abc import Iterable, Mapping
from typing import Any

from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.errors import Diagnostic, GameFileError, OptionError, RuleboardError
from ruleboard.dsl.files import check_size, plain_lines
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.prose import counted
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, RuleError
from ruleboard.interpreter.assist.colours import coloured
from ruleboard.interpreter.assist.completion import completions
from ruleboard.interpreter.assist.explaining import explain
from ruleboard.interpreter.assist.patterns import PATTERNS
from ruleboard.interpreter.engine import run_example
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.web import drafts
from ruleboard.interpreter.web.gallery import option_list
from ruleboard.interpreter.web.inventing import LemmaRoom
from ruleboard.interpreter.web.manuscript import Manuscript, mark
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.room import Room
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST

_BATCH_SECONDS = 0.1
_MOST_FAULTS = 50
_CHANGES = ("edit", "choose", "rename", "restart")
_QUESTIONS = ("examples", "colours", "complete", "meaning", "guide", "answers_to")


class WriteRoom(Room):
    kind = "write"
    changes = (*_CHANGES, *PlayRoom.changes)
    questions = (*_QUESTIONS, *PlayRoom.questions)

    def __init__(self, shelf: Shelf, name: str, script: Manuscript, home: str | None) -> None:
        self.shelf, self.name, self.script = shelf, name, script
        self._reloaded = False
        self.home = home
        """The whole path of the file that it was made from: another folder's may share the name."""
        self.options: dict[str, str] = {}
        self.edition = 0
        self.faults: list[Diagnostic] = []
        self.book: Rulebook | None = None
        """The text's rulebook, while the text is sound."""
        self.trial: PlayRoom | None = None
        self._legible: Rulebook | None = None
        """The last one that could be read at all, which is enough for completion and help."""
        self._stamp = shelf.stamp()

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> WriteRoom:
        """`taken` has the names of the author's other drafts, which only the browser knows."""
        game, taken = asked.get("game", str, ""), {*asked.words("taken"), *shelf.given}
        if asked.has("text"):
            name, text = asked.get("name", str), _text(asked)
        elif game in shelf.given and game not in asked.words("taken"):
            return cls.begin(shelf, game, shelf.text(game), str(shelf.given[game]))
        elif game:
            name, text = shelf.path(game).name, shelf.text(game)
            # Lemma's equipment is known by its name.
            name = name if name == "lemma.game" else f"my_{name}"
        else:
            name, text = "my_game.game", drafts.FIRST_DRAFT
        return cls.begin(shelf, drafts.new_name(name, taken), text)

    @classmethod
    def begin(cls, shelf: Shelf, name: str, text: str, home: str | None = None) -> WriteRoom:
        table = cls(shelf, name, Manuscript(text, text if home else None), home)
        table._check()
        return table

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> WriteRoom:
        name, script = saved["name"], Manuscript.restore(saved)
        table = cls(shelf, name, script, saved.get("home"))
        if table.home is None and script.on_disk is not None:
            # A draft that was stored without its file's path takes the file of its name.
            table.home = str(shelf.given.get(name, "")) or None
        table.options = saved["options"]
        table._check()
        table.edition, table._stamp = saved["edition"], saved["stamp"]
        if saved["trial"]:
            with contextlib.suppress(RuleboardError):
                table._try(PlayRoom.restore(shelf, saved["trial"]))
        return table

    def saved(self) -> Json:
        kept = {name: getattr(self, name) for name in ("name", "home", "options", "edition")}
        trial = self.trial and self.trial.saved()
        return kept | self.script.saved() | {"stamp": self._stamp, "trial": trial}

    def refresh(self) -> bool:
        """Takes up the file that the draft follows, or a file that it uses, once that is saved."""
        if self._stamp == (stamp := self.shelf.stamp()):
            return False
        self._stamp, before = stamp, self.script.saved()
        if self._follows:
            with contextlib.suppress(RequestError):
                self.script.file_saved(self.shelf.text(self.name))
        if self.script.saved() == before and self._uses_the_same_files():
            return False
        self._reloaded = True
        self._check()
        return True

    def edit(self, asked: Asked, who: str) -> None:
        base = asked.get("base", str, mark(self.script.text))
        writer, count = asked.get("writer", str, "")[:40], asked.get("count", int, 0)
        self.script.typed(_text(asked), base, writer, count)
        self._reloaded = False
        self._check()

    def choose(self, asked: Asked, who: str) -> None:
        if asked.get("again", bool, False):
            self.script.choose_again()
        else:
            self.script.choose(asked.get("rival", str), take=asked.get("take", bool))
            self._check()

    def rename(self, asked: Asked, who: str) -> None:
        name = drafts.file_name(asked.get("name", str))
        if not name:
            raise RequestError("a draft's name needs a letter or a digit in it")
        if name in asked.words("taken"):
            raise RequestError(f"you have another draft called {name}", 409)
        # A draft that takes its file's name back has that file to catch up with.
        self.name, self._stamp = name, ""
        self._check()
        self.refresh()

    def restart(self, asked: Asked, who: str) -> None:
        """Starts the board's game again, which is under the last rules that worked."""
        game = self._playing.state.game
        assert game.rulebook is not None
        options = self.options
        if asked.has("options"):
            usual = {option.name: str(option.default) for option in game.core.options}
            options = {k: v for k, v in asked.named("options").items() if v != usual.get(k)}
        self._start(Game(lower(game.rulebook, options), game.rulebook))
        self.options = options
        self.edition += 1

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

    def colours(self, asked: Asked, who: str) -> Json:
        return {"lines": [coloured(line) for line in asked.words("lines")]}

    def complete(self, asked: Asked, who: str) -> Json:
        return {"offers": completions(self._legible, asked.get("lead", str))}

    def meaning(self, asked: Asked, who: str) -> Json:
        place = asked.get("line", int), asked.get("column", int)
        book, found = self._legible, None
        if book and book.text == self.script.text:
            with contextlib.suppress(GameFileError):
                found = explain(book, place)
        return {"words": found[0] if found else ""}

    def guide(self, asked: Asked, who: str) -> Json:
        return {"patterns": list(PATTERNS.items()), "offers": completions(self._legible, "")}

    def answers_to(self, asked: Asked, who: str) -> Json:
        """Whether a draft that was made from a game of this name is one of today's game."""
        return {"yes": asked.get("game", str, "") not in self.shelf.given or self._follows}

    def do(self, verb: str, asked: Asked, who: str) -> Any:
        """Whatever is not about the text is for the game that is being tried."""
        _check_author(who)
        if verb in _CHANGES or verb in _QUESTIONS:
            return super().do(verb, asked, who)
        return self._playing.do(verb, asked, who)

    def view(self, asked: Asked, who: str) -> Json:
        _check_author(who)
        draft = {
            **self.script.view(),
            "name": self.name,
            "edition": self.edition,
            "file": self._file,
            # The page goes by `file`. These two are for programs that ask the routes.
            "follows": self._follows,
            "reloaded": self._reloaded,
            "faults": self._listed(self.faults),
            "options": [],
            "chosen": self.options,
            "bare": None,
        }
        shown: Json = {}
        if self.trial:
            game, shown = self.trial.state.game, self.trial.view(asked, who)
            draft["options"] = option_list(game.core)
            if game.core.ruleless:
                # Having no move is then no fault: the rules are still to come.
                draft["bare"] = "lemma" if LemmaRoom.suits(game) else "game"
                shown["position"] = shown["position"] | {"fault": ""}
        return shown | {"title": self.name, "draft": draft}

    @property
    def summary(self) -> Json:
        errors = sum(fault.severity == "error" for fault in self.faults)
        status = f"Draft, with {counted(errors, 'error')}" if errors else "Draft"
        detail = self.trial.state.game.title if self.trial else ""
        return {
            "status": "Draft, in two versions" if self.script.rivals else status,
            "detail": detail,
        }

    @property
    def _playing(self) -> PlayRoom:
        if self.trial is None:
            raise RequestError("there is no game to play until the errors are mended", 409)
        return self.trial

    @property
    def _follows(self) -> bool:
        return self.name in self.shelf.given and str(self.shelf.given[self.name]) == self.home

    @property
    def _file(self) -> str | None:
        """How the draft stands to the file that it was made from, if it was made from one."""
        if not self._follows:
            return "apart" if self.script.on_disk is not None else None
        if not self.shelf.given[self.name].exists():
            return "gone"
        return "same" if self.script.text == self.script.on_disk else "changed"

    def _try(self, trial: PlayRoom) -> None:
        self.trial, trial.open_handed = trial, True

    def _start(self, game: Game) -> None:
        self._try(PlayRoom.begin(game, dict.fromkeys(game.players, PERSON)))

    def _carry_on(self, game: Game) -> None:
        """Keeps the moves made so far if only comments, words or looks have changed."""
        if self.trial and fingerprint(self.trial.state.game.core) == fingerprint(game.core):
            with contextlib.suppress(RuleboardError):
                state = game.start()
                for move in self.trial.state.history:
                    state = state.play(str(move))
                self._try(PlayRoom(state, dict.fromkeys(game.players, PERSON)))
                return
        self._start(game)

    def _uses_the_same_files(self) -> bool:
        played = self.trial.state.game.rulebook if self.trial else None
        with contextlib.suppress(GameFileError):
            if self.book and played:
                now = self.shelf.read(self.script.text, self.name)
                return _texts(now.files) == _texts(played.files)
        return False

    def _check(self) -> None:
        """Reads the text, and puts its rules on the board if it is sound."""
        self.edition += 1
        self.book = None
        try:
            book = self._legible = self.shelf.read(self.script.text, self.name)
            try:
                core = lower(book, self.options)
            except OptionError:
                core, self.options = lower(book), {}
            self._carry_on(Game(core, book))
            self.book, self.faults = book, list(book.warnings)
        except GameFileError as error:
            self.faults = list(error.diagnostics)
        except RuleError as error:
            self.faults = [error.diagnostic]

    def _listed(self, faults: Iterable[Diagnostic]) -> list[Json]:
        return [drafts.fault_json(fault, self.name) for fault in list(faults)[:_MOST_FAULTS]]


def _check_author(who: str) -> None:
    if who != HOST:
        raise RequestError("a draft is for its author alone", 403)


def _text(asked: Asked) -> str:
    text = plain_lines(asked.get("text", str))
    check_size(len(text.encode(errors="replace")), "the text")
    return text


def _texts(files: Mapping[str, str]) -> dict[str, str]:
    """As a record keeps them, which is with a last newline."""
    return {name: text.removesuffix("\n") for name, text in files.items()}
