"""Pictures of a game's shapes, for the tables and for choosing among them."""

from __future__ import annotations

from functools import lru_cache

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.look_properties import COLOURS
from ruleboard.dsl.core.pieces import OWNER
from ruleboard.interpreter.drawing.tokens import Face, one_line, shape_of, tokens


@lru_cache(maxsize=512)
def shape_face(game: Game, shape: int, pose: int = 0) -> Face:
    """In the colour of the piece that is made in that shape, unless that depends on its owner."""
    shapes = game.look.shapes
    assert shapes is not None
    made = [piece for piece in range(len(game.pieces.values)) if shape_of(game, piece) == shape]
    shared = made and all(game.pieces.values[piece][OWNER] is None for piece in made)
    colour = tokens(game)[made[0]].colour if shared else COLOURS["grey"]
    name, lattice = one_line(shapes.type.labels[shape]), game.board.lattice
    return Face(
        name=f"shape {name} {pose + 1}",
        description=name.upper() if len(name) < 3 else name,
        symbol=name[:1].upper(),
        shape="block",
        colour=colour,
        corners=(colour,) * 4,
        shaped=True,
        cells=tuple(lattice.spot(*cell) for cell in shapes.poses[shape][pose]),
        sides=lattice.sides,
    )
