"""Plays any `.game` file: `load` gives a game, and `game.start()` its first state."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ruleboard.dsl.errors import GameFileError, OptionError, RuleboardError
    from ruleboard.interpreter.engine import (
        AmbiguousMoveError,
        Game,
        IllegalMoveError,
        Move,
        MoveError,
        Outcome,
        Piece,
        Record,
        RecordError,
        RuleError,
        SaveError,
        State,
        StuckError,
        UnreadableMoveError,
        View,
        load,
        loads,
    )

__all__ = [
    "AmbiguousMoveError",
    "Game",
    "GameFileError",
    "IllegalMoveError",
    "Move",
    "MoveError",
    "OptionError",
    "Outcome",
    "Piece",
    "Record",
    "RecordError",
    "RuleError",
    "RuleboardError",
    "SaveError",
    "State",
    "StuckError",
    "UnreadableMoveError",
    "View",
    "load",
    "loads",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Loads the engine on first use, by when the command is ready to catch Ctrl-C."""
        if name not in __all__:
            raise AttributeError(f"module '{__name__}' has no attribute '{name}'")
        engine = import_module("ruleboard.interpreter.engine")
        names = vars(import_module("ruleboard.dsl.errors")) | vars(engine)
        globals().update({public: names[public] for public in __all__})
        return names[name]
