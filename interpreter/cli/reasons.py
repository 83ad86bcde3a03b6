"""Why a move is legal or not, and what it sets off, as text and as JSON."""

from __future__ import annotations

from typing import Any

from ruleboard.dsl.core.game import Action, Game, Rule
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.positions import outcome_json
from ruleboard.interpreter.engine import Explanation


def wording(source: Rule | Action) -> str:
    """A rule's description, or else its first line."""
    return source.description or source.span.source.lines[source.span.line - 1].strip()


def say_source(game: Game, name: str | None, indent: str = "  ", *, described: str = "") -> None:
    """Quotes the rule or action of this name, if there is one, and says where it is.

    Its description is left out if the text `described` has given it already.
    """
    sources: list[Rule | Action] = [*game.rules, *game.actions]
    for source in [source for source in sources if source.name == name][:1]:
        span = source.span
        if source.description.rstrip(".") not in described:
            console.say(f"{indent}{source.description}")
        line = span.source.lines[span.line - 1].strip()
        console.say(f"{indent}{span.source.name}:{span.line}: {line}", "dim")


def say_explanation(game: Game, explained: Explanation, *, effects: bool = True) -> None:
    verdict, style = ("legal", "bold green") if explained.legal else ("illegal", "bold red")
    console.say(f"{explained.move} is {verdict}.", style)
    for verb, names in (("Permitted by", explained.permitted_by), ("Meets", explained.duties)):
        for name in names:
            console.say(f"  {verb} {name}")
            say_source(game, name, "      ")
    for objection in explained.objections:
        console.say(f"  Against it: {objection.message}")
        say_source(game, objection.name, "      ", described=objection.message)
    if not effects:
        return
    for effect in explained.effects:
        console.say(f"  Runs {effect.cause}:")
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
