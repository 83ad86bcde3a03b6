"""The table's rulebook: its equipment, and what the players have added to it."""

from __future__ import annotations

import os
from collections.abc import Container, Mapping
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import attrs
from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.errors import Source
from ruleboard.dsl.lower import lower
from ruleboard.dsl.parse import parse
from ruleboard.dsl.rulebook import Rulebook, open_rulebook
from ruleboard.interpreter.lemma.binding import bound
from ruleboard.interpreter.lemma.verdicts import TableError

STANDARD = "lemma"
PLACE = "place"
Definition = s.Def | s.Action | s.Region


@cache
def bundled_equipment(name: str, edition: int | None) -> Rulebook:
    return open_rulebook(name, edition)


def standard(edition: int | None = None) -> Rulebook:
    return bundled_equipment(STANDARD, edition)


@lru_cache(maxsize=4)
def _kit(equipment: Rulebook, seats: int) -> Game:
    return lower(equipment, {"players": seats})


def unused(name: str, taken: Container[str]) -> str:
    while name in taken:
        name += "_"
    return name


@frozen(slots=False, eq=False)
class Book:
    """Adding to a book gives a new one, and checks nothing."""

    equipment: Rulebook
    kit: Game
    """The equipment alone, for as many players as sit at the table."""
    rulebook: Rulebook
    numbers: Mapping[str, int]
    """Each rule's number, by its name. A permission that a rule implies shares its number."""
    count: int
    """How many rules have a number, house rules among them."""

    @classmethod
    def open(cls, equipment: str | os.PathLike[str] | Rulebook, seats: int) -> Book:
        if not isinstance(equipment, Rulebook):
            equipment = standard() if equipment == STANDARD else open_rulebook(equipment)
        root = standard(equipment.edition).text
        if all(book.text != root for book in equipment.ancestry):
            raise TableError(
                f"{equipment.name} is not equipment for Lemma: "
                f"its first line must be 'game NAME extends {STANDARD}'"
            )
        names = [d.name.key for d in equipment.declarations if isinstance(d, s.Rule) and d.name]
        kit = _kit(equipment, seats)
        if not kit.in_order or len(kit.players.labels) != seats:
            raise TableError(f"{equipment.name} must leave the seats and their order to the table")
        return cls(equipment, kit, equipment, {n: i for i, n in enumerate(names, 1)}, len(names))

    @cached_property
    def core(self) -> Game:
        """Raises `GameFileError` when what was added is at fault."""
        if not self.added:
            return self.kit
        if not self.rewritten:
            return self.literal_core
        nodes = tuple(self.rewritten.get(node, node) for node in self.rulebook.declarations)
        return self._lowered(attrs.evolve(self.rulebook, declarations=nodes))

    @cached_property
    def literal_core(self) -> Game:
        """With a ban on `any` going by the names of choices alone, as it did in older logs."""
        return self._lowered(self.rulebook)

    def _lowered(self, rulebook: Rulebook) -> Game:
        return lower(rulebook, {"players": len(self.kit.players.labels)})

    @cached_property
    def rewritten(self) -> dict[s.Declaration, s.Rule]:
        """The bans on `any` that have to be spelt out to bind the players' own actions."""
        own = [action for action in self.actions.values() if self.is_players(action)]
        # Only sound text is rewritten: a fault is told in the words that were typed.
        self.literal_core  # noqa: B018
        found = {rule: bound(self.rulebook, rule, own) for rule in self.rules if own}
        return {rule: other for rule, other in found.items() if other is not rule}

    @cached_property
    def opening(self) -> str | None:
        """The name of the rule that has implied the permission to place, if one has."""
        pairs = pairwise(self.numbers)
        return next((b for a, b in pairs if self.numbers[a] == self.numbers[b]), None)

    @cached_property
    def rules(self) -> tuple[s.Rule, ...]:
        return tuple(d for d in self.rulebook.declarations if isinstance(d, s.Rule))

    @property
    def actions(self) -> dict[str, s.Action]:
        return self.rulebook.actions

    @cached_property
    def introduced(self) -> tuple[str, ...]:
        """The actions that some `may` permits."""
        permitted = (self.subjects(rule) for rule in self.rules if rule.form == "may")
        return tuple(dict.fromkeys(name for names in permitted for name in names))

    @property
    def added(self) -> tuple[s.Declaration, ...]:
        return self.rulebook.declarations[len(self.equipment.declarations) :]

    @cached_property
    def definitions(self) -> dict[str, s.Def | s.Region]:
        """The players' own, which are written out before a rule's elements are counted."""
        return {d.name.key: d for d in self.added if isinstance(d, s.Def | s.Region)}

    def is_players(self, action: s.Action) -> bool:
        """Whether the players defined this action."""
        return any(action in (d, getattr(d, "defines", None)) for d in self.added)

    def subjects(self, rule: s.Rule) -> list[str]:
        """The actions that a rule is about."""
        names = [name.key for name in rule.actions]
        if names == ["any"]:
            return [name for name, action in self.actions.items() if not action.follow_up]
        return list(dict.fromkeys(names))

    def reached(self, node: s.Node) -> list[s.Node]:
        """A node, and each of the players' definitions that it uses."""
        found = [node]
        for root in found:
            for part in s.walk(root):
                used = self.definitions.get(part.key) if isinstance(part, s.Name) else None
                found += [used] if used and used not in found else []
        return found

    def rule(self, number: int) -> s.Rule | None:
        """The rule as it was said; None for a house rule."""
        said = [rule for rule in self.rules if rule.name and self.numbers[rule.name.key] == number]
        return said[-1] if said else None

    def with_declarations(self, *more: s.Declaration) -> Book:
        declarations = (*self.rulebook.declarations, *more)
        return attrs.evolve(self, rulebook=attrs.evolve(self.rulebook, declarations=declarations))

    def with_house_rule(self) -> Book:
        return attrs.evolve(self, count=self.count + 1)

    def with_rule(self, rule: s.Rule) -> Book:
        """While nothing permits placing, a limit on it brings `may place` with it. So does an
        `always` rule, while nothing at all is permitted."""
        number = self.count + 1
        name = rule.name.key if rule.name else unused(f"r{number}", self.numbers)
        rules = {name: rule}
        limits_placing = rule.form in ("never", "only", "must") and PLACE in self.subjects(rule)
        opens = rule.form == "always" and not self.introduced
        if opens or (limits_placing and PLACE not in self.introduced):
            [implied] = parse(Source(rule.span.source.name, f"may {PLACE}")).declarations
            assert isinstance(implied, s.Rule)
            rules = {unused(f"{name}_permits", self.numbers): implied, **rules}
        book = self.with_declarations(
            *(s.evolve(r, name=r.name or s.Name(r.span, key)) for key, r in rules.items())
        )
        numbers = {**self.numbers, **dict.fromkeys(rules, number)}
        return attrs.evolve(book, numbers=numbers, count=number)
