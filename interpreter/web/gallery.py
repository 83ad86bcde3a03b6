"""The games on offer, and what the page needs to set one up."""

from __future__ import annotations

import contextlib
from functools import lru_cache
from random import Random

from ruleboard.dsl.core.game import Game as Core
from ruleboard.dsl.files import bundled_games, bundled_path
from ruleboard.dsl.lower import lower
from ruleboard.interpreter import Game, RuleError, State
from ruleboard.interpreter.drawing import to_svg
from ruleboard.interpreter.players import roll
from ruleboard.interpreter.web.inventing import LemmaRoom
from ruleboard.interpreter.web.messages import Json
from ruleboard.interpreter.web.playing import PlayRoom
from ruleboard.interpreter.web.shelf import Shelf

_SAMPLE_TURNS, _SAMPLE_MOVES = 10, 20


def shelves(shelf: Shelf) -> Json:
    found: dict[str, list[str]] = {"Your files": list(shelf.given), "Games": [], "Variants": []}
    for name in bundled_games():
        path = bundled_path(name)
        found["Variants" if path and path.parent.name == "variants" else "Games"].append(name)
    return {
        "shelves": [{"title": title, "games": games} for title, games in found.items() if games]
    }


def describe(shelf: Shelf, name: str, options: dict[str, str]) -> Json:
    if name in shelf.given:
        return _described(shelf, name, options)
    return _bundled(name, tuple(options.items()))


@lru_cache(maxsize=128)
def _bundled(name: str, options: tuple[tuple[str, str], ...]) -> Json:
    return _described(Shelf({}), name, dict(options))


def _described(shelf: Shelf, name: str, options: dict[str, str]) -> Json:
    book = shelf.open(name)
    game = Game(lower(book, options), book)
    table = LemmaRoom if LemmaRoom.suits(game) else PlayRoom
    return {
        "kind": table.kind,
        "title": game.title,
        "about": game.core.about,
        "credit": game.core.credit,
        "options": option_list(game.core),
        "players": game.players,
        "sitters": list(table.sitters.items()),
        "opponent": table.opponent,
        "svg": to_svg(_under_way(game), board_only=True),
        **(LemmaRoom.terms() if table is LemmaRoom else {}),
    }


def option_list(core: Core) -> list[Json]:
    found = []
    for option in core.options:
        allowed: Json = (
            {"low": option.allowed[0], "high": option.allowed[-1]}
            if isinstance(option.allowed, range)
            else {"values": list(map(str, option.allowed))}
        )
        about = {"name": option.name, "value": str(option.value), "description": option.description}
        found.append(about | allowed)
    return found


def _under_way(game: Game) -> State:
    """A position that shows what the game looks like: a few turns in, if it starts bare."""
    state, rng = game.start(), Random(1)
    if len(state.board) > 4:
        return state
    with contextlib.suppress(RuleError):
        for _ in range(_SAMPLE_MOVES):
            if state.outcome or (after := state.play(roll(state, rng))).outcome:
                break
            state = after
            if state.turn >= _SAMPLE_TURNS:
                break
    return state
