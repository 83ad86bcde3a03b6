"""What the name under the cursor refers to."""

from __future__ import annotations

from collections.abc import Iterator

from attrs import frozen

from ruleboard.dsl import lower
from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Span
from ruleboard.dsl.parse import parse
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.dsl.syntax.locals import local_names

Place = tuple[int, int]

_OFFERING = (s.Then, s.Ask, s.Can)


@frozen
class Target:
    span: Span
    """Where it is declared."""
    declaration: s.Declaration | None
    """What to read back. There is none for a local name."""
    book: Rulebook


def _covers(node: s.Node, place: Place) -> bool:
    span = node.span
    return (span.line, span.column) <= place <= (span.end_line, span.end_column)


def nesting(book: Rulebook, place: Place) -> list[s.Node]:
    """The nodes around a place in the file itself, from the declaration inward."""
    around = [node for node in parse(book.source).declarations if _covers(node, place)]
    return [node for node in s.walk(*around[:1]) if _covers(node, place)]


def values(book: Rulebook) -> Iterator[tuple[s.Name, s.Declaration]]:
    """Each name that can stand in an expression, the game's own before the prelude's."""
    for node in (*book.declarations, *book.prelude.values()):
        match node:
            case s.Enum():
                yield from ((name, node) for name in (node.name, *(i.name for i in node.items)))
            case s.Named() if not isinstance(node, s.Action):
                yield node.name, node
            case s.Kinds():
                yield from ((n, node) for n in (*node.names, *(a.name for a in node.attributes)))
            case s.Players():
                yield from ((seat.name, node) for seat in node.seats)
            case s.Board():
                yield from ((part.name, part) for part in node.parts if isinstance(part, s.Region))
                yield from [(node.name, node)] if node.name else []


def resolve(book: Rulebook, around: list[s.Node]) -> Target | None:
    """What the innermost of some nested nodes names."""
    if len(around) < 2 or not isinstance(name := around[-1], (s.Name, s.Text)):
        return None
    parent = around[-2]
    if isinstance(parent, s.Header) and book.parent:
        notes = (d for d in book.parent.declarations if isinstance(d, s.Note) and d.word == "about")
        return Target(Span(book.parent.source, 1, 1, 1, 1), next(notes, None), book.parent)
    if isinstance(parent, s.Use) and name is parent.library:
        return _library(book, name)
    if isinstance(name, s.Text):
        return None
    return next(_candidates(book, around, name), None)


def _library(book: Rulebook, name: s.Name | s.Text) -> Target | None:
    stem = (name.key if isinstance(name, s.Name) else name.value).rpartition("/")[2]
    for source in book.libraries:
        if source.name.replace("\\", "/").rpartition("/")[2] in (stem, f"{stem}.game"):
            return Target(Span(source, 1, 1, 1, 1), None, book)
    return None


def _candidates(book: Rulebook, around: list[s.Node], name: s.Name) -> Iterator[Target]:
    """Everything of that name, with first the sort of thing that belongs where it stands."""
    parent, key = around[-2], name.key
    its_name = getattr(parent, "name", None) is name
    as_action = [Target(a.name.span, a, book) for a in book.actions.values() if a.name.key == key]
    replaced = isinstance(parent, s.Drop) or (its_name and getattr(parent, "replaces", False))
    home = book.parent if replaced and book.parent else book
    rule = home.rules.get(key)
    as_rule = [Target(rule.name.span, rule, home)] if rule and rule.name else []
    if isinstance(parent, (s.Drop, s.Overlap)) or getattr(parent, "by", None) is name:
        yield from as_rule
    elif isinstance(parent, s.Rule) and its_name:
        own = Target(name.span, parent, book)
        yield from (Target(found.span, parent, book) for found in [*as_rule, own])
    offered = its_name and len(around) > 2 and isinstance(around[-3], _OFFERING)
    if offered or isinstance(parent, (s.Rule, s.Action, s.Use, s.Last, s.Since, s.Times)):
        yield from as_action
    if not (its_name and isinstance(parent, s.Call)):
        bound = _locals(book, around[0], name)
        yield from (Target(n.span, None, book) for n in bound if n.key == key)
    if isinstance(meant := lower.resolve(book).meant.get(name), s.Named):
        yield Target(meant.name.span, meant, book)
    yield from (Target(n.span, node, home) for n, node in values(home) if n.key == key)
    yield from as_action


def _locals(book: Rulebook, root: s.Node, name: s.Name) -> Iterator[s.Name]:
    """Where the declaration around a name binds it, or else the choices of a rule's actions."""
    if binder := local_names(root).get(name):
        yield binder
    about = {action.key for action in root.actions} if isinstance(root, s.Rule) else set()
    for action in book.actions.values():
        yield from action.names if about & {action.name.key, "any"} else ()
