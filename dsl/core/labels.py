"""How a value is written in a move, a name or a message."""

from __future__ import annotations

from ruleboard.dsl.core.board import Board
from ruleboard.dsl.core.types import Bool, Enum, Point, SetOf, Type, Value, members


def label(board: Board, type_: Type, value: Value) -> str:
    if value is None:
        return "none"
    if isinstance(type_, Point):
        return board.name(value)
    if isinstance(type_, Enum):
        return type_.labels[value]
    if isinstance(type_, SetOf):
        return " ".join(label(board, type_.member, item) for item in members(value))
    return ("yes" if value else "no") if isinstance(type_, Bool) else str(value)
