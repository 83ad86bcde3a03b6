"""The effect that reveals a secret."""

from __future__ import annotations

import itertools

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.pieces import REVEALED
from ruleboard.dsl.core.truth import YES
from ruleboard.dsl.core.types import Enum, Int
from ruleboard.dsl.errors import fault
from ruleboard.dsl.lower import build, data, functions
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.lower.registry import EFFECT, builtin
from ruleboard.dsl.lower.terms import arguments, term


@builtin("reveal(secret)", EFFECT)
def _reveal(scope: Scope, call: s.Call) -> e.Block:
    game, [node] = scope.game, arguments(call)
    named = game.names.declaration(node) if isinstance(node, s.Name) else None
    if isinstance(named, s.Var) and named.name.key not in scope.names:
        return _every_entry(scope, named, node)
    found = term(scope, node)
    if isinstance(found, x.Read) and game.storage.variables[found.variable].seen_by is not None:
        return (e.Assign(_shown(game, found, node), found.keys, YES),)
    names = [field.name for field in game.pieces.fields]
    if not any(kind.secrets for kind in game.pieces.kinds):
        hint = "give a piece or a variable a 'seen by'; to show a pile, move it to an open one"
        raise fault("there is nothing here to reveal", node.span, hint, "type")
    return (e.Change(functions.place(scope, node), names.index(REVEALED), YES),)


def _shown(game: Context, read: x.Read, node: s.Expr) -> int:
    variable = game.storage.variables[read.variable]
    if variable.shown is None:
        hint = "add 'seen by owner' or 'seen by nobody' where it is declared"
        raise fault(f"'{variable.name}' is no secret", node.span, hint, "type")
    return variable.shown


def _every_entry(scope: Scope, variable: s.Var, node: s.Expr) -> e.Block:
    game, keyed = scope.game, data.keyed(scope, variable, node.span)
    ranges = []
    for key in keyed.keys:
        if not isinstance(key, Int | Enum):
            hint = f"reveal one entry, as in {variable.name.key}[to]"
            raise fault("this has an entry for every point", node.span, hint, "type")
        ranges.append(
            range(key.low, key.high + 1) if isinstance(key, Int) else range(len(key.labels))
        )
    effects = []
    for values in itertools.product(*ranges):
        game.spend(1, node.span)
        read = keyed.read(tuple(map(build.constant, itertools.repeat(game), keyed.keys, values)))
        assert isinstance(read, x.Read)
        effects.append(e.Assign(_shown(game, read, node), read.keys, YES))
    return tuple(effects)
