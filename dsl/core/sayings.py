"""A game's own words for what happens in it. Nothing here bears on play."""

from __future__ import annotations

import enum
from collections.abc import Mapping

from attrs import frozen

from ruleboard.dsl.core.expressions import Expr, Local
from ruleboard.dsl.errors import Span


class Occasion(enum.Enum):
    """When words are said. Each value is how a `say` line begins."""

    MADE = "after"
    """A move of an action was made."""
    APPLIED = "after rule"
    DECLINED = "after declining"
    TURN = "after turn"
    MOVING = "moving"
    CHANGING = "changing"
    ASKING = "asking"
    OFFERING = "offering"
    STOP = "declining"
    REFUSING = "refusing"
    ENDING = "ending"


@frozen
class Utterance:
    """Text, with values to fill in."""

    parts: tuple[str | Expr, ...]


@frozen
class Pointing:
    """Marks some points on the board."""

    points: Expr


@frozen
class Either:
    condition: Expr
    then: Speech
    otherwise: Speech


@frozen
class Over:
    """Says `body` with `local` as `value`, or with `each`, as every member of it in turn."""

    local: Local
    value: Expr
    body: Speech
    each: bool


Speech = tuple[Utterance | Pointing | Either | Over, ...]


@frozen
class OwnWords:
    span: Span
    """The `say` line."""
    body: Speech
    given: tuple[Local, ...]
    """The values that the occasion supplies, by name: choices, keys, `piece`, `changed`."""
    lets: tuple[tuple[Local, Expr], ...] = ()
    """An action's own, which are worked out before its move."""


Sayings = Mapping[tuple[Occasion, str, int | None], OwnWords]
"""By occasion, the name of what is spoken of, and for a rule about moves, the action."""
