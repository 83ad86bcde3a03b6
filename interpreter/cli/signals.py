"""Other ways of being told to stop."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def kill_as_interrupt() -> Iterator[Callable[[], None]]:
    """Treats a closed terminal or a polite kill like Ctrl-C, so that the work so far is kept.

    An interrupt that lands in a destructor or a library's callback is swallowed there. So this
    gives a function for a long loop to call, which raises it again.
    """
    told = False

    def interrupt(*_: object) -> None:
        nonlocal told
        told = True
        raise KeyboardInterrupt

    def check() -> None:
        if told:
            raise KeyboardInterrupt

    main = threading.current_thread() is threading.main_thread()
    names = ("SIGINT", "SIGHUP", "SIGTERM", "SIGBREAK")
    numbers = [getattr(signal, name) for name in names if main and hasattr(signal, name)]
    earlier = {number: signal.signal(number, interrupt) for number in numbers}
    try:
        yield check
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
