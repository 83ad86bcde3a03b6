"""Lemma: the players invent the rules, one a turn, and the table referees the six meta-rules."""

from ruleboard.interpreter.lemma.examples import Example
from ruleboard.interpreter.lemma.inventor import Suggestion
from ruleboard.interpreter.lemma.standing import Ending, Rule
from ruleboard.interpreter.lemma.table import Table
from ruleboard.interpreter.lemma.verdicts import TableError, Verdict

__all__ = ["Ending", "Example", "Rule", "Suggestion", "Table", "TableError", "Verdict"]
