"""Checks the definitions that nothing uses, so that no fault hides in one."""

from __future__ import annotations

from ruleboard.dsl import syntax as s
from ruleboard.dsl.lower import data, misnamed, references, statements
from ruleboard.dsl.lower.context import Context, Scope, recursion
from ruleboard.dsl.lower.registry import BUILTINS
from ruleboard.dsl.lower.terms import term


def check(game: Context) -> None:
    scope = Scope(game, moment="body")
    for node in list(game.names.declared.values()):
        if node in game.expansion.used or node.span.source.name.startswith("lib/"):
            continue
        with game.recovering():
            if not isinstance(node, (s.Def, s.Phase)):
                data.keyed(scope, node, node.span)
            elif node.parameters or isinstance(node, s.Phase):
                _check_names(scope, node)
            elif isinstance(node.body, tuple):
                statements.block(scope, (s.Do(node.span, s.Call(node.span, node.name, ())),))
            else:
                term(scope, node.name)


def _check_names(scope: Scope, node: s.Def | s.Phase) -> None:
    """Without a use, the types of the parameters are unknown, but the names can be looked up."""
    game, parts = scope.game, list(s.walk(node))
    binders = (s.Binder, s.Let, s.Parameter)
    bound = {part.name.key for part in parts if isinstance(part, binders)} | {"player", "x", "y"}
    labels = {part.name for part in parts if isinstance(part, (s.Argument, *binders))}
    labels |= {part.choice for part in parts if isinstance(part, s.Last)}
    for part in parts:
        if isinstance(part, s.Parameter) and part.type:
            data.type_named(scope, part.type)
            labels |= {inner for inner in s.walk(part.type) if isinstance(inner, s.Name)}
        elif isinstance(part, s.Call) and game.names.callee(part.name) is node:
            raise recursion(node, part.span)
        elif isinstance(part, s.Name) and part not in labels:
            key = part.key
            builtin = key in BUILTINS or references.field_named(game, key) is not None
            if key not in bound and not builtin and not any(game.names.meanings(part)):
                raise misnamed.unknown(scope, part)
