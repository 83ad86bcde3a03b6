"""Moves, and how they are written."""

from __future__ import annotations

from attrs import frozen

from ruleboard.dsl.core.board import Board
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import POINT, Type, Value


@frozen(eq=False)
class MoveSignature:
    """What the moves of one action have in common."""

    index: int
    name: str
    choices: tuple[tuple[str, Type], ...]
    board: Board


class Move:
    """One decision: an action and a value for each of its choices. `str` gives its notation."""

    __slots__ = ("_probability", "_signature", "_values")

    def __init__(
        self, signature: MoveSignature, values: tuple[Value, ...], probability: float | None = None
    ) -> None:
        self._signature = signature
        self._values = values
        self._probability = probability

    @property
    def action(self) -> str:
        return self._signature.name

    @property
    def choices(self) -> dict[str, str]:
        """Each choice's name, and its value as written: `?` where a view hides it."""
        board = self._signature.board
        return {
            name: "?" if value is None else label(board, type_, value)
            for (name, type_), value in zip(self._signature.choices, self._values, strict=True)
        }

    @property
    def probability(self) -> float | None:
        """How likely chance is to make this move; None for a player's move."""
        return self._probability

    @property
    def index(self) -> int:
        """Internal: the action's place in the core form, or -1 for `stop`."""
        return self._signature.index

    @property
    def values(self) -> tuple[Value, ...]:
        """Internal: the choices as core values."""
        return self._values

    @property
    def types(self) -> list[Type]:
        """Internal: the type of each choice."""
        return [type_ for _, type_ in self._signature.choices]

    @property
    def points(self) -> tuple[str, ...]:
        """Internal: the names of the points that it chooses, or that its placings cover."""
        chosen, found = self.choices, list[str]()
        for name, type_ in self._signature.choices:
            if type_ == POINT:
                found.append(chosen[name])
            elif is_placing(type_):
                found += chosen[name].split(":")[1:]
        return tuple(found)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Move):
            return NotImplemented
        return self._values == other._values and self._signature.name == other._signature.name

    def __hash__(self) -> int:
        return hash((self._signature.name, self._values))

    def __str__(self) -> str:
        return " ".join((self.action, *self.choices.values()))

    def __repr__(self) -> str:
        return f"<Move {self}>"
