"""A move in English: the verb, with whatever a rule says about its choices woven in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import geometry, phrases
from ruleboard.dsl.english.phrases import OTHER_THAN, Phrase, area, group, thing
from ruleboard.dsl.english.terms import term
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import ORDINALS, is_participle, listed
from ruleboard.dsl.prose import indefinite, spaced
from ruleboard.dsl.syntax.locals import children

ROLES = {
    "from": ("the starting point", ""),
    "to": ("the destination", ""),
    "over": ("the point jumped over", "the {} jumped over"),
    "at": ("the chosen point", "the chosen {}"),
}
"""The customary names of choices: how to say the point, and the piece on it."""
_ORDER = ("piece", "at", "way", "from", "over", "to")
_THAT_POINT = "that point"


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
            sort = term(topic, part.source if isinstance(part, s.Binder) else part.value)
            if sort.noun == "placing":
                meaning = area(f"the {spaced(key)}")
            elif key in ROLES and (sort.noun != "pile" or len(actions) > 1):
                name, top = ROLES[key]
                meaning = thing(name, "point", top=top.format(plain))
            elif key == "piece":
                meaning = topic.words.sample(f"the new {plain}")
            elif key in ROLES or len(key) <= 2:
                name = f"the chosen {sort.noun}" if key in ROLES else f"{sort.noun} {key.upper()}"
                meaning = thing(name.strip(), sort.noun, sort.piece)
            elif key in ORDINALS and part in action.choices and sort.piece and not sort.loose:
                # The piece may be moved away, and then the name still stands for its point.
                meaning = thing(f"the {ORDINALS[key]} point", "point")
            elif sort.noun and (key in ORDINALS or (sort.piece and is_participle(key))):
                name = f"the {ORDINALS.get(key, spaced(key))} {sort.noun}"
                meaning = thing(name, sort.noun, sort.piece)
            else:
                meaning = thing(f"the {spaced(key)}", sort.noun, sort.piece)
            topic = topic.bind(key, meaning)
    return topic


def conjuncts(node: s.Expr | None) -> Iterator[s.Expr]:
    if isinstance(node, s.Chain) and node.ops[0] == "and":
        for part in node.operands:
            yield from conjuncts(part)
    elif node is not None:
        yield node


def mentioned(*nodes: s.Node) -> set[str]:
    """The names that are used under these nodes. The `to` of `last.to` is none."""
    found, waiting = set(), list(nodes)
    while waiting:
        node = waiting.pop()
        if isinstance(node, s.Name):
            found.add(node.key)
        waiting += children(node)
    return found


@frozen
class MovePhrase:
    verbs: tuple[str, ...]
    lead: str
    """The object of the verb when the rule does not narrow it: `a disk`."""
    details: tuple[str, ...]
    rest: tuple[s.Expr, ...]
    """The parts of the condition that could not be woven in."""
    topic: Topic
    """The one in which to say whatever follows these words."""

    def words(self, only: bool = False) -> str:
        parts = [listed(self.verbs, "or"), self.lead, "only" * only, *self.details]
        return " ".join(filter(None, parts))


def move(topic: Topic, rule: s.Rule, weave: bool = True) -> MovePhrase:
    actions = actions_of(topic, rule)
    verbs = tuple(
        "make a move" if n.key == "any" else topic.words.verb(n.key) for n in rule.actions
    )
    several = verbs == ("make a move",) or len({_shape(action) for action in actions}) != 1
    keys = () if several else _shape(actions[0])
    sources = {} if several else {c.name.key: term(topic, c.source) for c in actions[0].choices}
    pieces = {key for key, source in sources.items() if source.piece} | {"piece"}
    narrowed: dict[str, Phrase] = {}
    rest = []
    for part in conjuncts(rule.condition):
        key, found = _narrowing(topic, part, narrowed, pieces) if weave else ("", None)
        # Once the move is made, the pieces on its points are no longer those that it found there.
        stale = rule.form.startswith("after") and key in ROLES and _changes(part, topic)
        if found is None or stale or (several and key in ("piece", "at")):
            rest.append(part)
        else:
            narrowed[key] = found
    covers = "piece" in keys and "to" in keys and sources["to"].piece
    later = mentioned(*rest, *rule.body, *filter(None, [rule.goal]))
    if keys == ("piece", "to") and not covers and "to" in later and not rule.defines:
        # With one point in the move, it can be named once and then be "that point".
        only_this = "to" not in narrowed
        narrowed.setdefault("to", group("point"))
        if only_this or not narrowed["to"].after:
            topic = topic.bind("to", thing(_THAT_POINT, "point"))
    details = [
        _detail(key, narrowed.pop(key), keys, covers, key in pieces)
        for key in (("to", "piece") if covers else ("at", "piece") if "at" in keys else ()) + _ORDER
        if key in narrowed
    ]
    object_ = "to" if covers else "at" if "at" in keys else "piece"
    needs_object = "piece" in keys or ("at" in keys and sources["at"].piece)
    has_object = any(key == object_ and not text.startswith("at ") for key, text in details)
    lead = indefinite(topic.words.plain) if needs_object and not has_object else ""
    return MovePhrase(verbs, lead, tuple(text for _, text in details), tuple(rest), topic)


def _shape(action: s.Action) -> tuple[str, ...]:
    return tuple(choice.name.key for choice in action.choices)


def _changes(node: s.Expr, topic: Topic) -> bool:
    """Whether a test may depend on where the pieces are. Only plain regions surely do not."""
    return any(
        not isinstance(topic.words.resolved.declaration(name), s.Region)
        and not name.key[-1].isdigit()
        and name.key not in ROLES
        for name in s.walk(node)
        if isinstance(name, s.Name)
    )


def _narrowing(
    topic: Topic, node: s.Expr, earlier: dict[str, Phrase], pieces: set[str]
) -> tuple[str, Phrase | None]:
    """For `to in corners`, the choice and all that is now known of it.

    The set must speak of no choice itself, since the sentence has not named them yet.
    """
    if not (isinstance(node, s.Compare) and node.op in ("is", "in", "is not", "not in")):
        return "", None
    deny, plain = node.op in ("is not", "not in"), topic.words.plain
    key = node.left.key if isinstance(node.left, s.Name) else ""
    if mentioned(node.right) & {*topic.names, "none"}:
        return "", None
    found = term(topic, node.right)
    if term(topic, node.left).name == topic.words.heading_of_move(topic.names):
        return "way", None if deny or "way" in earlier else found
    if key not in ("piece", *ROLES) or key not in topic.names:
        return "", None
    if found.like or found.noun == "player":
        found = found.as_group()
    if key == "piece" and not found.piece:
        return "", None
    known = earlier.get(key)
    if deny:
        # A point that is not red may be empty, so only a choice of a piece is "a disk that is not".
        whole = known or (group(plain, piece=True) if key in pieces and found.piece else None)
        if whole is None and found.piece:
            return "", None
        return key, phrases.without(whole or group("point"), found)
    return key, phrases.both(known, found, plain) if known else found


def _detail(
    key: str, found: Phrase, keys: tuple[str, ...], covers: bool, holds: bool
) -> tuple[str, str]:
    if key == "way":
        return key, geometry.heading(found)
    if key == "at" and holds and not found.piece:
        # The rule says where the piece stands, so the verb still wants its object.
        where = found.having(of_piece=True)
        if where.verb == "be" and not where.deny:
            return "where", "on a point " * where.rest.startswith(OTHER_THAN) + where.rest
    word = {
        "piece": "with" if covers else "for" if "at" in keys else "",
        "at": "" if found.piece else "at",
        "from": "with" if found.piece else "from",
        "over": "over",
        "to": "" if covers else "onto" if found.piece else "to",
    }[key]
    if key == "to" and not found.piece and keys and "from" not in keys:
        where = found.having(of_piece=True)
        # "A disk other than the centre" would be about the disk, so that needs its "on a point".
        placed = where.verb == "be" and not where.deny and not where.rest.startswith(OTHER_THAN)
        if placed and not covers and (found.after or found.form != "group"):
            return key, where.rest
        word = "at" if covers else "on"
    if found.form == "either" and found.piece and found.as_group().before:
        found = found.as_group()
    return key, f"{word} {found.some()}".strip()
