"""Names, logic and arithmetic."""

from __future__ import annotations

from typing import Any

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.static import ARITHMETIC, COMPARISONS
from ruleboard.dsl.core.types import SetOf
from ruleboard.interpreter.engine.closures.compiler import UnitCompiler, compiles
from ruleboard.interpreter.engine.frame import Code, Frame
from ruleboard.interpreter.engine.planning.reuse import Forced, LazyLet, Memo

_UNSET = object()
_MEMO_BYTES = 4_000_000


@compiles(x.Let)
def _let(compiler: UnitCompiler, node: x.Let) -> Code:
    at, value = compiler.register(node.local), compiler.code(node.value)
    body = compiler.code(node.body)

    def let(f: Frame) -> Any:
        f[at] = value(f)
        return body(f)

    return let


@compiles(LazyLet)
def _lazy(compiler: UnitCompiler, node: LazyLet) -> Code:
    compiler.lazy[node.local.slot] = compiler.code(node.value)
    at, body = compiler.register(node.local), compiler.code(node.body)

    def lazy(f: Frame) -> Any:
        f[at] = _UNSET
        return body(f)

    return lazy


@compiles(Forced)
def _forced(compiler: UnitCompiler, node: Forced) -> Code:
    at, value = compiler.register(node.name), compiler.lazy[node.name.slot]

    def forced(f: Frame) -> Any:
        if f[at] is _UNSET:
            f[at] = value(f)
        return f[at]

    return forced


def memo_table(compiler: UnitCompiler, node: Memo) -> tuple[dict[Any, Any], Code]:
    """A memo's table, and the code that fills in and gives an entry that it lacks."""
    operand, table = compiler.code(node.operand), dict[Any, Any]()
    key = compiler.code(node.keys[0]) if len(node.keys) == 1 else compiler.tuple_of(node.keys)
    size = compiler.width(node.type) // 8 if isinstance(node.type, SetOf) else 0
    room = _MEMO_BYTES // (150 + size + 1000 * compiler.is_sparse(node.type))

    def fill(f: Frame) -> Any:
        if len(table) > room:
            table.clear()
        value = table[key(f)] = operand(f)
        return value

    return table, fill


@compiles(Memo)
def _memo(compiler: UnitCompiler, node: Memo) -> Code:
    table, fill = memo_table(compiler, node)
    places: list[Any] = [compiler.place(key) for key in node.keys]
    get = table.get
    if len(places) == 1:
        (at,) = places
        return lambda f: fill(f) if (value := get(f[at], _UNSET)) is _UNSET else value
    if len(places) == 2:
        a, b = places
        return lambda f: fill(f) if (value := get((f[a], f[b]), _UNSET)) is _UNSET else value
    key = compiler.tuple_of(node.keys) if places else lambda f: ()
    return lambda f: fill(f) if (value := get(key(f), _UNSET)) is _UNSET else value


@compiles(x.Lookup)
def _lookup(compiler: UnitCompiler, node: x.Lookup) -> Code:
    get, keys = node.table.entries.get, compiler.tuple_of(node.keys)
    blank = compiler.layout.blank(node.type)
    if compiler.is_sparse(node.type):
        return lambda f: blank
    return lambda f: get(keys(f), blank)


@compiles(x.Not)
def _not(compiler: UnitCompiler, node: x.Not) -> Code:
    inner = node.operand.set if isinstance(node.operand, x.Some) else node.operand
    operand = compiler.code(inner)
    return lambda f: not operand(f)


@compiles(x.Logic)
def _logic(compiler: UnitCompiler, node: x.Logic) -> Code:
    tests, decisive = [compiler.code(operand) for operand in node.operands], node.op == "or"
    if len(tests) == 2:
        a, b = tests
        return (lambda f: a(f) or b(f)) if decisive else (lambda f: a(f) and b(f))

    def logic(f: Frame) -> bool:
        for test in tests:
            if bool(test(f)) is decisive:
                return decisive
        return not decisive

    return logic


@compiles(x.Choose)
def _choose(compiler: UnitCompiler, node: x.Choose) -> Code:
    test, then = compiler.code(node.condition), compiler.code(node.then)
    otherwise = compiler.code(node.otherwise)
    return lambda f: then(f) if test(f) else otherwise(f)


@compiles(x.IsNone)
def _is_none(compiler: UnitCompiler, node: x.IsNone) -> Code:
    operand = compiler.code(node.operand)
    return lambda f: operand(f) is None


@compiles(x.Compare)
def _compare(compiler: UnitCompiler, node: x.Compare) -> Code:
    left, right, op = compiler.code(node.left), compiler.code(node.right), COMPARISONS[node.op]
    if isinstance(node.right, x.Const) and not isinstance(node.right.type, SetOf):
        value = node.right.value
        if value is not None:
            if node.op == "==":
                return lambda f: left(f) == value
            return lambda f: (a := left(f)) is not None and op(a, value)
    return lambda f: (a := left(f)) is not None and (b := right(f)) is not None and op(a, b)


@compiles(x.Arithmetic)
def _arithmetic(compiler: UnitCompiler, node: x.Arithmetic) -> Code:
    left, right, op = compiler.code(node.left), compiler.code(node.right), ARITHMETIC[node.op]
    return lambda f: None if (a := left(f)) is None or (b := right(f)) is None else op(a, b)


@compiles(x.FieldOf)
def _field(compiler: UnitCompiler, node: x.FieldOf) -> Code:
    pieces, piece = compiler.core.pieces, compiler.code(node.piece)
    values = {p: pieces.read(p, node.field) for p in (None, *range(len(pieces.values)))}
    return lambda f: values[piece(f)]


@compiles(x.WithField)
def _with_field(compiler: UnitCompiler, node: x.WithField) -> Code:
    changed, field = compiler.judge.stock.changed, node.field
    piece, value = compiler.code(node.piece), compiler.code(node.value)
    return lambda f: changed(piece(f), field, value(f))
