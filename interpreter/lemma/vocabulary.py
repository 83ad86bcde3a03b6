"""The words that a rule can use at this table."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.types import Enum
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.lower.actions import names_of
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.interpreter.lemma.book import PLACE, Book
from ruleboard.interpreter.lemma.splicing import flat

_SEATING = {"players", "seats", "seat", "opponent", "following", "facing", "number", "advance"}
_SEATING |= {"forward", "backward", "sideways", "far_row", "home_row"}
_FORMS = {
    "may ACTION when ...": "permits those moves, and introduces the action",
    "never ACTION when ...": "forbids them",
    "ACTION only when ...": "forbids all others",
    "must ACTION when ...": "whoever can make such a move has to",
    "always ...": "forbids any move after which this would be false",
    "after ACTION when ...: EFFECT": "something happens with the move",
    "win when ...": "checked after each turn; also 'lose when' and 'draw when'",
    "may NAME(at in ...): EFFECT": "an action of your own",
    "def NAME = ...": "names a set or a condition, and costs no turn",
}
_CONDITIONS = {
    "piece is red": "a disk's colour, which is never a new element",
    "to in SET": "where a move goes; also 'not in'",
    "some SET, no SET": "whether a set has any points",
    "count(SET) >= 3": "also <, <=, >, ==",
    "height(to) > 1": "how many disks are stacked there",
    "direction(from, to) in diagonal": "also orthogonal, horizontal, vertical, north and so on",
    "distance(from, to) == 2": "how many steps apart",
    "and, or, not": "join conditions, as &, | and - join sets",
}
_SETS = {"board": "every point", "occupied": "the points with a disk", "{a5, e9}": "those points"}
_USEFUL = "empty mine theirs neighbours row column at_distance between reach mirror rotate"
_USEFUL += " in_line has_line flanked"
_EFFECTS = {
    "put(red, SET)": "from the pool",
    "remove(SET)": "back to the pool",
    "move(from, to)": "the top disk; move_stack(from, to) takes them all",
    "move(SET, by: rotate)": "all at once; also by a direction",
    "then ACTION": "another move this turn; 'then may ACTION' leaves the choice",
}
_PAST = {
    "last place.to": "a choice in the latest move of that action",
    "last.to, last.action": "likewise in the latest move of any kind",
    "my last.to": "in the mover's own latest move",
    "ever(SET)": "the points that have ever been in a set",
    "turns since remove": "also since any action",
}


def _declared(book: Book) -> dict[str, s.Named]:
    """The prelude's undescribed definitions are only steps in others, and so are left out."""
    standard = {key: found for key, found in book.rulebook.prelude.items() if found.description}
    named = (d for d in book.rulebook.declarations if isinstance(d, s.Named))
    return standard | {d.name.key: d for d in named if not isinstance(d, s.Action)}


def colours(book: Book) -> list[str]:
    return [kind.name for kind in book.kit.pieces.kinds]


def attributes(book: Book) -> list[str]:
    """The named values that a disk's attributes take, such as `up`."""
    types = [field.type for field in book.kit.pieces.fields[2:]]
    return [label for type_ in types if isinstance(type_, Enum) for label in type_.labels]


def points(book: Book) -> list[str]:
    board = book.kit.board
    return list(board.names.values()) if isinstance(board, FixedBoard) else []


def seats(book: Book) -> set[str]:
    """The equipment's names for the players, whether or not anyone sits there."""
    listed = (d for d in book.equipment.declarations if isinstance(d, s.Players))
    return {seat.name.key for players in listed for seat in players.seats}


def values(book: Book) -> set[str]:
    """The names that mean something on their own."""
    declared = _declared(book).items()
    plain = {key for key, found in declared if not getattr(found, "parameters", ())}
    given = resolve(book.equipment).given.keys() - {"active"}
    own = [*colours(book), *attributes(book), *points(book), *book.kit.regions]
    return {*given, "action", *plain, *own, *seats(book)}


def taken(book: Book) -> set[str]:
    """Every name that means something, which a definition therefore cannot have."""
    choices = {name for action in book.actions.values() for name in names_of(action)}
    fields = {field.name for field in book.kit.pieces.fields}
    called = {part.name.key for part in s.walk(*book.rules) if isinstance(part, s.Call)}
    steps = called & book.rulebook.prelude.keys()
    built_in = (key for key, entry in BUILTINS.items() if entry.needs is None)
    return {*values(book), *_declared(book), *built_in, *book.actions, *choices, *fields, *steps}


def seating(book: Book) -> set[str]:
    """The names that tell one player from another, unless the equipment has taken them over."""
    own = {d.name.key for d in book.equipment.declarations if isinstance(d, s.Named)}
    return _SEATING - (own - {"players"}) - book.kit.regions.keys()


def usable(book: Book) -> list[str]:
    """The names that a rule may use: the commonest first, and the points last."""
    common = [*book.kit.regions, *colours(book), "occupied", *_USEFUL.split()]
    rest = taken(book) - seating(book) - {*seats(book), *points(book), "chance", "piles"}
    return list(dict.fromkeys([*common, *sorted(rest), *sorted(points(book))]))


def _signature(found: s.Named) -> str:
    names = [p.name.key for p in getattr(found, "parameters", ()) if p.default is None]
    names += [choice.name.key for choice in getattr(found, "choices", ())]
    return f"{found.name.key}({', '.join(names)})" if names else found.name.key


def _meaning(found: s.Named) -> str:
    return found.description.replace("{", "").replace("}", "") or flat(found.span.text)


def glossary(book: Book) -> dict[str, dict[str, str]]:
    """What can be said, by group: each word or phrase with its meaning."""
    actions = {}
    for name, action in book.actions.items():
        extra = "".join(f", with '{let}'" for let in names_of(action)[len(action.choices) :])
        waiting = "" if name in (PLACE, *book.introduced) else " Not yet introduced."
        actions[_signature(action) + extra] = _meaning(action) + waiting
    declared = _declared(book)
    own = [d for d in book.rulebook.declarations if isinstance(d, s.Def | s.Region)]
    doing = [d for d in own if isinstance(getattr(d, "body", None), tuple)]
    named = [*(declared[key] for key in _USEFUL.split()), *(d for d in own if d not in doing)]
    sets = {
        ", ".join(book.kit.regions): "parts of the board",
        ", ".join([*colours(book), *attributes(book)]): "the points whose top disk is so",
    }
    sets.pop("", None)
    return {
        "rules": dict(_FORMS),
        "actions": actions,
        "conditions": dict(_CONDITIONS),
        "sets": sets | _SETS | {_signature(d): _meaning(d) for d in named},
        "effects": _EFFECTS | {_signature(d): _meaning(d) for d in doing},
        "past": dict(_PAST),
    }
