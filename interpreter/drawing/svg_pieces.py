"""Pieces in SVG, each drawn about the origin to suit a cell 100 across."""

from __future__ import annotations

from collections.abc import Container, Iterable
from math import atan2, cos, hypot, pi, sin

from rich.cells import cell_len

from ruleboard.interpreter.drawing.colours import BLACK, WHITE, ink_on, mix
from ruleboard.interpreter.drawing.markup import Markup, label, placed, tag
from ruleboard.interpreter.drawing.tokens import BACK, Face


def polygon(*radii: float, repeat: int = 1) -> str:
    """The path through corners at these distances, evenly spaced, starting from the top."""
    corners = radii * repeat
    turn = 2 * pi / len(corners)
    spots = (f"{r * sin(i * turn):.1f} {-r * cos(i * turn):.1f}" for i, r in enumerate(corners))
    return f"M{'L'.join(spots)}Z"


def _circle(radius: int) -> str:
    arc = f"a{radius} {radius} 0 1 0"
    return f"M{-radius} 0{arc} {2 * radius} 0{arc} {-2 * radius} 0Z"


_PATHS = {
    "disk": _circle(38),
    "ring": _circle(35) + _circle(21),
    "square": "M-26-33h52q7 0 7 7v52q0 7-7 7h-52q-7 0-7-7v-52q0-7 7-7Z",
    "diamond": polygon(43, repeat=4),
    "triangle": "M0-39L41 33H-41Z",
    "hexagon": polygon(41, repeat=6),
    "star": polygon(45, 25, repeat=5),
    "cross": "M0-11L23-34 34-23 11 0 34 23 23 34 0 11-23 34-34 23-11 0-34-23-23-34Z",
    "pawn": "M-29 39q-1-13 9-17 11-9 12-24h-9q-2-6 8-9a16 16 0 1 1 18 0q10 3 8 9h-9q1 15 12 24"
    " 10 4 9 17Z",
    "crown": "M-32 34L-41-24-19-3 0-37 19-3 41-24 32 34Z",
    "horse": "M-35 40C-37 6-28-25-3-33L2-45 10-32Q20-28 25-17L42 5Q44 13 36 17 30 19 25 12"
    "L11 5Q13 20 25 40Z",
    "card": "M-27-44h54q7 0 7 7v74q0 7-7 7h-54q-7 0-7-7v-74q0-7 7-7Z",
}
_LABEL_SPOTS = {"triangle": (0, 11), "pawn": (0, 24), "crown": (0, 14), "horse": (-8, 12)}
_ROOM = {"triangle": 0.75, "star": 0.75, "pawn": 0.65, "cross": 0.6, "ring": 0.7, "diamond": 0.85}


def piece(
    token: Face, hatches: dict[str, str], sides: int = 4, joined: Container[int] = ()
) -> Markup:
    """A block fills a cell of so many sides, and runs on into its neighbours at those `joined`."""
    if token.shape == "block":
        parts = _whole_shape(token) if token.cells else block(token, sides, joined)
    else:
        parts = _tile(token, hatches) if token.shape == "tile" else _counter(token)
    if token.badge:
        parts += [
            tag("circle", cx=30, cy=30, r=14, fill=WHITE, stroke=BLACK, stroke_width=2),
            label(token.badge, 30, 30, 19, BLACK, font_weight="bold"),
        ]
    return tag("g", *parts, class_="piece", data_piece=token.name)


def card_back() -> Markup:
    return tag(
        "g",
        tag("path", d=_PATHS["card"], fill=BACK, stroke="#2b3449", stroke_width=3),
        tag("path", d=polygon(30, 20, repeat=2), fill="none", stroke=WHITE, stroke_width=3),
    )


def _counter(token: Face) -> list[Markup]:
    paths, colour = token.picture or (_PATHS[token.shape],), token.colour
    outline = mix(colour, "#000000", 0.55)
    parts = (
        _picture(paths, colour)
        if token.picture
        else [
            placed(1.5, 4, tag("path", d=paths[0], opacity=0.28, fill_rule="evenodd")),
            tag(
                "path",
                d=paths[0],
                fill=colour,
                stroke=outline,
                stroke_width=2.5,
                fill_rule="evenodd",
            ),
        ]
    )
    if token.shape == "ring" and token.label:
        parts.append(tag("circle", r=20, fill=WHITE))
    if token.shape == "disk":
        ring = mix(colour, ink_on(colour), 0.22)
        radius = 31 if token.label else 26
        parts.append(tag("circle", r=radius, fill="none", stroke=ring, stroke_width=2.5))
    if token.label:
        size = min(46, 88 / (cell_len(token.label) + 0.4)) * _ROOM.get(token.shape, 1)
        ink = outline if token.shape == "ring" else ink_on(colour)
        x, y = _LABEL_SPOTS.get(token.shape, (0, 0))
        parts.append(label(token.label, x, y, size, ink, font_weight="bold"))
    return parts


def block(token: Face, sides: int, joined: Container[int]) -> list[Markup]:
    """Sides are numbered anticlockwise from the east."""
    radius = 50 / cos(pi / sides)
    angles = ((2 * side - 1) * pi / sides for side in range(sides + 1))
    corners = [f"{radius * cos(angle):.1f} {-radius * sin(angle):.1f}" for angle in angles]
    rim = "".join(f"M{corners[n]}L{corners[n + 1]}" for n in range(sides) if n not in joined)
    seam, outline = mix(token.colour, "#000000", 0.1), mix(token.colour, "#000000", 0.65)
    parts = [
        tag("path", d=f"M{'L'.join(corners)}Z", fill=token.colour, stroke=seam, stroke_width=2),
        tag("path", d=rim, stroke=outline, stroke_width=6, stroke_linecap="round"),
    ]
    if token.label:
        size = min(34, 70 / (cell_len(token.label) + 0.4))
        parts.append(label(token.label, 0, 0, size, ink_on(token.colour), opacity=0.6))
    return parts


def joins(spot: tuple[float, float], others: Iterable[tuple[float, float]], sides: int) -> set[int]:
    """The sides of a cell at which one of the others touches it."""
    steps = ((x - spot[0], y - spot[1]) for x, y in others)
    near = (atan2(y, x) for x, y in steps if abs(hypot(x, y) - 1) < 0.01)
    return {round(angle * sides / 2 / pi) % sides for angle in near}


def _whole_shape(token: Face) -> list[Markup]:
    """Shapes of up to five cells across are all to one scale."""
    xs, ys = zip(*token.cells, strict=True)
    mid_x, mid_y = (min(xs) + max(xs)) / 2, (min(ys) + max(ys)) / 2
    scale = 0.96 / max(5, max(xs) - min(xs) + 1, max(ys) - min(ys) + 1)
    return [
        placed(
            (x - mid_x) * 100 * scale,
            (mid_y - y) * 100 * scale,
            *block(token, token.sides, joins((x, y), token.cells, token.sides)),
            scale=scale,
        )
        for x, y in token.cells
    ]


def _picture(paths: tuple[str, ...], colour: str) -> list[Markup]:
    """A closed path is a part of the piece, and an open one a line drawn on it."""
    edge, line = mix(colour, "#000000", 0.85), mix(colour, ink_on(colour), 0.8)
    parts = (
        tag("path", d=path, fill=colour, stroke=edge)
        if path.rstrip()[-1] in "Zz"
        else tag("path", d=path, fill="none", stroke=line)
        for path in paths
    )
    return [tag("g", *parts, stroke_width=3, stroke_linejoin="round", stroke_linecap="round")]


def _tile(token: Face, hatches: dict[str, str]) -> list[Markup]:
    square = {"x": -50, "y": -50, "width": 100, "height": 100}
    parts = [tag("rect", fill=token.colour, **square)]
    for corner, colour in enumerate(token.corners):
        y, x = (100 * half - 50 for half in divmod(corner, 2))
        if colour != token.colour:
            arc = f"M{x} 0A50 50 0 0 {int(x != y)} 0 {y}"
            parts.append(tag("path", d=f"{arc}H{x}Z", fill=colour))
            parts.append(tag("path", d=arc, fill="none", stroke=BLACK, stroke_width=3))
        parts.append(placed(x * 0.62, y * 0.62, _hatch(hatches[colour], ink_on(colour))))
    parts.append(tag("rect", fill="none", stroke=BLACK, stroke_opacity=0.3, **square))
    if token.label:
        parts.append(label(token.label, 0, -1, 24, ink_on(token.colour), font_weight="bold"))
    return parts


def _hatch(char: str, ink: str) -> Markup:
    if char == ".":
        return tag("circle", r=3.5, fill=ink, opacity=0.6)
    return label(char, 0, -2 * char.islower(), 22, ink, opacity=0.6)
