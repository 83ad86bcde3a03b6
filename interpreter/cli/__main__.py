"""Lets `python -m ruleboard.interpreter.cli` stand in for the `ruleboard` command."""

from ruleboard.interpreter.cli import main

raise SystemExit(main())
