"""Works nothing out twice: static parts are remembered, and loop invariants leave their loops."""

from __future__ import annotations

from typing import Any

from attrs import evolve, frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.types import SetOf
from ruleboard.dsl.core.walk import rebuild
from ruleboard.dsl.passes.facts import Facts

_WORTH_REMEMBERING = (x.Shift, x.Rays, x.Between, x.Spread, x.Filter, x.Fold)


@frozen
class Memo(x.Pure):
    """`operand` depends on `keys` alone, in every position."""

    keys: tuple[x.Expr, ...]
    operand: x.Expr


@frozen
class LazyLet(x.Pure):
    """`Let`, but `value` is not worked out until `body` comes to a `Forced` of the local."""

    local: x.Local
    value: x.Expr
    body: x.Expr


@frozen
class Forced(x.Pure):
    name: x.Local


def remember(node: Any, facts: Facts) -> Any:
    """`node` with a `Memo` round each largest static part of at most two locals and the mover."""
    traits = facts.of(node)
    if traits.size <= 2:
        return node
    if (
        isinstance(node, x.Expr)
        and traits.static
        and (traits.size > 3 or isinstance(node, _WORTH_REMEMBERING) or not traits.free)
        and len(traits.free.keys() - {x.Mover.slot}) <= 2
    ):
        keys = tuple(traits.free[slot] for slot in sorted(traits.free))
        if not any(isinstance(key.type, SetOf) for key in keys):
            inner = node if len(keys) < 2 and not traits.loops else _parts(node, facts)
            return Memo(node.type, keys, inner)
    return rebuild(node, lambda child: remember(child, facts))


def _parts(node: Any, facts: Facts) -> Any:
    """Inside a remembered part, remembers the parts that have fewer locals."""
    free = facts.of(node).free.keys()

    def part(child: Any) -> Any:
        return (
            _parts(child, facts) if facts.of(child).free.keys() >= free else remember(child, facts)
        )

    return rebuild(node, part) if facts.of(node).size > 2 else node


class _Loop:
    """A loop being gone through: the slots bound inside it so far, and what has been taken out."""

    def __init__(self, slot: int) -> None:
        self.bound = {slot}
        self.taken: dict[x.Expr, tuple[x.Local, bool]] = {}


class Hoister:
    """Binds each part of a loop's body that is the same in every round just outside that loop."""

    def __init__(self, facts: Facts, *, sparse: bool) -> None:
        self.facts, self.sparse = facts, sparse

    def hoist(self, node: Any, loops: tuple[_Loop, ...] = ()) -> Any:
        traits = self.facts.of(node)
        if (not loops and not traits.loops) or (traits.size == 1 and not traits.pinned):
            return node
        if isinstance(node, x.Expr) and not traits.pinned:
            depth = self._depth(node, loops)
            if depth < len(loops):
                return self._take(node, loops[:depth], loops[depth])
        match node:
            case Memo() | x.Was():
                return evolve(node, operand=self.hoist(node.operand))
            case x.Let():
                value = self.hoist(node.value, loops)
                if loops:
                    loops[-1].bound.add(node.local.slot)
                return evolve(node, value=value, body=self.hoist(node.body, loops))
            case x.Filter() | x.Fold():
                return self._loop(node, loops)
            case x.Combine() if loops:
                node = self._grouped(node, loops)
        return rebuild(node, lambda child: self.hoist(child, loops))

    def _depth(self, node: x.Expr, loops: tuple[_Loop, ...]) -> int:
        """How many of the loops `node` has to stay inside."""
        free, depth = self.facts.of(node).free.keys(), len(loops)
        while depth and free.isdisjoint(loops[depth - 1].bound):
            depth -= 1
        return depth

    def _take(self, node: x.Expr, outer: tuple[_Loop, ...], loop: _Loop) -> x.Expr:
        value = self.hoist(node, outer)
        if value not in loop.taken:
            traits = self.facts.of(node)
            lazy = self.sparse or traits.loops or traits.size > 30
            loop.taken[value] = self.facts.fresh(node.type), lazy
        local, lazy = loop.taken[value]
        return Forced(node.type, local) if lazy else local

    def _loop(self, node: x.Filter | x.Fold, loops: tuple[_Loop, ...]) -> x.Expr:
        loop = _Loop(node.local.slot)
        source, inner = self.hoist(node.set, loops), (*loops, loop)
        result: x.Expr
        if isinstance(node, x.Filter):
            result = evolve(node, set=source, condition=self.hoist(node.condition, inner))
        else:
            result = evolve(node, set=source, body=self.hoist(node.body, inner))
        for value, (local, lazy) in loop.taken.items():
            result = (LazyLet if lazy else x.Let)(result.type, local, value, result)
        return result

    def _grouped(self, node: x.Combine, loops: tuple[_Loop, ...]) -> x.Combine:
        """`node` with the operands that do not change in the innermost loop as one operand."""
        head = node.operands[:1] if node.op == "-" else ()
        steady: list[x.Expr] = []
        varying: list[x.Expr] = []
        for operand in node.operands[len(head) :]:
            (steady if self._depth(operand, loops) < len(loops) else varying).append(operand)
        if len(steady) < 2:
            return node
        group = x.Combine(node.type, "&" if node.op == "&" else "|", tuple(steady))
        return evolve(node, operands=(*head, *varying, group))
