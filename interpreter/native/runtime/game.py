"""A compiled game, as Python uses it."""

from __future__ import annotations

import ctypes
import hashlib
import threading
import time
from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from random import Random
from typing import NoReturn
from weakref import WeakKeyDictionary

from attrs import evolve, frozen

from ruleboard.dsl import limits
from ruleboard.dsl.core import game as core
from ruleboard.dsl.core.effects import Then
from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.core.walk import walk
from ruleboard.dsl.passes.origins import Origins, sources
from ruleboard.interpreter.engine import Game, Snapshot, State
from ruleboard.interpreter.engine.counting import checked_depth, divide_with
from ruleboard.interpreter.extras import has_extra, require_extra
from ruleboard.interpreter.native.codegen import context, jobs
from ruleboard.interpreter.native.codegen.exports import SIGNATURES, write_game
from ruleboard.interpreter.native.codegen.ir import Module
from ruleboard.interpreter.native.errors import Declined, LeftWindow
from ruleboard.interpreter.native.layout import HISTORY_TURNS, QUEUE_LENGTH, MemoryLayout
from ruleboard.interpreter.native.runtime.codec import Codec, MoveKey, PackedPosition
from ruleboard.interpreter.native.runtime.jit import CacheEntry, MachineCode
from ruleboard.interpreter.native.runtime.memory import JobBlock, Memory, bursts
from ruleboard.interpreter.native.runtime.windowed import WindowCodec

MOVE_CAP = 10_000
"""The moves after which a playout is given up as unfinished."""
MOVE_ROOM = limits.STEPS + 1
"""The longest list of moves that there can be."""
_PERFT_BYTES = 1 << 27
_compiled: WeakKeyDictionary[core.Game, dict[bool, MachineCode]] = WeakKeyDictionary()


@frozen
class Playouts:
    games: int
    moves: int
    turns: int
    wins: tuple[int, ...]
    """By seat. A shared win counts for each winner."""
    draws: int
    unfinished: int
    seconds: float
    handed_back: int = 0
    """How many of the games left the window on an open board, and were finished by the engine."""


class Workspace(Memory):
    """The context of one thread's calls."""

    def __init__(self, seed: int = 0) -> None:
        super().__init__(context.SIZE)
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        self.view[:8] = hashlib.sha256(str(seed).encode()).digest()[:8]

    @property
    def running(self) -> int:
        """In marked code, the number of the rule or action that is being worked on, or 0."""
        return self[context.RUNNING]

    def __getitem__(self, offset: int) -> int:
        return self.words[offset // 8]


def _layout(game: Game) -> MemoryLayout:
    """The setup is left to the engine, unless it queues a decision."""
    queues = any(isinstance(node, Then) for node in walk(*game.core.setup))
    return MemoryLayout(game.core if queues else evolve(game.core, setup=()))


def meaning(layout: MemoryLayout) -> str:
    return repr((fingerprint(layout.source), layout.variables, layout.fields, layout.capacity))


@limits.deep_trees
def compile_game(game: Game, *, optimise: bool = True) -> NativeGame:
    """`game` as machine code, or else `Declined`. Without `optimise` it compiles sooner and runs
    several times slower."""
    began, layout = time.perf_counter(), _layout(game)
    require_extra("native", "Compiling a game")
    units = _compiled.setdefault(game.core, {})
    known = optimise in units
    if not known:
        units[optimise] = MachineCode(meaning(layout), partial(write_game, layout=layout), optimise)
    unit = units[optimise]
    return NativeGame(game, layout, unit, known or unit.cached, time.perf_counter() - began)


@limits.deep_trees
def compile_marked(game: Game) -> NativeGame:
    """`game` as machine code that tells its workspace which rule it is working on."""
    began, layout = time.perf_counter(), _layout(game)
    layout.facts.origins = Origins(layout.game)

    def write(module: Module) -> None:
        module.marked = True
        write_game(module, layout)

    names = [source.name for source in sources(layout.game)]
    unit = MachineCode(repr((meaning(layout), names)), write, optimise=True)
    return NativeGame(game, layout, unit, unit.cached, time.perf_counter() - began)


def is_cached(game: Game) -> bool:
    """Whether `compile_game` would find the game already compiled."""
    if True in _compiled.get(game.core, {}):
        return True
    try:
        return has_extra("native") and CacheEntry(meaning(_layout(game)), True).read() is not None
    except Declined:
        return False


class NativeGame:
    """Wherever a method takes a `start`, that is an engine's state or a `PackedPosition`."""

    def __init__(
        self, game: Game, layout: MemoryLayout, unit: MachineCode, cached: bool, seconds: float
    ) -> None:
        self.game, self.layout, self.unit = game, layout, unit
        self.cached, self.compile_seconds = cached, seconds
        self.codec = WindowCodec(layout) if layout.window else Codec(layout)
        self._functions = {name: unit.function(name, types) for name, types in SIGNATURES.items()}
        self._local = threading.local()
        self._encoded: tuple[State, PackedPosition] | None = None

    def position(self, start: State | PackedPosition) -> PackedPosition:
        if isinstance(start, PackedPosition):
            return start
        # Each search that has a share in one move asks for the same position.
        last = self._encoded
        if last is None or last[0] is not start:
            last = self._encoded = start, self.codec.encode(start.snapshot())
        return last[1]

    def snapshot(self, position: PackedPosition) -> Snapshot:
        """For the engine to restore. It does not say how a finished game ended."""
        return self.codec.decode(position)

    def place(self, position: PackedPosition | None = None) -> Memory:
        return Memory(self.layout.capacity, position.data if position else b"")

    def _scratch(self) -> tuple[Workspace, Memory, Memory, Memory]:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = Workspace(), self.place(), self.place(), Memory(8 * MOVE_ROOM)
        scratch: tuple[Workspace, Memory, Memory, Memory] = self._local.scratch
        return scratch

    def call(self, function: str | Callable[..., int], work: Workspace, *given: int) -> int:
        """Calls machine code. If a rule goes wrong, raises the engine's error for it."""
        code = self._functions[function] if isinstance(function, str) else function
        result = code(work.address, *given)
        if result == context.FAULT and work[context.OUTSIDE]:
            raise LeftWindow(self.game.core.span)
        if result == context.FAULT:
            self._explain(work)
        return result

    def _explain(self, work: Workspace) -> NoReturn:
        """Takes the engine to the last sound position, where it meets the same fault."""
        start = ctypes.string_at(work[context.CULPRIT], self.layout.capacity)
        before, after = Memory(len(start), start), self.place()
        seed, cap = work[context.RANDOM], work[context.PLAYING_OUT]

        def faults(moves: int) -> bool:
            work.words[context.RANDOM // 8] = seed
            return (
                self._functions["playout"](work.address, before.address, moves, after.address) < 0
            )

        if sound := bisect_left(range(1, cap + 1), True, key=faults):
            faults(sound)
            start = bytes(after.view)
        state = self.game.restore(self.snapshot(self.codec.trim(start)))
        for move in state.moves:
            state.play(move).moves  # noqa: B018
        if self.layout.remembers and state.turn + 1 >= HISTORY_TURNS:
            raise Declined(f"play has gone on for {HISTORY_TURNS:,} turns", self.game.core.span)
        reason = f"play queued more than {QUEUE_LENGTH} decisions, or needed too many steps"
        raise Declined(reason, self.game.core.span)

    def _codes(self, position: PackedPosition) -> list[int]:
        work, before, _, moves = self._scratch()
        before.view[: len(position.data)] = position.data
        if position.winners is not None:
            return []
        return moves.words[
            : self.call("list", work, before.address, moves.address, MOVE_ROOM)
        ].tolist()

    def moves(self, start: State | PackedPosition) -> list[MoveKey]:
        """The legal moves, in no particular order."""
        return list(map(self.codec.key, self._codes(self.position(start))))

    def weights(self, start: State | PackedPosition) -> list[int]:
        """How chance weighs each of `moves`."""
        work, before, _, _ = self._scratch()
        codes = self._codes(self.position(start))
        return [self.call("weight", work, before.address, code) for code in codes]

    def play(self, start: State | PackedPosition, move: MoveKey) -> PackedPosition:
        work, before, after, _ = self._scratch()
        code = self.codec.code(move)
        if code not in self._codes(self.position(start)):
            raise ValueError(f"{move} is not a legal move")
        self.call("play", work, before.address, code, after.address)
        return self.codec.trim(bytes(after.view))

    def perft(self, start: State | PackedPosition, depth: int) -> list[int]:
        """How many sequences of whole turns there are, of each length from 1 to `depth`."""
        position, counts = self.position(start), Memory(8 * checked_depth(depth))
        if depth < 1 or position.winners is not None:
            return [0] * depth
        levels, room = _PERFT_BYTES // self.layout.capacity, 4 * MOVE_ROOM
        job = JobBlock(
            jobs.PERFT,
            positions=Memory(levels * self.layout.capacity, position.data),
            frames=Memory(levels * jobs.FRAME),
            moves=Memory(8 * room),
            counts=counts,
            level=-1,
            levels=levels,
            end=room,
            depth=depth,
        )
        work = Workspace()
        for job["fuel"] in bursts():
            if self.call("perft", work, job.address):
                break
        return counts.words.tolist()

    def divide(self, state: State, depth: int) -> dict[str, int]:
        """The count at `depth`, split by first turn. The moves of a turn are joined by commas."""
        return divide_with(self.perft, state, depth)

    def playouts(
        self,
        start: State | PackedPosition,
        count: int | None = None,
        *,
        seconds: float | None = None,
        seed: int = 0,
        move_cap: int = MOVE_CAP,
        work: Workspace | None = None,
    ) -> Playouts:
        """Plays `count` uniformly random games, or as many as `seconds` allows: one at least."""
        if (count is None and seconds is None) or move_cap < 1:
            raise ValueError("playouts need a count or a time, and a cap of one move or more")
        position, players, began = self.position(start), len(self.game.players), time.perf_counter()
        wanted = limits.INTEGER if count is None else count
        if position.winners is not None:
            games = 1 if count is None else count
            wins = tuple(games * (seat in position.winners) for seat in range(players))
            return Playouts(games, 0, 0, wins, games * (not position.winners), 0, 0.0)
        places = {"root": self.place(position), "left": self.place(), "right": self.place()}
        job = JobBlock(jobs.PLAYOUTS, players, wanted=wanted, cap=move_cap, **places)
        work = work or Workspace(seed)
        for limit in (seconds, None):
            for job["fuel"] in bursts(limit):
                while job["fuel"] > 0 and job["games"] < job["wanted"]:
                    try:
                        self.call("playouts", work, job.address)
                    except LeftWindow:
                        self._finish_on_the_engine(work, job, position.turn)
                if job["games"] >= job["wanted"]:
                    break
            job["wanted"] = min(1, wanted)
        wins = tuple(job.words[len(jobs.PLAYOUTS) :])
        totals = job["games"], job["moves"], job["turns"], wins, job["draws"], job["unfinished"]
        return Playouts(*totals, time.perf_counter() - began, job["handed_back"])

    def _state_at(self, address: int) -> State:
        data = ctypes.string_at(address, self.layout.capacity)
        return self.game.restore(self.snapshot(self.codec.trim(data)))

    def _finish_on_the_engine(self, work: Workspace, job: JobBlock, first_turn: int) -> None:
        """Goes on with a playout that has left the window. The move that machine code last drew is
        kept, since drawing again would make the moves that lead outward rarer than the rest."""
        sound, start = work[context.LAST_SOUND], work[context.CULPRIT]
        made, rng = job["progress"], Random(work[context.RANDOM])
        state = self._state_at(sound or start)
        if sound and work[context.MADE] and state.stuck:
            # That move was a guess at a decision that has none, so go back to the one before.
            work.words[context.RETRACING // 8] = 1
            self._functions["playout"](work.address, start, work[context.MADE], sound)
            state, work.words[context.RETRACING // 8] = self._state_at(sound), 0
        work.words[context.RUNNING // 8] = 0
        if sound:
            made, drawn = made + work[context.MADE], self.codec.key(work[context.DRAWN])
            for move in (move for move in state.moves if (move.index, move.values) == drawn):
                state, made = state.play(move), made + 1
        while state.outcome is None and made < job["cap"]:
            weights = [float(move.probability or 1) for move in state.moves]
            state, made = state.play(rng.choices(state.moves, weights)[0]), made + 1
        work.reseed(rng.getrandbits(63))
        winners = state.outcome.winners if state.outcome else ()
        for seat, name in enumerate(self.game.players):
            job.words[len(jobs.PLAYOUTS) + seat] += name in winners
        job["draws" if state.outcome else "unfinished"] += not winners
        added = {"games": 1, "handed_back": 1, "moves": made, "turns": state.turn - first_turn}
        for name, amount in added.items():
            job[name] += amount
        job["fuel"], job["progress"] = job["fuel"] - made - 1, 0
