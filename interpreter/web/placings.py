"""Offers a placing as three easy choices: which shape, which way round, and where."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from ruleboard.dsl.core.game import Game as Core
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter import Move
from ruleboard.interpreter.drawing.blocks import shape_face
from ruleboard.interpreter.drawing.tokens import Face


class Click(NamedTuple):
    """One thing that the page asks for on the way to a move."""

    name: str
    value: str
    point: bool
    face: Face | None = None


def clicks(core: Core, move: Move, picture: Callable[[int], Face | None]) -> Iterator[Click]:
    """`picture` gives the face of the value of any other choice, by the choice's place."""
    shapes = core.look.shapes
    for at, (name, written) in enumerate(move.choices.items()):
        type_, value = move.types[at], move.values[at]
        if shapes and is_placing(type_) and value is not None:
            shape, pose, anchor, _ = shapes.placings[value]
            yield Click("shape", shapes.type.labels[shape], False, shape_face(core, shape))
            yield Click("way", _way(core, shape, pose), False, shape_face(core, shape, pose))
            yield Click(name, core.board.name(anchor), True)
        else:
            yield Click(name, written, type_ == POINT, picture(at))


def _way(core: Core, shape: int, pose: int) -> str:
    assert core.look.shapes is not None
    return f"{core.look.shapes.type.labels[shape]} {pose + 1}"


def held_at(core: Core, point: int | None, picked: Mapping[str, str]) -> list[int]:
    """The placings that a click on a point could mean, legal or not, given what was picked."""
    shapes = core.look.shapes
    return [
        at
        for at, (shape, pose, anchor, _) in enumerate(shapes.placings if shapes else ())
        if shapes
        and anchor == point
        and picked.get("shape") in (None, shapes.type.labels[shape])
        and picked.get("way") in (None, _way(core, shape, pose))
    ]
