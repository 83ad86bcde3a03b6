"""Opens the records that commands are given: our own, and those of other programs."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from ruleboard.dsl.errors import RuleboardError
from ruleboard.dsl.files import bundled_path, read_text
from ruleboard.interpreter import Record, RecordError
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import game_options, open_game
from ruleboard.interpreter.cli.positions import RECORD_SUFFIX
from ruleboard.interpreter.engine.record_format import opens_a_record

if TYPE_CHECKING:
    from ruleboard.interpreter.exchange.replaying import Importer
    from ruleboard.interpreter.exchange.transcript import Transcript


def lemma_command(path: object) -> str:
    return "ruleboard lemma" + f" {console.for_shell(path)}" * (path != "lemma")


@frozen
class Origin:
    """A game or a record as the command line names it, with the flags that say how to read it."""

    name: str
    game: str | None = None
    number: int | None = None
    settings: Sequence[str] | None = None
    position: Path | None = None

    @property
    def _is_rules(self) -> bool:
        return bool(bundled_path(self.name)) or self.name.endswith(".game")

    @cached_property
    def format(self) -> str | None:
        """Its format, if it is another program's record."""
        # A pipe can be read only once, so to look at its start would be to lose that.
        if self._is_rules or not os.path.isfile(self.name):
            return None
        from ruleboard.interpreter.exchange.sources import format_at

        return format_at(self.name, told=self.game is not None)

    @cached_property
    def is_ours(self) -> bool:
        """Whether it is a record of our own, by its name or its headings."""
        if self._is_rules or self.format:
            return False
        try:
            return self.name.endswith(RECORD_SUFFIX) or opens_a_record(read_text(self.name)[0])
        except RuleboardError:
            return False

    def open(self) -> Record:
        """A saved game, or a game at its start."""
        if self.is_ours or self.format or (self.game and not self._is_rules):
            return self.record()
        if self.game or self.number:
            raise console.UsageError(f"--game and --number are for a record, not for {self.name}")
        self._refuse_a_log()
        return Record(open_game(self.name, self.settings, self.position).start())

    def record(self) -> Record:
        return self.chosen()[0]

    def chosen(self) -> tuple[Record, Transcript | None]:
        """The game that `--number` picks, or the first. Its warnings are printed."""
        if self.format is None:
            record, transcript = self._ours(), None
        else:
            from ruleboard.interpreter.exchange.sources import pick

            with self.transcripts() as games:
                transcript, more = pick(games, self.number or 1)
            if more and self.number is None:
                console.warn(f"this is the first game in {self.name}: --number N opens another")
            record = self.importer().replay(transcript)
        console.say_diagnostics(record.warnings)
        return record, transcript

    def _ours(self) -> Record:
        if self.settings or self.position:
            raise console.UsageError("a saved game brings its own options and starting position")
        self._refuse_a_log()
        try:
            record = Record.load(self.name)
        except RecordError:
            if Path(self.name).is_fifo():
                console.warn("only Ruleboard's own records can be piped: put any other in a file")
            raise
        if (self.number or 1) > 1:
            raise console.UsageError(f"there is no game {self.number}: {self.name} holds 1 game")
        return record

    def _refuse_a_log(self) -> None:
        if self._is_rules:
            return
        from ruleboard.interpreter.hosting.kinds import FileKind, kind_of

        if kind_of(Path(self.name)) is FileKind.LOG:
            command = lemma_command(self.name)
            raise RuleboardError(f"{self.name} is a saved Lemma table. To open it: {command}")

    @contextmanager
    def transcripts(self) -> Iterator[Iterator[Transcript]]:
        from ruleboard.interpreter.exchange.sources import transcripts

        with open(self.name, "rb") as file:
            yield transcripts(file, self.name, self.format or "list")

    def importer(self) -> Importer:
        from ruleboard.interpreter.exchange.replaying import Importer

        if self.game is None:
            if self.position or not all("=" in text for text in self.settings or ()):
                raise console.UsageError("name the game with --game to set it up in another way")
            return Importer(options=game_options("", self.settings))
        game = open_game(self.game, self.settings, self.position)
        return Importer(game.rulebook, game_options(self.game, self.settings), game.position)
