"""What a rule means without saying it, and a reader would get wrong: each is one more sentence."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import moves, terms
from ruleboard.dsl.english.conditions import argument_of
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import listed
from ruleboard.dsl.prose import plural
from ruleboard.dsl.syntax.locals import children


def caveats(topic: Topic, rule: s.Rule) -> Iterator[str]:
    if topic.words.stacks and any(_skips_the_buried(topic, part) for part in children(rule)):
        yield f"Buried {plural(topic.words.plain)} do not count."
    if _may_repeat(rule) and not surely_repeats(rule):
        yield "This repeats whenever the further move fits the rule too."
    if [name.key for name in rule.actions] == ["any"]:
        named = moves.mentioned(*children(rule))
        every = topic.words.actions.values()
        left_out = [a for a in every if not named & {name.key for name in a.names}]
        roles = [moves.ROLES[key][0] for key in moves.ROLES if key in named]
        if rule.form == "only" and roles and left_out:
            lacking = listed((role.removeprefix("the ") for role in roles), "or")
            yield f"A move with no {lacking} is not affected."


def _skips_the_buried(topic: Topic, node: s.Node) -> bool:
    """Whether it looks for pieces on the board, which finds only the top one of each stack."""
    if isinstance(node, s.Call) and node.name.key in ("pieces", "put"):
        return False
    if isinstance(node, s.Assign | s.Then | s.Last | s.GameEnd | s.Can | s.Index):
        return False
    if isinstance(node, s.Expr) and (counted := argument_of(node, "count")):
        found = terms.term(topic, counted)
        return found.piece and not found.loose
    if isinstance(node, s.Name | s.Owned):
        found = terms.term(topic, node)
        return bool(found.like or (found.piece and found.many and (found.before or found.after)))
    parts = list(children(node))
    if isinstance(node, s.Chain) and node.ops[0] == "&" and terms.term(topic, node).loose:
        return False
    # "The disk that moves is red" already speaks of one piece, which is on top.
    if isinstance(node, s.Compare):
        parts = [part for part in parts if not _is_a_sort(part)] + [
            part for part in parts[:1] if _is_a_sort(part) and terms.term(topic, node.left).many
        ]
    if isinstance(node, s.Action):
        parts = [p for p in parts if not (isinstance(p, s.Binder) and _is_a_sort(p.source))]
    return any(_skips_the_buried(topic, part) for part in parts)


def _is_a_sort(node: s.Node) -> bool:
    if isinstance(node, s.Listed | s.Chain):
        return all(map(_is_a_sort, children(node)))
    return isinstance(node, s.Name | s.Owned)


def _may_repeat(rule: s.Rule) -> bool:
    """Whether the rule asks for a move that sets the same rule off."""
    keys = {name.key for name in rule.actions}
    asked = {
        offer.name.key
        for node in s.walk(*rule.body)
        if isinstance(node, s.Then)
        for offer in node.offers
    }
    counts = rule.condition and any(isinstance(n, s.Times) for n in s.walk(rule.condition))
    return rule.form == "after" and not counts and bool(asked if "any" in keys else asked & keys)


def surely_repeats(rule: s.Rule) -> bool:
    """Whether it does so whatever the move was, and does nothing else."""
    match rule.body:
        case (s.Then(player=None, mode="plain" | "may") as then,) if rule.condition is None:
            keys = {name.key for name in rule.actions}
            return _may_repeat(rule) and {offer.name.key for offer in then.offers} <= keys
    return False
