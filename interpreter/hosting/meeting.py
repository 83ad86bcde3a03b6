"""The people at a Lemma table, who may be at different devices: their turns, votes and news.

Whoever speaks does so for the seats that they hold. Those at one device have agreed among
themselves, so a motion waits for a ballot only if it needs a voice from elsewhere.
"""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy

import attrs
from attrs import field, frozen

from ruleboard.dsl.prose import listing
from ruleboard.interpreter.hosting.hosted import TurnError, UndoError
from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Verdict
from ruleboard.interpreter.lemma.table import split_turn

MOTIONS = ("allow", "challenge", "house", "undo", "redo", "adjourn")
_UNANIMOUS = ("undo", "redo", "adjourn")
"""These could rob one player of a lead, so a majority is not enough."""
_NEWS_KEPT = 6


def _texts(texts: Sequence[str]) -> tuple[str, ...]:
    return tuple(texts)


@frozen
class Motion:
    kind: str
    words: str = ""
    """The rule to allow, or the house rule."""
    example: str = ""


@frozen
class Ballot:
    motion: Motion
    question: str
    by: tuple[str, ...] = field(converter=_texts)
    ayes: tuple[str, ...] = field(converter=_texts)
    noes: tuple[str, ...] = field(default=(), converter=_texts)


@frozen
class Tidings:
    """Something that has happened, for every seat to read."""

    lines: tuple[str, ...] = field(converter=_texts)
    rule: int | None = None
    """The number of the rule that it brought in."""


class Meeting:
    """A verdict is given back to the speaker. Only one that is accepted becomes `news` too."""

    def __init__(self, hosted: HostedLemma) -> None:
        self.hosted, self.table = hosted, hosted.table
        self.news: list[Tidings] = []
        """The last thing that a person did, and all that has followed from it."""
        self.ballot: Ballot | None = None
        self.allowed = ""
        """The rule that the table has voted to allow this turn, whatever examples then fail."""

    @property
    def waiting(self) -> bool:
        """Whether a computer should move now. It lets a vote finish first."""
        return self.hosted.waiting and self.ballot is None

    @property
    def voters(self) -> list[str]:
        """The people who are still in. Once the result is settled, it concerns them all."""
        everyone = [name for name in self.table.players if name not in self.table.computers]
        return everyone if self.table.outcome else self.hosted.people or everyone

    @property
    def awaited(self) -> list[str]:
        voted = (*self.ballot.ayes, *self.ballot.noes) if self.ballot else self.voters
        return [name for name in self.voters if name not in voted]

    def check_turn(self, held: Sequence[str]) -> None:
        if self.table.outcome:
            raise TurnError("the game is over")
        self.hosted.check_turn()
        if self.table.mover not in held:
            raise TurnError(f"it is {self.table.mover}'s turn")

    def check(self, rule: str, example: str | None = None) -> Verdict:
        check = self.table.check_allowed if rule == self.allowed else self.table.check
        return check(rule, example)

    def play(self, held: Sequence[str], rule: str, example: str) -> Verdict | None:
        self.check_turn(held)
        if self.watch_clock():
            return None
        rule, inside = split_turn(rule)
        moves = self.hosted.plain_move(example or inside or "")
        return self._told(self.table.play(rule, moves, allow=rule == self.allowed))

    def give_up(self, held: Sequence[str]) -> Verdict:
        self.check_turn(held)
        return self._told(self.hosted.submit("give up"))

    def computer_says(self, line: str) -> Verdict:
        return self._told(self.hosted.submit(line), follows=True)

    def watch_clock(self) -> bool:
        """Whether the mover has just been put out for running out of time."""
        if late := self.hosted.check_clock():
            self._told(late)
        return late is not None

    def move(self, held: Sequence[str], motion: Motion) -> Verdict | None:
        """Carries a motion, or puts it to the people elsewhere."""
        if motion.kind == "allow" or motion.example:
            self.check_turn(held)
        if motion.kind == "redo" and not self.hosted.can_redo:
            raise UndoError("nothing has been taken back")
        if self.ballot:
            raise TurnError("the table has another vote to finish first")
        if self.watch_clock():
            return None
        motion = attrs.evolve(motion, example=self.hosted.plain_move(motion.example))
        ayes = [name for name in self.voters if name in held]
        if len(ayes) >= self._needed(motion):
            return self._carry(motion)
        if not held:
            raise TurnError("only a player can put something to the table")
        # Nobody is asked to vote for what would be refused anyway.
        trial = self._rehearsed(motion)
        if not trial.accepted:
            return trial
        self.ballot = Ballot(motion, self._question(motion, trial), held, ayes)
        return None

    def vote(self, held: Sequence[str], aye: bool) -> Verdict | None:
        """A no from whoever put the motion withdraws it."""
        if (ballot := self.ballot) is None:
            raise TurnError("that vote is over")
        if self.watch_clock():
            return None
        if not aye and set(held) & set(ballot.by):
            self._drop(f"The vote is called off by {listing(ballot.by)}.", ballot)
            return None
        if not (own := tuple(name for name in self.awaited if name in held)):
            raise TurnError("you have no vote left to give")
        ballot = attrs.evolve(
            ballot, ayes=ballot.ayes + own * aye, noes=ballot.noes + own * (not aye)
        )
        self.ballot, needed = ballot, self._needed(ballot.motion)
        if len(ballot.ayes) >= needed:
            self.ballot = None
            return self._carry(ballot.motion)
        if len(ballot.ayes) + len(self.awaited) < needed:
            self._drop(f"The vote is lost: {listing(ballot.noes)} said no.", ballot)
        return None

    def _needed(self, motion: Motion) -> int:
        count = len(self.voters)
        return count if motion.kind in _UNANIMOUS else min(count, count // 2 + 1)

    def _drop(self, why: str, ballot: Ballot) -> None:
        self.ballot, self.news = None, [Tidings([why, f"It was to {ballot.question}"])]

    def _carry(self, motion: Motion) -> Verdict | None:
        if motion.kind == "redo":
            self.hosted.redo()
            return self._told(Verdict("accepted", "What was taken back stands again."))
        verdict = _heard(self.hosted, motion)
        if motion.kind != "allow" or not verdict.accepted:
            return self._told(verdict)
        self.allowed = motion.words
        self.news = [Tidings([f"The table allows {self.table.mover}'s rule.", verdict.reading])]
        return None

    def _rehearsed(self, motion: Motion) -> Verdict:
        if motion.kind == "redo":
            return Verdict("accepted", "")
        return _heard(HostedLemma(copy(self.table)), motion)

    def _question(self, motion: Motion, trial: Verdict) -> str:
        """The end of a sentence that begins 'The vote is to'."""
        if motion.kind == "allow":
            doubt = self.table.check(motion.words)
            why = (doubt.explanation[1:] or doubt.message.split("\n"))[0]
            return f"allow this rule: {trial.reading}\nThe referee says: {why}"
        if motion.kind == "challenge":
            last = self.table.rules[-1]
            return f"strike out rule {last.number}, by {last.author}: {last.reading}"
        if motion.kind == "house":
            turn = f"\nIt would be their turn, with {motion.example}." * bool(motion.example)
            return f"adopt a house rule, which nothing checks: {trial.reading}{turn}"
        return {
            "undo": f"take back {self._last_deed()}.",
            "redo": "restore what was taken back.",
            "adjourn": "adjourn, so that all who are still in win.",
        }[motion.kind]

    def _last_deed(self) -> str:
        """What an undo would go back to, over any turns of the computers'."""
        for entry in reversed(self.table.standing.entries):
            if entry.kind in ("challenged", "adjourned"):
                return "the challenge" if entry.kind == "challenged" else "the adjournment"
            if entry.author not in self.table.computers:
                deed = "going out" if entry.kind == "out" else f"last {entry.kind}"
                return f"{entry.author}'s {deed}"
        return "the last turn"

    def _told(self, verdict: Verdict, follows: bool = False) -> Verdict:
        if not verdict.accepted:
            return verdict
        is_rule = verdict.reading and not verdict.defines
        told = Tidings(verdict.message.split("\n"), len(self.table.rules) if is_rule else None)
        self.news = [*(self.news if follows else ()), told][-_NEWS_KEPT:]
        # A vote is about the table as it stood.
        if self.ballot:
            self.news.append(Tidings(["The vote has lapsed, since the table has moved on."]))
        self.ballot, self.allowed = None, ""
        return verdict


def _heard(hosted: HostedLemma, motion: Motion) -> Verdict:
    if motion.kind == "allow":
        return hosted.table.check_allowed(motion.words)
    if motion.kind == "house":
        return hosted.table.house_rule(motion.words, motion.example)
    return hosted.submit(motion.kind)
