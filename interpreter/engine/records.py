"""A game written down, so that it can be saved, resumed and replayed."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import PurePath

from attrs import evolve, field, frozen

from ruleboard.dsl.errors import (
    Diagnostic,
    GameFileError,
    OptionError,
    RuleboardError,
    printable,
    suggest,
)
from ruleboard.dsl.files import bundled_games, bundled_path, read_text
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import as_saved, open_rulebook, read_rulebook
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.engine.errors import MoveError, RecordError, RuleError, SaveError
from ruleboard.interpreter.engine.game import Game
from ruleboard.interpreter.engine.parts import CHANCE
from ruleboard.interpreter.engine.positions import position_text
from ruleboard.interpreter.engine.record_format import (
    HEADING,
    VERSION,
    RecordLine,
    Sheet,
    problem,
    quoted,
)
from ruleboard.interpreter.engine.saving import write_saved
from ruleboard.interpreter.engine.sequences import play_line
from ruleboard.interpreter.engine.state import State


@frozen
class Record:
    """A state with the moves that led to it, and who sat in each seat."""

    state: State
    players: Mapping[str, str] = field(factory=dict, hash=False)
    """Any one line of text for each seat, such as a name or a computer player's strength."""
    warnings: tuple[Diagnostic, ...] = field(default=(), eq=False)
    """What was odd about the text that it was read from."""
    offers: tuple[str, ...] = field(default=(), kw_only=True)
    """The players whose offer of a draw still stands."""

    @property
    def text(self) -> str:
        return "\n".join(self._lines()) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the record. If that fails, any earlier file is left as it was."""
        write_saved(path, self.text)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Record:
        """Reads a record and replays it. No other file is read, bar the bundled games."""
        text, warnings = read_saved(path)
        record = cls.parse(text, os.fspath(path))
        return evolve(record, warnings=(*warnings, *record.warnings))

    @classmethod
    def parse(cls, text: str, name: str = "<record>") -> Record:
        """Replays the text of a record. Messages call it `name`."""
        sheet = Sheet.read(text, name)
        noted = sheet.fingerprint

        def fits(game: Game) -> bool:
            return noted is None or noted.text.lower() == game._fingerprint

        game = as_saved(partial(_game, sheet), fits)
        seats = {normal(player): player for player in game.players}
        for seat, entry in sheet.players.items():
            if seat not in seats:
                hint = suggest(seat, seats) or f"the players are {', '.join(game.players)}"
                raise problem(f"the game has no player '{seat}'", entry.span, hint)
        warnings: tuple[Diagnostic, ...] = ()
        if noted and not fits(game):
            message = "the bundled rules have changed since this game was saved"
            hint = "it is replayed under today's rules"
            warnings = (Diagnostic(message, noted.span, hint, "fingerprint", "warning"),)
        span = sheet.origin
        offers: list[str] = []
        try:
            state = game.start()
            for move, span in sheet.moves:
                if move.startswith("["):
                    state = _aside(state, RecordLine(move, span), offers)
                else:
                    offers = offers if state.mover in (*offers, CHANCE) else []
                    state = play_line(state, move)
        except (MoveError, RuleError) as error:
            if isinstance(error, MoveError):
                found = [Diagnostic(str(error), span, code="move")]
            else:
                found = [Diagnostic("play cannot go on here", span, code="move"), error.diagnostic]
            raise RecordError([*found, *warnings]) from None
        players = {seats[seat]: entry.text for seat, entry in sheet.players.items()}
        return cls(state, players, warnings, offers=() if state.outcome else tuple(offers))

    def _lines(self) -> Iterator[str]:
        root, *later = self.state._path()
        game, position = root.game, root.game.position
        if (rulebook := game.rulebook) is None:
            raise SaveError("cannot write a record of a game that has no text")
        if root._node is not game.start()._node and root != game.start():
            position = position_text(root)
            game = Game(lower(rulebook, game.options, position), rulebook, position)
            if game.start().snapshot() != root.snapshot():
                raise SaveError("cannot write a record: the moves that led here are not known")
        yield f"{HEADING} {VERSION}"
        if rulebook.bundled:
            yield f"game: {rulebook.bundled}"
        yield f"fingerprint: {game._fingerprint}"
        for option, value in game.options.items():
            yield f"option {option}: {('no', 'yes')[value] if isinstance(value, bool) else value}"
        for seat, who in self.players.items():
            if seat not in game.players:
                raise SaveError(printable(f"cannot write a record: there is no player '{seat}'"))
            yield f"player {seat}: {_one_line(who)}"
        if not rulebook.bundled:
            yield from quoted(f"rules {_one_line(PurePath(rulebook.name).name)}", rulebook.text)
            for name, text in rulebook.files.items():
                yield from quoted(f"file {name}", text)
        if position is not None:
            yield from quoted("position", position)
        yield from ("", "moves:")
        turn = None
        for before, state in zip((root, *later), later, strict=False):
            number = f"{before.turn + 1}." if before.turn != turn else ""
            turn = before.turn
            yield f"{number:>5} {state.move}"
        for player in self.offers:
            yield f"{'':>5} [{player} offers a draw]"
        if (outcome := self.state.outcome) is not None:
            yield f"# {_one_line(outcome.reason)}"


def _aside(state: State, line: RecordLine, offers: list[str]) -> State:
    """Takes in a line among the moves that is no move of the game's own."""
    try:
        match normal(line.text.removeprefix("[").removesuffix("]")).split():
            case ["draw", "agreed"]:
                return state.agree_draw()
            case [player, "resigns"]:
                offers.clear()
                return state.resign(player)
            case [player, "offers", "a", "draw"]:
                offers += {state.view(player).player} - {*offers}
                return state
    except RuleError:
        raise
    except RuleboardError as error:
        raise problem(str(error), line.span, code="move") from None
    hint = "write [PLAYER resigns], [PLAYER offers a draw] or [draw agreed]"
    raise problem("cannot read this line of the record", line.span, hint)


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def _game(sheet: Sheet, edition: int | None) -> Game:
    options = {name: entry.text for name, entry in sheet.options.items()}
    if sheet.game and not bundled_path(sheet.game.text, edition):
        name = sheet.game.text
        hint = suggest(name, bundled_games()) or "'ruleboard list' shows the bundled ones"
        raise problem(f"there is no bundled game called '{name}'", sheet.game.span, hint)
    try:
        if sheet.game is None:
            name, text = sheet.rules
            rulebook = read_rulebook(text, name, sheet.files, edition)
        else:
            rulebook = open_rulebook(sheet.game.text, edition)
        return Game(lower(rulebook, options, sheet.position), rulebook, sheet.position)
    except OptionError as error:
        raise RecordError(_at_option(sheet, found) for found in error.diagnostics) from None
    except GameFileError as error:
        head = Diagnostic("this record's rules or position cannot be loaded", sheet.origin)
        raise RecordError([head, *error.diagnostics]) from None


def _at_option(sheet: Sheet, found: Diagnostic) -> Diagnostic:
    """An error about an option, moved to the line of the record that sets it."""
    span = entry.span if (entry := sheet.options.get(found.subject)) else sheet.origin
    return Diagnostic(found.message, span, found.hint, found.code)


def read_saved(path: str | os.PathLike[str]) -> tuple[str, tuple[Diagnostic, ...]]:
    """`read_text` for a record or a log, which fails with a `RecordError`."""
    try:
        return read_text(os.fspath(path))
    except GameFileError as error:
        raise RecordError(error.diagnostics) from None
