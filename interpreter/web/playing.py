"""A game in progress, as the page shows it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import ClassVar

from ruleboard.dsl import syntax
from ruleboard.dsl.english import read_back
from ruleboard.dsl.lower import lower
from ruleboard.interpreter import Game, Move, Record, RuleError, State
from ruleboard.interpreter.engine import CHANCE
from ruleboard.interpreter.hosting.game import (
    GUEST,
    USUAL_STRENGTH,
    HostedGame,
    as_mover_knows,
    saved_seats,
)
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.hosting.watching import states_to
from ruleboard.interpreter.narration.accounts import hint_words
from ruleboard.interpreter.players import STRENGTHS
from ruleboard.interpreter.web.clicks import why_not
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.positions import position
from ruleboard.interpreter.web.room import (
    Room,
    check_may_reseat,
    download,
    politely,
    seated,
    sitters_among,
)
from ruleboard.interpreter.web.seats import seat_list, summarise
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.tales import marks, tale

_ROLLS_AT_ONCE = 100


class PlayRoom(Room):
    kind = "play"
    changes: ClassVar[tuple[str, ...]] = (
        "move",
        "advance",
        "undo",
        "redo",
        "reseat",
        "resign",
        "draw",
    )
    questions: ClassVar[tuple[str, ...]] = (
        "why",
        "hint",
        "look",
        "rules",
        "source",
        "record",
        "branch",
    )
    interrupting = ("undo", "reseat", "resign", "draw")
    sitters = sitters_among(STRENGTHS)
    opponent = USUAL_STRENGTH

    def __init__(self, state: State, seats: Mapping[str, str], seed: int | None = None) -> None:
        self.hosted = HostedGame(state, seats, seed)
        self.seats = self.hosted.seats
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
        table.hosted.offers = record.offers
        table._note = "; ".join(warning.message for warning in record.warnings)
        return table

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> PlayRoom:
        record = Record.parse(saved.get("undone") or saved["record"], "the saved game")
        table = cls.resume(record, saved["seed"])
        table.hosted.rewind(saved.get("stops", ()))
        return table

    def saved(self) -> Json:
        """With the moves that were taken back, so that Redo outlasts a restart."""
        hosted = self.hosted
        saved = {"record": hosted.record(self.seats).text, "seed": hosted.seed}
        if not (ahead := hosted.undone):
            return saved
        stops = [len(states_to(state)) - 1 for state in (*ahead[1:], self.state)]
        undone = Record(ahead[0], self.seats, offers=hosted.offers).text
        return saved | {"undone": undone, "stops": stops}

    @property
    def state(self) -> State:
        return self.hosted.state

    @property
    def over(self) -> bool:
        return self.state.outcome is not None

    @property
    def summary(self) -> Json:
        return summarise(self.hosted)

    def move(self, asked: Asked, who: str) -> None:
        self.hosted.play(self._held(who), asked.get("move", str))
        self._note = ""
        self._roll()

    def advance(self, asked: Asked, who: str) -> None:
        """Lets chance, or a computer player, move."""
        try:
            if self._waiting and (self.state.mover != CHANCE or self.hosted.offers):
                politely(self.hosted.advance)
                self._note = ""
        except RuleError as error:
            self._fault = str(error)
        self._roll()

    def undo(self, asked: Asked, who: str) -> None:
        self.hosted.undo(self._held(who))
        self._fault = ""

    def redo(self, asked: Asked, who: str) -> None:
        self.hosted.redo(self._held(who))
        self._fault = ""

    def reseat(self, asked: Asked, who: str) -> None:
        check_may_reseat(who)
        wanted = seated(self.state.game.players, asked, self.sitters)
        self.hosted.reseat({seat: wanted[seat] for seat in asked.named("seats")})
        self._fault = ""

    def resign(self, asked: Asked, who: str) -> None:
        self.hosted.resign(self._held(who), asked.get("player", str, "") or None)
        self._fault = ""
        self._roll()

    def draw(self, asked: Asked, who: str) -> None:
        """Offers or accepts a draw if `agree`, and otherwise declines or withdraws one."""
        answer = self.hosted.offer_draw if asked.get("agree", bool) else self.hosted.decline_draw
        answer(self._held(who), asked.get("player", str, "") or None)

    def look(self, asked: Asked, who: str) -> Json:
        """The position after `at` moves, as far as the asker could see it."""
        held, at = self._held(who), asked.get("at", int)
        looking = self._looking(asked, held)
        seen = self.hosted.observe(held, looking, at)
        told = [telling for telling in self.hosted.story(held, looking) if telling.end == at]
        marked = marks(told)
        return {"position": position(seen, marked=marked), "marks": marked}

    def why(self, asked: Asked, who: str) -> Json:
        self.hosted.check_turn(self._held(who))
        state = as_mover_knows(self.state)
        return {"reason": why_not(state, asked.words("points"), asked.named("picked"))}

    def hint(self, asked: Asked, who: str) -> Json:
        move = politely(lambda: self.hosted.hint(self._held(who)))[0].move
        return {"move": str(move), "text": hint_words(self.state.game.core, move)}

    def rules(self, asked: Asked, who: str) -> Json:
        """For programs that ask the routes. The page shows the rulebook instead."""
        book = self.state.game.rulebook
        assert book is not None
        return {
            "rules": [
                {"name": node.name.key, "text": node.description or read_back(book, node)}
                for node in book.declarations
                if isinstance(node, syntax.Rule | syntax.Action | syntax.Phase) and node.name
            ]
        }

    def source(self, asked: Asked, who: str) -> Json:
        """All that another process needs to write the rulebook, which is too slow to do here."""
        return {"record": Record(self.state.game.start()).text}

    def record(self, asked: Asked, who: str) -> Json:
        self._check_no_secrets()
        return download(self.hosted.title, ".record", self.hosted.record(self._seats_of(who)).text)

    def branch(self, asked: Asked, who: str) -> Json:
        """A record of the first `at` moves, from which to open another table."""
        self._check_no_secrets()
        record = Record(self.hosted.state_at(asked.get("at", int)), self._seats_of(who))
        return download(self.hosted.title, ".record", record.text)

    def view(self, asked: Asked, who: str) -> Json:
        state, hosted, held = self.state, self.hosted, self._held(who)
        looking = self._looking(asked, held)
        seen = hosted.observe(held, looking)
        moves: tuple[Move, ...] = ()
        fault = self._fault
        try:
            moves = seen.moves if looking else ()
        except RuleError as error:
            fault = str(error)
        told = tale(hosted, held, looking)
        return {
            "title": state.game.title,
            "options": {option.name: str(option.value) for option in state.game.core.options},
            "position": position(seen, moves, state, told["marks"]) | {"fault": fault},
            "turn": state.turn + 1,
            **told,
            "seats": seat_list(hosted, seen, held),
            "sitters": list(self.sitters.items()),
            "seat": looking if hosted.must_pass(held) else None,
            "pass_to": state.mover if state.mover in held and not looking else None,
            "draw": {"notice": hosted.notice, "offers": hosted.offers, "asked": hosted.to_answer},
            "can_redo": hosted.can_redo,
            "secret": self._keeps_secrets,
            "waiting": self._waiting,
            "over": self.over,
            "warning": self._note,
        }

    def _looking(self, asked: Asked, held: list[str]) -> str | None:
        """The mover, if they are at this device and, where it is shared, have said so."""
        mover = self.state.mover
        if mover not in held:
            return None
        shown = self.open_handed or asked.get("seat", str, "") == mover
        return mover if shown or not self.hosted.must_pass(held) else None

    @property
    def _keeps_secrets(self) -> bool:
        return self.hosted.has_secrets and not (self.over or self.open_handed)

    def _check_no_secrets(self) -> None:
        if self._keeps_secrets:
            message = "a record shows everything that is hidden, so it waits until the game is over"
            raise RequestError(message, 403)

    def _seats_of(self, who: str) -> dict[str, str]:
        """The seats as they are from that device, since whoever opens a record is its host."""
        people = dict.fromkeys(self.hosted.people, GUEST) | dict.fromkeys(self._held(who), PERSON)
        return {**self.seats, **people}

    @property
    def _waiting(self) -> bool:
        return self.hosted.waiting and not self._fault

    def _roll(self) -> None:
        try:
            for _ in range(_ROLLS_AT_ONCE):
                if self.state.mover != CHANCE:
                    return
                self.hosted.advance()
        except RuleError as error:
            self._fault = str(error)
