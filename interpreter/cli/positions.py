"""Positions reached from the command line, and how they are reported."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ruleboard.dsl.errors import suggest
from ruleboard.dsl.prose import counted
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import Game, Move, Outcome, State, View
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.engine.errors import MoveError
from ruleboard.interpreter.engine.sequences import play_line

RECORD_SUFFIX = ".record"


def typed_moves(game: Game, words: Sequence[str] | None) -> list[str]:
    """One text for each move, whether or not the shell was given it in quotes."""
    sizes = {action.name: len(action.choices) for action in game.core.actions} | {"stop": 0}
    moves: list[str] = []
    wanted = 0
    for word in map(str.strip, words or ()):
        if wanted and normal(word) not in sizes and " " not in word:
            moves[-1] += f" {word}"
            wanted -= 1
        else:
            moves.append(word)
            wanted = sizes.get(normal(word), 0)
    return moves


def play_out(state: State, moves: Sequence[str]) -> State:
    """The state after the moves. An error says which of them is at fault."""
    for number, move in enumerate(moves, 1):
        try:
            state = play_line(state, move)
        except MoveError as error:
            if len(moves) > 1:
                error.args = (f"move {number}: {error}",)
            raise
    return state


def after_move(state: State, number: int) -> State:
    """The state that `--at` asks for."""
    played = len(state.history)
    if number > played:
        raise console.UsageError(f"--at {number} is past the end: the last move is {played}")
    for _ in range(played - number):
        state = state.previous or state
    return state


def player_named(game: Game, name: str) -> str:
    if normal(name) not in game.players:
        hint = suggest(normal(name), game.players) or f"choose from {', '.join(game.players)}"
        raise console.UsageError(f"no player is called '{name}': {hint}")
    return normal(name)


def outcome_json(outcome: Outcome | None) -> dict[str, Any] | None:
    if outcome is None:
        return None
    return {
        "winners": list(outcome.winners),
        "losers": list(outcome.losers),
        "reason": outcome.reason,
        "rule": outcome.rule,
        "scores": dict(outcome.scores),
        "payoffs": dict(outcome.payoffs),
    }


def position_json(position: State | View) -> dict[str, Any]:
    return {
        "game": position.game.title,
        "options": dict(position.game.options),
        "turn": position.turn,
        "mover": position.mover,
        "board": {at: [piece.label for piece in stack] for at, stack in position.board.items()},
        "piles": {
            name: [piece and piece.label for piece in pile] for name, pile in position.piles.items()
        },
        "outcome": outcome_json(position.outcome),
    }


def say_status(state: State) -> None:
    from ruleboard.interpreter.drawing import status

    console.say()
    console.say(status(state), "bold")


def say_moves(moves: Sequence[Move]) -> None:
    console.say(f"{counted(len(moves), 'legal move')}{':' * bool(moves)}")
    console.say_list(
        str(move) if move.probability is None else f"{move} ({move.probability:.1%})"
        for move in moves
    )
