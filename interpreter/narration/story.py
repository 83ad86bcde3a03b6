"""A whole game as one listener has heard it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from attrs import frozen

from ruleboard.dsl.core.game import Game
from ruleboard.interpreter.engine import CHANCE, Observation
from ruleboard.interpreter.narration import events
from ruleboard.interpreter.narration.accounts import Account, account


@frozen
class Telling:
    """What is told of one move, or of a run of like moves by chance, such as a deal."""

    start: int
    end: int
    """With `start`, how many moves had been made before it and after it."""
    turn: int
    maker: str | None
    """A player or `chance`; None for an agreed draw."""
    moves: tuple[str, ...]
    sentences: tuple[str, ...]
    changed: tuple[str, ...]
    automatic: tuple[str, ...]
    """Those of the `changed` points that only a rule changed."""


class Story:
    """Keeps what it has told, so that each move is put into words once. It is for one listener."""

    def __init__(self) -> None:
        self._heard: list[tuple[Observation, Account]] = []
        self._places: dict[int, int] = {}
        """For each of those observations' states, by its id, the number of moves up to it."""
        self._tellings: list[Telling] = []

    def up_to(self, seen: Observation) -> list[Telling]:
        """Everything so far, oldest first. The game may have gone back or branched meanwhile."""
        fresh: list[Observation] = []
        while seen.identity not in self._places and (earlier := seen.beforehand) is not None:
            fresh.append(seen)
            seen = earlier
        kept = self._places.get(seen.identity, 0)
        if fresh or kept < len(self._heard):
            for dropped, _ in self._heard[kept:]:
                del self._places[dropped.identity]
            del self._heard[kept:]
            for one in reversed(fresh):
                self._heard.append((one, account(one)))
                self._places[one.identity] = len(self._heard)
            self._retell(seen.game.core, kept)
        return list(self._tellings)

    def _retell(self, core: Game, kept: int) -> None:
        # The last telling that is kept may have been cut short, or may now run on.
        while self._tellings and self._tellings[-1].end >= kept:
            self._tellings.pop()
        start = self._tellings[-1].end if self._tellings else 0
        run: list[Account] = []
        for _, one in self._heard[start:]:
            if run and not _runs_on(run[-1], one):
                self._tellings.append(_telling(core, start, run))
                start, run = start + len(run), []
            run.append(one)
        if run:
            self._tellings.append(_telling(core, start, run))


def since_turn_of(story: list[Telling], players: Sequence[str | None]) -> list[Telling]:
    """The end of a story, from the latest turn of any of these players. With none, of anyone."""
    start = len(story) - 1
    while start > 0 and players and story[start].maker not in players:
        start -= 1
    whose = [(told.turn, told.maker) for told in story[start:][:1]]
    while start > 0 and [(story[start - 1].turn, story[start - 1].maker)] == whose:
        start -= 1
    return story[max(0, start) :]


def _runs_on(last: Account, one: Account) -> bool:
    if not (last.maker == one.maker == CHANCE and last.move.action == one.move.action):
        return False
    if last.dealt and one.dealt:
        return not last.sentences
    # Two rolls that come up alike are still two rolls, but the words of a deal are said once.
    return one.draws and last.sentences[:1] == one.sentences[:1]


def _telling(core: Game, start: int, run: Sequence[Account]) -> Telling:
    def names(points: Iterable[int]) -> tuple[str, ...]:
        return tuple(map(core.board.name, sorted(set(points))))

    dealt = [event for one in run for event in one.dealt]
    sentences = [sentence for one in run for sentence in one.sentences]
    if len(run) > 1:
        sentences = list(dict.fromkeys(sentences))
    return Telling(
        start,
        start + len(run),
        run[0].turn,
        run[0].maker,
        tuple(str(one.move) for one in run),
        (*(events.dealt(core, dealt) if dealt else ()), *sentences),
        names(point for one in run for point in one.changed),
        names(point for one in run for point in one.automatic),
    )
