"""Tracks in SVG: the arrows along them, and the pits and seeds of a sowing game."""

from __future__ import annotations

from collections.abc import Iterator
from math import atan2, cos, degrees, pi, sin, sqrt

from ruleboard.interpreter.drawing.colours import BLACK, WHITE, mix
from ruleboard.interpreter.drawing.markup import Markup, label, tag

_GOLDEN_ANGLE = pi * (3 - sqrt(5))
_MOST_SEEDS = 48
_SEED_COLOURS = ("#e9e2cf", "#cfd6b8", "#dcc9a4")


def arrow(start: tuple[float, float], end: tuple[float, float], ink: str) -> Markup:
    """A small arrowhead half way from one spot to the next."""
    x, y = (start[0] + end[0]) / 2, (start[1] + end[1]) / 2
    turn = degrees(atan2(end[1] - start[1], end[0] - start[0]))
    transform = f"translate({x:.1f} {y:.1f}) rotate({turn:.0f})"
    return tag("path", d="M-5-8L6 0-5 8Z", fill=ink, transform=transform, class_="arrow")


def pit(ground: str) -> Markup:
    """A hollow about the origin, lit from above."""
    return tag(
        "g",
        tag("circle", cy=1.5, r=43, fill=mix(ground, WHITE, 0.45)),
        tag("circle", r=43, fill=mix(ground, "#2a1707", 0.72)),
        tag("circle", cy=2.5, r=39.5, fill=mix(ground, "#3a2410", 0.58)),
    )


def seeds(count: int) -> Iterator[Markup]:
    """Seeds packed as in a sunflower, and their number, which saves counting them."""
    shown = min(count, _MOST_SEEDS)
    pitch = min(10.5, 30 / sqrt(max(1, shown)))
    for n in range(shown):
        reach, angle = pitch * sqrt(n + 0.5) * (shown > 1), n * _GOLDEN_ANGLE
        paint = {"fill": _SEED_COLOURS[n % 3], "stroke": "#2a1707", "stroke_width": 1}
        yield tag("circle", cx=reach * cos(angle), cy=reach * sin(angle), r=pitch * 0.72, **paint)
    yield badge(str(count))


def badge(text: str) -> Markup:
    """A figure in the corner of a point, clear of what stands there."""
    return tag(
        "g",
        tag("circle", cx=31, cy=-31, r=14, fill=WHITE, stroke=BLACK, stroke_width=1.5),
        label(text, 31, -31, min(19, 38 / len(text)), BLACK, font_weight="bold", class_="figure"),
        class_="badge",
        pointer_events="none",
    )
