"""The steps of an `example` block."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import example as c
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import POINTS
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.lower import convert
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.terms import condition, known, typed, value


def checks(game: Context, example: s.Example) -> Iterator[c.Check]:
    begun = False
    for at, step in enumerate(example.steps):
        with game.recovering():
            if isinstance(step, (s.Setting, s.Setup)):
                again = any(isinstance(s_, s.Setup) for s_ in example.steps[:at])
                if begun or (again and isinstance(step, s.Setup)):
                    hint = "put each 'set' and one 'given' first"
                    raise fault("this example has already started", step.span, hint)
            elif isinstance(step, s.Expect):
                begun, whole = True, step.condition
                joined = isinstance(whole, s.Chain) and whole.ops[0] == "and" and whole.operands
                yield from (_expectation(Scope(game), part) for part in joined or [whole])
            else:
                begun = True
                yield _check(game, step)


def _expectation(scope: Scope, node: s.Expr) -> c.Expect:
    test, subject = condition(scope, node), None
    if isinstance(node, s.Compare):
        left = value(scope, node.left)
        if isinstance(left, x.Const):
            left = convert.convert(scope.game, left, POINTS) or left
        if isinstance(left, x.Gather) and len(left.items) == 1:
            left = left.items[0]
        if not isinstance(left, x.Const):
            subject = node.left.span.text, left
    return c.Expect(node.span, test, subject)


def _check(game: Context, step: s.MoveList | s.ExpectedEnd) -> c.Check:
    scope = Scope(game)
    by = _reason(game, step.by) if step.by else None
    if isinstance(step, s.ExpectedEnd):
        seats = [known(typed(scope, name, game.players), name) for name in step.players]
        winners = tuple(game.players.labels[seat] for seat in seats if seat is not None)
        if step.word == "loses":
            others = tuple(name for name in game.players.labels if name not in winners)
            winners = others if len(others) == 1 else ()
        return c.ExpectedEnd(step.span, None if step.word == "none" else winners, by)
    moves = tuple(move.value for move in step.moves)
    if step.word == "moves":
        counted = len(moves) == 1 and moves[0].isdecimal() and len(moves[0]) < 10
        return c.Moves(step.span, int(moves[0]) if counted else moves)
    return c.MoveList(step.span, step.word, moves, by)


def _reason(game: Context, name: s.Name) -> str:
    reasons = [*game.book.rules, *game.action_nodes, "play"]
    if name.key not in (*reasons, *game.book.spoilt):
        hint = suggest(name.key, reasons) or "name a rule or an action"
        raise fault(f"no rule is called '{name.key}'", name.span, hint, "unknown")
    return name.key
