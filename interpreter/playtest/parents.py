"""The game that a variant is compared with."""

from __future__ import annotations

from collections.abc import Mapping

from ruleboard.dsl.lower import lower
from ruleboard.interpreter.engine import Game


def with_parent(game: Game, options: Mapping[str, str]) -> list[tuple[str, Game]]:
    """The game after the one that it extends, each with a label. A parent that is only equipment,
    with no rules of play, is left out. One that cannot take the options raises its error."""
    alone = [(game.title, game)]
    rulebook = game.rulebook and game.rulebook.parent
    if rulebook is None:
        return alone
    known = {option.name for option in lower(rulebook).options}
    older = Game(lower(rulebook, {k: v for k, v in options.items() if k in known}), rulebook)
    if older.start().stuck:
        return alone
    return [(older.title + " (parent)" * (older.title == game.title), older), *alone]
