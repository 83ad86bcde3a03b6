"""Monte Carlo tree search on a compiled game."""

from __future__ import annotations

from functools import cache
from typing import Literal

from attrs import frozen

from ruleboard.dsl import limits
from ruleboard.interpreter.engine import State
from ruleboard.interpreter.native.codegen import tree
from ruleboard.interpreter.native.errors import LeftWindow
from ruleboard.interpreter.native.runtime.codec import MoveKey, PackedPosition
from ruleboard.interpreter.native.runtime.game import MOVE_ROOM, NativeGame, Workspace
from ruleboard.interpreter.native.runtime.jit import MachineCode
from ruleboard.interpreter.native.runtime.memory import JobBlock, Memory, bursts

Proven = Literal["win", "draw", "loss"]


@frozen
class Branch:
    """What the search knows of one move, from the side of the player who makes it."""

    move: MoveKey
    visits: int
    value: float
    """1 for a win and 0 for a loss. A draw is worth one over the number of players, at most 0.5.
    With payoffs, 0 is the least and 1 the most, and nothing is proven."""
    proven: Proven | None


@cache
def _unit() -> MachineCode:
    return MachineCode("search", tree.write_search, optimise=True)


def _payoff_words(native: NativeGame) -> dict[str, int]:
    payoff = native.game.core.payoff
    if payoff is None:
        return {"payoffs": 0}
    array, span = native.codec.layout.variables[payoff.variable], max(1, payoff.high - payoff.low)
    return {"payoffs": array.offset, "item": array.item, "low": payoff.low, "span": span}


class TreeSearch:
    """A tree of at most `nodes` nodes, 32 bytes each. Once it is full, it is refined but not grown.

    The same seed and number of simulations give the same tree, however `run` shares them out.
    """

    def __init__(
        self,
        native: NativeGame,
        start: State | PackedPosition,
        seed: int = 0,
        nodes: int = 1_000_000,
        exploration: float = 0.7,
        move_cap: int = 1_000,
    ) -> None:
        if move_cap < 1 or not 0 < nodes < 2**31 or exploration < 0:
            raise ValueError(
                "a search needs nodes, a cap of one move or more, and no negative setting"
            )
        self.native, self._nodes = native, nodes
        self._search = _unit().function("search", tree.SIGNATURE)
        self._arena, self._root = Memory(tree.NODE.size * (nodes + MOVE_ROOM)), native.place()
        self._work = Workspace()
        self._job = JobBlock(
            tree.JOB,
            root=self._root,
            left=native.place(),
            right=native.place(),
            moves=Memory(8 * MOVE_ROOM),
            room=MOVE_ROOM,
            nodes=self._arena,
            players=len(native.game.players),
            cap=move_cap,
            exploration=round(1000 * exploration),
            **_payoff_words(native),
            **{name: native.unit.address(name) for name in tree.JOB[:4]},
        )
        self.restart(start, seed)

    def restart(self, start: State | PackedPosition, seed: int = 0) -> None:
        """Forgets the tree, to search another position in the same memory."""
        self.position = self.native.position(start)
        if self.position.winners is not None:
            raise ValueError("a finished game cannot be searched")
        if self.native.layout.window:
            # Each first move has to be seen for what it is. These raise if one leaves the window.
            for move in self.native.moves(self.position):
                self.native.play(self.position, move)
        self._root.view[: len(self.position.data)] = self.position.data
        self._arena.view[: tree.NODE.size] = bytes(tree.NODE.size)
        self._work.reseed(seed)
        self._job["used"], self._job["limit"], self._job["cut"] = 1, self._nodes, 0
        self.simulations = 0

    def run(self, simulations: int | None = None, seconds: float | None = None) -> None:
        """Searches further, until either limit is reached or the result is proven. On an open
        board it raises `Declined` if too many of its lines leave the window."""
        if simulations is None and seconds is None:
            raise ValueError("a search needs a number of simulations or a time")
        left = min(
            limits.INTEGER if simulations is None else simulations, 2**31 - 9 - self.simulations
        )
        for size in bursts(seconds):
            ran = self.native.call(self._search, self._work, self._job.address, min(size, left))
            self.simulations += ran
            left -= ran
            if (self._job["cut"] - tree.CUT_ALLOWED) * tree.CUT_SHARE > self.simulations:
                raise LeftWindow(self.native.game.core.span)
            if ran < size or left <= 0:
                break

    def branches(self) -> list[Branch]:
        """Every legal move, in an order that the seed decides."""
        if not self.simulations:
            self.run(1)
        first, count = tree.NODE.unpack_from(self._arena.view)[3:5]
        rows = self._arena.view[first * tree.NODE.size : (first + count) * tree.NODE.size]
        return [
            self._branch(self.native.codec.key(code), visits, mean, proof)
            for code, mean, visits, _, _, proof, _ in tree.NODE.iter_unpack(rows)
        ]

    def _branch(self, move: MoveKey, visits: int, mean: float, proof: int) -> Branch:
        mover = self.position.mover
        if not proof or mover is None:
            return Branch(move, visits, mean, None)
        if not proof >> mover & 1:
            return Branch(move, visits, 0.0, "loss")
        if proof & tree.DRAWN:
            return Branch(move, visits, 1 / max(2, self._job["players"]), "draw")
        return Branch(move, visits, 1.0, "win")
