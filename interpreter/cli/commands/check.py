"""`ruleboard check`."""

from __future__ import annotations

import math
import sys
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ruleboard.dsl.prose import counted
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.cli.arguments import (
    GameArgument,
    JsonOption,
    SeedOption,
    SetOption,
    game_options,
)
from ruleboard.interpreter.engine.naming import player_name

if TYPE_CHECKING:
    from ruleboard.interpreter.check.checking import Checkup
    from ruleboard.interpreter.check.faults import Doubt, Fault

_MOVES_SHOWN, _MOVES_IN_NOTE = 200, 12


def command(
    game: GameArgument,
    settings: SetOption = None,
    seconds: Annotated[
        float,
        typer.Option(
            "--seconds",
            metavar="S",
            min=0,
            help="The time to spend on examples, proofs and random play."
            " With 0 it only reads the file and runs its examples.",
        ),
    ] = 15,
    seed: SeedOption = None,
    as_json: JsonOption = False,
) -> int:
    """Find a game's faults: errors, rules that clash or never apply, and play that goes wrong."""
    from ruleboard.interpreter.check.checking import check

    if not math.isfinite(seconds):
        raise console.UsageError("--seconds takes a number")
    found = check(game, game_options(game, settings), seconds, seed or 0)
    errors = sum(fault.diagnostic.severity == "error" for fault in found.faults)
    if as_json:
        console.emit({
            "diagnostics": [_fault_json(fault) for fault in found.faults],
            "unproved": [_doubt_json(doubt) for doubt in found.doubts],
            "games": found.games,
        })  # fmt: skip
    else:
        _say(game, found, errors)
    return int(errors > 0)


def _fault_json(fault: Fault) -> dict[str, Any]:
    from ruleboard.interpreter.engine import position_text

    witness = None
    if fault.state is not None:
        witness = positions.position_json(fault.state)
        witness |= {"position": position_text(fault.state), "move": fault.move}
    return console.diagnostic_json(fault.diagnostic) | {
        "rules": list(fault.rules),
        "options": dict(fault.options),
        "witness": witness,
        "moves": None if fault.moves is None else list(fault.moves),
    }


def _doubt_json(doubt: Doubt) -> dict[str, Any]:
    span = doubt.span
    return {
        "rules": list(doubt.rules),
        "reason": doubt.reason,
        "file": span and span.source.name,
        "line": span and span.line,
    }


def _say(game: str, found: Checkup, errors: int) -> None:
    for fault in found.faults:
        _say_fault(fault)
    if found.doubts:
        console.say("Not proved:", "yellow")
        for doubt in found.doubts:
            subject = f"{', '.join(doubt.rules)}: " if doubt.rules else ""
            place = f" ({doubt.span})" if doubt.span else ""
            console.say_wrapped(f"- {subject}{doubt.reason}{place}", "  ")
    verdict = f"{counted(errors, 'fault')} found" if errors else "no faults found"
    console.say(f"{game}: {verdict}", "bold red" if errors else "green")


def _say_fault(fault: Fault) -> None:
    from ruleboard.interpreter.engine import position_text

    note = fault.diagnostic.severity == "note"
    console.say_diagnostics([fault.diagnostic], stream=sys.stdout)
    if fault.options:
        console.say(f"With {' '.join(f'-{name}={value}' for name, value in fault.options.items())}")
    for name in () if note else fault.rules[1:]:
        console.say(f"Rule {name}:")
        if fault.core is not None:
            reasons.say_source(fault.core, name)
    if fault.state is not None and not note:
        console.say()
        console.draw(fault.state, highlight=fault.points, secrets=True)
        console.say()
        # A position's `mover` is whose turn it is, who may be waiting for another's decision.
        lines = position_text(fault.state).splitlines()
        facts = [f"{player_name(mover)} is to move" for mover in filter(None, [fault.state.mover])]
        facts += [line for line in lines if not line.startswith(("put(", "mover ="))]
        console.say_wrapped(f"Here {'; '.join(facts) or 'the game is over'}")
        if fault.move:
            console.say(f"{str(fault.state.mover).capitalize()} plays {fault.move}")
    if fault.moves == ():
        console.say("That is the position at the start.")
    if fault.moves:
        most = _MOVES_IN_NOTE if note else _MOVES_SHOWN
        shown = ", ".join(fault.moves[:most])
        rest = " ... (--json has them all)" * (len(fault.moves) > most)
        length = counted(len(fault.moves), "move")
        console.say_wrapped(f"The shortest record found has {length}: {shown}{rest}")
    console.say()
