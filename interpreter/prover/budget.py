"""The limits on one call to the prover, and its cancellation."""

from __future__ import annotations

import ctypes
import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ruleboard.interpreter.prover.results import ProofCancelled, Undecided

OUT_OF_TIME = "the prover ran out of time"
_AGAIN_SECONDS = 0.05


@contextmanager
def _when_dropped(kind: type[BaseException], instead: Callable[[], object]) -> Iterator[None]:
    """Python prints and drops an exception that strikes in a destructor. This calls `instead`."""
    usual, thread = sys.unraisablehook, threading.get_ident()

    def hook(dropped: sys.UnraisableHookArgs) -> None:
        if dropped.exc_type is kind and threading.get_ident() == thread:
            instead()
        else:
            usual(dropped)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = usual


class Budget:
    """Every long loop calls `check`, which raises once the call should stop."""

    def __init__(self) -> None:
        self.deadline = math.inf
        self.cancelled = False
        self.interrupted = False
        self.shielded = False
        """Whether Ctrl-C has to wait for the next `check`."""

    def allow(self, seconds: float) -> None:
        self.deadline = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return self.deadline - time.monotonic()

    @property
    def spent(self) -> bool:
        return self.interrupted or self.cancelled or self.left < 0

    def check(self) -> None:
        if self.interrupted:
            raise KeyboardInterrupt
        if self.cancelled:
            raise ProofCancelled("the proof was cancelled")
        if self.left < 0:
            raise Undecided(OUT_OF_TIME)

    @contextmanager
    def noting_interrupts(self) -> Iterator[None]:
        """Python drops an exception that strikes in a destructor, and ctypes turns it into another.
        So Ctrl-C is also noted, to be raised again by `check` and at the end."""
        self.interrupted = self.shielded = False
        usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if not usual or threading.current_thread() is not threading.main_thread():
            yield
            return

        def note(number: int, frame: object) -> None:
            self.interrupted = True
            if not self.shielded:
                raise KeyboardInterrupt

        try:
            signal.signal(signal.SIGINT, note)
            with _when_dropped(KeyboardInterrupt, lambda: None):
                yield
        finally:
            self.shielded = True
            signal.signal(signal.SIGINT, signal.default_int_handler)
            if self.interrupted:
                raise KeyboardInterrupt from None


class OutOfTime(BaseException):
    """Raised by `time_limit`. Like Ctrl-C, it can strike anywhere."""


@contextmanager
def time_limit(deadline: float) -> Iterator[None]:
    """Stops code that never looks at the clock, such as one slow move in the engine.

    A timer signal would serve only the main thread, and not on Windows.
    """
    thread, lock, running = ctypes.c_ulong(threading.get_ident()), threading.Lock(), [True]
    strike = ctypes.pythonapi.PyThreadState_SetAsyncExc
    timers: list[threading.Timer] = []

    def expire() -> None:
        with lock:
            if running:
                strike(thread, ctypes.py_object(OutOfTime))

    def arm(seconds: float) -> None:
        timers.append(timer := threading.Timer(min(seconds, threading.TIMEOUT_MAX), expire))
        timer.daemon = True
        timer.start()

    with _when_dropped(OutOfTime, lambda: arm(_AGAIN_SECONDS)):
        try:
            arm(deadline - time.monotonic())
            yield
        finally:
            with lock:
                running.clear()
            for timer in timers:
                timer.cancel()
