"""The games that `analyse` sets side by side, each with the label of its column."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import product
from math import prod
from pathlib import Path

from ruleboard.dsl.errors import OptionError, RuleboardError
from ruleboard.interpreter import Game, load
from ruleboard.interpreter.cli.arguments import game_options, open_game, spell_option
from ruleboard.interpreter.cli.console import UsageError, warn
from ruleboard.interpreter.playtest.parents import with_parent

_MOST_VALUES, _MOST_SETTINGS = 8, 64


def columns(
    name: str,
    other: str | None,
    vary: Sequence[str],
    parent: bool,
    settings: Sequence[str],
    position: Path | None,
) -> list[tuple[str, Game]]:
    if other is not None and vary:
        raise UsageError("compare either two games or the values of an option, not both")
    if vary:
        return _settings(name, vary, settings, position)
    if other is not None:
        own = {game: [s for s in settings if _takes(game, s)] for game in (name, other)}
        strays = [s for s in settings if s not in own[name] + own[other]]
        games = [open_game(game, own[game] + strays, position) for game in (name, other)]
        distinct = games[0].title != games[1].title
        labels = [game.title for game in games] if distinct else [name, other]
        return list(zip(labels, games, strict=True))
    game = open_game(name, settings, position)
    if parent and not position and game.rulebook and (older := game.rulebook.parent):
        try:
            return with_parent(game, game_options(name, settings))
        except RuleboardError:
            warn(f"{older.name} cannot be played by itself with these options, so it is left out")
    return [(game.title, game)]


def _takes(name: str, setting: str) -> bool:
    try:
        load(name, options=game_options(name, [setting]))
    except OptionError:
        return False
    return True


def _settings(
    name: str, vary: Sequence[str], settings: Sequence[str], position: Path | None
) -> list[tuple[str, Game]]:
    """Every way of giving each option one of its values."""
    varied: dict[str, dict[str, None]] = {}
    for option, values in (_values(name, each) for each in vary):
        varied.setdefault(option, {}).update(dict.fromkeys(f"{option}={v}" for v in values))
    if (count := prod(map(len, varied.values()))) > _MOST_SETTINGS:
        raise UsageError(
            f"these options make {count:,} settings, and at most {_MOST_SETTINGS} can be compared: "
            "list fewer values"
        )
    return [
        (" ".join(chosen), open_game(name, [*settings, *chosen], position))
        for chosen in product(*varied.values())
    ]


def _values(name: str, vary: str) -> tuple[str, Sequence[object]]:
    word, _, listed = (part.strip() for part in vary.partition("="))
    values = [value.strip() for value in listed.split(",") if value.strip()]
    declared = {option.name: option for option in load(name).core.options}
    option = declared.get(word.casefold().replace("-", "_"))
    if option is None:
        known = ", ".join(map(spell_option, declared.values()))
        hint = f"its options are {known}" if declared else "it has none"
        raise UsageError(f"the game has no option '{word}' to vary: {hint}")
    if not values and len(option.allowed) > _MOST_VALUES:
        example = f"--vary {option.name}={option.allowed[0]},{option.allowed[-1]}"
        raise UsageError(
            f"{option.name} has more than {_MOST_VALUES} values: list some, as {example}"
        )
    return option.name, values or option.allowed
