"""`notation` lines: which tags of other programs' records mean a game, and what they set.

They have no bearing on play, so they never reach the core form or its fingerprint.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from attrs import define, field

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import fault, suggest
from ruleboard.dsl.rulebook import Rulebook

FORMATS = ("pgn", "pdn", "sgf")


class OptionTag(NamedTuple):
    """A tag that gives a number for an option."""

    option: s.Name
    half: s.Name | None
    """The option that is yes when the number has a half."""
    absent: str | None
    """What the format takes the tag to be where it is left out."""


@define
class Convention:
    """One `notation` line. Tags are spelt as they are written there."""

    format: str = "pgn"
    title: str = ""
    """That of the game whose file has the line."""
    marks: dict[str, list[str | None]] = field(factory=dict)
    """The values that mean this game, the usual one first. None is the tag left out."""
    options: dict[str, OptionTag] = field(factory=dict)
    fen: list[list[s.Expr]] = field(factory=list)
    """For each field of a FEN after the board and the mover, the variables that hold it."""
    named_points: bool = False
    first: str = ""
    """The letter under which the first player's moves stand, whatever their colour."""


def conventions(book: Rulebook) -> list[Convention]:
    """A game's own lines, and then its parents' for the formats that it says nothing of."""
    found: list[Convention] = []
    for each in book.ancestry:
        taken = {convention.format for convention in found}
        title = next((d.title for d in each.declarations if isinstance(d, s.Header)), "")
        own = (_read(node, title) for node in _own(each))
        found += [convention for convention in own if convention.format not in taken]
    return found


def _own(book: Rulebook) -> Iterator[s.Notation]:
    for node in book.declarations:
        if isinstance(node, s.Notation) and node.span.source == book.source:
            yield node


def variable_name(node: s.Expr) -> str:
    if isinstance(node, s.Since):
        return f"turns since {node.counted}"
    return node.key if isinstance(node, s.Name) else ""


def check(book: Rulebook, options: Collection[str], variables: Collection[str]) -> None:
    """A parent's lines are not held against a variant, which may do without what they name."""
    for convention in (_read(node, "") for node in _own(book)):
        names = [name for tag in convention.options.values() for name in tag[:2] if name]
        wanted: list[tuple[s.Expr, str, Collection[str]]] = [(n, "option", options) for n in names]
        wanted += [(node, "variable", variables) for nodes in convention.fen for node in nodes]
        for node, what, known in wanted:
            if variable_name(node) not in known:
                hint = (
                    suggest(variable_name(node), known) or "a value that means the game is quoted"
                )
                raise fault(f"there is no {what} '{node.span.text}'", node.span, hint, "unknown")


def _read(node: s.Notation, title: str) -> Convention:
    if node.format.key not in FORMATS:
        hint = f"choose from {', '.join(FORMATS)}"
        raise fault(f"there is no format '{node.format.span.text}'", node.format.span, hint)
    convention = Convention(node.format.key, title)
    for given in node.tags:
        assert given.name is not None
        match given.name.key, _operands(given.value, "or"):
            case "fen", [s.Listed(items=items)]:
                convention.fen = [_operands(item, "and") for item in items]
            case "points", [s.Name(key="named")]:
                convention.named_points = True
            case "first", [s.Text(value="B" | "W" as letter)]:
                convention.first = letter
            case "fen" | "points" | "first", _:
                hint = 'write FEN = {VARIABLE, ...}, points = named or first = "W"'
                raise fault("cannot read this part of the notation", given.span, hint)
            case _, [s.Name() | s.Chain() as option, *absent] if variable_name(option) != "none":
                convention.options[given.name.span.text] = _option(option, absent)
            case _, values:
                convention.marks[given.name.span.text] = [*map(_literal, values)]
    return convention


def _operands(node: s.Expr, op: str) -> list[s.Expr]:
    joined = isinstance(node, s.Chain) and set(node.ops) == {op}
    return list(node.operands) if isinstance(node, s.Chain) and joined else [node]


def _option(node: s.Expr, absent: list[s.Expr]) -> OptionTag:
    default = _literal(absent[0]) if absent else None
    match _operands(node, "+"):
        case [s.Name() as option]:
            return OptionTag(option, None, default)
        case [s.Name() as option, s.Name() as half]:
            return OptionTag(option, half, default)
    raise fault("cannot read this part of the notation", node.span, "name an option here")


def _literal(node: s.Expr) -> str | None:
    if isinstance(node, s.Text | s.Numeral):
        return str(node.value)
    if variable_name(node) == "none":
        return None
    raise fault("a tag cannot have this value", node.span, "write a number, quoted text or none")
