"""Makes conditions, and takes them apart.

Lowering builds on `negate` and `logic`, so what they return is part of every game's fingerprint.
A cleverer rewriting belongs in `passes/simplify.py`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Literal

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import BOOL

YES = x.Const(BOOL, True)
NO = x.Const(BOOL, False)


def negate(test: x.Expr) -> x.Expr:
    if isinstance(test, x.Const):
        return NO if test.value else YES
    return test.operand if isinstance(test, x.Not) else x.Not(BOOL, test)


def logic(op: Literal["and", "or"], operands: Iterable[x.Expr]) -> x.Expr:
    """All, or any, of some conditions, with no constant and no nesting of the same `op` left."""
    neutral, decisive = (YES, NO) if op == "and" else (NO, YES)
    kept: list[x.Expr] = []
    for operand in operands:
        if isinstance(operand, x.Logic) and operand.op == op:
            kept += operand.operands
        elif operand != neutral:
            kept.append(operand)
    if decisive in kept:
        return decisive
    return x.Logic(BOOL, op, tuple(kept)) if len(kept) > 1 else kept[0] if kept else neutral


def conjuncts(test: x.Expr) -> Iterator[x.Expr]:
    """Conditions that all hold exactly when `test` does."""
    if isinstance(test, x.Logic) and test.op == "and":
        for operand in test.operands:
            yield from conjuncts(operand)
    elif isinstance(test, x.Not) and isinstance(test.operand, x.Logic) and test.operand.op == "or":
        for operand in test.operand.operands:
            yield from conjuncts(negate(operand))
    elif test != YES:
        yield test
