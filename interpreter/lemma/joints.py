"""Finds the separate tests in a condition that joins them by sets or by arithmetic.

`no A | B`, `count(A) + count(B) == 0` and `max(count(A), count(B)) < 1` all say `no A and no B`,
and have to be counted alike. A sum that only limits a total is one test, and is left whole.
"""

from __future__ import annotations

from itertools import product
from math import prod

from ruleboard.dsl import syntax as s
from ruleboard.interpreter.lemma.expansion import TooLong
from ruleboard.interpreter.lemma.splicing import bare, compared, tight, worded

_MOST_PARTS = 64
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def comparison(left: s.Expr, op: str, right: s.Expr) -> s.Expr:
    text = f"{compared(left)} {op} {compared(right)}"
    return worded(s.Compare(left.span, op, left, right), text)


def some(points: s.Expr) -> s.Expr:
    return worded(s.Unary(points.span, "some", points), f"some {compared(points)}")


def separate(test: s.Expr) -> list[s.Expr]:
    """The tests that this one joins, each perhaps denied; nothing if it is only one."""
    found: list[s.Expr] = []
    match test:
        case s.Unary(op="some" | "no"):
            found = [some(part) for part in _alternatives(test.operand)]
        case s.Quantifier(binders=(binder,)):
            head = f"{test.word} {binder.name.key} in"
            found = [
                worded(
                    s.evolve(test, binders=(s.evolve(binder, source=part),)),
                    f"{head} {tight(part)}: {bare(test.body)}",
                )
                for part in _alternatives(binder.source)
            ]
        case s.Compare(op="==" | "!=", right=s.Listed(items=())):
            found = [some(part) for part in _alternatives(test.left)]
        case s.Compare(left=s.Numeral()):
            found = _compared(test.right, _MIRRORED.get(test.op, test.op), test.left)
        case s.Compare():
            found = _compared(test.left, test.op, test.right)
    return found if len(found) > 1 else []


def _joined(op: str, operands: tuple[s.Expr, ...]) -> s.Expr:
    if len(operands) == 1:
        return operands[0]
    chain = s.Chain(operands[0].span, (op,) * (len(operands) - 1), operands)
    return worded(chain, f" {op} ".join(map(tight, operands)))


def _alternatives(points: s.Expr) -> list[s.Expr]:
    """Sets with no `|` at their top, whose union this is."""
    if not isinstance(points, s.Chain):
        return [points]
    first, *rest = points.operands
    if points.ops[0] == "|":
        found = [part for operand in points.operands for part in _alternatives(operand)]
    elif points.ops[0] == "&":
        ways = [_alternatives(operand) for operand in points.operands]
        if prod(map(len, ways)) > _MOST_PARTS:
            raise TooLong
        found = [_joined("&", way) for way in product(*ways)]
    elif set(points.ops) == {"-"}:
        found = _alternatives(first)
        for taken in rest:
            # Taking away what two sets share leaves what is outside either.
            shared = isinstance(taken, s.Chain) and taken.ops[0] == "&"
            parts = taken.operands if isinstance(taken, s.Chain) and shared else (taken,)
            found = [_joined("-", pair) for pair in product(found[: _MOST_PARTS + 1], parts)]
    else:
        found = []
    if len(found) > _MOST_PARTS:
        raise TooLong
    return found if len(found) > 1 else [points]


def _listed(number: s.Expr, *functions: str) -> list[s.Expr]:
    """The numbers that are given, one by one, to one of these functions."""
    called = isinstance(number, s.Call) and number.name.key in functions
    given = [a.value for a in number.arguments] if isinstance(number, s.Call) and called else []
    return given if len(given) > 1 else []


def _compared(number: s.Expr, op: str, limit: s.Expr) -> list[s.Expr]:
    if op in ("in", "not in") or (op in ("is", "is not") and not isinstance(limit, s.Numeral)):
        return [comparison(part, op, limit) for part in _alternatives(number)]
    if parts := _listed(number, "max", "min"):
        return [comparison(part, op, limit) for part in parts if not isinstance(part, s.Numeral)]
    if not isinstance(limit, s.Numeral):
        return []
    terms = _terms(number, 1)
    room = limit.value - (op in ("<", ">="))
    room -= sum(weight * term.value for weight, term in terms if isinstance(term, s.Numeral))
    terms = [(weight, term) for weight, term in terms if not isinstance(term, s.Numeral)]
    if room < 0 or any(weight <= 0 for weight, _ in terms):
        return []
    # A term that would use up all the room by itself is a ban of its own.
    bans = [test for weight, term in terms if weight > room for test in _positive(term)]
    rest = tuple(term for weight, term in terms if weight <= room)
    return [*bans, comparison(_joined("+", rest), op, limit)] if bans and rest else bans


def _terms(number: s.Expr, weight: int) -> list[tuple[int, s.Expr]]:
    """What a sum adds up, each with the number that multiplies it."""
    if parts := _listed(number, "sum"):
        return [term for part in parts for term in _terms(part, weight)]
    if isinstance(number, s.Chain) and number.ops[0] in "+-":
        signed = zip(("+", *number.ops), number.operands, strict=True)
        return [t for op, part in signed for t in _terms(part, weight if op == "+" else -weight)]
    if isinstance(number, s.Chain) and set(number.ops) == {"*"}:
        others = [part for part in number.operands if not isinstance(part, s.Numeral)]
        if len(others) == 1:
            factors = (part.value for part in number.operands if isinstance(part, s.Numeral))
            return _terms(others[0], weight * prod(factors))
    return [(weight, number)]


def _positive(number: s.Expr) -> list[s.Expr]:
    """The tests that decide whether a number is above nothing."""
    if isinstance(number, s.Call) and number.name.key == "count" and number.arguments:
        return [some(part) for part in _alternatives(number.arguments[0].value)]
    parts = _listed(number, "max", "min", "sum")
    if isinstance(number, s.Chain) and set(number.ops) in ({"*"}, {"+"}):
        parts = list(number.operands)
    if parts:
        return [t for part in parts if not isinstance(part, s.Numeral) for t in _positive(part)]
    return [comparison(number, ">", worded(s.Numeral(number.span, 0), "0"))]
