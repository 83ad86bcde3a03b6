"""What a name means where it stands."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.types import POINT, Enum, SetOf, Type
from ruleboard.dsl.errors import Cause, GameFileError, fault, suggest
from ruleboard.dsl.lower.context import Context, Scope, Spoilt

Meaning = x.Expr | s.Named

FUNCTIONS: set[str] = set()
"""The names of the built-in functions and effects, for suggestions."""


def meanings(game: Context, name: s.Name) -> Iterator[Meaning]:
    """Everything outside the local names that a name could mean, the likeliest first.

    A game's own names hide the standard ones from the game, but not from a library.
    """
    key = name.key
    library = game.book.libraries.get(name.span.source)
    standard: list[Meaning | None] = [game.book.prelude.get(key), game.given.get(key)]
    own: list[Meaning | None] = [game.declared.get(key), *game.constants.get(key, ())]
    point = game.board.find(key) if hasattr(game, "board") else None
    if point is not None:
        own.append(x.Const(POINT, point))
    if library is not None:
        order = [library.get(key), *standard, *own]
    else:
        order = [*standard, *own] if key == "players" else [*own, *standard]
    return (meaning for meaning in order if meaning is not None)


def vocabulary(scope: Scope) -> set[str]:
    game = scope.game
    known = {*scope.names, *game.declared, *game.constants, *game.given, *game.book.prelude}
    if hasattr(game, "pieces"):
        known |= {field.name for field in game.pieces.fields}
    return known | FUNCTIONS


def unknown(
    scope: Scope, name: s.Name, what: str = "nothing", expected: Type | None = None
) -> GameFileError:
    game, key = scope.game, name.key
    if key in game.book.spoilt:
        return Spoilt()
    hint = suggest(key, vocabulary(scope))
    board = getattr(game, "board", None)
    choosers = [
        action.name.key
        for action in game.action_nodes.values()
        if any(
            isinstance(part, (s.Binder, s.Let)) and part.name.key == key
            for part in (*action.choices, *action.body)
        )
    ]
    if key in FUNCTIONS:
        hint = f"it takes something in brackets: {key}(...)"
    elif choosers:
        hint = f"only a rule about {' or '.join(choosers[:4])} knows '{key}'; or write 'last.{key}'"
    elif isinstance(board, FixedBoard) and key[0].isalpha() and key[1:].isdigit():
        cells = [board.names[p] for p in sorted(board.names) if board.layer(p) == "cells"]
        hint = f"the points of this board run from {cells[0]} to {cells[-1]}"
        what = "no point"
    elif key in ("x", "y"):
        hint = f"say whose, as in 'to.{key}'"
    wanted = expected.member if isinstance(expected, SetOf) else expected
    if not hint and isinstance(wanted, Enum) and 0 < len(wanted.labels) <= 12:
        hint = f"write one of {', '.join(wanted.labels)}"
    cause: Cause | None = None if hint else "undeclared"
    hint = hint or "declare it with 'def' or 'var', or import it with 'use'"
    return fault(f"{what} is called '{name.span.text}'", name.span, hint, "unknown", cause)
