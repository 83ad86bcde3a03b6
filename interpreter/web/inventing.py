"""A Lemma table, as the page shows it."""

from __future__ import annotations

from functools import reduce
from typing import ClassVar

from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, State, lemma
from ruleboard.interpreter.drawing import to_svg
from ruleboard.interpreter.hosting.hosted import PERSON, TurnError
from ruleboard.interpreter.hosting.lemma import COMPUTER, HostedLemma
from ruleboard.interpreter.web.clicks import why_not
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.positions import position
from ruleboard.interpreter.web.room import Room, download, politely, seated
from ruleboard.interpreter.web.shelf import Shelf

_RULE_FIELDS = ("number", "text", "author", "reading", "example", "dormant", "house", "vote")
_MOTIONS = ("undo", "challenge", "give_up", "adjourn")


class LemmaRoom(Room):
    kind = "lemma"
    changes = ("turn", "motion", "house", "advance")
    questions = ("read", "check", "why", "hint", "vocabulary", "record", "export")
    sitters: ClassVar[dict[str, str]] = {PERSON: "A person here", COMPUTER: "The computer"}
    opponent = COMPUTER

    def __init__(self, table: lemma.Table) -> None:
        self.table, self.hosted = table, HostedLemma(table)
        self._said: lemma.Verdict | None = None

    @staticmethod
    def suits(game: Game) -> bool:
        """Whether this is equipment for a table, rather than a game with rules of its own."""
        book: Rulebook | None = game.rulebook
        while book and book.parent:
            book = book.parent
        return book is not None and book.name == "lemma.game" and not game.core.rules

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> LemmaRoom:
        book = shelf.open(asked.get("game", str, "lemma"))
        seats = seated(lower(book, asked.named("options")).players.labels, asked, cls.sitters)
        computers = [seat for seat, sitter in seats.items() if sitter == COMPUTER]
        return cls(lemma.Table(tuple(seats), tuple(computers), book))

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> LemmaRoom:
        return cls(lemma.Table.from_text(saved["log"]))

    def saved(self) -> Json:
        return {"log": self.table.to_text()}

    @property
    def over(self) -> bool:
        return self.table.outcome is not None

    def turn(self, asked: Asked, who: str) -> None:
        self._check_turn()
        rule, example = asked.get("rule", str), asked.get("example", str, "")
        self._note(self.table.play(rule, example, asked.get("allow", bool, False)))

    def motion(self, asked: Asked, who: str) -> None:
        if (motion := asked.get("motion", str)) not in _MOTIONS:
            raise RequestError(f"a motion is one of {', '.join(_MOTIONS)}")
        if motion == "give_up":
            self._check_turn()
        self._note(self.hosted.submit(motion.replace("_", " ")))

    def house(self, asked: Asked, who: str) -> None:
        self._check_turn()
        self._note(self.table.house_rule(asked.get("rule", str)))

    def advance(self, asked: Asked, who: str) -> None:
        if self.hosted.waiting:
            self._note(self.hosted.submit(politely(self.hosted.computer_line)))

    def read(self, asked: Asked, who: str) -> Json:
        return self._verdict(self.table.read_back(asked.get("rule", str)))

    def check(self, asked: Asked, who: str) -> Json:
        """The verdict on a rule, and the ways to go on from `moves` to an example of it."""
        self._check_turn()
        rule, made = asked.get("rule", str), asked.words("moves")
        verdict = self.table.check(rule)
        answer = {"verdict": self._verdict(verdict), "position": None, "whole": False}
        if not (verdict.accepted or verdict.allowable):
            return answer
        state, going_on = self._trial(rule, made), self.table.next_moves(rule, made)
        answer["whole"] = bool(made) and not going_on
        if going_on:
            answer["position"] = position(state.observe(), list(going_on), state)
        return answer

    def why(self, asked: Asked, who: str) -> Json:
        state = self._trial(asked.get("rule", str), asked.words("moves"))
        reason = why_not(state, asked.words("points"), asked.named("picked"))
        return {"reason": reason or "that is legal, but it would not be an example of your rule"}

    def hint(self, asked: Asked, who: str) -> Json:
        self._check_turn()
        if (suggestion := politely(self.hosted.hint)) is None:
            raise RequestError("the computer can think of no rule either", 409)
        return {"rule": suggestion.rule}

    def vocabulary(self, asked: Asked, who: str) -> Json:
        return {"groups": self.table.vocabulary(), "conditions": self.table.conditions}

    def record(self, asked: Asked, who: str) -> Json:
        return download("table", ".lemma", self.table.to_text())

    def export(self, asked: Asked, who: str) -> Json:
        return download("our game", ".game", self.table.export())

    def view(self, asked: Asked, who: str) -> Json:
        table, said = self.table, self._said
        self._said = None
        status = f"Rule {len(table.rules) + 1}: {table.mover} to invent"
        if table.outcome is not None:
            status = f"Game over: {table.outcome.reason}"
        return {
            "title": table.state.game.title,
            "position": position(table.state.observe()) | {"status": status},
            "seats": [
                {
                    "player": player,
                    "sitter": COMPUTER if player in table.computers else "here",
                    "moving": player == table.mover,
                    "out": player not in table.playing,
                }
                for player in table.players
            ],
            "rules": [{name: getattr(rule, name) for name in _RULE_FIELDS} for rule in table.rules],
            "definitions": table.definitions,
            "said": said and self._verdict(said),
            "waiting": self.hosted.waiting,
            "over": self.over,
        }

    def _check_turn(self) -> None:
        if self.over:
            raise TurnError("the game is over")
        self.hosted.check_turn()

    def _note(self, verdict: lemma.Verdict) -> None:
        self._said = verdict

    def _trial(self, rule: str, made: list[str]) -> State:
        """The position, with the new rule added, after the first moves of an example."""
        if (start := self.table.preview(rule)) is None:
            raise RequestError("that rule cannot be read")
        return reduce(State.play, made, start)

    def _verdict(self, verdict: lemma.Verdict) -> Json:
        witness = None
        if found := verdict.witness:
            points = [*found.points, *(found.move.choices.values() if found.move else ())]
            svg = to_svg(found.state, highlight=points, board_only=True)
            witness = {"svg": svg, "move": found.move and str(found.move)}
        more = {"reading": verdict.reading, "allowable": verdict.allowable, "witness": witness}
        return verdict.to_json() | more
