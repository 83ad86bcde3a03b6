"""Decides whether a job runs as machine code or on the engine, and says why."""

from __future__ import annotations

from typing import TYPE_CHECKING, Literal
from weakref import WeakKeyDictionary

from attrs import evolve

from ruleboard.dsl.core import game as core
from ruleboard.interpreter.engine import Game, State
from ruleboard.interpreter.extras import MissingExtraError

if TYPE_CHECKING:
    from ruleboard.interpreter.native import NativeGame

Backend = Literal["auto", "python", "native"]
_face_up: WeakKeyDictionary[core.Game, Game] = WeakKeyDictionary()
_declined: WeakKeyDictionary[core.Game, str] = WeakKeyDictionary()


def has_secrets(game: core.Game) -> bool:
    everyone = (1 << len(game.players.labels)) - 1
    return any(pile.seen_by != everyone for pile in game.piles)


def face_up(game: Game) -> Game:
    """The same game with nothing hidden. No rule can tell the difference."""
    if not has_secrets(game.core):
        return game
    if game.core not in _face_up:
        everyone = (1 << len(game.players)) - 1
        piles = tuple(evolve(pile, seen_by=everyone) for pile in game.core.piles)
        _face_up[game.core] = Game(evolve(game.core, piles=piles))
    return _face_up[game.core]


def select(game: Game, backend: Backend, *, repays: bool = True) -> tuple[NativeGame | None, str]:
    """The game compiled face up, or None for the engine; and the reason."""
    if backend == "python":
        return None, "the engine was asked for"
    if backend == "auto" and not repays:
        return None, "so small a job would not repay compiling"
    if backend == "auto" and game.core in _declined:
        return None, _declined[game.core]
    from ruleboard.interpreter.native import Declined, compile_game

    try:
        return compile_game(face_up(game)), "the game compiles to machine code"
    except (Declined, MissingExtraError) as error:
        if backend == "native":
            raise
        if isinstance(error, Declined):
            _declined[game.core] = str(error)
        return None, str(error)


def native_start(native: NativeGame, state: State) -> State:
    """`state` in the game that `select` compiled."""
    game = native.game
    return state if state.game.core is game.core else game.restore(state.snapshot())
