"""Plays any `.game` file: `load` gives a game, and `game.start()` its first state."""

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


def _repr_svg_(position: State | View) -> str:
    """Draws a state or view in a notebook. The engine itself knows nothing of drawing."""
    from ruleboard.interpreter.drawing import to_svg

    return to_svg(position)


State._repr_svg_ = View._repr_svg_ = _repr_svg_  # type: ignore[attr-defined]
