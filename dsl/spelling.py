"""When two words are the same word."""

from __future__ import annotations

import unicodedata

_SAME = {
    "color": "colour",
    "colors": "colours",
    "center": "centre",
    "centers": "centres",
    "neighbor": "neighbour",
    "neighbors": "neighbours",
    "disc": "disk",
    "discs": "disks",
}


def normal(word: str) -> str:
    """The one form of a name, whatever its letter case, Unicode form or side of the Atlantic."""
    folded = unicodedata.normalize("NFKC", word).casefold()
    return "_".join(_SAME.get(part, part) for part in folded.split("_"))
