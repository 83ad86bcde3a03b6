"""The core form compiled to Python closures over a frame. Each module registers some nodes."""

from ruleboard.interpreter.engine.closures import collections, geometry, listing, position, values

__all__ = ["collections", "geometry", "listing", "position", "values"]
