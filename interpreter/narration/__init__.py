"""Tells a game in sentences: what happened, what is being asked, and how it ended.

Everything is told from an `Observation`, so a seat hears only what it may know. A file's own words
are used where it has some, and the engine's account of the move where it has none.
"""

from ruleboard.interpreter.narration.endings import Finale, ending
from ruleboard.interpreter.narration.questions import Asking, question
from ruleboard.interpreter.narration.story import Story, Telling, since_turn_of

__all__ = ["Asking", "Finale", "Story", "Telling", "ending", "question", "since_turn_of"]
