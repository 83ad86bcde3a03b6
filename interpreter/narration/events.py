"""The engine's own account of pieces and variables, for a file that has no words for them.

It is all in the past tense, which is the same for "White" as for a player with a plural name.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.pieces import REVEALED
from ruleboard.dsl.core.types import POINT, SetOf, members
from ruleboard.dsl.prose import capital, indefinite, listing, plural
from ruleboard.interpreter.engine.backs import UNSEEN
from ruleboard.interpreter.engine.closures.effects import Assigned
from ruleboard.interpreter.engine.naming import (
    in_words,
    piece_words,
    pile_name,
    plain,
    possessive,
    short_listing,
)
from ruleboard.interpreter.engine.parts import piece_of
from ruleboard.interpreter.engine.stock import Carried, Changed

Event = Carried | Changed
_MOST_CLAUSES = 6
_MOST_ENTRIES = 4


def is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith(("ss", "us"))


def be(*names: str) -> str:
    return "are" if len(names) > 1 or is_plural(names[0]) else "is"


def done_by(core: Game, events: Sequence[Event], actor: str) -> str:
    """`White moved a disk from b2 to c3 and took Black's disk on c4`."""
    return f"{actor} {_clauses(core, events, actor)}"


def done(core: Game, events: Sequence[Event]) -> str:
    """`Black's disk on c4 was taken`."""
    return capital(_clauses(core, events, ""))


def _clauses(core: Game, events: Sequence[Event], actor: str) -> str:
    alike: dict[object, list[Event]] = {}
    for event in _rejoined(events):
        alike.setdefault(_likeness(event), []).append(event)
    clauses = [_clause(core, group, actor) for group in alike.values()]
    if len(clauses) > _MOST_CLAUSES:
        more = sum(map(len, list(alike.values())[_MOST_CLAUSES - 1 :]))
        rest = f"made {more} more changes" if actor else f"there were {more} more changes"
        clauses[_MOST_CLAUSES - 1 :] = [rest]
    return listing(clauses)


def _rejoined(events: Sequence[Event]) -> list[Event]:
    """A piece that is removed, and then put on another point, is seen to move there."""
    told = list(events)
    carried = [event for event in events if isinstance(event, Carried) and event.piece >= 0]
    counts = Counter(event.piece for event in carried)
    lifted: dict[int, Carried] = {}
    for event in (one for one in carried if counts[one.piece] == 2):
        first = lifted.setdefault(event.piece, event)
        if first.target is None and event.source is None and first.source != event.target:
            told[told.index(first)] = first._replace(target=event.target)
            told.remove(event)
    return told


def _likeness(event: Event) -> object:
    """Events that differ only in their points are told together."""

    def kind(site: int | None) -> int | None:
        return site if site is None else min(site, 0)

    if isinstance(event, Changed):
        return "changed", kind(event.site), event.old, event.new
    return event.piece, kind(event.source), kind(event.target)


def _pieces(core: Game, piece: int, count: int, actor: str) -> str:
    owner, kind, marks = piece_words(core, piece)
    if owner and owner != actor:
        whose = possessive(owner)
        return f"{whose} {marks}{kind}" if count == 1 else f"{count} of {whose} {plural(kind)}"
    many = f"{count} of the" if (marks + kind)[:1].isdigit() else count  # Never "2 5 cards".
    return indefinite(marks + kind) if count == 1 else f"{many} {marks}{plural(kind)}"


def _places(core: Game, sites: Iterable[int | None]) -> str:
    unique = dict.fromkeys(site for site in sites if site is not None)
    return short_listing([core.board.name(s) if s >= 0 else pile_name(core, ~s) for s in unique])


def _at(core: Game, sites: Sequence[int | None]) -> str:
    return f"{'on' if (sites[0] or 0) >= 0 else 'in'} {_places(core, sites)}"


def _clause(core: Game, group: Sequence[Event], actor: str) -> str:
    first, count = group[0], len(group)
    was = "was" if count == 1 else "were"
    if isinstance(first, Changed):
        where = _at(core, [event[0] for event in group])
        old, new = (_pieces(core, piece, count, actor) for piece in first[1:])
        shown = [piece_of(core, piece).attributes.get(REVEALED) is True for piece in first[1:]]
        if first.old < 0 <= first.new or shown == [False, True]:
            return f"revealed {new} {where}" if actor else f"{new} {where} {was} revealed"
        if first.new < 0 or shown == [True, False]:
            return f"turned over {old} {where}" if actor else f"{old} {where} {was} turned over"
        if count > 1:
            owner, kind, marks = piece_words(core, first.new)
            new = f"{possessive(owner)} " * bool(owner) + marks + plural(kind)
        return f"turned {old} {where} into {new}" if actor else f"{old} {where} became {new}"
    what = _pieces(core, first.piece, count, actor)
    sources, targets = ([event[end] for event in group] for end in (1, 2))
    if first.source is None:
        where = _at(core, targets)
        return f"placed {what} {where}" if actor else f"{what} {was} placed {where}"
    if first.target is None:
        where = _at(core, sources)
        return f"took {what} {where}" if actor else f"{what} {where} {was} taken"
    way = f"from {_places(core, sources)} to {_places(core, targets)}"
    return f"moved {what} {way}" if actor else f"{what} moved {way}"


def dealt(core: Game, events: Sequence[Carried]) -> list[str]:
    """Sums up what chance has handed out, naming the pieces that the listener saw."""
    hands: dict[int | None, list[int]] = {}
    for event in events:
        hands.setdefault(event.target, []).append(event.piece)
    kinds = {"?" if e.piece == UNSEEN else piece_of(core, e.piece).kind for e in events}
    # One spy in view does not make the rest spies, but what is dealt with cards is a card.
    kinds = {"card"} if "card" in kinds else kinds
    alike = len(kinds) == 1 and "?" not in kinds
    noun = plain(kinds.pop()) if alike else piece_words(core, UNSEEN)[1]
    shares: dict[int, list[int | None]] = {}
    for target, pieces in hands.items():
        shares.setdefault(len(pieces), []).append(target)
    parts = [
        f"{size} {'each ' * (len(targets) > 1)}to {_places(core, targets)}"
        for size, targets in shares.items()
    ]
    source = _places(core, [event.source for event in events])
    if len(events) == 1:
        what = capital(_pieces(core, events[0].piece, 1, ""))
        return [f"{what} was dealt from {source} to {_places(core, hands)}."]
    told = [f"{len(events)} {plural(noun)} were dealt from {source}: {'; '.join(parts)}."]
    for target, pieces in hands.items():
        seen = Counter(sorted(piece for piece in pieces if piece >= 0))
        if seen and (target or 0) < 0:
            got = short_listing([_pieces(core, piece, count, "") for piece, count in seen.items()])
            told.append(f"{capital(got)} went to {_places(core, [target])}.")
    return told


def new_values(core: Game, entries: Iterable[Assigned], *, past: bool = False) -> list[str]:
    """`The score is now 3 for White.`"""
    told = []
    for index, run in groupby(entries, lambda entry: entry.variable):
        variable, changed = core.variables[index], list(run)
        name, word = plain(variable.name), "on" if variable.keys == (POINT,) else "for"
        keys = [
            listing(in_words(core, *key) for key in zip(variable.keys, entry.keys, strict=True))
            for entry in changed
        ]
        if len(changed) > _MOST_ENTRIES and not past:
            told.append(f"The {name} changed {word} {short_listing(keys)}.")
            continue
        values = [
            in_words(core, variable.type, _plain_value(entry.value, variable.type))
            + f" {word} {key}" * bool(key)
            for entry, key in zip(changed, keys, strict=True)
        ]
        verb = ("were" if is_plural(name) else "was") if past else f"{be(name)} now"
        told.append(f"The {name} {verb} {short_listing(values)}.")
    return told


def _plain_value(value: int | frozenset[int] | None, type_: object) -> object:
    if not isinstance(type_, SetOf):
        return value
    return sorted(value) if isinstance(value, frozenset) else list(members(value or 0))
