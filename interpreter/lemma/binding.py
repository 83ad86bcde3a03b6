"""Makes a ban on `any` bind the players' own actions, whatever their choices are called.

The language matches a rule to an action by the names of its choices, so `hop(a, b): move(a, b)`
would slip past `never any when to in centre`. Here such a ban is written out again, to say of each
own action what it says of `from` and `to`. The result is ordinary text, which can be exported.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Source
from ruleboard.dsl.lower.actions import names_of
from ruleboard.dsl.parse import parse
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.lemma.splicing import bare, free_names, substituted

_ROLES = {
    "move": ("from", "to"),
    "move_stack": ("from", "to"),
    "put": ("piece", "to"),
    "remove": ("at",),
}
_MOST_JOURNEYS = 8
"""An action has one effect unless the table votes otherwise, so this is ample."""


@frozen
class _Journey:
    """What one effect does to a disk."""

    roles: Mapping[str, str]
    """The words for where it comes `from` and goes `to`, in terms of the action's choices."""
    within: tuple[str, ...]
    """The loops and tests round the effect, each as the start of a condition."""


def bound(book: Rulebook, ban: s.Rule, own: Sequence[s.Action]) -> s.Rule:
    """The same rule if it is no ban on `any`, or if the names of the choices already fit."""
    on_any = ban.form in ("never", "only") and [name.key for name in ban.actions] == ["any"]
    if not (on_any and ban.condition):
        return ban
    spoken = {name.key for name in free_names(ban.condition)}
    forbidden = "not ({})" if ban.form == "only" else "({})"
    cases = {}
    for action in own:
        journeys = zip(range(_MOST_JOURNEYS), _journeys(book, action.body, {}, ()), strict=False)
        tests = [
            "(" + "".join(f"{start}(" for start in within)
            + forbidden.format(substituted(ban.condition, roles))
            + ")" * (len(within) + 1)
            for _, journey in journeys
            for roles, within in [_named(journey, action, spoken)]
            if any(role != name for role, name in roles.items())
        ]  # fmt: skip
        if tests:
            cases[action.name.key] = " or ".join(tests)
    if not cases:
        return ban
    names = [key for key, a in book.actions.items() if key in cases or spoken & {*names_of(a)}]
    text = "".join(f"({test}) if action is {name} else " for name, test in cases.items())
    text = f"never {' or '.join(names)} when {text}{forbidden.format(bare(ban.condition))}"
    found = parse(Source(ban.span.source.name, text))
    if found.faults or not isinstance(rule := found.declarations[0], s.Rule):
        return ban
    return s.evolve(rule, name=ban.name, description=ban.description)


def _named(
    journey: _Journey, action: s.Action, spoken: set[str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """A name for each role that the ban speaks of. Anything but a choice may be several points."""
    choices, roles, within = names_of(action), {}, journey.within
    for role, text in journey.roles.items():
        if role not in spoken or (role in ("at", "piece") and role in choices):
            continue
        if text in choices:
            roles[role] = text
        elif role in ("from", "to"):
            roles[role] = f"{role}_point"
            within += (f"some {role}_point in ({text}): ",)
    return roles, within


def _journeys(
    book: Rulebook, suite: s.Suite, names: Mapping[str, str], within: tuple[str, ...]
) -> Iterator[_Journey]:
    def text(node: s.Expr) -> str:
        said = substituted(node, names)
        return said if said.isidentifier() else f"({said})"

    for node in suite:
        match node:
            case s.Let():
                names = {**names, node.name.key: text(node.value)}
            case s.If():
                test = text(node.condition)
                yield from _journeys(book, node.then, names, (*within, f"{test} and "))
                yield from _journeys(book, node.otherwise, names, (*within, f"not {test} and "))
            case s.For():
                inner, starts = dict(names), within
                for binder in node.binders:
                    source = substituted(binder.source, inner)
                    inner[binder.name.key] = name = f"{binder.name.key}_{len(starts)}"
                    starts += (f"some {name} in ({source}): ",)
                if node.condition:
                    starts += (f"({substituted(node.condition, inner)}) and ",)
                yield from _journeys(book, node.body, inner, starts)
            case s.While() | s.Repeat():
                yield from _journeys(book, node.body, names, within)
            case s.Do(call=call):
                given = {
                    argument.name.key if argument.name else at: text(argument.value)
                    for at, argument in enumerate(call.arguments)
                }
                yield from _called(book, call.name.key, given, within)


def _called(
    book: Rulebook, effect: str, given: Mapping[str | int, str], within: tuple[str, ...]
) -> Iterator[_Journey]:
    def arguments(keys: Sequence[str]) -> dict[str, str]:
        found = {key: given.get(key) or given.get(at) for at, key in enumerate(keys)}
        return {key: text for key, text in found.items() if text}

    defined = {d.name.key: d for d in book.declarations if isinstance(d, s.Def)}
    found = defined.get(effect)
    if found and isinstance(found.body, tuple):
        names = arguments([parameter.name.key for parameter in found.parameters])
        if effect == "turn_over":
            yield _Journey(arguments(["at"]), within)
        yield from _journeys(book, found.body, names, within)
    elif (way := given.get("by")) and 0 in given:
        carrier = defined.get(way) or book.prelude.get(way)
        to = f"{way}(carried)" if getattr(carrier, "parameters", ()) else f"next(carried, {way})"
        yield _Journey({"from": "carried", "to": to}, (*within, f"some carried in {given[0]}: "))
    elif effect in _ROLES:
        yield _Journey(arguments(_ROLES[effect]), within)
