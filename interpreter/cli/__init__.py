"""The `ruleboard` command."""

from ruleboard.interpreter.cli.app import main

__all__ = ["main"]
