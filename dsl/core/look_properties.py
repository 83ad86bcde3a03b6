"""The properties that a `look` line may set, and the values that each takes."""

from __future__ import annotations

import re
from typing import Literal

from ruleboard.dsl.errors import suggest

Target = Literal["board", "points", "pieces"]

COLOURS = {
    "white": "#f8f5ee",
    "black": "#26262b",
    "grey": "#8d9096",
    "red": "#d2402f",
    "orange": "#e8872b",
    "yellow": "#f2cb3a",
    "gold": "#dfb552",
    "green": "#3a9a5c",
    "teal": "#2a9d9a",
    "blue": "#336fc4",
    "purple": "#8458b3",
    "pink": "#e88fb0",
    "brown": "#85552f",
    "wood": "#e6c592",
    "cream": "#f4ead2",
}
"""The named colours. Any other is written `"#rrggbb"`."""

SHAPES = (
    "disk",
    "ring",
    "square",
    "diamond",
    "triangle",
    "hexagon",
    "star",
    "cross",
    "pawn",
    "crown",
    "horse",
    "card",
    "tile",
    "block",
)
EDGES = ("north", "east", "south", "west")
CORNERS = ("northwest", "northeast", "southwest", "southeast")
LONGEST = {"symbol": 3, "label": 12, "glyph": 1, "picture": 4_000}

Values = tuple[str, ...] | Literal["colour", "symbol", "label", "glyph", "picture"]

PROPERTIES: dict[Target, dict[str, Values]] = {
    "board": {
        "style": ("lines", "cells", "chequered", "pits"),
        "colour": "colour",
        "ink": "colour",
        "coordinates": ("edges", "points", "none"),
        **dict.fromkeys(EDGES, "colour"),
    },
    "points": {"colour": "colour", "symbol": "symbol", "label": "label"},
    "pieces": {
        "colour": "colour",
        "symbol": "symbol",
        "label": "label",
        "shape": SHAPES,
        "glyph": "glyph",
        "picture": "picture",
        **dict.fromkeys(CORNERS, "colour"),
    },
}

_PATH = re.compile(r"\s*[Mm][-MLHVCSQTAZmlhvcsqtaz0-9.,\s]+")
"""SVG's path data. It has only numbers and these letters, so a picture can be nothing but lines."""
_HEX = re.compile(r"#[0-9a-f]{6}")


def colour_code(value: str) -> str | None:
    """`#rrggbb` for a colour's name or code; None for anything else."""
    value = value.lower()
    return value if _HEX.fullmatch(value) else COLOURS.get(value)


def problem(target: Target, name: str, value: str) -> tuple[str, str] | None:
    """What is wrong with giving the target's property this value, and a hint."""
    known = PROPERTIES[target]
    if name not in known:
        hint = suggest(name, known) or f"choose from {', '.join(known)}"
        return f"the look of {'the board' if target == 'board' else target} has no '{name}'", hint
    values = known[name]
    if isinstance(values, tuple):
        if value not in values:
            hint = suggest(value, values) or f"choose from {', '.join(values)}"
            return f"'{value}' is not a value of '{name}'", hint
    elif values == "colour":
        if colour_code(value) is None:
            hint = suggest(value, COLOURS) or f'write "#rrggbb" or one of {", ".join(COLOURS)}'
            return f"'{value}' is not a colour", hint
    elif len(value) > LONGEST[values]:
        return f"a {values} has at most {LONGEST[values]} character{'s' * (values != 'glyph')}", ""
    elif values == "picture" and not all(map(_PATH.fullmatch, value.split(";"))):
        hint = 'write SVG paths parted by semicolons, such as "M-30 30L0-30 30 30Z;M0 0V20"'
        return "this is not a picture", hint
    elif values == "symbol" and not value.strip():
        return "a symbol cannot be blank", ""
    return None
