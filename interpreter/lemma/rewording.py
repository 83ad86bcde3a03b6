"""Thinks of other ways to put a refused rule. None is checked here.

A rewording only leaves out a whole part, or adds an exception. Nothing that the player said is ever
denied or moved under a `not`, so the meaning may narrow or widen, but cannot turn round.
"""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.splicing import (
    bare,
    bracketed,
    conjuncts,
    denial,
    expression,
    flat,
    replaced,
    tight,
)
from ruleboard.interpreter.lemma.validation import form
from ruleboard.interpreter.lemma.verdicts import Grounds

OVERLAPS = ("duties", "effects", "outcomes")
_ON_A_PLACE = ("remove", "turn_over")


def rewordings(book: Book, refused: Grounds) -> Iterator[str]:
    """Rules that are near the last one of `book`, and may escape the objection."""
    rule = book.rules[-1]
    earlier = [node for number in refused.rules if (node := book.rule(number))]
    if rule.defines or rule.form == "always":
        return
    if refused.kind == "duties":
        yield _after_duties(rule, [node for node in earlier if node.form == "must"])
    elif refused.kind in OVERLAPS:
        for node in earlier:
            yield from [_with(rule, denial(node.condition))] if node.condition else ()
            yield from _sparing(rule, node)
    elif refused.kind == "negates":
        yield from _with_exceptions(book, rule, earlier)
    elif refused.reason == "not-new" and rule.form != "only" and len(conjuncts(rule.condition)) > 1:
        assert isinstance(rule.condition, s.Chain)
        yield from _without_one(rule, rule.condition)


def _with_exceptions(book: Book, rule: s.Rule, earlier: list[s.Rule]) -> Iterator[str]:
    permissions = (node for node in earlier if node.form in ("may", "must"))
    tests = [part for node in permissions for part in conjuncts(node.condition)]
    tests += [expression(f"piece is {colour}") for colour in vocabulary.colours(book)[:1]]
    tests += [expression(f"to in {region}") for region in list(book.kit.regions)[-1:]]
    own = [bare(part) for part in conjuncts(rule.condition)]
    for test in (test for test in tests if bare(test) not in own):
        yield _with(rule, bare(test), "or") if rule.form == "only" else _with(rule, denial(test))


def _after_duties(rule: s.Rule, duties: list[s.Rule]) -> str:
    """Earlier duties narrow the moves first. So a duty that their moves also meet gives way to
    them, and binds only when they have no move."""
    every = [rule, *duties]
    actions = list(dict.fromkeys(name.key for duty in every for name in duty.actions))
    parts = []
    for duty in every:
        own = [name.key for name in duty.actions]
        tests = [_conjunct(duty.condition)] if duty.condition else []
        if {*own} != {*actions} and any(other.condition for other in every):
            tests.insert(0, f"({' or '.join(f'action is {name}' for name in own)})")
        parts.append(" and ".join(tests))
    condition = f" when {' or '.join(parts)}" if all(parts) else ""
    return f"must {' or '.join(actions)}{condition}"


def _sparing(rule: s.Rule, earlier: s.Rule) -> Iterator[str]:
    """The rule's effect, kept off the disks that the earlier one changes."""
    ours, theirs = _target(rule), _target(earlier)
    if ours and theirs:
        yield replaced(rule, ours, f"{tight(ours)} - {tight(theirs)}")


def _target(rule: s.Rule) -> s.Expr | None:
    match rule.body:
        case (s.Do(call=s.Call(name=name, arguments=(only,))),) if name.key in _ON_A_PLACE:
            return only.value
    return None


def shortenings(rule: s.Rule) -> Iterator[str]:
    """The rule with one of its actions or conditions left out, the latest and smallest first."""
    if len(rule.actions) > 1:
        first, last = rule.actions[0].span, rule.actions[-1].span
        text = rule.span.source.lines[first.line - 1]
        if first.line == last.line == rule.span.end_line:
            yield text[: first.end_column - 1] + text[last.end_column - 1 :]
    choices = rule.defines.choices if rule.defines else ()
    tested = [choice.source for choice in choices]
    tested += [part.right for part in s.walk(rule) if isinstance(part, s.Compare)]
    tested += [part for chain in tested for part in getattr(chain, "operands", ())]
    for part in reversed(list(s.walk(rule))):
        # Outside a test, an `&` narrows a set, and leaving it out would speak of other disks.
        if isinstance(part, s.Chain) and (part.ops[0] in ("and", "or", "|", "+") or part in tested):
            yield from _without_one(rule, part)


def _without_one(rule: s.Rule, chain: s.Chain) -> Iterator[str]:
    if chain.ops[0] in "*/%":
        return
    signed = list(zip(("", *chain.ops), chain.operands, strict=True))
    for at in reversed(range("-" in chain.ops, len(signed))):
        (_, first), *rest = signed[:at] + signed[at + 1 :]
        text = " ".join([_as_typed(first), *(f"{op} {_as_typed(part)}" for op, part in rest)])
        enclosed = bracketed(_as_typed(chain)) and not text.isidentifier()
        yield replaced(rule, chain, f"({text})" if enclosed else text)


def _as_typed(node: s.Node) -> str:
    return flat(node.span.text)


def _conjunct(node: s.Expr) -> str:
    loose = isinstance(node, s.Conditional | s.Quantifier) or "or" in getattr(node, "ops", ())
    return tight(node) if loose else bare(node)


def _with(rule: s.Rule, test: str, word: str = "and") -> str:
    test = _conjunct(expression(test))
    if rule.condition:
        return replaced(rule, rule.condition, f"{_conjunct(rule.condition)} {word} {test}")
    if rule.actions:
        return replaced(rule, rule.actions[-1], f"{rule.actions[-1].key} when {test}")
    said = flat(form(rule))
    head, colon, effects = said.partition(":")
    return f"{flat(rule.span.text).removesuffix(said)}{head} when {test}{colon}{effects}"
