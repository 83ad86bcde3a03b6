"""Lemmas about counts: true of every assignment, and hard for a solver to find for itself."""

from __future__ import annotations

from ruleboard.interpreter.prover.terms import Terms


def lemmas(terms: Terms, cone: list[int]) -> list[int]:
    return []
