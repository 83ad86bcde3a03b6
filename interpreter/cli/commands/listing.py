"""`ruleboard list`."""

from __future__ import annotations

from typing import Any

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.files import bundled_games
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import JsonOption


def command(as_json: JsonOption = False) -> None:
    """List the bundled games."""
    games = {name: lower(open_rulebook(name)) for name in bundled_games()}
    if as_json:
        console.emit({"games": [_entry(name, game) for name, game in games.items()]})
        return
    rows = [(name, _players(game), game.about or game.title) for name, game in games.items()]
    console.say_table(rows, ("Game", "Players", "About"))
    console.say("\n'ruleboard rules GAME' gives a game's rules and options.")


def _players(game: Game) -> str:
    for option in game.options:
        if option.name == "players":
            return f"{min(option.allowed)}-{max(option.allowed)}"
    return str(len(game.players.labels))


def _entry(name: str, game: Game) -> dict[str, Any]:
    return {
        "name": name,
        "title": game.title,
        "about": game.about,
        "by": game.credit,
        "players": list(game.players.labels),
        "options": {
            option.name: {"default": option.default, "values": list(option.allowed)}
            for option in game.options
        },
    }
