"""The two constant conditions, and the opposite of any condition."""

from __future__ import annotations

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import BOOL

YES = x.Const(BOOL, True)
NO = x.Const(BOOL, False)


def negate(test: x.Expr) -> x.Expr:
    if isinstance(test, x.Const):
        return NO if test.value else YES
    return test.operand if isinstance(test, x.Not) else x.Not(BOOL, test)
