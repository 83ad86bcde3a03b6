"""`ruleboard check`."""

from __future__ import annotations

import sys

from ruleboard.dsl.errors import GameFileError, OptionError
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import GameArgument, JsonOption, SetOption, game_options


def command(game: GameArgument, settings: SetOption = None, as_json: JsonOption = False) -> int:
    """Find the faults in a game."""
    from ruleboard.interpreter import load

    try:
        loaded = load(game, options=game_options(game, settings))
        loaded.start()
        diagnostics = loaded.rulebook.warnings if loaded.rulebook else ()
    except OptionError:
        raise
    except GameFileError as error:
        diagnostics = error.diagnostics
    faulty = any(diagnostic.severity == "error" for diagnostic in diagnostics)
    if as_json:
        console.emit({"diagnostics": [console.diagnostic_json(d) for d in diagnostics]})
    elif diagnostics:
        console.say_diagnostics(diagnostics, stream=sys.stdout)
    else:
        console.say(f"{game}: no faults found", "green")
    return int(faulty)
