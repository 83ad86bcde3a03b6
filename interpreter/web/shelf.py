"""The games that the page can reach: the bundled ones, and the files on the command line."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterable
from pathlib import Path

from attrs import evolve, frozen

from ruleboard.dsl.errors import GameFileError, RuleboardError, suggest
from ruleboard.dsl.files import bundled_games, bundled_path, path_from, read_text
from ruleboard.dsl.rulebook import Rulebook, open_rulebook, read_rulebook
from ruleboard.interpreter.web.messages import RequestError


@frozen
class Shelf:
    given: dict[str, Path]
    """By file name, which is all that the page learns of where they are."""

    @classmethod
    def of(cls, paths: Iterable[Path]) -> Shelf:
        given: dict[str, Path] = {}
        for path in paths:
            read_text(path)
            whole = Path(os.path.abspath(path))
            if given.setdefault(path.name, whole) != whole:
                raise RuleboardError(f"two of the files are called {path.name}: rename one")
        return cls(given)

    def stamp(self) -> str:
        """Something that changes whenever a given file is saved."""
        marks = []
        for path in self.given.values():
            with contextlib.suppress(OSError):
                found = path.stat()
                marks.append(f"{found.st_mtime_ns:x}.{found.st_size:x}")
        return " ".join(marks)

    def text(self, game: str) -> str:
        path = self.path(game)
        try:
            return read_text(path)[0]
        except GameFileError as error:
            raise RequestError(error.diagnostics[0].message.replace(str(path), game)) from None

    def open(self, game: str) -> Rulebook:
        if game in self.given:
            return self.read(self.text(game), game)
        return open_rulebook(self.path(game).stem)

    def read(self, text: str, name: str) -> Rulebook:
        """Reads text whose `extends` and `use` reach the given files, by name or by path."""
        files = {}
        home = self.given.get(name)
        for other, path in self.given.items():
            with contextlib.suppress(GameFileError, ValueError):
                content = files[other] = read_text(path)[0]
                if home:
                    files[path_from(home.parent, path)] = content
        try:
            return read_rulebook(text, name, files)
        except GameFileError as error:
            advice = "to reach a file of your own, give it to 'ruleboard serve' too"
            raise GameFileError(
                evolve(each, hint=advice) if each.cause == "no-file" else each
                for each in error.diagnostics
            ) from None

    def path(self, game: str) -> Path:
        if path := self.given.get(game) or bundled_path(game):
            return path
        hint = suggest(game, [*self.given, *bundled_games()])
        raise RequestError(f"there is no game called '{game[:60]}' here. {hint}".rstrip(". "), 404)
