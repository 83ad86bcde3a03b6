"""Conditions in English."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import amounts, calls, geometry, terms
from ruleboard.dsl.english.clauses import Saying, joined
from ruleboard.dsl.english.phrases import PLACES, Phrase
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import YOU, clipped, listed, quoted
from ruleboard.dsl.prose import indefinite, spaced

_DENIALS = ("is not", "not in", "!=")
_SEVERAL_CLAUSES = re.compile(r"\b(that|which|who|when|if|and|or|no|not|some|every|each)\b|^an? ")
_PREPOSITIONS = ("from", "to", "at", "over")


def claim(topic: Topic, node: s.Expr, deny: bool = False, nested: bool = False) -> str:
    """`nested` keeps it apart from any "and" or "or" around it."""
    return clause(topic, node, deny).said(depth=nested)


def clause(topic: Topic, node: s.Expr, deny: bool = False) -> Saying:
    match node:
        case s.Unary(op="not"):
            return clause(topic, node.operand, not deny)
        case s.Unary(op="some" | "no"):
            return _any_of(topic, node.operand, deny == (node.op == "no"))
        case s.Chain(ops=("and" | "or" as word, *_)):
            if deny:
                word = "or" if word == "and" else "and"
            return joined(word, [clause(topic, part, deny) for part in node.operands])
        case s.Compare():
            return _compare(topic, node, deny != (node.op in _DENIALS))
        case s.Quantifier():
            return _quantifier(topic, node, deny)
        case s.Can():
            who = terms.value(topic, node.player) if node.player else YOU
            return Saying(who, "can", offer(topic, node.offer), deny)
        case s.Conditional():
            then, otherwise = (claim(topic, n, deny, True) for n in (node.then, node.otherwise))
            test = claim(topic, node.condition)
            return Saying(clipped(f"({then} if {test}, and otherwise {otherwise})"))
    return _flag(topic, node, deny)


def offer(topic: Topic, call: s.Call) -> str:
    """An action with some of its choices fixed: `jump from the destination`."""
    action = topic.words.actions.get(call.name.key)
    keys = [choice.name.key for choice in action.choices] if action else []
    said = [topic.words.verb(call.name.key)]
    given = calls.given(topic, keys, call.arguments)
    if "piece" in keys and "at" not in keys:
        piece = given.pop("piece", None)
        sort = piece.as_group() if piece and piece.like else piece
        said.append(sort.some() if sort else indefinite(topic.words.plain))
    for key, fixed in given.items():
        if key in _PREPOSITIONS:
            word = "on" if key == "to" and "piece" in keys else key
            said.append(f"{word} {fixed.value()}")
        elif fixed.value().endswith(f" {spaced(key)}"):
            said.append(f"with {fixed.value()}")
        else:
            said.append(f"with {fixed.value()} as the {spaced(key)}")
    return clipped(" ".join(said))


def offers(topic: Topic, called: Sequence[s.Call]) -> str:
    return listed((offer(topic, call) for call in called), "or")


def _any_of(topic: Topic, node: s.Expr, any_: bool) -> Saying:
    match node:
        case s.Call(name=s.Name(key="in_line")):
            # Some point is in a line just when there is a line, which is how people say it.
            prelude, found = topic.words.book.prelude, topic.words.resolved.callee(node.name)
            if found is prelude["in_line"]:
                values = calls.arguments_of(topic, found, node.arguments)
                return _in_own_words(topic, prelude["has_line"].description, values, not any_)
        case s.Chain(ops=("&",), operands=(first, second)):
            point = terms.term(topic, first)
            if point.noun == "point" and not point.many:
                return _belongs(topic, point, terms.term(topic, second), not any_)
    return exists(terms.term(topic, node), any_)


def exists(found: Phrase, any_: bool) -> Saying:
    if found.form == "area" and found.piece:
        return Saying(found.name, "be", "empty", any_)
    if found.form == "either" and all(part.many for part in found.parts):
        return joined("or" if any_ else "and", [exists(part, any_) for part in found.parts])
    if not found.many and found.noun == "point":
        return Saying(found.name, "be", "on the board", not any_)
    return Saying("there", "be", indefinite(found.bare()) if any_ else f"no {found.bare()}")


def _quantifier(topic: Topic, node: s.Quantifier, deny: bool) -> Saying:
    every = node.word == "every" and not deny
    none = node.word != "every" and deny == (node.word == "some")
    inner, sources = topic, []
    for binder in node.binders:
        inner, source = terms.members(inner, binder, None)
        sources.append(source)
    body = clause(inner, node.body, node.word == "every" and deny)
    member = inner.names[node.binders[0].name.key].name
    if len(sources) == 1 and body.is_about(member) and not (every and body.parts):
        source = terms.labelled(sources[0], body.predicate())
        if every and body.deny:
            every, none, body = False, True, evolve(body, deny=False)
        if not body.deny and not body.parts and " that " not in source.bare():
            word = "every" if every else "no" if none else "some"
            return body.changed(subject=f"{word} {source.bare()}")
    if len(sources) == 1 and not every:
        return exists(terms.labelled(terms.fitting(sources[0], member, body), ""), not none)
    if every:
        over = listed(f"every {source.bare()}" for source in sources)
        return evolve(body, lead=clipped(f"for {over}, {body.lead}"))
    first, *others = (source.bare() for source in sources)
    over = listed([f"no {first}" if none else indefinite(first), *map(indefinite, others)])
    return Saying("there", "be", clipped(f"{over} where {body.after_where()}"))


def _compare(topic: Topic, node: s.Compare, deny: bool) -> Saying:
    op = "==" if node.op == "!=" else node.op
    if (before := argument_of(node.left, "was")) and isinstance(node.right, s.Numeral):
        now = s.Compare(node.span, "==" if node.op in _DENIALS else op, before, node.right)
        return _earlier(_compare(topic, now, deny))
    left, right = terms.term(topic, node.left), terms.term(topic, node.right)
    if right.name == "none" and not left.many:
        if left.noun == "player":
            return Saying(left.name, "be", "somebody" if deny else "nobody")
        return Saying(left.name, "be", "none", deny)
    sides = (left, right)
    numbers = any(side.noun == "number" and not side.many for side in sides) and all(
        not side.many or side is topic.words.constants["players"] for side in sides
    )
    if op in amounts.ORDER or numbers:
        return amounts.compared(topic, node, op if op in amounts.ORDER else "==", deny)
    if op == "==" and left.many and (left.form == "area" or not (left.name and right.name)):
        if (left.name, right.whole()) == ("the pool", "the kinds"):
            return Saying("the pool", "hold", f"every {topic.words.kind}", deny)
        rest = f"the same as {right.whole()}" + ", in any order" * (left.form == "either")
        return Saying(left.whole(), "be", rest, deny, several=left.form != "area")
    if left.name == topic.words.heading_of_move(topic.names):
        return Saying("the move", "go", geometry.heading(right), deny)
    if (left.name, right.name) == (YOU, "chance"):
        return Saying("chance", "be", "making the move", deny)
    return _belongs(topic, left, right, deny)


def argument_of(node: s.Expr, function: str) -> s.Expr | None:
    """What a function of one argument is given, if the node is a call of it."""
    if isinstance(node, s.Call) and node.name.key == function and len(node.arguments) == 1:
        return node.arguments[0].value
    return None


def _earlier(now: Saying) -> Saying:
    return evolve(now.changed(past=True), lead=f"before this move {now.lead}")


def _belongs(topic: Topic, left: Phrase, right: Phrase, deny: bool) -> Saying:
    if left.form == "group" and left.name and right.noun in PLACES and not right.name:
        return Saying(f"{'no' if deny else 'some'} {left.bare()}", "stand", f"on {right.some()}")
    if left.form == "area" and left.piece:
        return _of(f"the top {topic.words.plain} in {left.name}", right.having(True), deny)
    if left.many and not (left.form == "group" and left.name):
        spatial = left.piece or left.noun in PLACES
        said = right.having(left.piece) if spatial else Saying("", "be", right.member())
        if deny:
            return _of(f"some {left.bare()}", said, deny)
        return _of(f"every {left.bare()}", said, deny)
    if left.like and right.like:
        return Saying(left.like.partition(" as ")[2], "be", right.like, deny)
    if not left.many and left.piece:
        if right.piece and not right.many and not right.like:
            return Saying(left.name, "be", f"the same as {right.name}", deny)
        return _of(left.name, right.having(True), deny)
    if left.noun in PLACES and not left.many:
        # A step off the board leads to no point, and every test of that fails.
        unsure = deny and re.match(r"the point (one|\d+) ", left.name)
        subject = f"{left.name}, if there is one," if unsure else left.name
        return _of(subject, right.having(False), deny)
    if right.name == "the board":
        return Saying(left.name, "be", "on the board", deny)
    if right is topic.words.constants["players"]:
        return Saying(left.name, "be", "out" if deny else "still in")
    if not left.noun and right.piece and right.name in topic.words.kinds:
        return _of(left.name, right.having(True), deny)
    if left.noun == "option":
        values = right.parts or (right,)
        return Saying(left.name, "be", listed((quoted(v.value()) for v in values), "or"), deny)
    if left.noun == "action" and right.noun == "action" and " " in right.name:
        return Saying(left.name, "be", f"the same as {right.name}", deny)
    words = right.choice()
    if left.noun == "player":
        words = re.sub(r"\bnone\b", "nobody", words)
    return Saying(left.name, "be", words, deny)


def _of(subject: str, said: Saying, deny: bool) -> Saying:
    if not said.parts:
        return evolve(said, subject=subject, deny=deny)
    parts = [_of(subject, part, deny) for part in said.parts]
    whole = joined("and" if deny else "or", parts)
    if subject.startswith(("every ", "some ")):
        # Said apart, each part would have a quantifier of its own, which means something else.
        return Saying(f"{subject} {whole.predicate(depth=1)}")
    return whole


def _flag(topic: Topic, node: s.Expr, deny: bool) -> Saying:
    """A name, field or call that is itself a condition."""
    arguments: Sequence[s.Argument] = ()
    name = node if isinstance(node, s.Name) else None
    if isinstance(node, s.Attribute):
        name, arguments = node.name, (s.Argument(node.span, None, node.value),)
    elif isinstance(node, s.Call):
        name, arguments = node.name, node.arguments
    elif isinstance(node, s.Index) and isinstance(node.value, s.Name):
        name, arguments = node.value, [s.Argument(key.span, None, key) for key in node.keys]
    if name is None or name.key in topic.names:
        return Saying(terms.value(topic, node), "be", "false" if deny else "true")
    if name.key in ("yes", "true", "no", "false"):
        always = deny == (name.key in ("no", "false"))
        return Saying("the position", "be", "any position at all" if always else "impossible")
    if name.key == "was" and arguments:
        return _earlier(clause(topic, arguments[0].value, deny))
    if name.key in topic.words.attributes and arguments:
        holder = terms.top(topic, terms.term(topic, arguments[0].value))
        return Saying(holder, "be", spaced(name.key), deny)
    resolved = topic.words.resolved
    found = resolved.callee(name) if arguments else resolved.declaration(name)
    if isinstance(found, s.Option):
        return Saying(f"the {quoted(name.key)} option", "be", "off" if deny else "on")
    if found is not None and calls.has_template(found):
        values = calls.arguments_of(topic, found, arguments)
        return _in_own_words(topic, found.description, values, deny)
    subjects = listed(terms.value(topic, argument.value) for argument in arguments)
    return Saying(quoted(name.key), "be", f"true of {subjects}" if subjects else "true", deny)


def _in_own_words(topic: Topic, template: str, values: Mapping[str, Phrase], deny: bool) -> Saying:
    """An author's sentence is taken apart, to deny or demand it, only where its verb is sure."""
    words, phrase = calls.filled(topic, template, values), template.partition(";")[0]
    if there := re.fullmatch(r"there is an? (.*)", words):
        return Saying("there", "be", f"no {there[1]}" if deny else words.removeprefix("there is "))
    parts = re.split(r" (is|has(?= an? )) ", phrase)
    complete = all(f"{{{key}}}" in phrase for key in values)
    if len(parts) == 3 and complete and not _SEVERAL_CLAUSES.search(phrase):
        subject, rest = (
            calls.filled(topic, part, {k: v for k, v in values.items() if f"{{{k}}}" in part})
            for part in parts[::2]
        )
        return Saying(subject, "be" if parts[1] == "is" else "have", rest, deny)
    return Saying(f"it is not true that {words}" if deny else words)
