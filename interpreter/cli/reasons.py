"""Why a move is legal or not, and what it sets off, as text and as JSON."""

from __future__ import annotations

from typing import Any

from ruleboard.dsl.core.game import Action, Rule
from ruleboard.dsl.core.game import Game as Core
from ruleboard.dsl.errors import Span
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.positions import outcome_json
from ruleboard.interpreter.engine import Explanation, Game


def say_source(game: Core, name: str | None, indent: str = "  ") -> None:
    """Quotes the rule or action of this name, if there is one, and says where it is."""
    sources: list[Rule | Action] = [*game.rules, *game.actions]
    for source in [source for source in sources if source.name == name][:1]:
        if source.description:
            console.say(f"{indent}{source.description}")
        _say_line(source.span, indent)


def _say_line(span: Span, indent: str) -> None:
    line = span.source.line(span.line).strip()
    console.say(f"{indent}{span.source.name}:{span.line}: {line}", "dim")


def say_explanation(
    game: Game, explained: Explanation, *, effects: bool = True, lines: bool = False
) -> None:
    """`lines` adds each rule as it stands in the file, which is for authors and not for players."""
    parts: list[Rule | Action] = [*game.core.actions, *game.core.rules]
    spans = {part.name: part.span for part in parts}

    def say(words: str, name: str | None) -> None:
        console.say_wrapped(words, "  ")
        if lines and name in spans:
            _say_line(spans[name], "      ")

    verdict, style = ("legal", "bold green") if explained.legal else ("illegal", "bold red")
    console.say(f"{explained.move} is {verdict}.", style)
    for verb, names in (("Permitted by", explained.permitted_by), ("Meets", explained.duties)):
        for name in names:
            say(f"{verb}: {game.sentence(name)}", name)
    for objection in explained.objections:
        say(f"Against it: {objection.message}", objection.name)
    if not effects:
        return
    for effect in explained.effects:
        say(f"Runs: {effect.sentence or effect.cause}", effect.name)
        for change in effect.changes or ["no change"]:
            console.say(f"      {change}")
    if explained.outcome is not None and explained.state is not None:
        from ruleboard.interpreter.drawing import status

        console.say(f"  {status(explained.state)}")


def explanation_json(explained: Explanation) -> dict[str, Any]:
    return {
        "move": str(explained.move),
        "legal": explained.legal,
        "permitted_by": list(explained.permitted_by),
        "duties": list(explained.duties),
        "objections": [
            {"kind": objection.kind, "rule": objection.name, "message": objection.message}
            for objection in explained.objections
        ],
        "effects": [
            {"rule": effect.name, "changes": list(effect.changes)} for effect in explained.effects
        ],
        "outcome": outcome_json(explained.outcome),
    }
