"""Finds the command, runs it, and turns whatever goes wrong into a message and an exit status."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer
from typer.core import TyperGroup, TyperOption

from ruleboard.dsl import limits
from ruleboard.dsl.errors import OptionError, RuleboardError
from ruleboard.interpreter.cli import INTERRUPTED, console
from ruleboard.interpreter.cli.commands import COMMANDS

FAULT, USAGE, BROKEN_PIPE = 1, 2, 141

_GAME_FLAG = re.compile(r"-[^\W\d]")
_NEGATIVE = re.compile(r"-\d")


def run(arguments: Sequence[str] | None) -> int:
    words = list(sys.argv[1:] if arguments is None else arguments)
    console.prepare_streams()
    try:
        status = _guarded(words)
        sys.stdout.flush()
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return BROKEN_PIPE
    except OSError as error:
        console.complain(f"cannot write the output: {error.strerror}")
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return FAULT
    return status


# CPython keeps frames in 16 kB blocks, and maps and unmaps one each time that calls cross its edge,
# which can double the time to load a game. One huge frame gets a block with room for all the rest.
run.__code__ = run.__code__.replace(co_stacksize=2**16)


@limits.deep_trees
def _guarded(words: list[str]) -> int:
    as_json = "--json" in words
    try:
        return _dispatch(words)
    except BrokenPipeError:
        raise
    except (KeyboardInterrupt, EOFError, typer.Abort):
        return INTERRUPTED
    except RuleboardError as error:
        console.report(error, as_json=as_json)
        return USAGE if isinstance(error, OptionError | console.UsageError) else FAULT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        console.report(RuleboardError(f"{place}{error.strerror or error}"), as_json=as_json)
    except Exception as error:
        console.report(console.own_fault(error), as_json=as_json)
    return FAULT


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        console.say(f"ruleboard {version('ruleboard')}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool,
        typer.Option("--version", help="Print the version.", callback=_show_version, is_eager=True),
    ] = False,
) -> None:
    """Board games as text that reads like a rulebook.

    GAME is a bundled name (see `ruleboard list`) or the path of a .game file.
    """


def application(names: Sequence[str] = tuple(COMMANDS)) -> TyperGroup:
    """The command line, with only the named commands loaded."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
    )
    app.callback()(_root)
    for name in names:
        command = import_module(f"{__package__}.commands.{COMMANDS[name]}").command
        app.command(name, short_help=(command.__doc__ or "").partition("\n")[0])(command)
    return typer.main.get_group(app)


def _dispatch(words: list[str]) -> int:
    if not words or words[0] == "help":
        words = [*words[1:2], "--help"]
    name = words[0]
    group = application([name] if name in COMMANDS else list(COMMANDS))
    if name in COMMANDS:
        options = [p for p in group.commands[name].params if isinstance(p, TyperOption)]
        words = [name, *_rewritten(words[1:], options)]
    try:
        with group.make_context("ruleboard", words) as context:
            status = group.invoke(context)
    except typer.Exit as leaving:
        return leaving.exit_code
    except typer.TyperException as error:
        message = getattr(error, "format_message", error.__str__)()
        asked = f"ruleboard {name}" if name in COMMANDS else "ruleboard"
        raise console.UsageError(f"{message}\nTry '{asked} --help'.") from error
    return status if isinstance(status, int) else 0


def _rewritten(words: list[str], options: list[TyperOption]) -> list[str]:
    """Turns a game's `-flags` into `--set`, and keeps a move like `-1,0` from passing as a flag."""
    known = {"-h", *(flag for option in options for flag in option.opts)}
    valued = {flag for option in options if not option.is_flag for flag in option.opts}
    rewritten: list[str] = []
    for index, word in enumerate(words):
        if word == "--":
            return [*rewritten, *words[index:]]
        if word in known or (index and words[index - 1] in valued):
            rewritten.append(word)
        elif _GAME_FLAG.match(word) and "--set" in known:
            rewritten.append(f"--set={word[1:]}")
        else:
            rewritten.append(f" {word}" if _NEGATIVE.match(word) else word)
    return rewritten
