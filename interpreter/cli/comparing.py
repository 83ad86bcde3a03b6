"""The games that `analyse` sets side by side, each with the label of its column."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ruleboard.dsl.errors import OptionError, RuleboardError
from ruleboard.dsl.lower import lower
from ruleboard.interpreter import Game, load
from ruleboard.interpreter.cli.arguments import game_options, open_game, spell_option
from ruleboard.interpreter.cli.console import UsageError, warn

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
    older = _parent(game, game_options(name, settings)) if parent and not position else None
    if older is None:
        return [(game.title, game)]
    return [(older.title + " (parent)" * (older.title == game.title), older), (game.title, game)]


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


def _parent(game: Game, options: dict[str, str]) -> Game | None:
    """The game that it extends, unless that is only equipment with no rules of play."""
    rulebook = game.rulebook and game.rulebook.parent
    if rulebook is None:
        return None
    try:
        known = {option.name for option in lower(rulebook).options}
        older = Game(lower(rulebook, {k: v for k, v in options.items() if k in known}), rulebook)
        return None if older.start().stuck else older
    except RuleboardError:
        warn(f"{rulebook.name} cannot be played by itself with these options, so it is left out")
        return None
