"""The error for a name that means nothing where it stands."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import LAYERS, FixedBoard
from ruleboard.dsl.core.types import POINT, POINTS, Enum, SetOf, Type
from ruleboard.dsl.errors import Cause, GameFileError, fault, suggest
from ruleboard.dsl.lower.context import Context, Scope, Spoilt, Term, lacking
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.rulebook import Rulebook, library_with


def vocabulary(scope: Scope) -> set[str]:
    game, names = scope.game, scope.game.names
    known = {*scope.names, *names.declared, *names.constants, *names.given, *game.book.prelude}
    if hasattr(game, "pieces"):
        known |= {field.name for field in game.pieces.fields}
    return known | set(filter(names.has_builtin, BUILTINS))


def check_equipment(game: Context, name: s.Name, found: Term) -> None:
    """A game may have no board or no pieces, but one that speaks of them has forgotten a line."""
    if isinstance(found, x.Expr) and found.type == POINTS and not game.of(s.Board):
        raise lacking("board", "board: grid 8 x 8", name.span)
    if isinstance(found, x.Occupied) and not game.of(s.Kinds):
        raise lacking("pieces", "piece disk", name.span)


def _in_always(game: Context, name: s.Name) -> bool:
    invariants = (rule for rule in game.book.rules.values() if rule.form == "always")
    return any(node is name for node in s.walk(*invariants))


def _lost_region(book: Rulebook, key: str) -> str | None:
    """The file whose board had such a region, before a variant put another board in its place."""
    if book.parent is None:
        return None
    boards = (one for one in book.parent.declarations if isinstance(one, s.Board))
    for part in (part for board in boards for part in board.parts):
        if isinstance(part, s.Region) and part.name.key == key:
            return part.span.source.name
    return _lost_region(book.parent, key)


def unknown(
    scope: Scope, name: s.Name, what: str = "nothing", expected: Type | None = None
) -> GameFileError:
    game, key = scope.game, name.key
    if key in game.book.spoilt:
        return Spoilt()
    hint = suggest(key, vocabulary(scope))
    board = getattr(game, "board", None)
    choosers = [k for k, a in game.action_nodes.items() if any(n.key == key for n in a.names)]
    wanted = expected.member if isinstance(expected, SetOf) else expected
    if not game.of(s.Board) and (key in LAYERS or (wanted == POINT and key[1:].isdigit())):
        return lacking("board", "board: grid 8 x 8", name.span)
    if not game.of(s.Kinds) and isinstance(wanted, Enum) and wanted.name in ("kind", "piece"):
        return lacking("pieces", f"piece {key}", name.span)
    if (choosers or key == "action") and _in_always(game, name):
        message = f"'always' looks only at the position, so it cannot see the move's '{key}'"
        hint = f"forbid the move with 'never {(choosers or ['any'])[0]} when ...'"
        return fault(message, name.span, hint, "unknown")
    if key in BUILTINS and (needs := BUILTINS[key].needs) and not game.of(needs):
        hint = f"it comes with a '{needs.__name__.lower()}' declaration, and this game has none"
    elif key in BUILTINS:
        hint = f"it takes something in brackets: {key}(...)"
    elif lost := _lost_region(game.book, key):
        hint = f"{lost} has it under 'board:', so a new board needs a 'region {key}' line too"
    elif key == "action":
        hint = "only a rule about moves knows the 'action'; or write 'last.action'"
    elif choosers:
        hint = f"only a rule about {' or '.join(choosers[:4])} knows '{key}'; or write 'last.{key}'"
    elif isinstance(board, FixedBoard) and board.names and key[0].isalpha() and key[1:].isdigit():
        cells = [board.names[p] for p in sorted(board.names) if board.layer(p) == "cells"]
        hint = f"the points of this board run from {cells[0]} to {cells[-1]}"
        what = "no point"
    elif key in ("x", "y"):
        hint = f"say whose, as in 'to.{key}'"
    if not hint and isinstance(wanted, Enum) and 0 < len(wanted.labels) <= 12:
        hint = f"write one of {', '.join(wanted.labels)}"
    cause: Cause | None = None if hint else "undeclared"
    if not choosers and (library := library_with(key)):
        hint, cause = f"import it with 'use {library}: {key}'", "undeclared"
    hint = hint or "declare it with 'def' or 'var', or import it with 'use'"
    return fault(f"{what} is called '{name.span.text}'", name.span, hint, "unknown", cause)
