"""A Lemma table in progress: `Table` is the referee, and this seats people and computers at it."""

from __future__ import annotations

import time
from collections.abc import Callable
from copy import copy
from random import Random

from attrs import frozen

from ruleboard.interpreter.engine import State
from ruleboard.interpreter.hosting.hosted import Hosted, TurnError
from ruleboard.interpreter.lemma import Suggestion, Table, Verdict, match
from ruleboard.interpreter.lemma.interpreting.builder import is_built
from ruleboard.interpreter.lemma.interpreting.moves import plain_move
from ruleboard.interpreter.lemma.interpreting.offers import offer_reading
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.verdicts import META_RULES

COMPUTER = "computer"
RULES_ALONE = 50
"""With no person left in the game, the computers adjourn at this many rules. A match needs no
such limit, since it comes to an end."""
HOW_TO_WIN = (
    "To win, be the last player left in, or be the first to meet a rule that says who wins."
)
MATCH_IN_BRIEF = (
    "This is a match. Be the last one in, or be the first to meet a rule that says who wins. A ban "
    "has to forbid a move very like your example, and the same idea can be used only twice."
)
_UNSHOWN = {
    match.PERMISSION: "Its example has to be a move that it permits, and none can be made now.",
    match.LIMIT: "Its example has to be a legal move of the sort that it limits, and none is left.",
    match.EFFECT: "Its example has to set it off and change something, and no legal move would.",
    match.RESULT: "Its example has to be a legal move that does not set it off, and there is none.",
}
_UNSHOWN_IN_A_MATCH = _UNSHOWN | {
    match.PERMISSION: "Its example has to be a move that needs it, and none can be made now.",
    match.LIMIT: "In a match a limit has to bite: it must rule out a move that could be made now, "
    "and leave one very like it for your example.",
}


@frozen
class OfferedRule:
    rule: str
    reading: str


@frozen
class Phrasing:
    """All that a front end shows of a rule that is being said in English."""

    offers: tuple[OfferedRule, ...]
    unknown: tuple[str, ...]
    """The words that were not understood."""
    note: str
    phrases: tuple[str, ...]
    """What can be added to the words so far if `begun`, and otherwise how a rule can start."""
    begun: bool


def briefing(as_a_match: bool, clock: int | None = None) -> dict[str, list[str]]:
    told = {"How to win": [HOW_TO_WIN], "The meta-rules": [*META_RULES.values()]}
    if as_a_match:
        timed = [f"A turn may take {clock} seconds. Whoever runs out of time is out."]
        told["In a match"] = [*match.RULES, *timed * bool(clock)]
    return told


class HostedLemma(Hosted[Standing]):
    def __init__(
        self, table: Table, seed: int | None = None, now: Callable[[], float] = time.monotonic
    ) -> None:
        super().__init__(table.state.game.title, seed)
        self.table = table
        self._turns_asked, self._now = 0, now
        self._timed: tuple[object, float] | None = None
        """The turn that the clock is running for, and when it began."""
        self.paused = False
        """Holds the clock, as while a player has yet to arrive."""

    @property
    def moment(self) -> Standing:
        return self.table.standing

    @property
    def text(self) -> str:
        return self.table.to_text()

    @property
    def people(self) -> list[str]:
        """Those who are still in."""
        return [name for name in self.table.playing if name not in self.table.computers]

    @property
    def waiting(self) -> bool:
        """Whether the next turn is a computer's."""
        return self.table.mover in self.table.computers

    @property
    def meta_rules(self) -> dict[str, list[str]]:
        """All that a newcomer has to be told, as sentences under their headings."""
        return briefing(self.table.match, self.table.clock)

    @property
    def rations(self) -> dict[str, int]:
        """In a match, how many more permissions, effects and results the mover may make."""
        mover = self.table.mover
        return match.rations(self.moment, mover) if mover and self.table.match else {}

    @property
    def seconds_left(self) -> float | None:
        """On the mover's clock, which starts when it is first looked at in a turn. A computer has
        none, since its effort is bounded anyway."""
        if not self.table.clock or self.table.mover is None or self.waiting or self.paused:
            self._timed = None
            return None
        # Definitions and house rules cost no turn, so they must not buy time either.
        turn = [
            e
            for e in self.moment.entries
            if e.kind != "challenged" and (e.moves or e.kind == "out")
        ]
        if self._timed is None or self._timed[0] != turn:
            self._timed = turn, self._now()
        return max(0.0, self.table.clock - (self._now() - self._timed[1]))

    def check_clock(self) -> Verdict | None:
        """Puts the mover out if their time has gone. Call it before acting on what they say, so
        that a slow proof never counts against a turn that came in time."""
        return self.table.time_up() if self.seconds_left == 0 else None

    def check_turn(self) -> None:
        if self.waiting:
            raise TurnError("it is the computer's turn")

    def phrasing(self, text: str) -> Phrasing:
        """Changes nothing. Adding a phrase and asking again builds a rule step by step."""
        table = self.table
        found, phrases = table.understand(text), table.next_phrases(text)
        book, by_reading = table.standing.book, dict[str, OfferedRule]()
        # Nobody could choose between two offers that read alike.
        for rule in found.offers:
            reading = offer_reading(book, rule)
            by_reading.setdefault(reading, OfferedRule(rule, reading))
        offers = tuple(by_reading.values())
        built = is_built(book, text)
        if built and phrases and not offers and text.strip():
            # The reader would blame a last word such as 'on', which the builder itself gave.
            return Phrasing((), (), "That is not a whole rule yet.", tuple(phrases), begun=True)
        if offers and not built:
            phrases = []  # They are guessed from its last words, and would spoil a whole rule.
        begun = bool(text.strip() and (offers or (phrases and not found.unknown)))
        phrases = phrases if begun else table.next_phrases("")
        return Phrasing(offers, found.unknown, found.note, tuple(phrases), begun)

    def unshown(self, trial: State) -> Verdict:
        """For a sound rule, the last in `trial`, that has no example in this position."""
        sort = match.sort_of(trial.game.core.rules[-1])
        why = (_UNSHOWN_IN_A_MATCH if self.table.match else _UNSHOWN)[sort]
        if trial.stuck and not self.table.rules:
            why = "Nothing can be played until a rule says how disks may be placed."
        head = "That rule is sound, but no move would show it yet."
        return Verdict("refused", f"{head}\n{why}\nTry another, or ask for a hint.", "example")

    def plain_move(self, text: str) -> str:
        """An example such as 'put a red on e5', as a move is written."""
        return plain_move(self.table.standing.book, text)

    def hint(self) -> Suggestion | None:
        """Asking again gives another idea, and yet a seed repeats the whole game."""
        self._turns_asked += 1
        luck = Random(f"{self.seed}:{len(self.table.rules)}:{self._turns_asked}")
        return self.table.suggest(luck)

    def computer_line(self) -> str:
        """What the computer says on its turn, to be given to `submit`."""
        if not (self.people or self.table.match) and len(self.table.rules) >= RULES_ALONE:
            return "adjourn"
        return str(self.hint() or "give up")

    def submit(self, line: str) -> Verdict:
        """Any line that `Table.submit` takes. One that comes too late is not heard."""
        undoes = line.strip().casefold() == "undo"
        verdict = self.check_clock() or (self.undo() if undoes else self.table.submit(line))
        self.seconds_left  # noqa: B018  (It starts the next player's clock.)
        return verdict

    def undo(self) -> Verdict:
        """Goes back over the computers' turns too, since they would only play again. With no
        person in the game, that would be every turn, so it takes back one."""
        left, messages = self.moment, []
        while True:
            challenged = any(entry.kind == "challenged" for entry in self.moment.entries[-1:])
            if not (verdict := self.table.undo()).accepted:
                break
            messages.append(verdict.message)
            if challenged or not (self.waiting and self.people):
                break
        if not messages:
            return verdict
        self._undone.append((left, self.moment))
        return Verdict("accepted", "\n".join(messages))

    def redo(self) -> None:
        """Restores all that the last undo took back, with the verdicts that it was given."""
        self.table.standing = self._redone()

    def text_at(self, moment: Standing) -> str:
        """The log as it would be then."""
        table = copy(self.table)
        table.standing = moment
        return table.to_text()
