"""Decides whether a job runs as machine code or on the engine, and says why."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from ruleboard.dsl.core import game as core
from ruleboard.interpreter.engine import Game
from ruleboard.interpreter.extras import MissingExtraError

if TYPE_CHECKING:
    from ruleboard.interpreter.native import NativeGame

Backend = Literal["auto", "python", "native"]
_declined: WeakKeyDictionary[core.Game, str] = WeakKeyDictionary()

_ASKED = "the engine was asked for"
_SMALL = "so small a job would not repay compiling"
_COMPILED = "the game compiles to machine code"
ROUTINE = (_ASKED, _SMALL, _COMPILED)
"""The reasons that are no news to a player, since nothing has gone amiss."""


def select(
    game: Game, backend: Backend, *, repays: bool = True, optimise: bool = True
) -> tuple[NativeGame | None, str]:
    """The game compiled, or None for the engine; and the reason."""
    if backend == "python":
        return None, _ASKED
    if backend == "auto" and not repays:
        return None, _SMALL
    if backend == "auto" and game.core in _declined:
        return None, _declined[game.core]
    from ruleboard.interpreter.native import Declined, compile_game

    try:
        return compile_game(game, optimise=optimise), _COMPILED
    except (Declined, MissingExtraError) as error:
        if backend == "native":
            raise
        if isinstance(error, Declined):
            _declined[game.core] = str(error)
        return None, str(error)
