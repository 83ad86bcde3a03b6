"""Every piece that a game can have. A piece is its index in that list: it has no identity."""

from __future__ import annotations

from functools import cached_property

from attrs import frozen

from ruleboard.dsl.core.types import Enum, Scalar, Value, blank

KIND = 0
OWNER = 1
BY_OWNER = -1
"""In place of a set of players who see something: its owner alone."""
REVEALED = "revealed"
"""Every kind with a secret has this attribute. While it holds, everyone sees the whole piece."""


@frozen
class Field:
    """Something that a piece has: its kind (field 0), its owner (field 1) or an attribute."""

    name: str
    type: Scalar


@frozen
class Kind:
    name: str
    fields: tuple[int, ...]
    """The fields that this kind has. `OWNER` is among them unless it is unowned."""
    defaults: tuple[Value, ...]
    """The value of every field in a new piece: none, or no, for a field that it lacks."""
    supply: int | None = None
    """How many may be on the board and in piles together."""
    secrets: tuple[tuple[int, int], ...] = ()
    """Each field that not everyone sees, with the set of players who do, or `BY_OWNER`."""
    invisible: bool = False
    """Those who do not see its kind do not see where it stands on the board either."""


@frozen(slots=False)
class Pieces:
    type: Enum
    """Its labels are how moves name pieces: `white:disk`, `card:5:red`."""
    fields: tuple[Field, ...]
    kinds: tuple[Kind, ...]
    values: tuple[tuple[Value, ...], ...]
    """For each piece, the value of every field. A kind with an owner also comes without one."""

    @cached_property
    def _index(self) -> dict[tuple[Value, ...], int]:
        return {values: piece for piece, values in enumerate(self.values)}

    def read(self, piece: int | None, field: int) -> Value:
        return blank(self.fields[field].type) if piece is None else self.values[piece][field]

    def new(self, kind: int) -> int:
        return self._index[self.kinds[kind].defaults]

    def changed(self, piece: int | None, field: int, value: Value) -> int | None:
        """The piece with one field set, or None when there is no such piece.

        Setting a field that the kind lacks changes nothing. A new kind keeps the fields that both
        kinds have.
        """
        if piece is None:
            return None
        values = list(self.values[piece])
        old = self.kinds[values[KIND] or 0]
        if field != KIND:
            if field not in old.fields:
                return piece
            values[field] = value
            return self._index.get(tuple(values))
        if value is None:
            return None
        new = self.kinds[value]
        return self._index[
            tuple(
                values[i] if i != KIND and i in old.fields and i in new.fields else default
                for i, default in enumerate(new.defaults)
            )
        ]
