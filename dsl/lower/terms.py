"""The way in to lowering an expression. The other modules register their forms here."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import BOOL, SetOf, Type, Value
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.lower import convert
from ruleboard.dsl.lower.context import Scope, Term, too_early
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.parse.tokens import too_deep

F = TypeVar("F", bound=Callable[..., Any])

_FORMS: dict[type, Callable[[Scope, Any, Type | None], Term]] = {}


def form(kind: type) -> Callable[[F], F]:
    def register(lowerer: F) -> F:
        _FORMS[kind] = lowerer
        return lowerer

    return register


def deeper(scope: Scope, node: s.Node) -> Scope:
    scope.game.spend(1, node.span)
    if scope.depth > limits.NESTING + 20:
        raise too_deep(node.span)
    return Scope(scope.game, scope.names, scope.moment, scope.depth + 1, scope.copies)


def term(scope: Scope, node: s.Expr, hint: Type | None = None) -> Term:
    """Lowers an expression. `hint` settles a name with several meanings; it converts nothing."""
    if type(node) not in _FORMS:
        what = "text" if isinstance(node, s.Text) else "this"
        raise fault(f"{what} cannot be a value here", node.span, "write a name instead", "type")
    try:
        found = _FORMS[type(node)](deeper(scope, node), node, hint)
        type_ = found.type if isinstance(found, x.Expr) else SetOf(scope.game.pieces.type)
    except AttributeError as error:
        if error.obj is not scope.game:
            raise
        # It needs the board, say, and stands in a line that is lowered before there is one.
        raise too_early(node.span) from None
    scope.game.names.came_to[node].append(type_)
    return found


def value(scope: Scope, node: s.Expr, hint: Type | None = None) -> x.Expr:
    found = term(scope, node, hint)
    return found if isinstance(found, x.Expr) else convert.contents(scope.game, found)


def typed(scope: Scope, node: s.Expr, want: Type) -> x.Expr:
    return convert.demand(scope.game, term(scope, node, want), want, node.span)


def condition(scope: Scope, node: s.Expr | None) -> x.Expr:
    return x.Const(BOOL, True) if node is None else typed(scope, node, BOOL)


def known(expr: x.Expr, node: s.Node) -> Value:
    if not isinstance(expr, x.Const):
        hint = "it may use numbers, options, tables and the board's shape, but not the position"
        raise fault("this has to be known before play starts", node.span, hint, "type")
    return expr.value


def whole_number(scope: Scope, node: s.Expr, low: int, high: int, what: str) -> int:
    found = known(typed(scope, node, convert.NUMBER), node)
    if found is None or not low <= found <= high:
        message = f"{what} is {found}, outside the limit of {low} to {high:,}"
        raise fault(message, node.span, "choose a number in that range", "limit")
    return found


def match_arguments(call: s.Call, parameters: Sequence[str], required: int) -> Mapping[str, s.Expr]:
    """A call's arguments by parameter, given in order or by name."""
    called = call.name.key
    usage = f"write {called}({', '.join(parameters)})" if parameters else f"write just '{called}'"
    found: dict[str, s.Expr] = {}
    for argument in call.arguments:
        left = [key for key in parameters if key not in found]
        if argument.name is None and not left:
            raise fault(f"this is more than '{called}' takes", argument.span, usage, "arguments")
        key = argument.name.key if argument.name else left[0]
        if key not in parameters:
            hint = suggest(key, parameters) or usage
            raise fault(f"'{called}' takes no '{key}'", argument.span, hint, "arguments")
        if key in found:
            raise fault(f"'{key}' is given twice", argument.span, usage, "arguments")
        found[key] = argument.value
    for key in parameters[:required]:
        if key not in found:
            raise fault(f"'{called}' is missing its '{key}'", call.span, usage, "arguments")
    return found


def named_arguments(call: s.Call) -> Mapping[str, s.Expr]:
    """Those of a built-in."""
    entry = BUILTINS[call.name.key]
    return match_arguments(call, entry.parameters, entry.required)


def arguments(call: s.Call, *parameters: str) -> list[s.Expr]:
    """Those of a built-in, in order. `parameters` are for a second way of calling it."""
    parameters = parameters or BUILTINS[call.name.key].parameters
    found = match_arguments(call, parameters, len(parameters))
    return [found[key] for key in parameters]
