"""Comparisons of numbers in English, as people count: "more red disks than green disks"."""

from __future__ import annotations

from string import ascii_lowercase

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import conditions, terms
from ruleboard.dsl.english.clauses import Saying
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import clipped, event
from ruleboard.dsl.prose import counted, indefinite, plural, spaced

ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_AMOUNT = {**ORDER, "<": "fewer than", "==": "exactly"}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "=="}
_AGAINST = {
    "<": "fewer {} than {}",
    "<=": "no more {} than {}",
    ">": "more {} than {}",
    ">=": "at least as many {} as {}",
    "==": "exactly as many {} as {}",
}
_FARTHER = {
    "<": "nearer to {} than {} is",
    "<=": "no further from {} than {} is",
    ">": "further from {} than {} is",
    ">=": "at least as far from {} as {} is",
    "==": "exactly as far from {} as {} is",
}


def compared(topic: Topic, node: s.Compare, op: str, deny: bool) -> Saying:
    left, right = node.left, node.right
    if isinstance(left, s.Numeral) and not isinstance(right, s.Numeral):
        left, right, op = right, left, _MIRRORED[op]
    found = _counts(topic, left, op, right, deny) or _distances(topic, left, op, right, deny)
    if found is None and isinstance(right, s.Numeral):
        found = _against_a_number(topic, left, op, right.value, deny)
    first, second = (terms.number(side, terms.term(topic, side)) for side in (left, right))
    return found or Saying(first, "be", clipped(f"{ORDER.get(op, '')} {second}".strip()), deny)


def _so_many(op: str, number: int, one: str, several: str) -> tuple[str, bool]:
    """`at most 3 disks`, and whether its verb is plural."""
    if (op, number) in (("==", 0), ("<=", 0), ("<", 1)):
        return f"no {one}", False
    if (op, number) in ((">", 0), (">=", 1)):
        return f"at least one {one}", False
    if number == 1:
        return f"{_AMOUNT[op]} one {one}", False
    return f"{_AMOUNT[op]} {number} {several}", True


def _counts(topic: Topic, left: s.Expr, op: str, right: s.Expr, deny: bool) -> Saying | None:
    if (members := conditions.argument_of(left, "count")) is None:
        return None
    what = terms.term(topic, members)
    other = conditions.argument_of(right, "count")
    # A count is never none, so against another sure number its denial is the opposite test.
    if deny and op in _OPPOSITE and (other or isinstance(right, s.Numeral)):
        op, deny = _OPPOSITE[op], False
    if other is not None:
        rest = _AGAINST[op].format(what.bare(True), terms.term(topic, other).bare(True))
        return Saying("there", "be", clipped(rest), deny, several=True)
    if not isinstance(right, s.Numeral):
        return None
    if deny and right.value == 0:
        op, deny = ">", False
    rest, several = _so_many(op, right.value, what.bare(), what.counted())
    return Saying("there", "be", clipped(rest), deny, several)


def _ends(topic: Topic, node: s.Expr) -> tuple[str, str] | None:
    match node:
        case s.Call(name=s.Name(key="distance"), arguments=(first, second)):
            if topic.words.resolved.builtin(node.name):
                return terms.value(topic, first.value), terms.value(topic, second.value)
    return None


def _distances(topic: Topic, left: s.Expr, op: str, right: s.Expr, deny: bool) -> Saying | None:
    if (ends := _ends(topic, left)) is None:
        return None
    if isinstance(right, s.Numeral):
        far = f"{_AMOUNT[op]} {counted(right.value, 'step')}"
        return Saying(ends[1], "be", f"{far} from {ends[0]}", deny)
    if (others := _ends(topic, right)) is None:
        return None
    for mark, subject in (ends[::-1], ends):
        if mark in others:
            rest = _FARTHER[op].format(mark, others[others[0] == mark])
            return Saying(subject, "be", clipped(rest), deny)
    return None


def _against_a_number(
    topic: Topic, left: s.Expr, op: str, number: int, deny: bool
) -> Saying | None:
    plain = topic.words.plain
    match left:
        case s.Chain(ops=("%",), operands=(value, s.Numeral(value=divisor))) if op == "==":
            subject = terms.number(value, terms.term(topic, value))
            if divisor == 2 and number in (0, 1):
                return Saying(subject, "be", "odd" if number else "even", deny)
            return Saying(subject, "be", f"a multiple of {divisor}", deny) if not number else None
        case s.Attribute(name=s.Name(key="x" | "y" as axis)):
            return _position(topic, left.value, axis, op, number, deny)
        case s.Call(name=s.Name(key="height"), arguments=(s.Argument(value=point),)):
            spot = terms.term(topic, point)
            if deny and op in _OPPOSITE and isinstance(point, s.Name):
                op, deny = _OPPOSITE[op], False
            height = _so_many(op, number, plain, plural(plain))[0]
            if spot.piece:
                return Saying(spot.value(), "be", f"on top of a stack of {height}", deny)
            return Saying(spot.value(), "hold", height, deny)
        case s.Name(key="turns") if "turns" not in topic.names:
            subject, several = _so_many(op, number, "turn", "turns")
            return _tally(subject, "been played", several, deny)
        case s.Since():
            subject, several = _so_many(op, number, "whole turn", "whole turns")
            return _tally(subject, f"passed since {since(topic, left)}", several, deny)
        case s.Repetitions() if not deny:
            often = _so_many(op, number, "time", "times")[0].replace("one time", "once")
            often = often.replace(" 2 times", " twice")
            if left.extent.key == "board":
                return Saying("the board", "have", f"been like this {often}")
            return Saying("this position", "have", f"arisen {often}")
        case s.Times():
            noun = event(left.action.key)
            subject, several = _so_many(op, number, noun, plural(noun))
            return _tally(subject, "been made this turn", several, deny)
    return None


def _tally(subject: str, rest: str, several: bool, deny: bool) -> Saying | None:
    return None if deny else Saying(subject, "have", rest, several=several)


def since(topic: Topic, node: s.Since) -> str:
    if node.moved:
        return f"{indefinite(spaced(node.event.key))} was last moved"
    done = {"remove": "removed", "put": "put down", "move": "moved"}.get(node.event.key)
    if done and node.event.key not in topic.words.actions:
        return f"{indefinite(topic.words.plain)} was last {done}"
    return f"the last {spaced(event(node.event.key))}"


def _position(
    topic: Topic, point: s.Expr, axis: str, op: str, number: int, deny: bool
) -> Saying | None:
    """`in columns a to d`, on a board whose columns and rows have their usual names."""
    spot, size = terms.term(topic, point), topic.words.size.get(axis)
    if size is None or spot.many or not (spot.piece or spot.noun == "point"):
        return None
    low = {">": number + 1, ">=": number, "==": number}.get(op, 1)
    high = {"<": number - 1, "<=": number, "==": number}.get(op, size)
    if not 1 <= low <= high <= size:
        return None
    word = "column" if axis == "x" else "row"
    first, last = (ascii_lowercase[n - 1] if axis == "x" else n for n in (low, high))
    where = f"in {word} {first}" if low == high else f"in {word}s {first} to {last}"
    return Saying(spot.name, "be", where, deny)
