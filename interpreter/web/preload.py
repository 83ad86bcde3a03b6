"""Imported once by the process that workers are copied from, so that each starts ready."""

import gc
import signal

import filelock

from ruleboard.dsl.rulebook import read_rulebook
from ruleboard.interpreter.web import service

__all__ = ["filelock", "service"]

signal.signal(signal.SIGINT, signal.SIG_IGN)
read_rulebook("game Warm")
gc.freeze()
