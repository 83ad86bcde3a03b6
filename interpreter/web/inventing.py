"""A Lemma table, as the page shows it."""

from __future__ import annotations

import hashlib
from collections.abc import Collection
from functools import reduce

import attrs

from ruleboard.dsl.core.pieces import OWNER
from ruleboard.dsl.lower import lower
from ruleboard.dsl.prose import listing
from ruleboard.interpreter import Game, State, lemma
from ruleboard.interpreter.booklet.lemma import is_its_equipment
from ruleboard.interpreter.drawing.tokens import tokens
from ruleboard.interpreter.hosting.game import GUEST
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.hosting.lemma import COMPUTER, HostedLemma, briefing
from ruleboard.interpreter.hosting.meeting import MOTIONS, Ballot, Meeting, Motion, Tidings
from ruleboard.interpreter.lemma.seats import EASY, FEWEST, MOST, STRENGTHS
from ruleboard.interpreter.lemma.table import split_turn
from ruleboard.interpreter.web.clicks import nearest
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
from ruleboard.interpreter.web.rulings import offer, ruling, understanding
from ruleboard.interpreter.web.shelf import Shelf

_RULE_FIELDS = ("number", "text", "author", "reading", "example", "dormant", "house", "vote")
_REDOS_SAVED = 5
"""Each is a whole log, to be played through when the table is next opened."""


class LemmaRoom(Room):
    kind = "lemma"
    changes = ("turn", "motion", "undo", "house", "vote", "arrive", "reseat", "advance")
    questions = ("read", "check", "why", "hint", "vocabulary", "record", "export")
    sitters = sitters_among(STRENGTHS)
    opponent = EASY

    def __init__(self, table: lemma.Table, guests: Collection[str] = ()) -> None:
        self.table, self.hosted = table, HostedLemma(table)
        self.meeting = Meeting(self.hosted)
        self.seats = {
            name: table.strengths.get(name, GUEST if name in guests else PERSON)
            for name in table.players
        }
        self._expect(guests)
        self._said: lemma.Verdict | None = None

    @staticmethod
    def suits(game: Game) -> bool:
        """Whether this is equipment for a table, rather than a game with rules of its own."""
        return game.core.ruleless and bool(game.rulebook and is_its_equipment(game.rulebook))

    @staticmethod
    def terms() -> Json:
        """What the set-up has to know and to tell."""
        return {
            "fewest": FEWEST,
            "most": MOST,
            "friendly": briefing(False),
            "match": briefing(True),
        }

    @classmethod
    def open(cls, shelf: Shelf, asked: Asked) -> LemmaRoom:
        book = shelf.open(asked.get("game", str, "lemma"))
        names = asked.words("players") or lower(book, asked.named("options")).players.labels
        seats = seated(names, asked, {**cls.sitters, COMPUTER: ""})
        seats = {name: EASY if sitter == COMPUTER else sitter for name, sitter in seats.items()}
        strengths = {name: sitter for name, sitter in seats.items() if sitter in STRENGTHS}
        table = lemma.Table(
            names,
            tuple(strengths),
            book,
            match=asked.get("match", bool, False),
            strengths=strengths,
            clock=asked.get("clock", int) if asked.has("clock") else None,
        )
        # The table tidies the spaces in a name.
        named = zip(table.players, names, strict=True)
        return cls(table, [name for name, given in named if seats[given] == GUEST])

    @classmethod
    def restore(cls, shelf: Shelf, saved: Json) -> LemmaRoom:
        room = cls(lemma.Table.from_text(saved["log"]), saved.get("guests", ()))
        room._expect(saved.get("absent", ()))
        undone = [lemma.Table.from_text(text).standing for text in saved.get("undone", ())]
        room.hosted.restore_undone(undone)
        meeting = room.meeting
        meeting.news = [Tidings(**told) for told in saved.get("news", ())]
        meeting.allowed = saved.get("allowed", "")
        if ballot := saved.get("ballot"):
            meeting.ballot = Ballot(**ballot | {"motion": Motion(**ballot["motion"])})
        return room

    def saved(self) -> Json:
        meeting = self.meeting
        return {
            "log": self.table.to_text(),
            "guests": [name for name, sitter in self.seats.items() if sitter == GUEST],
            "absent": sorted(self._absent),
            "undone": [self.hosted.text_at(then) for then in self.hosted.undone[-_REDOS_SAVED:]],
            "news": [attrs.asdict(told) for told in meeting.news],
            "allowed": meeting.allowed,
            "ballot": meeting.ballot and attrs.asdict(meeting.ballot),
        }

    @property
    def over(self) -> bool:
        return self.table.outcome is not None

    @property
    def summary(self) -> Json:
        players = listing(self.table.players)
        return {"title": self.hosted.title, "status": self._status, "detail": players}

    def still_holds(self, verb: str, asked: Asked) -> bool:
        """Somebody else's arrival or vote makes a new version, and must not spoil a turn."""
        return verb == "arrive" or asked.get("moment", str, "") == self._moment

    # Changes

    def turn(self, asked: Asked, who: str) -> None:
        self._check_moment(asked)
        rule, held = asked.get("rule", str), self._held(who)
        if asked.get("allow", bool, False):
            self._said = self.meeting.move(held, Motion("allow", rule))
            if self.meeting.allowed != rule:
                return
        self._said = self.meeting.play(held, rule, asked.get("example", str, ""))

    def motion(self, asked: Asked, who: str) -> None:
        self._check_moment(asked)
        if (kind := asked.get("motion", str)) == "give_up":
            self._said = self.meeting.give_up(self._held(who))
        elif kind in MOTIONS:
            words, inside = split_turn(asked.get("rule", str, ""))
            motion = Motion(kind, words, asked.get("example", str, "") or inside or "")
            self._said = self.meeting.move(self._held(who), motion)
        else:
            raise RequestError(f"a motion is one of {', '.join(MOTIONS)}, give_up")

    def undo(self, asked: Asked, who: str) -> None:
        """Apart from the other motions, since it holds even if the computer has just moved."""
        self._said = self.meeting.move(self._held(who), Motion("undo"))

    def house(self, asked: Asked, who: str) -> None:
        self.motion(Asked(asked.body | {"motion": "house"}), who)

    def vote(self, asked: Asked, who: str) -> None:
        self._check_moment(asked)
        ballot = self.meeting.ballot
        if ballot and asked.get("question", str) != ballot.question:
            raise RequestError("that vote is over, and there is a new one", 409)
        self._said = self.meeting.vote(self._held(who), asked.get("aye", bool))

    def arrive(self, asked: Asked, who: str) -> None:
        self._expect(self._absent - {who})

    def reseat(self, asked: Asked, who: str) -> None:
        """Gives a person a link of their own, or brings them back to the host's device."""
        check_may_reseat(who)
        name = asked.get("player", str)
        if self.seats.get(name) not in (PERSON, GUEST):
            raise RequestError(f"no person here is called '{name[:40]}'")
        elsewhere = asked.get("elsewhere", bool)
        self.seats = {**self.seats, name: GUEST if elsewhere else PERSON}
        self._expect(self._absent | {name} if elsewhere else self._absent - {name})

    def advance(self, asked: Asked, who: str) -> None:
        """Lets the clock, or a computer, have its say."""
        if not self.meeting.watch_clock() and self.meeting.waiting:
            self._said = self.meeting.computer_says(politely(self.hosted.computer_line))

    # Questions

    def read(self, asked: Asked, who: str) -> Json:
        return understanding(self.hosted, asked.get("rule", str))

    def check(self, asked: Asked, who: str) -> Json:
        """The verdict on a rule, and the ways to go on from `moves` to an example of it. With no
        rule, as for a house rule, any legal turn will do."""
        self.meeting.check_turn(self._held(who))
        rule, made = asked.get("rule", str), asked.words("moves")
        verdict = self.meeting.check(rule) if rule else lemma.Verdict("accepted", "")
        answer = {"verdict": ruling(self.table, verdict), "position": None, "whole": False}
        if verdict.defines or not verdict.accepted:
            return answer
        state, going_on = self._trial(rule, made), self.table.next_moves(rule, made)
        answer["whole"] = bool(made) and not going_on
        if going_on:
            answer["position"] = position(state.observe(), list(going_on), state)
        elif not (made or rule):
            raise RequestError("no move is legal now, so a house rule cannot be your turn", 409)
        elif not made:
            answer["verdict"] = ruling(self.table, self.hosted.unshown(state))
        return answer

    def why(self, asked: Asked, who: str) -> Json:
        """Why a click leads to no example: the refusal that the nearest move would get."""
        rule, made, points = asked.get("rule", str), asked.words("moves"), asked.words("points")
        state = self._trial(rule, made)
        if (near := nearest(state, points, asked.named("picked"))) is None:
            return {"reason": "no move can be made there: choose one of the marked points"}
        move = str(near.move)
        if not rule:
            return {"reason": self.table.why(move)}
        if not (near.legal and state.play(move).mover == state.mover):
            verdict = self.meeting.check(rule, ", ".join([*made, move]))
            if lines := verdict.explanation[1 : 2 + len(verdict.rules)]:
                return {"reason": "\n".join(line.strip() for line in lines)}
        return {"reason": f"'{move}' is legal, but it would not lead to an example of your rule"}

    def hint(self, asked: Asked, who: str) -> Json:
        self.meeting.check_turn(self._held(who))
        if (idea := politely(self.hosted.hint)) is None:
            raise RequestError("the computer can think of no rule either", 409)
        return offer(self.table, idea.rule) | {"example": idea.example}

    def vocabulary(self, asked: Asked, who: str) -> Json:
        return {"groups": self.table.vocabulary(), "conditions": self.table.conditions}

    def record(self, asked: Asked, who: str) -> Json:
        return download("table", ".lemma", self.table.to_text())

    def export(self, asked: Asked, who: str) -> Json:
        return download("our game", ".game", self.table.export())

    def view(self, asked: Asked, who: str) -> Json:
        table, meeting, held = self.table, self.meeting, self._held(who)
        said, self._said = self._said, None
        entries, result = table.standing.entries, table.state.outcome
        return {
            "title": self.hosted.title,
            "moment": self._moment,
            "position": position(table.state.observe()) | {"status": self._status},
            "seats": [self._seat(name, held) for name in table.players],
            "mine": table.mover in held,
            "rules": [{name: getattr(rule, name) for name in _RULE_FIELDS} for rule in table.rules],
            "definitions": table.definitions,
            "struck": [
                {"author": e.author, "text": e.text} for e in entries if e.kind == "challenged"
            ],
            "briefing": self.hosted.meta_rules,
            "rations": self.hosted.rations,
            "seconds_left": self.hosted.seconds_left,
            "can": {
                "undo": bool(entries),
                "redo": self.hosted.can_redo,
                "challenge": table.can_challenge,
            },
            "ballot": self._ballot(held),
            "allowed": meeting.allowed,
            "news": [attrs.asdict(told) for told in meeting.news],
            "said": said and ruling(table, said),
            "waiting": meeting.waiting,
            "over": self.over,
            "decider": result and table.standing.book.numbers.get(result.rule or ""),
        }

    def _expect(self, absent: Collection[str]) -> None:
        """Nobody loses time while the links are still being sent."""
        self._absent = set(absent)
        self.hosted.paused = bool(absent)

    @property
    def _moment(self) -> str:
        """Changes with the rules, the board or the mover, and with nothing else."""
        return hashlib.sha256(self.table.to_text().encode()).hexdigest()[:16]

    def _check_moment(self, asked: Asked) -> None:
        if asked.has("moment") and asked.get("moment", str) != self._moment:
            raise RequestError("the table has moved on since then: have another look", 409)

    @property
    def _status(self) -> str:
        if (ending := self.table.outcome) is None:
            return f"{self.table.mover} to make rule {len(self.table.rules) + 1}"
        winners = ending.winners
        return f"{listing(winners) or 'Nobody'} win{'s' * (len(winners) < 2)}: {ending.reason}"

    def _seat(self, name: str, held: list[str]) -> Json:
        table, core = self.table, self.table.state.game.core
        owned = zip(tokens(core), core.pieces.values, strict=True)
        marks = (face.badge for face, values in owned if values[OWNER] == table.players.index(name))
        return {
            "player": name,
            "mark": next(marks, ""),
            "sitter": COMPUTER if name in table.computers else "here",  # Only programs read this.
            "computer": table.strengths.get(name),
            "held": name in held,
            "absent": name in self._absent,
            "moving": name == table.mover,
            "out": name not in table.playing,
            "won": bool(table.outcome and name in table.outcome.winners),
        }

    def _ballot(self, held: list[str]) -> Json | None:
        if (ballot := self.meeting.ballot) is None:
            return None
        awaited = self.meeting.awaited
        return {
            "by": listing(ballot.by),
            "question": ballot.question,
            "awaited": listing(awaited),
            "own": any(name in held for name in ballot.by),
            "asked": any(name in held for name in awaited),
        }

    def _trial(self, rule: str, made: list[str]) -> State:
        """The position, with the new rule added, after the first moves of an example."""
        if (start := self.table.preview(rule)) is None:
            raise RequestError("that rule cannot be read")
        return reduce(State.play, made, start)
