"""Questions about the position that change nothing."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.types import members
from ruleboard.dsl.errors import GameFileError, Source, fault, printable
from ruleboard.dsl.parse import parse
from ruleboard.interpreter import MoveError, RuleError
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.lemma.referee import quoted
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.wording import LONGEST

_SHOWING = "showing a set"


def points(standing: Standing, expression: str) -> tuple[str, ...]:
    """Lowers the set as the one choice of an action that nothing permits."""
    if len(expression) > LONGEST:
        raise fault(f"a set is at most {LONGEST:,} characters long", code="limit")
    found = parse(Source("the set", f"always {' '.join(expression.split())}"))
    rule = found.declarations[0] if found.declarations else None
    if not isinstance(rule, s.Rule) or rule.condition is None:
        raise GameFileError(found.faults)
    span = rule.condition.span
    name = s.Name(span, _SHOWING)
    on_board = s.Chain(span, ("&",), (s.Name(span, "board"), rule.condition))
    action = s.Action(span, name, True, (s.Binder(span, name, on_board),), ())
    book = standing.book.with_declarations(action)
    state, board = standing.under(book), book.core.board
    value = state.evaluate(book.core.actions[-1].choices[0].domain)
    return tuple(map(board.name, members(value) if isinstance(value, int) else sorted(value)))


def why(standing: Standing, move: str) -> str:
    try:
        found = explain(standing.state, move[:LONGEST])
    except (MoveError, RuleError) as error:
        return printable(str(error))
    numbers = standing.book.numbers

    def cited(name: str | None) -> list[str]:
        return quoted(standing, (numbers[name],)) if name and name in numbers else []

    lines = [f"'{found.move}' is {'legal' if found.legal else 'illegal'} under the rules so far."]
    if found.permitted_by:
        lines += ["It is permitted by:", *(q for name in found.permitted_by for q in cited(name))]
    for objection in found.objections:
        lines += [
            f"{objection.message[:1].upper()}{objection.message[1:]}.",
            *cited(objection.name),
        ]
    for effect in found.effects:
        lines += [f"It runs {effect.cause}: {'; '.join(effect.changes) or 'no change'}."]
        lines += cited(effect.name)
    return printable("\n".join(lines))
