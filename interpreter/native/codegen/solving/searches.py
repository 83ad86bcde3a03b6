"""Machine code for the two searches. Each gives 1 once it has left its first position.

Both only tighten bounds that are true already, so they can share a table, and neither's manner of
choosing moves has any bearing on whether a result is right.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.finding import MoveFinder
from ruleboard.interpreter.native.codegen.ir import POINTER, WORD, Module, Val
from ruleboard.interpreter.native.codegen.solving.blocks import (
    CHILD,
    OPEN,
    SETTLED,
    TRIED,
    UNLIMITED,
    Block,
)
from ruleboard.interpreter.native.codegen.solving.keys import KeyFormat
from ruleboard.interpreter.native.codegen.solving.looking import write_look_ahead
from ruleboard.interpreter.native.codegen.solving.ordering import MoveOrder
from ruleboard.interpreter.native.codegen.solving.stack import SearchStack
from ruleboard.interpreter.native.codegen.solving.table import write_refill
from ruleboard.interpreter.native.codegen.stepping import Stepper
from ruleboard.interpreter.native.layout import MemoryLayout

SEARCH, REFILL = (POINTER, POINTER), (POINTER, POINTER, POINTER, WORD)
_SMALL = 1_000
"""A game whose moves take no more lines of IR than this has them written out wherever used."""


def write_searches(module: Module, layout: MemoryLayout, *, looking: bool = False) -> None:
    """With `looking`, look-ahead too, so that a player need have the rules compiled only once."""
    stepper, keys = Stepper(MoveFinder(module, layout)), KeyFormat(layout)
    order, define = MoveOrder(stepper), stepper.writer.define

    def export(name: str, write: Callable[[SearchStack], None], *, numbers: bool) -> None:
        def body(context: CallContext, job: Val) -> None:
            write(SearchStack(order, keys, context, job, numbers=numbers))

        define(name, SEARCH[1:], body, "exported")

    export("alpha_beta", _alpha_beta, numbers=False)
    export("proof_numbers", _proof_numbers, numbers=True)
    define("refill", REFILL[1:], partial(write_refill, keys), "exported")
    if looking:
        write_look_ahead(order, keys)
    rules = [
        f
        for f in module.functions.values()
        if "exported" not in f.traits and not f.name.startswith("push")
    ]
    if sum(len(f.lines) for f in rules) <= _SMALL:
        for f in rules:
            f.traits = f.traits.replace("noinline", "" if f.name == "step" else "inlinehint")


def _alpha_beta(stack: SearchStack) -> None:
    """Depth first. With only two answers, alpha-beta is leaving a position at the first good move.

    With no limit on depth, play that comes round again is assumed not to win. If every position so
    assumed turns out not to be won, the defender can stay among them for ever, and the assumption
    was right. Otherwise the job is `broken`, and has to be run again with the wins that it found.
    """
    f, job = stack.f, stack.job
    with f.when(job["level"] < 0):
        stack.start()
    with f.loop():
        f.ret_if(job["fuel"] <= 0, 0)
        level, again = job["level"], f.label()
        frame = stack.frame(level)
        best, rank = f.cell(frame.address), f.cell(OPEN)
        with f.when(frame["cut"].eq(0)), stack.children(frame) as child:
            won, safe = stack.verdicts(frame, child)
            better = ~won & ~safe & (child["rank"] > rank.get())
            best.set(better.select(child.address, best.get(), unpredictable=True))
            rank.set(better.select(child["rank"], rank.get(), unpredictable=True))
        with f.when(rank.get().eq(OPEN)):
            node = stack.pop(level)
            f.ret_if(level.eq(0), 1)
            parent = stack.frame(level - 1)
            worked = stack.settles(parent, node)
            parent.set(cut=worked.to(WORD))
            player = stack.position(level - 1).decider.get()
            stack.order.learn(stack.shared, player, stack.last_move(parent), node["move"], worked)
            f.jump(again)
        child = Block(best.get(), CHILD)
        child.set(rank=TRIED)
        # The search of its brothers may have settled it meanwhile.
        stack.table.recall(child, job["round"])
        won, safe = stack.verdicts(frame, child)
        with f.when(~won & ~safe):
            with f.when(frame["depth"].eq(UNLIMITED)), f.when(stack.repeats(child)):
                child.set(safe=UNLIMITED)
            with f.when(child["safe"] < UNLIMITED):
                stack.descend(level, child)
                f.jump(again)
        frame.set(cut=stack.settles(frame, child).to(WORD))
        f.place(again)


def _proof_numbers(stack: SearchStack) -> None:
    """Nagai's depth-first proof-number search, with the wider limits of Pawlewicz and Lew.

    A repetition is given the numbers of a disproof but not its bound, so it steers the search away
    and proves nothing. `mine` is the number that the player to move wants to bring to zero.
    """
    f, job = stack.f, stack.job

    def limit(level: Val, proof: Val | int, disproof: Val | int) -> None:
        limits = stack.frame(level).cell("limits").address
        limits.store(proof)
        limits.at(8).store(disproof)

    with f.when(job["level"] < 0):
        stack.start()
        limit(f.const(0), SETTLED, SETTLED)
    with f.loop():
        f.ret_if(job["fuel"] <= 0, 0)
        level, again = job["level"], f.label()
        frame = stack.frame(level)
        attacking, limits = frame["attacking"].ne(0), frame.cell("limits").address

        def turned(a: Val, b: Val) -> tuple[Val, Val]:
            return attacking.select(a, b), attacking.select(b, a)

        best, rank, share = f.cell(frame.address), f.cell(TRIED), f.cell(0)
        least, second, total, hardest = f.cell(SETTLED), f.cell(SETTLED), f.cell(0), f.cell(0)
        with stack.children(frame) as child:
            job.cell("fuel").add(-1)
            won, safe = stack.verdicts(frame, child)
            mine, theirs = turned(
                won.select(0, safe.select(SETTLED, child["proof"])),
                won.select(SETTLED, safe.select(0, child["disproof"])),
            )
            total.add(theirs)
            hardest.set(hardest.get().intrinsic("smax", theirs))
            tie = mine.eq(least.get()) & (child["rank"] > rank.get())
            second.set(second.get().intrinsic("smin", mine.intrinsic("smax", least.get())))
            with f.when((mine < least.get()) | tie):
                best.set(child.address)
                rank.set(child["rank"])
                least.set(mine)
                share.set(theirs)
        # Sums that count a position many times can grow without end, but must not look settled.
        summed = (
            hardest.get().eq(SETTLED).select(SETTLED, total.get().intrinsic("smin", SETTLED - 1))
        )
        my_limit, their_limit = turned(limits.load(), limits.at(8).load())
        with f.when((least.get() >= my_limit) | (summed >= their_limit) | frame["cut"].ne(0)):
            proof, disproof = turned(least.get(), summed)
            Block(frame.pointer("node"), CHILD).set(proof=proof, disproof=disproof)
            stack.pop(level)
            f.ret_if(level.eq(0), 1)
            f.jump(again)
        child = Block(best.get(), CHILD)
        stack.table.recall(child, job["round"])
        won, safe = stack.verdicts(frame, child)
        f.jump_if(won | safe, again)
        with f.when(stack.repeats(child)):
            child.set(proof=SETTLED, disproof=0)
            f.jump(again)
        stack.descend(level, child)
        mine = my_limit.intrinsic("smin", second.get() + (second.get() >> 2) + 1)
        limit(level + 1, *turned(mine, their_limit - summed + share.get()))
        f.place(again)
