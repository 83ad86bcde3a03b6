"""The games that `analyse` sets side by side, each with the label of its column."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ruleboard.dsl.errors import OptionError, RuleboardError
from ruleboard.interpreter import Game, load
from ruleboard.interpreter.cli.arguments import game_options, open_game, spell_option
from ruleboard.interpreter.cli.console import UsageError, warn
from ruleboard.interpreter.playtest.parents import with_parent

_MOST_VALUES = 8


def columns(
    name: str,
    other: str | None,
    vary: str | None,
    parent: bool,
    settings: Sequence[str],
    position: Path | None,
) -> list[tuple[str, Game]]:
    if other is not None and vary is not None:
        raise UsageError("compare either two games or the values of an option, not both")
    if vary is not None:
        return _values(name, vary, settings, position)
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


def _values(
    name: str, vary: str, settings: Sequence[str], position: Path | None
) -> list[tuple[str, Game]]:
    word, _, listed = (part.strip() for part in vary.partition("="))
    values = [value.strip() for value in listed.split(",") if value.strip()]
    declared = {option.name: option for option in load(name).core.options}
    option = declared.get(word.casefold().replace("-", "_"))
    if option is None:
        known = ", ".join(map(spell_option, declared.values()))
        hint = f"its options are {known}" if declared else "it has none"
        raise UsageError(f"the game has no option '{word}' to vary: {hint}")
    if len(values or option.allowed) > _MOST_VALUES:
        example = f"--vary {option.name}={option.allowed[0]},{option.allowed[-1]}"
        raise UsageError(f"at most {_MOST_VALUES} values can be compared: list some, as {example}")
    chosen = [f"{option.name}={value}" for value in values or option.allowed]
    return [(setting, open_game(name, [*settings, setting], position)) for setting in chosen]
