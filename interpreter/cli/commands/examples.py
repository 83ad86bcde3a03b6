"""`ruleboard test`."""

from __future__ import annotations

import sys
from typing import Annotated, Any

from ruleboard.dsl.errors import Diagnostic, GameFileError
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.prose import counted
from ruleboard.dsl.rulebook import open_rulebook
from ruleboard.interpreter.cli import arguments as a
from ruleboard.interpreter.cli import console, positions, reasons
from ruleboard.interpreter.engine import Failure, run_example
from ruleboard.interpreter.engine.errors import RuleError


def command(
    games: Annotated[list[str], a.argument("GAME...", "Bundled names or .game files.")],
    as_json: a.JsonOption = False,
) -> int:
    """Run the examples in a game's file, and list the rules that none exercises."""
    failed = 0
    for game in games:
        report = _test(game, quiet=as_json)
        failed += report["failed"]
        if as_json:
            console.emit(report)
        else:
            _summarise(report)
    return int(failed > 0)


def _test(name: str, *, quiet: bool) -> dict[str, Any]:
    book = open_rulebook(name)
    own = [rule.name for rule in lower(book).rules if rule.span.source == book.source]
    console.say_diagnostics(book.warnings)
    exercised: set[str] = set()
    examples = []
    for example in book.examples:
        entry = {"title": example.title, "line": example.span.line, "passed": False}
        try:
            result = run_example(lower_example(book, example))
        except (GameFileError, RuleError) as error:
            diagnostics = console.diagnostics_of(error)
            examples.append(entry | {"diagnostics": [*map(console.diagnostic_json, diagnostics)]})
            if not quiet:
                console.say_diagnostics(diagnostics, stream=sys.stdout)
                console.say()
            continue
        exercised.update(result.exercised)
        if (failure := result.failure) is None:
            examples.append(entry | {"passed": True})
            continue
        found = {"expected": failure.expected, "found": failure.found, "rule": failure.rule}
        examples.append(entry | {"line": failure.span.line} | found)
        if not quiet:
            _say_failure(example.title, failure)
    passed = sum(bool(example["passed"]) for example in examples)
    return {
        "game": name,
        "passed": passed,
        "failed": len(examples) - passed,
        "examples": examples,
        "unexercised": [rule for rule in dict.fromkeys(own) if rule not in exercised],
    }


def _say_failure(title: str, failure: Failure) -> None:
    heading = Diagnostic(f'the example "{title}" fails', failure.span)
    console.say_diagnostics([heading], stream=sys.stdout)
    console.say()
    if failure.state is not None:
        console.draw(failure.state, secrets=True)
        positions.say_status(failure.state)
    console.say(f"Expected: {failure.expected}")
    console.say(f"But:      {failure.found}")
    if failure.rule and failure.state is not None:
        console.say(f"Decided by {failure.rule}")
        reasons.say_source(failure.state.game.core, failure.rule)
    console.say()


def _summarise(report: dict[str, Any]) -> None:
    game, passed, failed = report["game"], report["passed"], report["failed"]
    if report["examples"]:
        tally = f"{counted(passed, 'example')} passed, {failed} failed"
        console.say(f"{game}: {tally}", "bold red" if failed else "green")
    else:
        console.say(f"{game} has no examples")
    if report["unexercised"]:
        console.say(f"No example exercises: {', '.join(report['unexercised'])}", "yellow")
