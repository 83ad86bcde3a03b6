"""The `ruleboard` command."""

import gc
from collections.abc import Sequence

__all__ = ["main"]

INTERRUPTED = 130
_USUAL_THRESHOLDS = gc.get_threshold()
_OBJECTS_AT_START = 200_000


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command line, and gives its exit status. Ctrl-C is quiet even while it loads."""
    try:
        if arguments is None:  # The process is the command's own.
            _put_off_collecting()
        from ruleboard.interpreter.cli.app import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED


def _put_off_collecting() -> None:
    """Nearly all that loading makes is kept, so looking for garbage in it only delays the start.

    Only the first collection waits, and a long run uses no more memory for it.
    """

    def resume(*_: object) -> None:
        gc.set_threshold(*_USUAL_THRESHOLDS)
        gc.callbacks.remove(resume)

    gc.set_threshold(_OBJECTS_AT_START)
    gc.callbacks.append(resume)
