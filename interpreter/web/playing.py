"""A game in progress, as the page shows it."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import groupby
from typing import ClassVar

from ruleboard.dsl import syntax
from ruleboard.dsl.english import read_back
from ruleboard.dsl.lower import lower
from ruleboard.interpreter import Game, Move, Record, RuleError, State
from ruleboard.interpreter.engine import CHANCE, Observation
from ruleboard.interpreter.hosting.game import (
    GUEST,
    USUAL_STRENGTH,
    HostedGame,
    as_mover_knows,
    history,
    saved_seats,
)
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.players import STRENGTHS
from ruleboard.interpreter.web.clicks import why_not
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.positions import own_face, position
from ruleboard.interpreter.web.room import Room, download, politely, seated
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST

_ROLLS_AT_ONCE = 100
_HISTORY_LINES = 300


class PlayRoom(Room):
    kind = "play"
    changes = ("move", "advance", "undo")
    questions = ("why", "hint", "rules", "record")
    sitters: ClassVar[dict[str, str]] = {
        PERSON: "A person here",
        GUEST: "A person elsewhere",
        **{name: f"Computer: {name}" for name in STRENGTHS},
    }
    opponent = USUAL_STRENGTH

    def __init__(self, state: State, seats: Mapping[str, str], seed: int | None = None) -> None:
        self.seats, self.hosted = seats, HostedGame(state, seats, seed)
        self.open_handed = False
        """One person plays every seat, and so need not be asked to pass the device."""
        self._fault = ""
        self._note = ""

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> PlayRoom:
        book = shelf.open(asked.get("game", str))
        game = Game(lower(book, asked.named("options")), book)
        return cls.begin(game, seated(game.players, asked, cls.sitters))

    @classmethod
    def begin(cls, game: Game, seats: Mapping[str, str]) -> PlayRoom:
        table = cls(game.start(), seats)
        table._roll()
        return table

    @classmethod
    def resume(cls, record: Record, seed: int | None = None) -> PlayRoom:
        table = cls(record.state, saved_seats(record, GUEST), seed)
        table._note = "; ".join(warning.message for warning in record.warnings)
        return table

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> PlayRoom:
        return cls.resume(Record.parse(saved["record"], "the saved game"), saved["seed"])

    def saved(self) -> Json:
        return {"record": Record(self.state, self.seats).text, "seed": self.hosted.seed}

    @property
    def state(self) -> State:
        return self.hosted.state

    @property
    def over(self) -> bool:
        return self.state.outcome is not None

    def move(self, asked: Asked, who: str) -> None:
        self.hosted.play(self._held(who), asked.get("move", str))
        self._note = ""
        self._roll()

    def advance(self, asked: Asked, who: str) -> None:
        """Lets chance, or a computer player, move."""
        try:
            if self._waiting and self.state.mover != CHANCE:
                politely(self.hosted.advance)
                self._note = ""
        except RuleError as error:
            self._fault = str(error)
        self._roll()

    def undo(self, asked: Asked, who: str) -> None:
        self.hosted.undo(self._held(who))
        self._fault = ""

    def why(self, asked: Asked, who: str) -> Json:
        self.hosted.check_turn(self._held(who))
        state = as_mover_knows(self.state)
        return {"reason": why_not(state, asked.words("points"), asked.named("picked"))}

    def hint(self, asked: Asked, who: str) -> Json:
        return {"move": str(politely(lambda: self.hosted.hint(self._held(who)))[0].move)}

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
        if self.hosted.has_secrets and not self.over:
            message = "a record shows everything that is hidden, so it waits until the game is over"
            raise RequestError(message, 403)
        return download(self.hosted.title, ".record", self.hosted.text)

    def view(self, asked: Asked, who: str) -> Json:
        state, held = self.state, self._held(who)
        mine = state.mover in held
        shared = self.hosted.must_pass(held)
        covered = shared and not self.open_handed and asked.get("seat", str, "") != state.mover
        looking = state.mover if mine and not covered else None
        seen = self.hosted.observe(held, looking)
        moves: tuple[Move, ...] = ()
        fault = self._fault
        try:
            moves = seen.moves if looking else ()
        except RuleError as error:
            fault = str(error)
        return {
            "title": state.game.title,
            "position": position(seen, moves, state) | {"fault": fault},
            "seats": self._seat_list(seen, held),
            "history": self._history(seen),
            "seat": looking if shared else None,
            "pass_to": state.mover if mine and covered else None,
            "waiting": self._waiting,
            "over": self.over,
            "warning": self._note,
        }

    @property
    def _waiting(self) -> bool:
        return self.hosted.waiting and not self._fault

    def _held(self, who: str) -> list[str]:
        return [s for s, sitter in self.seats.items() if sitter == PERSON] if who == HOST else [who]

    def _roll(self) -> None:
        try:
            for _ in range(_ROLLS_AT_ONCE):
                if self.state.mover != CHANCE:
                    return
                self.hosted.advance()
        except RuleError as error:
            self._fault = str(error)

    def _seat_list(self, seen: Observation, held: list[str]) -> list[Json]:
        game, playing = seen.game, seen.playing
        return [
            {
                "player": seat,
                "sitter": self._sitter(seat, held),
                "face": own_face(game.core, index),
                "moving": seat == self.state.mover,
                "out": seat not in playing,
            }
            for index, seat in enumerate(game.players)
        ]

    def _sitter(self, seat: str, held: list[str]) -> str:
        if seat in held:
            return "you" if len(held) == 1 else "here"
        return "elsewhere" if seat in self.hosted.people else f"computer, {self.seats[seat]}"

    def _history(self, seen: Observation) -> list[Json]:
        runs = groupby(history(self.state, seen), key=lambda made: made[:2])
        return [
            {"turn": turn, "player": player, "moves": [str(move) for _, _, move in run]}
            for (turn, player), run in runs
        ][-_HISTORY_LINES:]
