"""The former name of `validation`."""

from ruleboard.interpreter.lemma.validation import LONGEST

__all__ = ["LONGEST"]
