"""Other ways of being told to stop."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def kill_as_interrupt() -> Iterator[None]:
    """Treats a closed terminal or a polite kill like Ctrl-C, so that the work so far is kept."""
    main = threading.current_thread() is threading.main_thread()
    names = ("SIGHUP", "SIGTERM", "SIGBREAK")
    numbers = [getattr(signal, name) for name in names if main and hasattr(signal, name)]
    earlier = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)
