"""The core form compiled to machine code, for perft, random playouts and tree search."""

from ruleboard.interpreter.native.codec import Key, Position
from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.game import NativeGame, Playouts, compile_game, is_cached
from ruleboard.interpreter.native.search import Branch, Search

__all__ = [
    "Branch",
    "Declined",
    "Key",
    "NativeGame",
    "Playouts",
    "Position",
    "Search",
    "compile_game",
    "is_cached",
]
