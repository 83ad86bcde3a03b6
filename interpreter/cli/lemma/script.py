"""`ruleboard lemma --json`: a line in, a verdict out."""

from __future__ import annotations

import sys

import attrs

from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.lemma.session import LemmaSession
from ruleboard.interpreter.lemma import Verdict


def run(session: LemmaSession) -> None:
    """Blank lines and comments are no turns. A computer's turn gets a verdict of its own."""
    try:
        _computers(session)
        for raw in sys.stdin or ():
            line = raw.lstrip("\ufeff").strip()
            if not line or line.startswith("#"):
                continue
            try:
                verdict = session.submit(line)
            except KeyboardInterrupt:
                verdict = Verdict("undecided", "The proof was cancelled.")
            except Exception as error:
                verdict = Verdict("undecided", str(console.own_fault(error)))
            console.emit(verdict.to_json())
            _computers(session)
    finally:
        session.leave()


def _computers(session: LemmaSession) -> None:
    while session.hosted.waiting:
        name, line = session.table.mover, session.hosted.computer_line()
        verdict = session.submit(line)
        console.emit(attrs.evolve(verdict, message=f"{name}: {line}\n{verdict.message}").to_json())
