"""The core form compiled to machine code, for perft, random playouts and tree search."""

from ruleboard.interpreter.native.errors import Declined
from ruleboard.interpreter.native.runtime.codec import MoveKey, PackedPosition
from ruleboard.interpreter.native.runtime.game import (
    NativeGame,
    Playouts,
    Workspace,
    compile_game,
    compile_marked,
    is_cached,
)
from ruleboard.interpreter.native.runtime.search import Branch, TreeSearch

__all__ = [
    "Branch",
    "Declined",
    "MoveKey",
    "NativeGame",
    "PackedPosition",
    "Playouts",
    "TreeSearch",
    "Workspace",
    "compile_game",
    "compile_marked",
    "is_cached",
]
