"""Machine code for long jobs. Each keeps all its progress in a block of words, and stops when it
has used the fuel that it was given there, so that it can be run in short bursts."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Function, Lvalue, Val
from ruleboard.interpreter.native.layout import OVER, TURN_COUNT, WINNERS, MemoryLayout

PLAYOUTS = (
    *("fuel", "root", "left", "right", "wanted", "cap", "current", "progress"),
    *("games", "moves", "turns", "draws", "unfinished", "handed_back"),
)
"""Then the wins of each player. `current` is the game under way, which has `progress` moves."""
PERFT = ("fuel", "positions", "frames", "level", "levels", "end", "depth", "counts", "moves")
"""`level` starts at -1, with the root as the first position. `end` is the room in `moves`."""
FRAME = 24
"""The bytes in a level of perft: where its moves start, where they end, and the turns so far."""
_LEG = 256
"""A long playout is run in legs of this many moves, wherever the bursts happen to end."""


def _cells(job: Val, names: Sequence[str]) -> dict[str, Lvalue]:
    return {name: Lvalue(job.at(8 * n)) for n, name in enumerate(names)}


def write_playouts(
    context: CallContext, address: Val, layout: MemoryLayout, playout: Function
) -> None:
    f, job = context.f, _cells(address, PLAYOUTS)
    root, left, right = (job[name].address.load(POINTER) for name in ("root", "left", "right"))
    with f.loop():
        f.ret_if((job["fuel"].get() <= 0) | (job["games"].get() >= job["wanted"].get()))
        progress = job["progress"].get()
        start = progress.eq(0).select(root, job["current"].address.load(POINTER))
        end = start.eq(left).select(right, left)
        made = context.call(
            playout, start, (job["cap"].get() - progress).intrinsic("smin", _LEG), end
        )
        job["fuel"].set(job["fuel"].get() - made - 1)
        job["current"].set(end)
        job["progress"].set(progress + made)
        over, winners = end.at(OVER).load(), end.at(WINNERS).load()
        with f.when(over.ne(0) | (progress + made >= job["cap"].get())):
            job["progress"].set(0)
            job["games"].add(1)
            job["moves"].add(progress + made)
            job["turns"].add(end.at(TURN_COUNT).load() - root.at(TURN_COUNT).load())
            job["draws"].add(over & winners.eq(0).to(WORD))
            job["unfinished"].add(over ^ 1)
            for player in range(len(layout.game.players.labels)):
                Lvalue(address.at(8 * (len(PLAYOUTS) + player))).add(winners >> player & 1)


def write_perft(
    context: CallContext, address: Val, layout: MemoryLayout, list_: Function, play: Function
) -> None:
    """Gives 1 when it has finished."""
    f, job = context.f, _cells(address, PERFT)
    positions, frames, counts, moves = (
        job[name].address.load(POINTER) for name in ("positions", "frames", "counts", "moves")
    )

    def enter(level: Val, start: Val, turns: Val) -> None:
        context.fault_if(level + 1 >= job["levels"].get())
        position, frame = positions.at(level * layout.capacity), frames.at(level * FRAME)
        found = context.call(list_, position, moves.at(start * 8), job["end"].get() - start)
        for offset, value in ((0, start), (8, start + found), (16, turns)):
            frame.at(offset).store(value)
        job["level"].set(level)

    with f.when(job["level"].get() < 0):
        enter(f.const(0), f.const(0), f.const(0))
    with f.loop():
        level = job["level"].get()
        f.ret_if(level < 0, 1)
        f.ret_if(job["fuel"].get() <= 0, 0)
        start, end, turns = (frames.at(level * FRAME + offset) for offset in (0, 8, 16))
        job["level"].set(level - 1)
        with f.when(start.load() < end.load()):
            job["level"].set(level)
            job["fuel"].add(-1)
            last = end.load() - 1
            end.store(last)
            position = positions.at(level * layout.capacity)
            after = position.at(layout.capacity)
            context.call(play, position, moves.at(last * 8).load(), after)
            over = after.at(OVER).load().ne(0)
            whole = (over | after.at(TURN_COUNT).load().ne(position.at(TURN_COUNT).load())).to(WORD)
            Lvalue(counts.at(turns.load() * 8)).add(whole)
            with f.when(~over & (turns.load() + whole < job["depth"].get())):
                enter(level + 1, last, turns.load() + whole)
