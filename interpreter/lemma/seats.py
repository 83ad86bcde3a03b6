"""Who may sit at a table, and on what terms."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import field, frozen

from ruleboard.dsl.errors import printable
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.lemma.verdicts import TableError

FEWEST, MOST = 2, 6
EASY, HARD = STRENGTHS = ("easy", "hard")
_LONGEST = 40
_LONGEST_CLOCK = 86_400


@frozen
class TableTerms:
    """What the players have agreed before the first turn."""

    computers: Mapping[str, str] = field(factory=dict)
    """The strength of each."""
    match: bool = False
    clock: int | None = None
    """Seconds for each turn."""

    def __attrs_post_init__(self) -> None:
        for strength in self.computers.values():
            if strength not in STRENGTHS:
                raise TableError(printable(f"a computer is {EASY} or {HARD}, not '{strength}'"))
        if self.clock is None:
            return
        if not (isinstance(self.clock, int) and 0 < self.clock <= _LONGEST_CLOCK):
            raise TableError(f"a clock gives from 1 to {_LONGEST_CLOCK:,} whole seconds a turn")
        if not self.match:
            raise TableError("only a match has a clock")


def checked_names(players: Sequence[str]) -> tuple[str, ...]:
    names = tuple(" ".join(name.split()) for name in players)
    if isinstance(players, str) or not FEWEST <= len(names) <= MOST:
        count = 1 if isinstance(players, str) else len(names)
        raise TableError(f"Lemma is for {FEWEST} to {MOST} players, not {count}")
    for at, name in enumerate(names):
        if not 0 < len(name) <= _LONGEST or printable(name) != name:
            raise TableError(f"a player's name has 1 to {_LONGEST} printable characters")
        if normal(name) in map(normal, names[:at]):
            raise TableError(f"two players are called '{name}'")
    return names
