"""The limits that keep a stranger's file from hanging the program or filling memory."""

import sys
import threading
from contextlib import ContextDecorator

FILE_BYTES = 1_000_000
NESTING = 200
IMPORT_DEPTH = 20
POINTS = 10_000
MOVES_IN_TURN = 1_000
STEPS = 2_000_000
"""Loop rounds and candidate moves allowed for listing the moves, or for making one."""
EXPANDED_NODES = 200_000
"""The size of a game once every `def` is written out where it is used."""
ERRORS = 100
"""After this many errors in a file, no more are looked for."""
PLAYERS = 16
PIECE_TYPES = 4_096
SET_MEMBERS = 10_000
"""Sets of numbers hold the numbers from 0 up to, but not including, this."""
PLACINGS = 50_000
TABLE_CELLS = 100_000
STACK_HEIGHT = 64
DIRECTIONS = 64
INTEGER = 2**62
TURNS = 1_000_000
_FRAMES = 100 * NESTING


class _DeepTrees(ContextDecorator):
    """Gives Python frames enough for the deepest tree, or chain of follow-ups, that is allowed.

    The recursion limit belongs to the whole process, so it is put back when the last thread leaves.
    """

    def __init__(self) -> None:
        self._lock, self._inside, self._usual = threading.Lock(), 0, 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._inside:
                self._usual = sys.getrecursionlimit()
                if self._usual < _FRAMES:
                    sys.setrecursionlimit(_FRAMES)
            self._inside += 1

    def __exit__(self, *error: object) -> None:
        with self._lock:
            self._inside -= 1
            if not self._inside:
                sys.setrecursionlimit(self._usual)


deep_trees = _DeepTrees()
"""Use it as `with deep_trees:` or `@deep_trees`, round whatever recurses over a game's rules."""
