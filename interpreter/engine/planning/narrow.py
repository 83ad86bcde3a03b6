"""Narrowing as it suits closures, which fill each table only as its entries are asked for."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import evolve, frozen

from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.truth import conjuncts, logic
from ruleboard.dsl.core.types import BOOL, Int, SetOf, Type
from ruleboard.dsl.passes.facts import ENDLESS, Facts
from ruleboard.dsl.passes.narrowing import Narrower
from ruleboard.dsl.passes.sets import combine, set_of

_TABULATED = 400
"""A static test is worked out for every value of a type that has no more values than this."""
_STATIC_STEPS = 200
"""Few, because planning delays the first prompt, and a constant left unfolded is remembered."""


@frozen
class Mapped:
    """A static value of `local` and of one other local."""

    local: x.Local
    other: x.Local
    item: x.Expr


@frozen
class Preimage(x.Pure):
    """The members of `domain` that `mapping` takes into `set`: a `Filter` that runs no test."""

    domain: x.Expr
    set: x.Expr
    key: x.Expr
    """The value of the mapping's other local."""
    mapping: Mapped


def _preimage(domain: x.Expr, among: x.Expr, mapping: Mapped) -> x.Expr:
    match domain:
        case Preimage() if (domain.key, domain.mapping) == (mapping.other, mapping):
            return evolve(domain, set=combine(among.type, "&", (domain.set, among)))
        case x.Combine(op="-", operands=(x.Combine(op="&") as first, *taken)):
            # A preimage is mostly empty, and then what is taken away need not be worked out.
            return evolve(domain, operands=(_preimage(first, among, mapping), *taken))
    return Preimage(domain.type, domain, among, mapping.other, mapping)


class ClosureNarrower(Narrower):
    growth, effort = 150, 2_000

    def __init__(self, core: Game) -> None:
        super().__init__(Facts(core, Static(core.board, core.pieces, _STATIC_STEPS)))

    def _few(self, type_: Type) -> bool:
        mask = ENDLESS if isinstance(type_, Int) else self.facts.universe(set_of(type_))
        return mask != ENDLESS and mask.bit_count() <= _TABULATED

    def tabulates(self, local: x.Local, test: x.Expr) -> bool:
        traits = self.facts.of(test)
        return (
            traits.static
            and len(traits.free.keys() - {local.slot, x.Mover.slot}) <= 1
            and not any(isinstance(other.type, SetOf) for other in traits.free.values())
            and self._few(local.type)
        )

    def _worth_copying(self, local: x.Local, value: x.Expr, body: x.Expr) -> bool:
        # Each copy is worked out afresh, which pays only if it is remembered or can be narrowed.
        traits = self.facts.of(value)
        gains = traits.size == 1 or traits.static or body.type == BOOL
        return gains and super()._worth_copying(local, value, body)

    def _loop(self, node: x.Filter | x.Fold) -> x.Expr:
        return node if self.facts.of(node).static else super()._loop(node)

    def solve(self, local: x.Local, test: x.Expr, within: int) -> x.Expr | None:
        # Left in the loop, it runs only if a member gets that far, and then once: see `Hoister`.
        if self.facts.of(test).loops and not self.facts.uses(test, local):
            return None
        return super().solve(local, test, within)

    def meet(self, type_: Type, parts: Iterable[x.Expr]) -> x.Expr:
        """`A & (everything - B)` is one call fewer as `A - B`."""
        first, *others = parts
        kept, taken = [first], list[x.Expr]()
        for part in others:
            if isinstance(part, x.Combine) and part.op == "-" and self._whole(part.operands[0]):
                taken += part.operands[1:]
            else:
                kept.append(part)
        whole = super().meet(type_, kept)
        return x.Combine(type_, "-", (whole, *taken)) if taken else whole

    def _whole(self, node: x.Expr) -> bool:
        if isinstance(node, x.Endless):
            return len(node.layers) == 3
        return isinstance(node, x.Const) and node.value == self.facts.universe(node.type)

    def narrow(self, local: x.Local, source: x.Expr, condition: x.Expr) -> tuple[x.Expr, x.Expr]:
        source, condition = super().narrow(local, source, condition)
        rest = []
        for test in conjuncts(condition):
            if isinstance(test, x.Member) and (mapping := self._mapping(local, test)):
                source = _preimage(source, test.set, mapping)
            else:
                rest.append(test)
        return source, logic("and", rest)

    def _mapping(self, local: x.Local, test: x.Member) -> Mapped | None:
        item, among = self.facts.of(test.item), self.facts.of(test.set)
        if not item.static or among.loops or local.slot in among.free or not self._few(local.type):
            return None
        match [other for slot, other in item.free.items() if slot != local.slot]:
            case [x.Local() as other] if other.type == test.item.type == local.type:
                return Mapped(local, other, test.item)
        return None
