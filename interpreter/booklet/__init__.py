"""A game's rulebook for a player: what it says (`compose`), apart from how it is shown (`page`)."""

from ruleboard.interpreter.booklet.contents import compose
from ruleboard.interpreter.booklet.document import Booklet
from ruleboard.interpreter.booklet.html import article, page

__all__ = ["Booklet", "article", "compose", "page"]
