"""Ctrl-C and the clock stop a proof, even where Python drops the exception."""

import signal
import time

import pytest
from proving import core_of

from ruleboard.interpreter.prover import OutOfTime, Prover, time_limit
from ruleboard.interpreter.prover.solving import smt

SMALL = "game Small\nuse actions: place\nboard: grid 3 x 1\nplayers one, two\npiece disk\n"


@pytest.fixture
def usual_ctrl_c():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


class Interrupting:
    def __del__(self):
        signal.raise_signal(signal.SIGINT)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("step", ["_run", "solve"])
def test_ctrl_c_in_a_destructor_still_cancels_the_proof(monkeypatch, usual_ctrl_c, step):
    prover, core = Prover(), core_of(["may place when count(disk) > 2"], SMALL)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(smt.Z3, step, lambda *_: Interrupting() and "none")
        prover.review(core)
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
    assert prover.review(core).finding.kind == "impossible"


@pytest.mark.filterwarnings("error")
def test_a_time_limit_that_strikes_in_a_destructor_strikes_again():
    def dawdle():
        for _ in range(6_000):
            time.sleep(0.01)

    class Slow:
        def __del__(self):
            dawdle()

    with pytest.raises(OutOfTime), time_limit(time.monotonic() + 0.05):
        Slow()
        dawdle()
