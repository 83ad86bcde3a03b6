"""The types of the core form, and how their values are written as Python values.

A bool is a `bool`. Any other single value is an `int` or `None` (the language's `none`): an
integer is itself, an enum value is its place among the labels, a point is its index on the board.
A set is an `int` whose bit `v` is set when `v` is a member, and it never holds `none`. The one
exception is a set of points on an open board, which is never a constant.
"""

from __future__ import annotations

from collections.abc import Iterator

from attrs import field, frozen

Value = int | None


@frozen
class Bool:
    def __str__(self) -> str:
        return "yes or no"


@frozen
class Int:
    """An integer known to lie in `low..high`, both included."""

    low: int
    high: int

    def __str__(self) -> str:
        return "number"


@frozen(cache_hash=True)
class Enum:
    """A few named values: players, kinds, pieces, piles, directions, actions or an `enum`."""

    name: str
    labels: tuple[str, ...] = field(repr=False)

    def __str__(self) -> str:
        return self.name


@frozen
class Point:
    def __str__(self) -> str:
        return "point"


@frozen
class SetOf:
    member: Int | Enum | Point

    def __str__(self) -> str:
        return f"set of {self.member}s"


Scalar = Bool | Int | Enum | Point
Type = Scalar | SetOf

BOOL = Bool()
POINT = Point()
POINTS = SetOf(POINT)


def members(mask: int) -> Iterator[int]:
    """The members of a set, lowest first, which is the order of every loop over it."""
    while mask:
        low = mask & -mask
        yield low.bit_length() - 1
        mask ^= low


def blank(type_: Type) -> Value:
    """What a missing entry of this type reads as: no, the empty set, or none."""
    return False if isinstance(type_, Bool) else 0 if isinstance(type_, SetOf) else None
