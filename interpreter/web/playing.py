"""A table at which a game is played: whose move it is, and what each reader may see and do."""

from __future__ import annotations

import secrets
from collections.abc import Mapping
from itertools import groupby
from typing import ClassVar

from ruleboard.dsl import syntax
from ruleboard.dsl.core.game import PLAYING
from ruleboard.dsl.english import read_back
from ruleboard.dsl.lower import lower
from ruleboard.interpreter import Game, Move, Record, RuleError, State
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.players import STRENGTHS, Player
from ruleboard.interpreter.players.sitting import Sitting, UndoError, steps_back
from ruleboard.interpreter.web.clicks import why_not
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.positions import own_face, position
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST
from ruleboard.interpreter.web.table import GUEST, PERSON, Table, download, politely, seated

_ROLLS_AT_ONCE = 100
_HISTORY_LINES = 300


class PlayTable(Table):
    kind = "play"
    changes: ClassVar[tuple[str, ...]] = ("move", "advance", "undo")
    questions: ClassVar[tuple[str, ...]] = ("why", "hint", "rules", "record")
    sitters: ClassVar[dict[str, str]] = {
        PERSON: "A person here",
        GUEST: "A person elsewhere",
        **{name: f"Computer: {name}" for name in STRENGTHS},
    }
    opponent = "medium"

    def __init__(self, state: State, seats: Mapping[str, str], seed: int | None = None) -> None:
        self.seats = seats
        people = {seat: PERSON if who == GUEST else who for seat, who in seats.items()}
        self.sitting = Sitting(state, people, secrets.randbits(128) if seed is None else seed)
        self.open_handed = False
        """One person plays every seat, and so need not be asked to pass the device."""
        self._computers = {name: Player(name) for name in STRENGTHS}
        self._fault = ""
        self._note = ""

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> PlayTable:
        book = shelf.open(asked.get("game", str))
        game = Game(lower(book, asked.named("options")), book)
        return cls.begin(game, seated(game.players, asked, cls.sitters))

    @classmethod
    def begin(cls, game: Game, seats: Mapping[str, str]) -> PlayTable:
        table = cls(game.start(), seats)
        table._roll()
        return table

    @classmethod
    def resume(cls, record: Record, seed: int | None = None) -> PlayTable:
        sitters = {seat: record.players.get(seat, PERSON) for seat in record.state.game.players}
        seats = {seat: who if who in cls.sitters else PERSON for seat, who in sitters.items()}
        table = cls(record.state, seats, seed)
        table._note = "; ".join(warning.message for warning in record.warnings)
        return table

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> PlayTable:
        return cls.resume(Record.parse(saved["record"], "the saved game"), saved["seed"])

    def saved(self) -> Json:
        return {"record": Record(self.state, self.seats).text, "seed": self.sitting.seed}

    @property
    def state(self) -> State:
        return self.sitting.state

    @property
    def over(self) -> bool:
        return self.state.outcome is not None

    def move(self, asked: Asked, who: str) -> None:
        self._check_turn(who)
        self._go(self.state.play(asked.get("move", str)))

    def advance(self, asked: Asked, who: str) -> None:
        """Lets chance, or a computer player, move."""
        mover = self.state.mover
        if mover is None or not self._waiting:
            return
        if mover == CHANCE:
            self._roll()
            return
        try:
            self._go(self.state.play(self._think(self.seats[mover], mover)))
        except RuleError as error:
            self._fault = str(error)

    def undo(self, asked: Asked, who: str) -> None:
        before = self.state
        if self.sitting.has_secrets and before.mover not in self._held(who):
            raise UndoError("with hidden pieces, a move can be taken back only in your own turn")
        self.sitting.undo()
        if (owner := self.state.mover) not in self._held(who):
            self.sitting.state = before
            raise UndoError(f"the last move is {owner}'s to take back")
        self._fault = ""

    def why(self, asked: Asked, who: str) -> Json:
        self._check_turn(who)
        return {"reason": why_not(self.state, asked.words("points"), asked.named("picked"))}

    def hint(self, asked: Asked, who: str) -> Json:
        return {"move": str(self._think(self.opponent, self._check_turn(who)))}

    def rules(self, asked: Asked, who: str) -> Json:
        book = self.state.game.rulebook
        assert book is not None
        return {
            "rules": [
                {"name": node.name.key, "text": node.description or read_back(book, node)}
                for node in book.declarations
                if isinstance(node, syntax.Rule | syntax.Action | syntax.Phase) and node.name
            ]
        }

    def record(self, asked: Asked, who: str) -> Json:
        if self.sitting.has_secrets and not self.over:
            message = "a record shows everything that is hidden, so it waits until the game is over"
            raise RequestError(message, 403)
        text = Record(self.state, self.sitting.seats).text
        return download(self.state.game.title, ".record", text)

    def view(self, asked: Asked, who: str) -> Json:
        state, held = self.state, self._held(who)
        mine = state.mover in held
        shared = self._shared(held)
        covered = shared and not self.open_handed and asked.get("seat", str, "") != state.mover
        eyes = state.mover if mine else next(iter(held), None)
        if shared and (covered or not mine):
            eyes = None
        moves: tuple[Move, ...] = ()
        fault = self._fault
        try:
            moves = state.moves if mine and not covered else ()
        except RuleError as error:
            fault = str(error)
        seen = state.view(eyes) if eyes and self.sitting.has_secrets else state
        return {
            "title": state.game.title,
            "position": position(state, seen, moves) | {"fault": fault},
            "seats": self._seat_list(who),
            "history": self._history(eyes),
            "seat": eyes if shared else None,
            "pass_to": state.mover if mine and covered else None,
            "waiting": self._waiting,
            "over": self.over,
            "warning": self._note,
        }

    @property
    def _waiting(self) -> bool:
        return not (self.over or self._fault or self.state.mover in self.sitting.people)

    def _held(self, who: str) -> list[str]:
        return [s for s, sitter in self.seats.items() if sitter == PERSON] if who == HOST else [who]

    def _shared(self, held: list[str]) -> bool:
        """Whether these seats may not all see the same."""
        seats = {seat: PERSON if seat in held else GUEST for seat in self.seats}
        return Sitting(self.state, seats, 0).shares_secrets

    def _check_turn(self, who: str) -> str:
        mover = self.state.mover
        if mover is None:
            raise RequestError("the game is over", 409)
        if mover not in self._held(who):
            raise RequestError(f"it is {mover}'s move", 409)
        return mover

    def _think(self, strength: str, seat: str) -> Move:
        view = self.state.view(seat)
        return politely(lambda: self._computers[strength].choose(view))

    def _go(self, state: State) -> None:
        self.sitting.state, self._note = state, ""
        self._roll()

    def _roll(self) -> None:
        try:
            for _ in range(_ROLLS_AT_ONCE):
                if self.state.mover != CHANCE:
                    return
                self.sitting.state = self.state.play(self.sitting.roll())
        except RuleError as error:
            self._fault = str(error)

    def _seat_list(self, who: str) -> list[Json]:
        game, held = self.state.game, self._held(who)
        playing = self.state.snapshot().variables.get((PLAYING, ()), -1)
        return [
            {
                "player": seat,
                "sitter": self._sitter(seat, held),
                "face": own_face(game.core, index),
                "moving": seat == self.state.mover,
                "out": not playing >> index & 1,
            }
            for index, seat in enumerate(game.players)
        ]

    def _sitter(self, seat: str, held: list[str]) -> str:
        if seat in held:
            return "you" if len(held) == 1 else "here"
        return "elsewhere" if seat in self.sitting.people else f"computer, {self.seats[seat]}"

    def _history(self, eyes: str | None) -> list[Json]:
        """The moves as one seat saw them, or else as far as every seat did."""
        state = self.state
        told = list(map(str, state.history))
        if self.sitting.has_secrets:
            views = [state.view(seat).history for seat in ([eyes] if eyes else state.game.players)]
            told = [_in_common(versions) for versions in zip(*views, strict=True)]
        deciders = [(before.turn + 1, before.mover) for before, _ in steps_back(state)][::-1]
        runs = groupby(zip(deciders, told, strict=True), key=lambda pair: pair[0])
        return [
            {"turn": turn, "player": player, "moves": [move for _, move in run]}
            for (turn, player), run in runs
        ][-_HISTORY_LINES:]


def _in_common(versions: tuple[Move, ...]) -> str:
    columns = zip(*(move.choices.values() for move in versions), strict=True)
    return " ".join([versions[0].action, *(c[0] if len(set(c)) == 1 else "?" for c in columns)])
