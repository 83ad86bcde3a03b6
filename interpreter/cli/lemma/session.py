"""A table with its file and its computer players' luck."""

from __future__ import annotations

import os
import shlex
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from random import Random, SystemRandom

from ruleboard.dsl.files import bundled_path, read_text
from ruleboard.interpreter import SaveError
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.playing.keeper import places
from ruleboard.interpreter.engine import atomic_write
from ruleboard.interpreter.lemma import Table, TableError, Verdict
from ruleboard.interpreter.lemma.log import is_log
from ruleboard.interpreter.lemma.seats import checked_names

COMPUTER = "computer"
SUFFIX = ".lemma"
_RULES_ALONE = 50
"""With no person left in the game, the computers adjourn at this many rules."""


class Session:
    """`automatic` says that the table is saved even though nobody has named a file."""

    def __init__(self, table: Table, path: Path | None, seed: int | None, automatic: bool) -> None:
        self.table, self.path, self._automatic = table, path, automatic
        self.export_path: Path | None = None
        self._seed = SystemRandom().getrandbits(64) if seed is None else seed
        self._kept = table.to_text()
        self._exported: dict[Path, bytes] = {}
        self._turns_asked = 0

    @property
    def people(self) -> list[str]:
        return [name for name in self.table.playing if name not in self.table.computers]

    @property
    def computer_to_move(self) -> bool:
        return self.table.mover in self.table.computers

    @property
    def resume_command(self) -> str:
        return f"ruleboard lemma {shlex.quote(str(self.path))}"

    def luck(self) -> Random:
        self._turns_asked += 1
        return Random(f"{self._seed}:{len(self.table.rules)}:{self._turns_asked}")

    def computer_line(self) -> str:
        """What the computer says on its turn."""
        if not self.people and len(self.table.rules) >= _RULES_ALONE:
            return "adjourn"
        return str(self.table.suggest(self.luck()) or "give up")

    def submit(self, line: str) -> Verdict:
        """`undo` goes back over the computers' turns too, since they would only play again."""
        if line.strip().casefold() != "undo":
            return self.kept(lambda: self.table.submit(line))
        return self.kept(self._undo)

    def _undo(self) -> Verdict:
        verdict, messages = self.table.undo(), []
        while verdict.accepted:
            messages.append(verdict.message)
            if not (self.computer_to_move and self.people):
                break
            verdict = self.table.undo()
        return Verdict("accepted", "\n".join(messages)) if messages else verdict

    def kept(self, change: Callable[[], Verdict]) -> Verdict:
        """Makes a change, and saves it before anyone is told of it."""
        try:
            return change()
        finally:
            self.update()

    def update(self) -> None:
        """Saves whatever is new. When a file fails, the next place is tried."""
        if (self.path or self._automatic) and self.table.to_text() != self._kept:
            for path in self._places():
                try:
                    self._write(path)
                    return
                except SaveError as error:
                    console.report(error)

    def save(self, path: Path | None = None) -> Path:
        path = path or next(self._places())
        if not (self.path and path.resolve() == self.path.resolve()):
            check_free(path)
        self._write(path)
        return path

    def export(self, path: Path) -> Path:
        path = path if path.suffix or not path.name else path.with_name(f"{path.name}.game")
        if not path.is_file() or path.read_bytes() != self._exported.get(path.resolve()):
            check_free(path)
        atomic_write(path, self.table.export())
        self._exported[path.resolve()] = path.read_bytes()
        return path

    def leave(self) -> Path | None:
        """Saves and exports as asked. Gives the exported file."""
        self.update()
        if (self.path or self._automatic) and self.table.to_text() != self._kept:
            console.say(self.table.to_text())
            raise SaveError("the table could not be saved. Its log is printed above, to copy")
        return self.export(self.export_path) if self.export_path else None

    def _write(self, path: Path) -> None:
        self.table.save(path)
        self.path, self._kept = path, self.table.to_text()

    def _places(self) -> Iterator[Path]:
        return places(self.path, self.table.state.game.title, SUFFIX)


def check_free(path: Path) -> None:
    if os.path.isfile(path) and os.path.getsize(path):
        raise SaveError(f"{path} already exists, so it was left alone: choose another name")


def read_players(text: str) -> tuple[list[str], list[str]]:
    """The names in turn order, and those among them that the computer plays."""
    entries = [" ".join(entry.split()) for entry in text.split(",")]
    several = sum(entry.casefold() == COMPUTER for entry in entries) > 1
    names, computers, numbers = [], [], count(1)
    for entry in entries:
        name, equals, who = (part.strip() for part in entry.partition("="))
        if equals and who.casefold() not in (COMPUTER, "person"):
            raise console.UsageError(f"'{who}' cannot take a seat: write {name}={COMPUTER}")
        if (who if equals else name).casefold() == COMPUTER:
            name = f"{name} {next(numbers)}" if several and not equals else name
            computers.append(name)
        names.append(name)
    return names, computers


def open_session(
    source: str,
    players: str | None,
    save: Path | None,
    export: Path | None,
    seed: int | None,
    scripted: bool,
) -> Session:
    on_disk = not bundled_path(source) and os.path.isfile(source)
    resumed = source.endswith(SUFFIX) or (on_disk and is_log(read_text(source)[0]))
    if resumed and players is not None:
        raise console.UsageError("a saved table has its own players: leave out --players")
    if resumed:
        table = Table.resume(source)
    else:
        usual = "first,second" if scripted else f"you,{COMPUTER}"
        names, computers = read_players(usual if players is None else players)
        try:
            checked_names(names)
        except TableError as error:
            raise console.UsageError(f"--players: {error}") from None
        table = Table(names, computers, source)
    console.say_diagnostics(table.warnings)
    session = Session(table, Path(source) if resumed else None, seed, automatic=not scripted)
    if export:
        check_free(export)
        session.export_path = export
    if save:
        session.save(save)
    return session
