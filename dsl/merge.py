"""Lays a file's declarations over its parent's: what `drop` and `replace` mean."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Diagnostic, GameFileError, Span, fault, suggest

Key = tuple[str, str]

_ONCE: dict[type, str] = {
    s.Header: "game",
    s.Players: "players",
    s.Board: "board",
    s.Stacks: "stacks",
    s.Setup: "setup",
    s.Play: "play",
    s.Advantage: "advantage",
}
_SPACES: dict[type, str] = {s.Action: "action", s.Enum: "enum", s.Option: "option"}


def key_of(declaration: s.Declaration) -> Key | None:
    """What a declaration declares, as (kind of thing, name); None when it only adds."""
    match declaration:
        case s.Rule(name=s.Name() as name):
            return "rule", name.key
        case s.Board(name=s.Name() as name):
            return "board", name.key
        case s.Named():
            return _SPACES.get(type(declaration), "definition"), declaration.name.key
        case s.Kinds():
            return "piece", declaration.names[0].key
        case s.Note():
            return "line", declaration.word
    return ("line", _ONCE[type(declaration)]) if type(declaration) in _ONCE else None


def _names(declaration: s.Declaration) -> Iterator[str]:
    """The names that a declaration brings in."""
    if not (declaration.replaces or isinstance(declaration, (s.Setting, s.Example, s.Say))):
        for node in s.walk(declaration):
            if isinstance(node, (s.Kinds, s.Use)):
                yield from (name.key for name in node.names)
            elif isinstance(node, (s.Named, s.Rule, s.Seat, s.EnumItem)) and node.name:
                yield node.name.key


def _giving_way(
    inherited: Sequence[s.Declaration], own: Iterable[s.Declaration]
) -> list[s.Declaration]:
    """A parent's declarations, without the optional rules whose names a variant has taken.

    So a game can gain an optional rule without breaking the variants that already add their own.
    An option that does nothing but switch such rules goes with them.
    """

    def spoken(*nodes: s.Node) -> set[str]:
        return {node.key for node in s.walk(*nodes) if isinstance(node, s.Name)}

    optional = {d: spoken(d.switch) for d in inherited if isinstance(d, s.Rule) and d.switch}
    taken = {name for declaration in own for name in _names(declaration)} if optional else set()
    gone = {rule: words for rule, words in optional.items() if taken & {*words, *_names(rule)}}
    if not gone:
        return list(inherited)
    kept = [d for d in inherited if d not in gone]
    idle = set().union(*gone.values()) - spoken(*(d for d in kept if not isinstance(d, s.Option)))
    return [d for d in kept if not (isinstance(d, s.Option) and d.name.key in idle)]


class Declarations:
    """A variant's own board, players, stacks, setup or play block takes the place of its parent's.
    Anything with a name has to say `replace`."""

    def __init__(self) -> None:
        self._all: dict[Key | int, s.Declaration] = {}
        self._inherited: set[Key | int] = set()
        self._rules = 0

    def ordered(self) -> tuple[s.Declaration, ...]:
        return tuple(self._all.values())

    def inherit(self, declarations: Sequence[s.Declaration], own: Sequence[s.Declaration]) -> None:
        for declaration in _giving_way(declarations, own):
            if not (isinstance(declaration, s.Note) and declaration.word == "about"):
                self._all[key_of(declaration) or id(declaration)] = declaration
                self._rules += isinstance(declaration, s.Rule) and declaration.switch is None
        self._inherited = set(self._all)

    def borrow(self, declaration: s.Declaration, use: s.Use) -> None:
        key = key_of(declaration)
        assert key is not None
        earlier = self._all.get(key)
        if isinstance(declaration, s.Board):
            self._drop_inherited_boards()
        elif earlier is not None and earlier.span != declaration.span:
            raise _twice(key, earlier, use.span, "leave it out of this 'use'")
        self._all[key] = declaration

    def add(self, declaration: s.Declaration) -> None:
        if isinstance(declaration, s.Drop):
            self._drop(declaration)
            return
        if isinstance(declaration, s.Rule) and not declaration.replaces:
            self._rules += declaration.switch is None
            if declaration.name is None:
                declaration = s.evolve(declaration, name=self._number(declaration.span))
        if isinstance(declaration, s.Board):
            self._drop_inherited_boards()
        key = key_of(declaration)
        if key is None:
            self._all[id(declaration)] = declaration
            return
        name: s.Name | None = getattr(declaration, "name", None)
        span = name.span if name else declaration.span
        earlier = self._all.get(key)
        if key[0] in ("line", "board"):
            if earlier is not None and key not in self._inherited:
                raise _twice(key, earlier, span, "keep only one of them")
        elif declaration.replaces and earlier is None:
            raise GameFileError([self._missing(key, span, "replace")])
        elif earlier is not None and not declaration.replaces:
            word = f"replace {key[1]}:" if key[0] == "rule" else "replace"
            raise _twice(key, earlier, span, f"choose another name, or start with '{word}'")
        self._inherited.discard(key)
        self._all[key] = declaration

    def _number(self, span: Span) -> s.Name:
        while ("rule", f"r{self._rules}") in self._all:
            self._rules += 1
        return s.Name(span, f"r{self._rules}")

    def _drop_inherited_boards(self) -> None:
        for key in list(self._inherited):
            if isinstance(self._all.get(key), s.Board):
                del self._all[key]
                self._inherited.discard(key)

    def _drop(self, drop: s.Drop) -> None:
        faults = [
            self._missing(("rule", name.key), name.span, "drop")
            for name in drop.names
            if self._all.pop(("rule", name.key), None) is None
        ]
        if faults:
            raise GameFileError(faults)

    def _missing(self, key: Key, span: Span, verb: str) -> Diagnostic:
        known = [k[1] for k in self._all if isinstance(k, tuple) and k[0] == key[0]]
        hint = suggest(key[1], known) or (
            f"there are {', '.join(known[:20])}" if known else "start with 'game NAME extends GAME'"
        )
        return Diagnostic(f"there is no {key[0]} '{key[1]}' to {verb}", span, hint, "no-target")


def _twice(key: Key, earlier: s.Declaration, span: Span, hint: str) -> GameFileError:
    place = f"{earlier.span.source.name}:{earlier.span.line}"
    what = f"a '{key[1]}' line" if key[0] == "line" else f"a {key[0]} called '{key[1]}'"
    what = what.replace("a a", "an a", 1).replace("a o", "an o", 1).replace("a e", "an e", 1)
    return fault(f"there is already {what}, at {place}", span, hint, "duplicate")
