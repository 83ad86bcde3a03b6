"""A move in English: the verb, with whatever a rule says about its choices woven in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english.phrases import Phrase, group, thing
from ruleboard.dsl.english.terms import term
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import listed, spaced, with_s

_ROLES = {
    "from": ("the starting point", ""),
    "to": ("the destination", ""),
    "over": ("the point passed over", "the {} passed over"),
    "at": ("the chosen point", "the chosen {}"),
}
"""The customary names of choices: how to say the point, and the piece on it."""
_ORDER = ("piece", "at", "from", "over", "to")


def actions_of(topic: Topic, rule: s.Rule) -> list[s.Action]:
    known = topic.words.actions
    if rule.defines:
        return [rule.defines]
    if [name.key for name in rule.actions] == ["any"]:
        return list(known.values())
    return [known[name.key] for name in rule.actions if name.key in known]


def enter(topic: Topic, actions: Sequence[s.Action]) -> Topic:
    """The topic in which the choices of these actions are known."""
    plain = topic.words.plain
    for action in actions:
        for part in (*action.choices, *action.body):
            if not isinstance(part, (s.Binder, s.Let)):
                break
            key = part.name.key
            if key in _ROLES:
                name, top = _ROLES[key]
                meaning = thing(name, "point", top=top.format(plain))
            elif key == "piece":
                meaning = thing(f"the new {plain}", plain, piece=True)
            else:
                sort = term(topic, part.source if isinstance(part, s.Binder) else part.value)
                meaning = thing(f"the {spaced(key)}", sort.noun, sort.piece)
            topic = topic.bind(key, meaning)
    return topic


def conjuncts(node: s.Expr | None) -> Iterator[s.Expr]:
    if isinstance(node, s.Chain) and node.ops[0] == "and":
        for part in node.operands:
            yield from conjuncts(part)
    elif node is not None:
        yield node


@frozen
class MovePhrase:
    verbs: tuple[str, ...]
    lead: str
    """The object of the verb when the rule does not narrow it: `a disk`."""
    details: tuple[str, ...]
    rest: tuple[s.Expr, ...]
    """The parts of the condition that could not be woven in."""

    def words(self, third_person: bool = False, only: bool = False) -> str:
        verbs = [_conjugated(verb) if third_person else verb for verb in self.verbs]
        return " ".join(
            filter(None, [listed(verbs, "or"), self.lead, "only" * only, *self.details])
        )


def _conjugated(verb: str) -> str:
    first, space, rest = verb.partition(" ")
    return f"{with_s(first)}{space}{rest}"


def move(topic: Topic, rule: s.Rule, condition: s.Expr | None) -> MovePhrase:
    actions = actions_of(topic, rule)
    verbs = tuple("make a move" if name.key == "any" else spaced(name.key) for name in rule.actions)
    several = verbs == ("make a move",) or len({_shape(action) for action in actions}) != 1
    narrowed: dict[str, Phrase] = {}
    rest = []
    for part in conjuncts(condition):
        key, found = _narrowing(topic, part)
        # Once the move is made, the pieces on its points are no longer those that it found there.
        stale = (
            rule.form.startswith("after") and key in ("from", "to", "at") and _changes(part, topic)
        )
        if found is None or stale or key in narrowed or (several and key in ("piece", "at")):
            rest.append(part)
        else:
            narrowed[key] = found
    keys = () if several else _shape(actions[0])
    covers = "piece" in keys and any(
        choice.name.key == "to" and term(topic, choice.source).piece
        for choice in actions[0].choices
    )
    details = [
        _detail(key, narrowed.pop(key), keys, covers)
        for key in (("to", "piece") if covers else ("at", "piece") if "at" in keys else ()) + _ORDER
        if key in narrowed
    ]
    object_ = "to" if covers else "at" if "at" in keys else "piece"
    needs_object = "piece" in keys or (
        "at" in keys and term(topic, actions[0].choices[keys.index("at")].source).piece
    )
    has_object = any(key == object_ and not text.startswith("at ") for key, text in details)
    lead = group(topic.words.plain).some() if needs_object and not has_object else ""
    return MovePhrase(verbs, lead, tuple(text for _, text in details), tuple(rest))


def _shape(action: s.Action) -> tuple[str, ...]:
    return tuple(choice.name.key for choice in action.choices)


def _changes(node: s.Expr, topic: Topic) -> bool:
    """Whether a test may depend on where the pieces are. Only plain regions surely do not."""
    assert isinstance(node, s.Compare)
    return any(
        not isinstance(topic.words.resolved.declaration(name), s.Region)
        and not name.key[-1].isdigit()
        for name in s.walk(node.right)
        if isinstance(name, s.Name)
    )


def _narrowing(topic: Topic, node: s.Expr) -> tuple[str, Phrase | None]:
    """For `to in corners`, the choice and the set, if the set speaks of no choice itself."""
    if not (isinstance(node, s.Compare) and node.op in ("is", "in")):
        return "", None
    key = node.left.key if isinstance(node.left, s.Name) else ""
    names = {part.key for part in s.walk(node.right) if isinstance(part, s.Name)}
    if key not in _ORDER or key not in topic.names or names & {*topic.names, "none"}:
        return "", None
    found = term(topic, node.right)
    return key, found if found.piece or key != "piece" else None


def _detail(key: str, found: Phrase, keys: tuple[str, ...], covers: bool) -> tuple[str, str]:
    if found.form == "one" and found.piece:
        found = found.as_group()
    if key == "to" and found.piece and not covers:
        found = group("point").narrowed(f"holding {found.some()}")
    word = {
        "piece": "with" if covers else "for" if "at" in keys else "",
        "at": "" if found.piece else "at",
        "from": "with" if found.piece else "from",
        "over": "over",
        "to": ("" if found.piece else "at")
        if covers
        else "on"
        if keys and "from" not in keys
        else "to",
    }[key]
    return key, f"{word} {found.some()}".strip()
