"""Who may sit at a table."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl.errors import printable
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.lemma.verdicts import TableError

FEWEST, MOST = 2, 6
_LONGEST = 40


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
