"""Says why a click on the board leads to no legal move."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from ruleboard.dsl.core.game import Action
from ruleboard.dsl.core.labels import label
from ruleboard.dsl.core.shapes import is_placing
from ruleboard.dsl.core.types import POINT, Type, Value, members
from ruleboard.dsl.errors import RuleboardError
from ruleboard.interpreter import State
from ruleboard.interpreter.engine import Explanation, explained
from ruleboard.interpreter.web.placings import held_at

_MOST_TRIED = 24
_RANK = {"must": 4, "always": 3, "never": 3, "follow-up": 3, "effect": 2, "may": 1}


def why_not(state: State, points: Sequence[str], picked: Mapping[str, str]) -> str:
    """The objection to whichever move through these points comes nearest to being legal.

    `picked` has the values that were chosen for other choices, by name. The reason may tell of
    anything in `state`, so that has to be the game as the mover knows it.
    """
    core, verdicts = state.game.core, _tried(state, points, picked)
    if any(verdict.legal for verdict in verdicts):
        return ""
    if not verdicts and "way" in picked and core.look.shapes:
        return f"on {points[-1]} that shape would stick out of the board"
    if not verdicts:
        return f"no move {'goes to' if len(points) > 1 else 'starts at'} {''.join(points[-1:])}"
    objections = max(verdicts, key=_nearness).objections
    most = 1 if objections[0].kind in ("choice", "condition") else 3
    reasons = "; ".join(dict.fromkeys(objection.message for objection in objections[:most]))
    # The move is only a guess at what the click meant, so it is not quoted.
    return f"that move is illegal: {reasons}"


def nearest(state: State, points: Sequence[str], picked: Mapping[str, str]) -> Explanation | None:
    """A legal move through these points or, failing that, the one that comes nearest."""
    verdicts = _tried(state, points, picked)
    legal = (verdict for verdict in verdicts if verdict.legal)
    return next(legal, None) or max(verdicts, key=_nearness, default=None)


def _tried(state: State, points: Sequence[str], picked: Mapping[str, str]) -> list[Explanation]:
    core, pending = state.game.core, state.snapshot().pending
    path = [core.board.find(name) for name in points]
    offers = [(action, (None,) * len(action.choices)) for action in core.actions]
    offers = [offer for offer in offers if not offer[0].follow_up]
    asked = [(core.actions[i], fixed) for i, fixed in pending[0].offers] if pending else offers
    verdicts: list[Explanation] = []
    for action, fixed in asked:
        if not 0 < len(path) <= sum(_is_clicked(choice.local.type) for choice in action.choices):
            continue
        try:
            for text in islice(_moves(state, action, fixed, path, picked, ()), _MOST_TRIED):
                verdicts.append(explained(state, text, literal=True))
        except RuleboardError:
            continue
    return verdicts


def _is_clicked(type_: Type) -> bool:
    return type_ == POINT or is_placing(type_)


def _nearness(verdict: Explanation) -> tuple[int, int]:
    objections = verdict.objections
    rank = min(_RANK.get(objection.kind, 0) for objection in objections)
    return rank, objections[0].progress


def _moves(
    state: State,
    action: Action,
    fixed: Sequence[Value],
    path: Sequence[int | None],
    picked: Mapping[str, str],
    values: tuple[Value, ...],
) -> Iterator[str]:
    """The action's moves that go through `path`, with every other choice taken from its domain."""
    board, chosen = state.game.core.board, list(zip(action.choices, values, strict=False))
    if len(values) == len(action.choices):
        yield " ".join([action.name, *(label(board, c.local.type, v) for c, v in chosen)])
        return
    choice = action.choices[len(values)]
    local = choice.local
    options: Sequence[Value]
    if local.type == POINT and path:
        options, path = path[:1], path[1:]
    elif is_placing(local.type) and path:
        options, path = held_at(state.game.core, path[0], picked), path[1:]
    elif fixed[len(values)] is not None:
        options = [fixed[len(values)]]
    else:
        domain = state.evaluate(choice.domain, {c.local.slot: value for c, value in chosen})
        options = list(members(domain)) if isinstance(domain, int) else sorted(domain)
        wanted = picked.get(local.name)
        options = [v for v in options if wanted in (None, label(board, local.type, v))]
    for value in options:
        yield from _moves(state, action, fixed, path, picked, (*values, value))
