"""What a hosted game and a hosted Lemma table have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import pairwise
from random import SystemRandom
from typing import Generic, TypeVar

from ruleboard.dsl.errors import RuleboardError

PERSON = "person"
_Moment = TypeVar("_Moment")


class TurnError(RuleboardError):
    """It is not the turn of whoever asked."""


class UndoError(RuleboardError):
    """There is no move that could fairly be taken back, or made again."""


class Hosted(ABC, Generic[_Moment]):
    """Play goes from one moment to the next. Moments never change, so undo and redo only choose
    among them, and whether anything has happened is a matter of identity."""

    def __init__(self, title: str, seed: int | None) -> None:
        self.title = title
        self.seed = SystemRandom().getrandbits(128) if seed is None else seed
        self._undone: list[tuple[_Moment, _Moment]] = []
        """For each undo, where it went from and to."""

    @property
    @abstractmethod
    def moment(self) -> _Moment: ...

    @property
    @abstractmethod
    def text(self) -> str:
        """The record or log, which holds every secret."""

    @property
    def can_redo(self) -> bool:
        """Whether nothing has been played since an undo."""
        return bool(self._undone) and self._undone[-1][1] is self.moment

    @property
    def undone(self) -> list[_Moment]:
        """Where one redo after another would lead, the farthest first."""
        chain = [self.moment]
        for left, reached in reversed(self._undone):
            if reached is not chain[0]:
                break
            chain.insert(0, left)
        return chain[:-1]

    def restore_undone(self, moments: Sequence[_Moment]) -> None:
        """Gives a table that was saved its `undone` back."""
        self._undone = list(pairwise([*moments, self.moment]))

    def _redone(self) -> _Moment:
        if not self.can_redo:
            raise UndoError("there is no move to make again")
        return self._undone.pop()[0]
