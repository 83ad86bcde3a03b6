"""Rewrites a game on an open board as one on a window, which means the same or else stops.

The *middle* of the window holds every piece, every stored point and every point that a rule names.
Each expression is given a `_Range`, which says how far beyond the middle it can look, and the
margin round the middle is made wide enough for them all. Where no bound is known, as for a flood
over empty points, the value is checked in play by an `Inside`. Machine code that finds something
outside the middle hands the position back to the engine, so the edge never changes an answer.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import product
from typing import Any, NamedTuple

from attrs import evolve, frozen

from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.board import Way
from ruleboard.dsl.core.nodes import Node, Part
from ruleboard.dsl.core.static import Static
from ruleboard.dsl.core.truth import conjuncts, logic
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Int, Type, Value
from ruleboard.dsl.core.walk import N, rebuild
from ruleboard.dsl.passes.facts import Facts
from ruleboard.dsl.passes.narrowing import Narrower
from ruleboard.dsl.passes.plan import plan_action
from ruleboard.dsl.passes.simplify import present
from ruleboard.interpreter.native.errors import Allowance, Declined
from ruleboard.interpreter.native.planning.window import Window

_FURTHEST = 6
"""A value that could lie further than this beyond the middle is checked, to keep margins narrow."""
_PERIOD = 2
"""Away from the pieces, an endless set repeats itself after this many half squares."""
_MOST_NODES, _STATIC_STEPS = 200_000, 2_000


@frozen
class Inside(x.Expr):
    """`operand`, a point or a set of points. Play is handed back unless that is in the middle.

    Working it out when it is not needed can only hand back early, so the passes may move it. It
    claims to read the position so that they never make a table of it.
    """

    reads = Part.HEIGHTS

    operand: x.Expr


class _Range(NamedTuple):
    """Of a point or a set, in half squares."""

    reach: int = 0
    """How far beyond the middle it can lie or, if it is endless, differ from a plain pattern."""
    endless: bool = False
    """Whether it might be."""
    fray: int = 0
    """How far in from the edge an endless set can be wrong, for want of what lies outside."""


def _either(ranges: Iterable[_Range]) -> _Range:
    reach, endless, fray = zip(_Range(), *ranges, strict=True)
    return _Range(max(reach), any(endless), max(fray))


class _OpenNarrower(Narrower):
    """Narrows an endless set to a finite one by the tests on its members, as the engine does."""

    growth, effort = 150, 2_000

    def tabulates(self, local: x.Local, test: x.Expr) -> bool:
        return False


def confine(game: g.Game, window: Window) -> tuple[g.Game, int]:
    """The game on the window, and the set of points that is its middle."""
    confiner = _Confiner(game, window)
    confined = confiner.game()
    middle = window.within(confiner.reach + confiner.fray + _PERIOD * confiner.asks_endless)
    if confiner.named & ~middle or not middle:
        raise _too_far(game)
    return confined, middle


def _too_far(game: g.Game) -> Declined:
    return Declined("its rules look at points too far from 0,0", game.span)


class _Confiner:
    def __init__(self, game: g.Game, window: Window) -> None:
        self._game, self._window = game, window
        self._facts = Facts(game, Static(game.board, game.pieces, _STATIC_STEPS))
        self._narrower, self._allowance = _OpenNarrower(self._facts), Allowance(_MOST_NODES)
        self._locals: dict[int, _Range] = {}
        self._tables: dict[x.LookupTable, x.LookupTable] = {}
        self._slots = game.slots
        self.reach = self.fray = self.named = 0
        """The most of any expression; and the set of points that the rules name."""
        self.asks_endless = False
        """Whether anything turns on a set being endless, which takes a period of it to see."""

    # The parts of a game

    def game(self) -> g.Game:
        game = self._game
        # The actions come first, since the rules use their choices.
        actions = tuple(map(self._action, range(len(game.actions))))
        return evolve(
            game,
            board=self._window.board,
            actions=actions,
            variables=tuple(
                evolve(v, initial=self._named(v.type, v.initial)) for v in game.variables
            ),
            setup=self._block(game.setup),
            rules=tuple(evolve(r, clauses=tuple(map(self._clause, r.clauses))) for r in game.rules),
            program=tuple(map(self._instruction, game.program)),
            slots=self._slots,
        )

    def _action(self, index: int) -> g.Action:
        action, choices = self._game.actions[index], []
        for n, choice in enumerate(action.choices):
            domain, found = self._of(self._narrowed(choice.domain))
            if found.endless:
                domain, found = self._of(self._permitted(index, n))
            domain, self._locals[choice.local.slot] = self._finite(domain, found)
            choices.append(evolve(choice, domain=domain, weight=self._root(choice.weight)))
        lets = []
        for local, value in action.lets:
            bound, self._locals[local.slot] = self._of(self._narrowed(value))
            lets.append((local, bound))
        return evolve(
            action,
            choices=tuple(choices),
            lets=tuple(lets),
            condition=self._root(action.condition),
            body=self._block(action.body),
            opening=self._block(action.opening),
            closing=self._block(action.closing),
        )

    def _permitted(self, index: int, n: int) -> x.Expr:
        """A choice's domain, without the points that the rules refuse whatever else is chosen."""
        action, narrower = self._game.actions[index], self._narrower
        choice, later = action.choices[n], action.choices[n + 1 :]
        lets: dict[int, x.Expr] = {}
        for local, value in action.lets:
            lets[local.slot] = narrower.simplify(present(value), lets)
        allowed = narrower.simplify(present(plan_action(self._game, index).allowed), lets)
        tests = (
            t for t in conjuncts(allowed) if not any(self._facts.uses(t, c.local) for c in later)
        )
        domain = narrower.simplify(choice.domain)
        return narrower.narrow(choice.local, domain, logic("and", tests))[0]

    def _clause(self, clause: g.Clause) -> g.Clause:
        condition, goal = self._root(clause.condition), self._root(clause.goal)
        return evolve(clause, condition=condition, effects=self._block(clause.effects), goal=goal)

    def _instruction(self, step: g.Instruction) -> g.Instruction:
        if isinstance(step, g.Run):
            return evolve(step, effects=self._block(step.effects))
        if isinstance(step, g.Begin | g.End):
            return evolve(step, memory=self._block(step.memory))
        return evolve(step, unless=self._root(step.unless)) if isinstance(step, g.Jump) else step

    def _block(self, effects: e.Block) -> e.Block:
        return tuple(map(self._root, effects))

    def _root(self, node: Node | None) -> Any:
        return node and self._of(self._narrowed(node))[0]

    def _narrowed(self, node: N) -> N:
        return self._narrower.simplify(node) if x.Endless in self._facts.of(node).kinds else node

    # Nodes

    def _named(self, type_: Type, value: Value) -> Value:
        if type_ != POINT or value is None:
            return value
        if value not in self._window.inward:
            raise _too_far(self._game)
        self.named |= 1 << self._window.inward[value]
        return self._window.inward[value]

    def _checked(self, node: x.Expr, found: _Range) -> tuple[x.Expr, _Range]:
        return Inside(node.type, self._trimmed(node, found)), _Range()

    def _trimmed(self, node: x.Expr, found: _Range) -> x.Expr:
        self.asks_endless |= found.endless
        if not found.fray:
            return node
        return x.Combine(POINTS, "&", (node, x.Const(POINTS, self._window.within(found.fray))))

    def _finite(self, node: x.Expr, found: _Range) -> tuple[x.Expr, _Range]:
        return self._checked(node, found) if found.endless else (node, found)

    def _stored(self, node: x.Expr) -> x.Expr:
        """A value that outlasts the position in which it was worked out."""
        value, found = self._of(node)
        return value if found == _Range() else self._checked(value, found)[0]

    def _stepped(self, start: x.Expr, way: Way) -> tuple[x.Expr, _Range]:
        """Where a step starts, and the range of where it ends."""
        start, found = self._of(start)
        length = 1 if way is Way.HALF else 2
        if found.reach + length > _FURTHEST and not found.endless:
            start, found = self._checked(start, found)
        fray = (found.fray + length) * found.endless
        return start, _Range(found.reach + length, found.endless, fray)

    def _of(self, node: Any) -> tuple[Any, _Range]:
        self._allowance.spend()
        new, found = self._of_points(node) or self._of_any(node)
        if getattr(node, "type", None) not in (POINT, POINTS):
            return new, _Range()
        self.reach, self.fray = max(self.reach, found.reach), max(self.fray, found.fray)
        return new, found

    def _of_points(self, node: Node) -> tuple[Any, _Range] | None:
        """The nodes that make points, or that can take an endless set of them."""
        match node:
            case x.Const():
                return evolve(node, value=self._named(node.type, node.value)), _Range()
            case x.Local():
                return node, self._locals.get(node.slot, _Range())
            case x.Endless():
                layers = self._window.board.layers
                return x.Const(POINTS, sum(layers[n] for n in node.layers)), _Range(endless=True)
            case x.Step():
                point, found = self._stepped(node.point, node.way)
                return evolve(node, point=point, direction=self._of(node.direction)[0]), found
            case x.Shift():
                points, found = self._stepped(node.points, node.way)
                return evolve(node, points=points, directions=self._of(node.directions)[0]), found
            case x.Rays() | x.Spread():
                return self._walk(node)
            case x.At():
                return self._at(node), _Range()
            case x.Between():
                return self._between(node), _Range()
            case x.Combine() if node.type == POINTS:
                parts, ranges = zip(*map(self._of, node.operands), strict=True)
                bounds = {"|": (), "&": ranges, "-": ranges[:1]}[node.op]
                finite = [found for found in bounds if not found.endless]
                return evolve(node, operands=parts), min(finite, default=_either(ranges))
            case x.Some() | x.Compare():
                return rebuild(node, self._asked(node)), _Range()
        return None

    def _asked(self, node: x.Some | x.Compare) -> Any:
        """Trims the sets that a node asks about, all alike."""
        sides = (node.set,) if isinstance(node, x.Some) else (node.left, node.right)
        done = {id(side): self._of(side) for side in sides}
        found = _either(found for _, found in done.values())
        return lambda side: self._trimmed(done[id(side)][0], found)

    def _of_any(self, node: Any) -> tuple[Any, _Range]:
        """Any other node gives points only from among those of its operands."""
        ranges: list[_Range] = []
        # A binder's first operand is what its local takes its values from.
        binds = [node.local.slot] if hasattr(node, "local") else []
        takes_endless = isinstance(node, (x.Let, x.Choose, x.Was, x.Member, e.Bind))

        def operand(child: Node) -> Node:
            if isinstance(node, x.Offer) or (isinstance(node, e.Assign) and child is node.value):
                assert isinstance(child, x.Expr)
                return self._stored(child)
            new, found = self._of(child)
            if not takes_endless and not (isinstance(node, x.Fold) and not binds):
                new, found = self._finite(new, found)
            if binds:
                self._locals[binds.pop()] = found
                if not isinstance(node, x.Filter):
                    return new  # type: ignore[no-any-return]
            ranges.append(found)
            return new  # type: ignore[no-any-return]

        new = rebuild(node, operand)
        if isinstance(node, x.Lookup):
            new = evolve(new, table=self._table(node))
        return new, _Range() if isinstance(node, x.Read | x.Lookup) else _either(ranges)

    def _table(self, node: x.Lookup) -> x.LookupTable:
        types, inward = [key.type for key in node.keys], self._window.inward
        if POINT not in (*types, node.type):
            return node.table
        if node.table not in self._tables:
            entries = {}
            for keys, value in node.table.entries.items():
                moved = [
                    inward.get(k) if t == POINT else k for k, t in zip(keys, types, strict=True)
                ]
                if None not in moved:
                    entries[tuple(k or 0 for k in moved)] = self._named(node.type, value)
            self._tables[node.table] = x.LookupTable(node.table.name, entries)
        return self._tables[node.table]

    def _walk(self, node: x.Rays | x.Spread) -> tuple[x.Expr, _Range]:
        """A walk ends a step beyond the set that it goes through, if that is finite."""
        new: x.Expr
        if isinstance(node, x.Rays):
            start, first = self._finite(*self._of(node.points))
            (through, medium), (ways, _) = self._of(node.through), self._of(node.directions)
            new = evolve(node, points=start, directions=ways, through=through)
        else:
            start, first = self._finite(*self._of(node.start))
            opens = [self._of(gate.open) for gate in node.gates]
            gates = (evolve(a, open=b) for a, (b, _) in zip(node.gates, opens, strict=True))
            new = evolve(node, start=start, gates=tuple(gates))
            medium = _either(found for _, found in opens)
        found = _Range(max(first.reach, medium.reach) + (1 if node.way is Way.HALF else 2))
        if medium.endless or found.reach > _FURTHEST:
            # There has to be room to see the first step out of the middle.
            self.reach = max(self.reach, first.reach + 2)
            return self._checked(new, _Range())
        return new, found

    def _at(self, node: x.At) -> x.Expr:
        """A cell beyond the window is drawn in to its edge, which is never in the middle."""
        most, self.reach = self._window.radius // 2, max(self.reach, 2)
        type_ = Int(-most, most)

        def drawn_in(number: x.Expr) -> x.Expr:
            assert isinstance(number.type, Int)
            wide = Int(min(number.type.low, most), most)
            capped = x.Arithmetic(wide, "min", self._of(number)[0], x.Const(type_, most))
            return x.Arithmetic(type_, "max", capped, x.Const(type_, -most))

        return Inside(POINT, x.At(POINT, drawn_in(node.x), drawn_in(node.y)))

    def _between(self, node: x.Between) -> x.Expr:
        """A table of every pair of points would be too large, so this goes by their difference."""
        start, end = (x.Local(POINT, self._slots + n, "") for n in range(2))
        self._slots += 2
        *axes, is_cell, table = _tables_between(self._window, node.op)
        most = 2 * self._window.radius
        half, whole = Int(-most // 2, most // 2), Int(-most, most)
        keys = [
            x.Arithmetic(whole, "-", x.Lookup(half, axis, (end,)), x.Lookup(half, axis, (start,)))
            for axis in axes
        ]
        found: x.Expr = x.Lookup(node.type, table, (*keys, x.Lookup(BOOL, is_cell, (start,))))
        for local, value in ((end, node.end), (start, node.start)):
            found = x.Let(node.type, local, self._of(value)[0], found)
        return found


@cache
def _tables_between(window: Window, op: str) -> list[x.LookupTable]:
    """A point's column, its row and whether it is a cell; and `op`, by those of two points."""
    whole, halves = window.whole, window.halves
    unit = 2 if len(whole.kept) == 1 else 1
    axes = [{(at,): xy[axis] // unit for at, xy in halves.items()} for axis in range(2)]
    cells = {(at,): bool(window.board.layers["cells"] >> at & 1) for at in halves}
    origin, north, most = whole.at(0, 0) or 0, whole.offset(Way.HALF, 0), 2 * window.radius // unit
    entries: dict[tuple[int, ...], Value] = {}
    for across, up, is_cell in product(*[range(-most, most + 1)] * 2, (False, True)):
        start = origin + (not is_cell)
        entries[across, up, is_cell] = getattr(whole, op)(
            start, start + (up * north + across) * unit
        )
    return [x.LookupTable(op, table) for table in (*axes, cells, entries)]  # type: ignore[arg-type]
