"""The core form compiled to Python closures over a frame. Each module registers some nodes."""

from ruleboard.interpreter.engine.closures import (
    collections,
    effects,
    geometry,
    history,
    listing,
    position,
    values,
)
