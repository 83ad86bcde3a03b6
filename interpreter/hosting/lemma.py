"""A Lemma table in progress: `Table` is the referee, and this seats people and computers at it."""

from __future__ import annotations

from random import Random

from ruleboard.interpreter.hosting.hosted import Hosted, TurnError
from ruleboard.interpreter.lemma import Suggestion, Table, Verdict
from ruleboard.interpreter.lemma.standing import Standing

COMPUTER = "computer"
RULES_ALONE = 50
"""With no person left in the game, the computers adjourn at this many rules."""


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
