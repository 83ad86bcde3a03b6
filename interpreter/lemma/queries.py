"""Questions about the position that change nothing."""

from __future__ import annotations

import attrs

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.types import members
from ruleboard.dsl.errors import Diagnostic, GameFileError, Source, Span, fault, printable
from ruleboard.dsl.prose import capital
from ruleboard.interpreter import MoveError, RuleError
from ruleboard.interpreter.engine import explain
from ruleboard.interpreter.lemma.citing import by_number, objected
from ruleboard.interpreter.lemma.examples import Trial
from ruleboard.interpreter.lemma.splicing import expression
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.validation import LONGEST
from ruleboard.interpreter.lemma.wording import quoted

_SHOWING = "showing a set"


def points(standing: Standing, text: str) -> tuple[str, ...]:
    if len(text) > LONGEST:
        raise fault(f"a set is at most {LONGEST:,} characters long", code="limit")
    text = " ".join(text.split())
    try:
        return _points(standing, expression(text))
    except GameFileError as error:
        raise GameFileError(_as_typed(found, text) for found in error.diagnostics) from None


def _points(standing: Standing, node: s.Expr) -> tuple[str, ...]:
    """Lowers the set as the one choice of an action that nothing permits."""
    span = node.span
    name = s.Name(span, _SHOWING)
    on_board = s.Chain(span, ("&",), (s.Name(span, "board"), node))
    action = s.Action(span, name, True, (s.Binder(span, name, on_board),), ())
    book = standing.book.with_declarations(action)
    state, board = standing.under(book), book.core.board
    value = state.evaluate(book.core.actions[-1].choices[0].domain)
    return tuple(map(board.name, members(value) if isinstance(value, int) else sorted(value)))


def _as_typed(found: Diagnostic, text: str) -> Diagnostic:
    """The fault without the words that were put before the text to have it parsed."""
    span = found.span
    if span is None or not span.source.text.endswith(text):
        return found
    extra = len(span.source.text) - len(text)
    start, end = (max(1, column - extra) for column in (span.column, span.end_column))
    return attrs.evolve(found, span=Span(Source("the set", text), 1, start, 1, end))


def why(standing: Standing, trial: Trial, move: str) -> str:
    try:
        found = explain(trial.start, move[:LONGEST])
    except (MoveError, RuleError) as error:
        return printable(by_number(trial.book, str(error)))
    numbers = standing.book.numbers

    def cited(name: str | None) -> list[str]:
        return quoted(standing, (numbers[name],)) if name and name in numbers else []

    lines = [f"'{found.move}' is {'legal' if found.legal else 'illegal'}."]
    if found.permitted_by:
        lines += ["It is permitted by:", *(q for name in found.permitted_by for q in cited(name))]
    for objection in found.objections:
        own = objection.name in trial.book.numbers.keys() - numbers.keys()
        said = objected(trial.book, trial.start, objection, own).rstrip(".")
        lines += [f"{capital(said)}."]
        lines += cited(objection.name)
    for effect in found.effects:
        number = trial.book.numbers.get(effect.name or "")
        cause = f"rule {number}" if number else effect.cause
        lines += [f"It runs {cause}: {'; '.join(effect.changes) or 'no change'}."]
        lines += cited(effect.name)
    return printable("\n".join(lines))
