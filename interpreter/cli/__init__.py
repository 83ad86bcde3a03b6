"""The `ruleboard` command."""

from collections.abc import Sequence

__all__ = ["main"]

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    """Runs one command line, and gives its exit status. Ctrl-C is quiet even while it loads."""
    try:
        from ruleboard.interpreter.cli.app import run

        return run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
