"""Proves things about a game's rules over every position, with Z3: see docs/prover.md."""

from ruleboard.interpreter.prover.budget import OutOfTime, time_limit
from ruleboard.interpreter.prover.prover import Prover
from ruleboard.interpreter.prover.questions.evidence import at_work, without_rules
from ruleboard.interpreter.prover.results import (
    CONTRADICTIONS,
    Finding,
    ProofCancelled,
    Report,
    Review,
    Undecided,
    Unproved,
    Witness,
)
