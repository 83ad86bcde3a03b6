"""`ruleboard moves`."""

from __future__ import annotations

from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions


def command(
    game: a.GameArgument,
    moves: a.MovesArgument = None,
    settings: a.SetOption = None,
    position: a.PositionOption = None,
    as_json: a.JsonOption = False,
) -> None:
    """Show the position and the legal moves after some moves."""
    opened = a.open_game(game, settings, position)
    state = positions.play_out(opened.start(), positions.typed_moves(opened, moves))
    if as_json:
        legal = state.moves
        chances = [move.probability for move in legal] if state.mover == "chance" else None
        listed = {"moves": [str(move) for move in legal], "probabilities": chances}
        console.emit(positions.position_json(state) | listed)
        return
    console.draw(state, secrets=True)
    positions.say_status(state)
    if state.outcome is None:
        positions.say_moves(state.moves)
