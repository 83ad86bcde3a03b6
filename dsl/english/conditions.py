"""Conditions in English."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import calls, terms
from ruleboard.dsl.english.phrases import Phrase
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import clipped, indefinite, listed, spaced

_ORDER = {"<": "less than", "<=": "at most", ">": "more than", ">=": "at least"}
_AMOUNT = {**_ORDER, "<": "fewer than", "==": "exactly"}
_DENIALS = ("is not", "not in", "!=")
_PREPOSITIONS = ("from", "to", "at", "over")


def claim(topic: Topic, node: s.Expr, deny: bool = False, nested: bool = False) -> str:
    """`nested` asks for brackets around anything that a following word could be taken to join."""
    match node:
        case s.Unary(op="not"):
            return claim(topic, node.operand, not deny, nested)
        case s.Unary(op="some" | "no"):
            return _exists(terms.term(topic, node.operand), deny == (node.op == "no"))
        case s.Chain(ops=("and" | "or" as word, *_)):
            if deny:
                word = "or" if word == "and" else "and"
            parts = [claim(topic, part, deny, nested=True) for part in node.operands]
            words = clipped(f" {word} ".join(parts))
            return f"({words})" if nested else words
        case s.Compare():
            return _compare(topic, node, deny != (node.op in _DENIALS))
        case s.Quantifier():
            words = _quantifier(topic, node, deny)
            return f"({words})" if nested else words
        case s.Can():
            who = terms.value(topic, node.player) if node.player else "the mover"
            return f"{who} {'cannot' if deny else 'can'} {offer(topic, node.offer)}"
        case s.Conditional():
            then, otherwise = (claim(topic, n, deny, True) for n in (node.then, node.otherwise))
            return clipped(f"({then} if {claim(topic, node.condition)}, and otherwise {otherwise})")
    return _flag(topic, node, deny)


def offer(topic: Topic, call: s.Call) -> str:
    """An action with some of its choices fixed: `jump from the destination`."""
    action = topic.words.actions.get(call.name.key)
    keys = [choice.name.key for choice in action.choices] if action else []
    said = [spaced(call.name.key)]
    for key, fixed in calls.given(topic, keys, call.arguments).items():
        if key in _PREPOSITIONS:
            said.append(f"{key} {fixed.value()}")
        else:
            said.append(f"with {fixed.value()} as the {spaced(key)}")
    return clipped(" ".join(said))


def offers(topic: Topic, called: Sequence[s.Call]) -> str:
    return listed((offer(topic, call) for call in called), "or")


def _exists(found: Phrase, any_: bool) -> str:
    if found.form == "area" and found.piece:
        return f"{found.name} is {'not ' * any_}empty"
    return f"there is {indefinite(found.bare()) if any_ else f'no {found.bare()}'}"


def _quantifier(topic: Topic, node: s.Quantifier, deny: bool) -> str:
    if node.word == "every" and not deny:
        inner, over = terms.each(topic, node.binders, None, "every")
        return clipped(f"for {over}, {claim(inner, node.body)}")
    inner, over = terms.each(topic, node.binders, None, "some")
    if node.word != "every" and deny == (node.word == "some"):
        over = f"no {over.removeprefix('some ')}"
    return clipped(f"there is {over} for which {claim(inner, node.body, node.word == 'every')}")


def _compare(topic: Topic, node: s.Compare, deny: bool) -> str:
    op = "==" if node.op == "!=" else node.op
    is_ = "is not" if deny else "is"
    right = terms.term(topic, node.right)
    counted = _counted(node.left)
    if counted is not None and isinstance(node.right, s.Numeral) and op in _AMOUNT:
        several = node.right.value != 1
        there = f"there {'are' if several else 'is'}{' not' * deny}"
        what = terms.term(topic, counted).bare(several)
        return clipped(f"{there} {_AMOUNT[op]} {right.name} {what}")
    left = terms.term(topic, node.left)
    if op in _ORDER or (op == "==" and "number" in (left.noun, right.noun)):
        first, second = terms.number(node.left, left), terms.number(node.right, right)
        return clipped(f"{first} {is_} {_ORDER[op] + ' ' if op in _ORDER else ''}{second}")
    if op == "==" and left.many and not (left.name and right.name):
        return clipped(f"{left.whole()} are{' not' * deny} exactly {right.whole()}")
    return clipped(_belongs(topic, left, right, deny))


def _counted(node: s.Expr) -> s.Expr | None:
    counts = isinstance(node, s.Call) and node.name.key == "count" and len(node.arguments) == 1
    return node.arguments[0].value if counts and isinstance(node, s.Call) else None


def _belongs(topic: Topic, left: Phrase, right: Phrase, deny: bool) -> str:
    is_ = "is not" if deny else "is"
    if left.form == "group" and left.name and right.many and not right.name:
        return f"{'no' if deny else 'some'} {left.bare()} stands on {right.some()}"
    if left.form == "area" and left.piece:
        return f"the top {topic.words.plain} in {left.name} {is_} {right.member()}"
    if left.many and not (left.form == "group" and left.name):
        return f"{'not ' * deny}every {left.bare()} is {right.member()}"
    if left.piece and not left.many:
        if right.piece and not right.many:
            return f"{left.name} {is_} the same as {right.name}"
        if right.name in right.before:
            return f"{left.name} {is_} {right.name}"
        stands = right.many and right.noun == "point" and right.form != "area"
        return f"{left.name} {is_} {'on ' * stands}{right.member()}"
    if left.noun in ("point", "square", "corner", "side"):
        if right.piece and right.form != "area":
            return f"{left.name} {'does not hold' if deny else 'holds'} {right.some()}"
        return f"{left.name} {is_} {right.member()}"
    return f"{left.name} {is_} {'on ' * (right.name == 'the board')}{right.choice()}"


def _flag(topic: Topic, node: s.Expr, deny: bool) -> str:
    """A name, field or call that is itself a condition."""
    is_ = "is not" if deny else "is"
    if isinstance(node, s.Attribute):
        node = s.Call(node.span, node.name, (s.Argument(node.span, None, node.value),))
    name = node if isinstance(node, s.Name) else node.name if isinstance(node, s.Call) else None
    arguments = node.arguments if isinstance(node, s.Call) else ()
    if name is None or name.key in topic.names:
        return f"{terms.value(topic, node)} is {'no' if deny else 'yes'}"
    if name.key in ("yes", "true", "no", "false"):
        return "anything goes" if deny == (name.key in ("no", "false")) else "nothing goes"
    if name.key == "was" and arguments:
        return f"before this move {claim(topic, arguments[0].value, deny, nested=True)}"
    if name.key in topic.words.attributes and arguments:
        return f"{terms.top(topic, terms.term(topic, arguments[0].value))} {is_} {spaced(name.key)}"
    resolved = topic.words.resolved
    found = resolved.callee(name) if arguments else resolved.declaration(name)
    if isinstance(found, s.Option):
        return f"the {spaced(name.key)} option is {'off' if deny else 'on'}"
    if isinstance(found, s.Def) and calls.has_template(found):
        words = calls.filled(topic, found.description, calls.arguments_of(topic, found, arguments))
        if deny and found.description.startswith("there is a "):
            return words.replace("there is a ", "there is no ", 1)
        return f"it is not so that {words}" if deny else words
    subjects = listed(terms.value(topic, argument.value) for argument in arguments)
    holds = f'"{spaced(name.key)}" {"does not hold" if deny else "holds"}'
    return f"{holds} for {subjects}" if subjects else holds
