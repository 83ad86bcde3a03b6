"""The arguments that commands share, and the game and position that they describe."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import typer

from ruleboard.dsl.core.game import Option
from ruleboard.dsl.errors import Diagnostic, OptionError, suggest
from ruleboard.dsl.files import read_text
from ruleboard.interpreter import Game, load
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.players.backend import Backend as Backend


def argument(metavar: str, help_: str, **more: Any) -> Any:
    return typer.Argument(metavar=metavar, help=help_, **more)


def option(metavar: str, help_: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_, **more)


def flag(name: str, help_: str) -> Any:
    return typer.Option(name, help=help_)


RECORDS = "a saved game, a PGN, PDN or SGF file, or a list of moves"
GameArgument = Annotated[
    str, argument("GAME", "A bundled game's name, or the path of a .game file.")
]
MovesArgument = Annotated[list[str] | None, argument("[MOVE]...", "Moves to play from the start.")]
SetOption = Annotated[
    list[str] | None,
    option(
        "NAME=VALUE", "Set one of the game's options. -NAME=VALUE and -VALUE do the same.", "--set"
    ),
]
PositionOption = Annotated[
    Path | None,
    option(
        "FILE", "Start from the position in this file, written like the inside of a setup block."
    ),
]
RecordGameOption = Annotated[
    str | None,
    option("GAME", "The game that a record is of, where the file does not say.", "--game"),
]
NumberOption = Annotated[int | None, option("N", "Open game N of a file that has several.", min=1)]
SeedOption = Annotated[int | None, option("N", "Make the run repeatable.")]
JsonOption = Annotated[bool, flag("--json", "Print the result as JSON.")]
BackendOption = Annotated[
    Backend,
    typer.Option("--backend", help="What runs the game; auto compiles it when that repays."),
]


def open_game(
    name: str, settings: Sequence[str] | None = None, position: Path | None = None
) -> Game:
    """The game that GAME, `--set` and `--position` describe. Its warnings are printed."""
    start = None
    if position is not None:
        start, warnings = read_text(position)
        console.say_diagnostics(warnings)
    game = load(name, options=game_options(name, settings), position=start)
    if game.rulebook is not None:
        console.say_diagnostics(game.rulebook.warnings)
    return game


def game_options(name: str, settings: Sequence[str] | None) -> dict[str, str]:
    """Options by name, from settings written `name=value` or as a bare value."""
    settings = settings or ()
    declared = () if all("=" in text for text in settings) else load(name).core.options
    options: dict[str, str] = {}
    for text in settings:
        option, equals, value = (part.strip() for part in text.partition("="))
        if not equals:
            option, value = _bare_setting(option, declared)
        if options.setdefault(option, value) != value:
            raise _refusal(f"option '{option}' is set to both {options[option]} and {value}")
    return options


def _bare_setting(word: str, declared: Sequence[Option]) -> tuple[str, str]:
    value = word.casefold().replace("-", "_")
    named = [option for option in declared if not isinstance(option.allowed, range)]
    owners = [option.name for option in named if value in option.allowed]
    if len(owners) == 1:
        return owners[0], value
    if owners:
        hint = "write " + " or ".join(f"-{owner}={value}" for owner in owners)
        raise _refusal(f"'{word}' is a value of more than one option", hint)
    for option in declared:
        if option.name == value:
            if "yes" in option.allowed:
                return value, "yes"
            raise _refusal(f"option '{value}' needs a value", f"write {spell_option(option)}")
    words = [str(v) for option in named for v in option.allowed] + [o.name for o in declared]
    choices = ", ".join(map(spell_option, declared))
    hint = f"its options are {choices}" if declared else "it has no options"
    raise _refusal(f"the game has no option '{word}'", f"{suggest(value, words)} {hint}".strip())


def spell_option(option: Option) -> str:
    allowed = option.allowed
    if isinstance(allowed, range):
        return f"-{option.name}={allowed[0]}..{allowed[-1]}"
    return f"-{option.name}={'|'.join(map(str, allowed))}"


def _refusal(message: str, hint: str = "") -> OptionError:
    return OptionError([Diagnostic(message, hint=hint, code="option")])


def check_seconds(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise console.UsageError(f"--seconds must be more than 0, not {seconds}")
