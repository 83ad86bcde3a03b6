"""The reference back end: runs all of the core form.

Only the names that `ruleboard.interpreter` exports are public. The rest serve the other parts of
Ruleboard, and may change.
"""

from ruleboard.interpreter.engine.counting import divide, perft
from ruleboard.interpreter.engine.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    MoveError,
    RecordError,
    RuleError,
    SaveError,
    StuckError,
    UnreadableMoveError,
)
from ruleboard.interpreter.engine.examples import ExampleResult, Failure, run_example
from ruleboard.interpreter.engine.frame import Decision
from ruleboard.interpreter.engine.game import Game, load, loads
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.objections import Objection
from ruleboard.interpreter.engine.observation import Observation
from ruleboard.interpreter.engine.parts import CHANCE, Outcome, Piece
from ruleboard.interpreter.engine.positions import position_text
from ruleboard.interpreter.engine.reasons import Consequence, Explanation, explain, explained
from ruleboard.interpreter.engine.records import Record
from ruleboard.interpreter.engine.saving import atomic_write
from ruleboard.interpreter.engine.snapshot import Snapshot
from ruleboard.interpreter.engine.state import State, read_moves
from ruleboard.interpreter.engine.view import View
