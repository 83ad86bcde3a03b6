"""A Lemma table in progress: `Table` is the referee, and this seats people and computers at it."""

from __future__ import annotations

from random import Random

from attrs import frozen

from ruleboard.interpreter.hosting.hosted import Hosted, TurnError
from ruleboard.interpreter.lemma import Suggestion, Table, Verdict
from ruleboard.interpreter.lemma.interpreting.moves import plain_move
from ruleboard.interpreter.lemma.interpreting.offers import offer_reading
from ruleboard.interpreter.lemma.standing import Standing

COMPUTER = "computer"
RULES_ALONE = 50
"""With no person left in the game, the computers adjourn at this many rules."""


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


class HostedLemma(Hosted[Standing]):
    def __init__(self, table: Table, seed: int | None = None) -> None:
        super().__init__(table.state.game.title, seed)
        self.table = table
        self._turns_asked = 0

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

    def check_turn(self) -> None:
        if self.waiting:
            raise TurnError("it is the computer's turn")

    def phrasing(self, text: str) -> Phrasing:
        """Changes nothing. Adding a phrase and asking again builds a rule step by step."""
        table = self.table
        found, phrases = table.understand(text), table.next_phrases(text)
        offers = tuple(
            OfferedRule(rule, offer_reading(table.standing.book, rule)) for rule in found.offers
        )
        begun = bool(text.strip() and (offers or (phrases and not found.unknown)))
        phrases = phrases if begun else table.next_phrases("")
        return Phrasing(offers, found.unknown, found.note, tuple(phrases), begun)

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
        if not self.people and len(self.table.rules) >= RULES_ALONE:
            return "adjourn"
        return str(self.hint() or "give up")

    def submit(self, line: str) -> Verdict:
        """Any line that `Table.submit` takes."""
        return self.undo() if line.strip().casefold() == "undo" else self.table.submit(line)

    def undo(self) -> Verdict:
        """Goes back over the computers' turns too, since they would only play again. With no
        person in the game, that would be every turn, so it takes back one."""
        left, messages = self.moment, []
        while (verdict := self.table.undo()).accepted:
            messages.append(verdict.message)
            if not (self.waiting and self.people):
                break
        if not messages:
            return verdict
        self._undone.append((left, self.moment))
        return Verdict("accepted", "\n".join(messages))

    def redo(self) -> None:
        """Restores all that the last undo took back, with the verdicts that it was given."""
        self.table.standing = self._redone()
