"""What compiled rules run on.

A *world* is a position as a flat list, never changed once made. A *frame* is a private list for one
run of compiled code: a copy of a world, that code's locals and constants, and then the registers.
So `world[TURNS]` and `frame[TURNS]` are the same part. They are plain lists because indexing one is
the quickest read that Python has. No frame is shared, so any number of threads can work on the same
states.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, TypeVar

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.board import FixedBoard
from ruleboard.dsl.core.identity import PositionKey
from ruleboard.dsl.core.types import POINTS, Type, Value, blank
from ruleboard.dsl.errors import Span
from ruleboard.interpreter.engine.errors import RuleError, Trouble

K = TypeVar("K")
V = TypeVar("V")
World = list[Any]
Frame = list[Any]
Code = Callable[[Frame], Any]
Fixed = tuple[Value, ...]

MOVER, METER, WAS, OUT, TRACE, RESULT, LOST, LIMIT = range(-8, 0)
"""The registers. `OUT` collects moves or queued decisions; a listing may stop at `LIMIT` moves;
`WAS` is None when it is the present; `LOST` is the cause of the latest `lose`."""
STACKS, OCCUPIED, PILES, NOWHERE, HISTORY, VARIABLES = range(6)
TURNS, SEAT, PLAYING = VARIABLES + g.TURNS, VARIABLES + g.SEAT, VARIABLES + g.PLAYING


class OnDemand(dict[K, V]):
    """Builds each entry when it is first needed. Threads that race build equal ones."""

    def __init__(self, build: Callable[[K], V]) -> None:
        self._build = build

    @limits.deep_trees
    def __missing__(self, key: K) -> V:
        return self.setdefault(key, self._build(key))


class Decision(NamedTuple):
    """A queued follow-up. Each offer is an action and its choices, None where they are free."""

    mode: Literal["plain", "may", "must"]
    player: int | None
    offers: tuple[tuple[int, Fixed], ...]


@frozen
class Cause:
    """A part of the game's text that something can be put down to."""

    kind: Literal["rule", "action", "setup", "play block", "expression", "resignation", "agreement"]
    name: str | None
    span: Span | None
    description: str = ""

    @classmethod
    def of(cls, part: g.Rule | g.Action) -> Cause:
        kind: Literal["rule", "action"] = "rule" if isinstance(part, g.Rule) else "action"
        return cls(kind, part.name, part.span, part.description)

    def __str__(self) -> str:
        return f"{self.kind} '{self.name}'" if self.name else f"the {self.kind}"


@frozen
class Conclusion:
    """How a game ended."""

    winners: int
    scores: tuple[Value, ...]
    cause: Cause


class RuleFault(Exception):
    """Compiled code cannot go on. Whoever knows which rule is running makes it a `RuleError`."""

    def __init__(self, kind: Trouble, deed: str, hint: str = "") -> None:
        self.kind, self.deed, self.hint = kind, deed, hint

    def blame(self, cause: Cause) -> RuleError:
        return RuleError(f"{cause} {self.deed}", self.kind, cause.name, cause.span, self.hint)


def overrun() -> RuleFault:
    return RuleFault(
        "steps",
        f"runs past the budget of {limits.STEPS:,} steps for one move",
        "look for a loop that never ends, or loops inside loops",
    )


class Meter:
    """The steps left for listing the moves, or for making one."""

    __slots__ = ("steps", "trying")

    def __init__(self) -> None:
        self.steps = limits.STEPS
        self.trying = False
        """Whether moves are only being tried, so that a number out of range is no error yet."""

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise overrun()


def new_frame(
    world: World,
    mover: Value,
    meter: Meter,
    arguments: Sequence[Any] = (),
    rest: Sequence[Any] = (),
    was: World | None = None,
    out: list[Any] | None = None,
    trace: list[Any] | None = None,
    limit: int = 0,
) -> Frame:
    return [*world, *arguments, *rest, mover, meter, was, out, trace, None, None, limit]


class FrameLayout:
    """Where each part of a game's position lies in a frame.

    After the variables come the number in play of each kind with a supply, and then for each value
    of each field the points whose top piece has it. A keyed variable is a dict of the entries that
    differ from its initial value; a pile is a sorted tuple.
    """

    def __init__(self, core: g.Game) -> None:
        self.core = core
        self.sparse = not isinstance(core.board, FixedBoard)
        self.width = core.board.size if isinstance(core.board, FixedBoard) else 0
        self.nowhere: Any = frozenset() if self.sparse else 0
        self.initial = [
            self.nowhere if v.type == POINTS and not v.initial else v.initial
            for v in core.variables
        ]
        self.keyed = [i for i, variable in enumerate(core.variables) if variable.keys]
        world: World = [{}, self.nowhere, [()] * len(core.piles), self.nowhere, ()]
        world += ({} if v.keys else i for v, i in zip(core.variables, self.initial, strict=True))

        def add(value: Any) -> int:
            world.append(value)
            return len(world) - 1

        pieces = core.pieces
        supplies = [None if k.supply is None else (add(0), k.supply) for k in pieces.kinds]
        self.supplies = [supplies[values[0] or 0] for values in pieces.values]
        """For each piece with a supply, where its kind is counted and how many there may be."""
        self.having: list[dict[Value, int]] = [{} for _ in pieces.fields]
        self.marks: list[tuple[int, ...]] = []
        """For each piece, the sets that hold a point when that piece is on top."""
        for values in pieces.values:
            held = [
                (sets, value)
                for sets, value in zip(self.having, values, strict=True)
                if value is not None and value is not False
            ]
            for sets, value in held:
                if value not in sets:
                    sets[value] = add(self.nowhere)
            self.marks.append((OCCUPIED, *(sets[value] for sets, value in held)))
        self.position_key = PositionKey(core.variables)
        self.empty = world
        self.end = len(world)

    def blank(self, type_: Type) -> Any:
        return self.nowhere if type_ == POINTS else blank(type_)

    def key(self, world: World) -> tuple[Any, ...]:
        """A hashable value that is equal for equal positions."""
        key, values = self.position_key, world[VARIABLES:]
        return key.of(world[STACKS], world[PILES], values), key.past(values), world[HISTORY]
