"""Opens the table that the command line asks for, and looks after its files."""

from __future__ import annotations

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import TypeVar

from ruleboard.dsl.files import bundled_path, read_text
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import SaveError
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.records import lemma_command
from ruleboard.interpreter.engine import atomic_write
from ruleboard.interpreter.hosting.kinds import check_kind
from ruleboard.interpreter.hosting.lemma import COMPUTER, HostedLemma
from ruleboard.interpreter.hosting.saving import Keeper, KeptFile
from ruleboard.interpreter.lemma import Table, TableError, Verdict
from ruleboard.interpreter.lemma.log import is_log
from ruleboard.interpreter.lemma.seats import EASY, STRENGTHS, checked_names

T = TypeVar("T")

SUFFIX = ".lemma"


class LemmaSession:
    """`automatic` says that the table is saved even though nobody has named a file."""

    def __init__(self, hosted: HostedLemma, opened: KeptFile | None, automatic: bool) -> None:
        self.hosted, self.table, self._automatic = hosted, hosted.table, automatic
        self.keeper = Keeper(hosted, SUFFIX, opened)
        self.export_path: Path | None = None
        self._exported: dict[Path, bytes] = {}

    @property
    def resume_command(self) -> str:
        return lemma_command(self.keeper.path)

    def submit(self, line: str) -> Verdict:
        return self.kept(lambda: self.hosted.submit(line))

    def kept(self, change: Callable[[], T]) -> T:
        """Makes a change, and saves it before anyone is told of it."""
        try:
            return change()
        finally:
            self._update()

    def _update(self) -> bool:
        """Saves whatever is new, and says whether all is now safe."""
        if not (self.keeper.behind and (self.keeper.path or self._automatic)):
            return True
        saved, failures = self.keeper.save_somewhere()
        for failure in failures:
            console.report(failure)
        return saved

    def save(self, path: Path | None = None) -> Path:
        path = path or next(self.keeper.places())
        if not self.keeper.owns(path):
            check_kind(path)
        self.keeper.save(path)
        return path

    def export(self, path: Path) -> Path:
        path = path if path.suffix or not path.name else path.with_name(f"{path.name}.game")
        if not path.is_file() or path.read_bytes() != self._exported.get(path.resolve()):
            check_kind(path)
        atomic_write(path, self.table.export())
        self._exported[path.resolve()] = path.read_bytes()
        return path

    def leave(self) -> Path | None:
        """Saves and exports as asked. Gives the exported file."""
        if not self._update():
            console.say(self.table.to_text())
            raise SaveError("the table could not be saved. Its log is printed above, to copy")
        return self.export(self.export_path) if self.export_path else None


def read_players(text: str) -> tuple[list[str], dict[str, str]]:
    """The names in turn order, and the strength of each that the computer plays."""
    entries = [" ".join(entry.split()) for entry in text.split(",")]
    sitters = {COMPUTER: EASY} | {strength: strength for strength in STRENGTHS}
    folded = [entry.casefold() for entry in entries]
    names, computers, numbers = [], {}, count(1)
    for entry in entries:
        name, equals, who = (part.strip() for part in entry.partition("="))
        if equals and who.casefold() not in (*sitters, "person"):
            ways = listing([f"{name}={sitter}" for sitter in sitters], "or")
            raise console.UsageError(f"'{who}' cannot take a seat: write {ways}")
        if strength := sitters.get((who if equals else name).casefold()):
            several = not equals and folded.count(name.casefold()) > 1
            name = f"{name} {next(numbers)}" if several else name
            computers[name] = strength
        names.append(name)
    return names, computers


def open_session(
    source: str,
    players: str | None,
    save: Path | None,
    export: Path | None,
    seed: int | None,
    scripted: bool,
    match: bool = False,
    clock: int | None = None,
) -> LemmaSession:
    on_disk = not bundled_path(source) and os.path.isfile(source)
    resumed = source.endswith(SUFFIX) or (on_disk and is_log(read_text(source)[0]))
    if resumed and players is not None:
        raise console.UsageError("a saved table has its own players: leave out --players")
    opened = KeptFile(Path(source)) if resumed else None
    if resumed:
        table = Table.resume(source)
        if clock not in (None, table.clock):
            raise console.UsageError("a saved table has its own clock, or none: leave out --clock")
        if match and not table.match:
            console.warn("this table did not begin as a match, so it goes on as it was")
    else:
        usual = "first,second" if scripted else f"you,{COMPUTER}"
        names, computers = read_players(usual if players is None else players)
        try:
            checked_names(names)
        except TableError as error:
            raise console.UsageError(f"--players: {error}") from None
        match = match or clock is not None
        table = Table(names, list(computers), source, match=match, strengths=computers, clock=clock)
    console.say_diagnostics(table.warnings)
    session = LemmaSession(HostedLemma(table, seed), opened, automatic=not scripted)
    if export:
        check_kind(export)
        session.export_path = export
    if save:
        session.save(save)
    return session
