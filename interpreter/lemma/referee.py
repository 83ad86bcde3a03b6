"""The former name of `arbiter`."""

from ruleboard.interpreter.lemma.arbiter import Arbiter as Referee
from ruleboard.interpreter.lemma.arbiter import refused

__all__ = ["Referee", "refused"]
