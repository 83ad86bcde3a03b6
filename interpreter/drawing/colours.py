"""Arithmetic on `#rrggbb` colours."""

from __future__ import annotations

from ruleboard.dsl.core.look_properties import COLOURS

WHITE, BLACK = COLOURS["white"], COLOURS["black"]
HIGHLIGHT = "#0aa5c2"
LAST_MOVE = "#ffe14d"
_HATCHED = {"red": "o", "green": "#", "blue": ".", "yellow": "~", "white": ":", "black": "@"}
_HATCHES = {COLOURS[name]: hatch for name, hatch in _HATCHED.items()}


def _channels(colour: str) -> bytes:
    return bytes.fromhex(colour[1:])


def mix(colour: str, other: str, share: float) -> str:
    """`colour` with that share of `other` stirred in."""
    pairs = zip(_channels(colour), _channels(other), strict=True)
    return "#" + bytes(round(a + (b - a) * share) for a, b in pairs).hex()


def ink_on(colour: str) -> str:
    """Black or white, whichever reads better on `colour`."""
    red, green, blue = _channels(colour)
    return BLACK if 0.299 * red + 0.587 * green + 0.114 * blue > 145 else WHITE


def hatches(colours: list[str]) -> dict[str, str]:
    """A character to stand for each colour where colour cannot be seen."""
    others = [colour for colour in dict.fromkeys(colours) if colour not in _HATCHES]
    spare = "%=*x&$s/"
    return _HATCHES | {colour: spare[i % len(spare)] for i, colour in enumerate(others)}


def colour_name(colour: str) -> str:
    return next((name for name, code in COLOURS.items() if code == colour), colour)
