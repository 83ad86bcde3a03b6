import pytest
from command_line import cli, home  # noqa: F401

from ruleboard.interpreter.lemma import arbiter
from ruleboard.interpreter.prover import Prover

_PROVER = Prover()


@pytest.fixture(autouse=True)
def one_prover(monkeypatch):
    """Tables share a prover here, so that the board is encoded once."""
    monkeypatch.setattr(arbiter, "Prover", lambda: _PROVER)
