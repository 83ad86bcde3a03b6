"""When two words are the same word."""

from __future__ import annotations

import unicodedata

UNSEEN = "\xad\u200e\u200f\u2060"
"""What a word processor puts between letters, and never shows: soft hyphens and the like."""
_WITHOUT_UNSEEN = dict.fromkeys(map(ord, UNSEEN))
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
    folded = unicodedata.normalize("NFKC", word.translate(_WITHOUT_UNSEEN)).casefold()
    return "_".join(_SAME.get(part, part) for part in folded.split("_"))
