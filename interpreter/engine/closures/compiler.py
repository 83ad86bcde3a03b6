"""Compiles one unit of code, giving each of its locals and constants a place in the frame."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any, Protocol, TypeVar

from attrs import define

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import Way
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.core.nodes import Node
from ruleboard.dsl.core.types import POINTS, Enum, Int, SetOf, Type, Value
from ruleboard.interpreter.engine import frame, sets
from ruleboard.interpreter.engine.frame import (
    Code,
    Fixed,
    FrameLayout,
    Meter,
    OnDemand,
    World,
    new_frame,
)
from ruleboard.interpreter.engine.marker import Marker
from ruleboard.interpreter.engine.move import Move, MoveSignature
from ruleboard.interpreter.engine.planning.narrow import ClosureNarrower
from ruleboard.interpreter.engine.planning.reuse import Hoister, remember
from ruleboard.interpreter.engine.stock import Stock

_SHALLOW = 120
"""The most nodes that are taken to fit in Python's usual recursion limit, however they nest."""
Builder = TypeVar("Builder", bound=Callable[..., Code])
BUILDERS: dict[type, Callable[[Any, Any], Code]] = {}
"""For each kind of node, the function that compiles one."""
IN_PLACE = (x.Local, x.Mover, x.Occupied, x.Const)
"""The nodes that need none, as their values lie in the frame."""


def compiles(kind: type) -> Callable[[Builder], Builder]:
    def register(builder: Builder) -> Builder:
        BUILDERS[kind] = builder
        return builder

    return register


@define(eq=False)
class Unit:
    """Compiled code, and what its frame holds after the world and the arguments."""

    code: Code
    rest: list[Any]
    copied: tuple[int, ...]

    def value(
        self,
        world: World,
        mover: Value,
        meter: Meter,
        arguments: Sequence[Any] = (),
        was: World | None = None,
    ) -> Any:
        """What an expression comes to."""
        return self.code(new_frame(world, mover, meter, arguments, self.rest, was))

    def list_moves(
        self, world: World, mover: Value, meter: Meter, fixed: Fixed, out: list[Move], limit: int
    ) -> Any:
        """Adds a listing's moves to `out`. True if it stopped because there are `limit` of them."""
        return self.code(new_frame(world, mover, meter, fixed, self.rest, None, out, None, limit))


class Judge(Protocol):
    """What compiled code needs of the referee. The recursion is the game's own: a rule can ask
    whether a move is legal, and rules decide that."""

    core: Game
    planned: bool
    marker: Marker | None
    layout: FrameLayout
    stock: Stock
    shifters: OnDemand[tuple[Way, int], sets.Shifter]
    signatures: list[MoveSignature]

    @property
    def listings(self) -> Mapping[tuple[int, tuple[bool, ...], int | None], Unit]: ...

    def survives(self, world: World, mover: Value, move: Move, meter: Meter) -> bool: ...


class UnitCompiler:
    def __init__(self, judge: Judge, arguments: Iterable[x.Local] = ()) -> None:
        self.judge, self.layout, self.core = judge, judge.layout, judge.core
        self.narrower = ClosureNarrower(judge.core)
        self.facts = self.narrower.facts
        self.facts.origins, self._source = judge.marker.origins if judge.marker else None, 0
        self._registers = {local.slot: self.layout.end + i for i, local in enumerate(arguments)}
        self._first = self.layout.end + len(self._registers)
        self._rest: list[Any] = []
        self._constants: dict[tuple[type, Any], int] = {}
        self.lazy: dict[int, Code] = {}
        """The code for each `LazyLet` value, by slot."""
        self._compiled, self.looks_ahead = 0, False
        self.written: set[int] = set()
        """The parts of the world that are changed in place, so must be copied first."""

    def unit(self, code: Code) -> Unit:
        # Raising the recursion limit costs a twentieth of a quick move, so small units go without.
        if self.looks_ahead or self._compiled > _SHALLOW:
            code = limits.deep_trees(code)
        return Unit(code, self._rest, tuple(sorted(self.written)))

    def _add(self, value: Any) -> int:
        self._rest.append(value)
        return self._first + len(self._rest) - 1

    def register(self, local: x.Local) -> int:
        if local.slot not in self._registers:
            self._registers[local.slot] = self._add(None)
        return self._registers[local.slot]

    def planned(self, node: x.Expr) -> Code:
        """The code for a whole expression, by way of the planning passes."""
        traits = self.facts.of(node)
        if self.judge.planned and traits.size > 2:
            # Without a loop there is too little to gain to be worth the wait before the first move.
            if (traits.loops or x.Let in traits.kinds) and not traits.pinned:
                node = self.narrower.simplify(node)
            node = remember(node, self.facts)
            node = Hoister(self.facts, sparse=self.layout.sparse).hoist(node)
        return self.code(node)

    def code(self, node: x.Expr) -> Code:
        self._compiled += 1
        place = self.place(node)
        return self.build(self, node) if place is None else itemgetter(place)

    def build(self, builder: object, node: Node) -> Code:
        """A node's code, which in a profile says where it is from if what is round it does not."""
        marker, outer = self.judge.marker, self._source
        if marker is None or (source := marker.origins.of(node)) in (0, outer):
            return BUILDERS[type(node)](builder, node)
        self._source = source
        code = BUILDERS[type(node)](builder, node)
        self._source = outer
        return marker.marked(source, code)

    def place(self, node: x.Expr) -> int | None:
        """Where in the frame the value lies, if it needs no working out."""
        match node:
            case x.Local():
                return self.register(node)
            case x.Mover():
                return frame.MOVER
            case x.Occupied():
                return frame.OCCUPIED
            case x.Read(keys=()):
                return frame.VARIABLES + node.variable
            case x.Having(value=x.Const(value=value)):
                return self.layout.having[node.field].get(value, frame.NOWHERE)
            case x.Const() | x.Gather(items=()):
                value = node.value if isinstance(node, x.Const) else 0
                if self.is_sparse(node.type):
                    return frame.NOWHERE
                key = type(value), value
                if key not in self._constants:
                    self._constants[key] = self._add(value)
                return self._constants[key]
        return None

    def tuple_of(self, nodes: Sequence[x.Expr]) -> Code:
        """The code for several values at once."""
        places = [self.place(node) for node in nodes]
        if len(nodes) > 1 and None not in places:
            return itemgetter(*places)
        return tupled([self.code(node) for node in nodes])

    def is_sparse(self, type_: Type) -> bool:
        return self.layout.sparse and type_ == POINTS

    def width(self, type_: Type) -> int:
        """How many bits a set of this type may need."""
        assert isinstance(type_, SetOf)
        if isinstance(type_.member, Int):
            return min(type_.member.high + 1, limits.SET_MEMBERS)
        return len(type_.member.labels) if isinstance(type_.member, Enum) else self.layout.width

    def members(self, type_: Type) -> Callable[[Any], Sequence[int]]:
        """The function that lists a set of this type, lowest first."""
        if self.is_sparse(type_):
            return lambda points: sorted(sets.finite(points))
        return sets.narrow_members if self.width(type_) <= sets.NARROW else sets.wide_members

    def cost(self, *nodes: Node) -> int:
        """The steps that one round of a loop counts as: more for a long body or a wide board."""
        size = sum(self.facts.of(node).size for node in nodes)
        return (1 + size // 24) * (1 + self.layout.width // 2048)


def tupled(codes: Sequence[Code]) -> Code:
    if len(codes) == 1:
        (only,) = codes
        return lambda f: (only(f),)
    if len(codes) == 2:
        first, second = codes
        return lambda f: (first(f), second(f))
    return lambda f: tuple([code(f) for code in codes])
