"""The core form compiled to Python closures over a frame. Each module registers some nodes."""

from ruleboard.interpreter.engine.closures import (
    collections,
    effects,
    geometry,
    listing,
    position,
    values,
)
from ruleboard.interpreter.engine.closures.compiler import BUILDERS, IN_PLACE

__all__ = ["HANDLED", "collections", "effects", "geometry", "listing", "position", "values"]

HANDLED = frozenset({*BUILDERS, *IN_PLACE})
