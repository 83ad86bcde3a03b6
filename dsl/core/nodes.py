"""What every node of a core tree declares about itself.

Passes and caches go by these declarations, never by a list of classes. A node that declares nothing
is taken to read and write everything, which is slow but never wrong.
"""

from __future__ import annotations

import enum
from typing import ClassVar


class Part(enum.Flag):
    """The parts of a game in progress that a node can read or write."""

    NOTHING = 0
    HEIGHTS = enum.auto()
    """How many pieces lie on each point and in each pile."""
    FIELDS = enum.auto()
    """What those pieces are: their kinds, owners and attributes."""
    VARIABLES = enum.auto()
    """The variable that the node's `variable` names or, if it has no such attribute, any."""
    MOVER = enum.auto()
    PAST = enum.auto()
    """The position just before the move being made."""
    HISTORY = enum.auto()
    """The digests of the positions in which turns have begun."""
    RULES = enum.auto()
    """The game's actions and rules, so that the same node can mean another thing in a variant."""
    QUEUE = enum.auto()
    OUTCOME = enum.auto()
    """Whether the game is over. A node that writes it stops every effect after it."""

    PIECES = HEIGHTS | FIELDS
    EVERYTHING = PIECES | VARIABLES | MOVER | PAST | HISTORY | RULES | QUEUE | OUTCOME


class Node:
    """The declarations are of the node itself, leaving aside the nodes inside it.

    An attribute called `local` is bound by the node, for the nodes inside it.
    """

    __slots__ = ()

    reads: ClassVar[Part] = Part.EVERYTHING
    writes: ClassVar[Part] = Part.EVERYTHING
    costly: ClassVar[bool] = False
    """Whether it loops or searches, and so is worth working out only once."""
