"""Declines a game that has a part of which the prover's assumptions take no account.

A new node needs only its encoder. But a new form of rule, instruction or attribute can change who
moves, or what happens between moves, without any encoder noticing. Add it here once it is clear
that `assumptions.py` and `questions/invariants.py` still hold, or that it has no bearing on play.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

import attrs

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.interpreter.prover.results import Undecided

ATTRIBUTES: dict[type, str] = {
    g.Game: "title players board pieces height pile_type piles variables setup actions rules "
    "program in_order slots span options regions overlaps look about credit payoff",
    g.Variable: "name type keys initial origin seen_by shown",
    g.Pile: "name keys seen_by",
    g.Action: "name choices lets condition body follow_up opening closing sealed",
    g.Choice: "local domain weight seen_by",
    g.Rule: "name form clauses",
    g.Clause: "action condition effects goal",
    g.Run: "effects",
    g.Jump: "target unless",
    g.Begin: "memory",
    g.Open: "",
    g.End: "memory",
    e.Then: "mode player offers",
    e.Finish: "winners scores",
    e.Lose: "player",
}
"""What is accounted for. Any other attribute has to be at its default, or declared `eq=False`."""
_FORMS = {
    *(g.Form.MAY, g.Form.NEVER, g.Form.MUST, g.Form.ALWAYS, g.Form.BEFORE, g.Form.AFTER),
    *(g.Form.DECLINED, g.Form.BEFORE_TURN, g.Form.AFTER_TURN, g.Form.STUCK),
}
_MODES = ("plain", "may", "must")
_CONTROL = Part.VARIABLES | Part.MOVER | Part.QUEUE | Part.OUTCOME | Part.RULES

UNKNOWN = "the prover cannot reason about a part of the language that this game uses"


def _parts(game: g.Game) -> Iterator[object]:
    yield from (game, *game.variables, *game.piles, *game.program, *game.actions, *game.rules)
    yield from (choice for action in game.actions for choice in action.choices)
    yield from (clause for rule in game.rules for clause in rule.clauses)


def _is_known(part: Any) -> bool:
    if (names := ATTRIBUTES.get(type(part))) is None:
        return False
    known = names.split()
    for field in attrs.fields(type(part)):
        if field.eq and field.name not in known:
            default = field.default
            usual = default.factory() if hasattr(default, "factory") else default
            if getattr(part, field.name) != usual:
                return False
    if isinstance(part, e.Then):
        return part.mode in _MODES
    return not isinstance(part, g.Rule) or part.form in _FORMS


def decline_unknown(game: g.Game, nodes: Iterable[Node]) -> None:
    steering = (n for n in nodes if n.writes & _CONTROL and not isinstance(n, e.Assign))
    for part in (*_parts(game), *steering):
        if not _is_known(part):
            raise Undecided(UNKNOWN, getattr(part, "span", None))
