"""Machine code for Monte Carlo tree search: UCT with proven results. It is the same for every game,
whose functions it calls by address."""

from __future__ import annotations

import math
import struct
from collections.abc import Callable

from ruleboard.interpreter.native.codegen.context import OUTSIDE, RANDOM, CallContext, random_below
from ruleboard.interpreter.native.codegen.ir import FLOAT, POINTER, WORD, Lvalue, Module, Val
from ruleboard.interpreter.native.layout import DECIDER, OVER, STILL_IN, WINNERS

NODE = struct.Struct("=qfIIIIf")
"""The move that leads to a node; its mean reward for whoever made that move; its visits; its first
child; how many children; its proven result; and its weight under chance, else `visits ** -0.5`."""
_MOVE, _MEAN, _VISITS, _FIRST, _CHILDREN, _PROOF, _SPREAD = 0, 8, 12, 16, 20, 24, 28
DRAWN, KNOWN = 1 << 16, 1 << 17
"""A result is `KNOWN` and the set of winners, or else `DRAWN` and the set who share the draw."""
JOB = (
    *("list", "weight", "play", "playout"),
    *("root", "left", "right", "moves", "room", "nodes", "limit", "used"),
    *("players", "cap", "exploration", "cut"),
    *("payoffs", "item", "low", "span"),
)
"""The words of a job: the game's functions; the root, two spare positions, and a list of moves with
its room; the arena, its size and how much is used; and settings, exploration in thousandths; and
how many simulations were cut short at the edge of a window. Last, for a game with payoffs, their
offset in a position, the bytes in each, and their range."""
CUT_ALLOWED, CUT_SHARE = 10, 10
"""A search stops when more than the first number, plus one in the second, have been cut short."""
SIGNATURE = (POINTER, POINTER, WORD)
_DEEPEST = 1024
_UNTRIED = 1e9


class _TreeNode:
    def __init__(self, address: Val) -> None:
        self.address = address
        self.move = Lvalue(address.at(_MOVE))
        self.mean, self.spread = (Lvalue(address.at(at), FLOAT) for at in (_MEAN, _SPREAD))
        self.visits, self.first, self.children, self.proof = (
            Lvalue(address.at(at), "i32") for at in (_VISITS, _FIRST, _CHILDREN, _PROOF)
        )


class _SearchWriter:
    """Writes `search(context, job, simulations)`, which gives how many simulations it ran."""

    def __init__(self, module: Module) -> None:
        self.f = f = module.function("search", WORD, SIGNATURE, "exported")
        self.context = CallContext(f)
        self.job = {name: f.arguments[1].at(8 * n) for n, name in enumerate(JOB)}
        self.nodes = self.pointer("nodes")
        self.paid = self.word("payoffs").ne(0)
        self.last = f.cell(self.nodes)
        """The position at which the latest simulation stopped."""
        self.draw = f.const(1, FLOAT) / self.word("players").intrinsic("smax", 2).to(FLOAT)

    def word(self, name: str) -> Val:
        return self.job[name].load()

    def pointer(self, name: str) -> Val:
        return self.job[name].load(POINTER)

    def child(self, node: _TreeNode, index: Val) -> _TreeNode:
        return _TreeNode(self.nodes.at((node.first.get().to(WORD) + index) * NODE.size))

    def reward(self, result: Val, player: Val) -> Val:
        share = (result & DRAWN).ne(0).select(self.draw, 1)
        return (result >> (player & 15).to("i32") & 1).ne(0).select(share, 0)

    def payoff(self, player: Val) -> Val:
        """From 0 to 1. The word that ends with the entry is read, so that any width will do."""
        item = self.word("item")
        held = self.last.get().at(self.word("payoffs") + (player + 1) * item - 8).load()
        amount = held.signed_shift(item * -8 + 64)
        amount = (amount < self.word("low")).select(0, amount)  # None is the lowest number.
        return (amount - self.word("low")).to(FLOAT) / self.word("span").to(FLOAT)

    def result(self, position: Val) -> Val:
        winners, left = position.at(WINNERS).load(), position.at(STILL_IN).load()
        # When nobody is left, several players draw, but a lone player has lost.
        drawn = (left.ne(0) | self.word("players").eq(1)).select(left, DRAWN - 1) | DRAWN
        return (winners.ne(0).select(winners, drawn) | KNOWN).to("i32")

    def write(self) -> None:
        f = self.f
        path = f.alloca(16 * _DEEPEST)
        with f.count(f.arguments[2]) as done:
            f.ret_if(_TreeNode(self.nodes).proof.get().ne(0), done)
            visits = _TreeNode(self.nodes).visits.get().to(WORD)
            f.ret_if((self.word("cut") - CUT_ALLOWED) * CUT_SHARE > visits, done, rare=True)
            depth = f.cell(0)
            result = self.descend(path, depth)
            self.backpropagate(path, depth.get(), result)
        f.ret(f.arguments[2])

    def descend(self, path: Val, depth: Lvalue) -> Val:
        """Goes down to a leaf and plays on from there. `path` gets each node and who chose it."""
        f = self.f
        here, position = f.cell(self.nodes), f.cell(self.pointer("root"))
        spare, other = f.cell(self.pointer("left")), f.cell(self.pointer("right"))
        result = f.cell(f.const(0, "i32"))
        path.store(self.nodes)
        path.at(8).store(-1)
        with f.loop() as leaf:
            node, now = _TreeNode(here.get()), position.get()

            def attempt(name: str, *given: Val) -> Val:
                """A line that leaves a window is unfinished, like one that goes on too long."""
                found = f.call(self.pointer(name), self.context.address, now, *given)
                with f.when(found < 0, rare=True):
                    self.context.fault_if(self.context[OUTSIDE].get().eq(0))
                    Lvalue(self.job["cut"]).add(1)
                    result.set(self.result(now))
                    self.last.set(now)
                    f.jump(leaf)
                return found

            with f.when(now.at(OVER).load().ne(0)):
                result.set(self.result(now))
                self.last.set(now)
                # A proof holds only who won, which is too little where there are payoffs.
                node.proof.set(self.paid.select(f.const(0, "i32"), result.get()))
                f.jump(leaf)
            ripe = node.visits.get().ne(0) | depth.get().eq(0)
            with f.when(node.children.get().eq(0) & ripe & (depth.get() < _DEEPEST - 1)):
                self.expand(node, now, attempt)
            with f.when(node.children.get().eq(0)):
                attempt("playout", self.word("cap"), spare.get())
                result.set(self.result(spare.get()))
                self.last.set(spare.get())
                f.jump(leaf)
            mover = now.at(DECIDER).load()
            with f.when(mover < 0):
                here.set(self.by_chance(node))
            with f.when(mover >= 0):
                here.set(self.by_ucb(node, mover))
            depth.add(1)
            path.at(depth.get() * 16).store(here.get())
            path.at(depth.get() * 16 + 8).store(mover)
            chosen, after = _TreeNode(here.get()), spare.get()
            result.set(chosen.proof.get())
            f.jump_if(result.get().ne(0), leaf)
            attempt("play", chosen.move.get(), after)
            position.set(after)
            spare.set(other.get())
            other.set(after)
        return result.get()

    def expand(self, node: _TreeNode, position: Val, attempt: Callable[..., Val]) -> None:
        """Gives a node its children, in a random order, if the arena has room. The root has."""
        f, moves, used = self.f, self.pointer("moves"), self.word("used")
        at_root = node.address.eq(self.nodes)
        with f.when(at_root | (used < self.word("limit"))):
            count = attempt("list", moves, self.word("room"))
            self.job["used"].store(used + count)
            with f.when(at_root | (used + count <= self.word("limit"))):
                node.first.set(used.to("i32"))
                node.children.set(count.to("i32"))
                with f.count(count) as index:
                    drawn = moves.at(
                        (index + random_below(self.context[RANDOM], count - index)) * 8
                    )
                    child = self.child(node, index)
                    child.move.set(drawn.load())
                    drawn.store(moves.at(index * 8).load())
                    child.mean.set(0)
                    child.spread.set(f.const(_UNTRIED, FLOAT))
                    for cell in (child.visits, child.first, child.children, child.proof):
                        cell.set(0)
                    with f.when(position.at(DECIDER).load() < 0):
                        weight = self.context.call(
                            self.pointer("weight"), position, child.move.get()
                        )
                        child.spread.set(weight.to(FLOAT))

    def by_chance(self, node: _TreeNode) -> Val:
        f, count = self.f, node.children.get().to(WORD)
        total, done = f.cell(0), f.label()
        with f.count(count) as index:
            total.add(self.child(node, index).spread.get().cast("fptosi", WORD))
        left, chosen = f.cell(random_below(self.context[RANDOM], total.get())), f.cell(self.nodes)
        with f.count(count) as index:
            child = self.child(node, index)
            chosen.set(child.address)
            left.set(left.get() - child.spread.get().cast("fptosi", WORD))
            f.jump_if(left.get() < 0, done)
        f.place(done)
        return chosen.get()

    def by_ucb(self, node: _TreeNode, mover: Val) -> Val:
        f = self.f
        # A float's bits are a near enough logarithm, and are the same on every machine.
        pattern = (node.visits.get() + 2).to(FLOAT).cast("bitcast", "i32")
        logarithm = (pattern - (127 << 23)).to(FLOAT)
        urge = (logarithm * f.const(math.log(2) / 2**23, FLOAT)).intrinsic("sqrt")
        urge *= (self.word("exploration").to(FLOAT) + 1) * f.const(0.001, FLOAT)
        best, chosen = f.cell(f.const(-1, FLOAT)), f.cell(self.child(node, f.const(0)).address)
        with f.count(node.children.get().to(WORD)) as index:
            child = self.child(node, index)
            score = f.cell(child.mean.get() + urge * child.spread.get())
            with f.when(child.proof.get().ne(0), rare=True):
                score.set(self.reward(child.proof.get(), mover))
            better = score.get() > best.get()
            chosen.set(better.select(child.address, chosen.get(), unpredictable=True))
            best.set(better.select(score.get(), best.get(), unpredictable=True))
        return chosen.get()

    def backpropagate(self, path: Val, depth: Val, result: Val) -> None:
        f = self.f
        with f.count(depth + 1) as up:
            step = path.at((depth - up) * 16)
            node, mover = _TreeNode(step.load(POINTER)), step.at(8).load()
            node.visits.add(1)
            visits, mean = node.visits.get().to(FLOAT), node.mean.get()
            with f.when(mover >= 0):
                gain = f.cell(self.reward(result, mover))
                with f.when(self.paid, rare=True):
                    gain.set(self.payoff(mover))
                node.mean.set(mean + (gain.get() - mean) / visits)
                node.spread.set(f.const(1, FLOAT) / visits.intrinsic("sqrt"))
            with f.when(node.proof.get().ne(0) & (up < depth)):
                self.prove(_TreeNode(step.at(-16).load(POINTER)), node.proof.get(), mover)

    def prove(self, parent: _TreeNode, proof: Val, mover: Val) -> None:
        """One child has a proof. A player needs one win or every child proven; chance needs every
        child proven alike."""
        f = self.f
        best, open_, done = f.cell(proof), f.label(), f.label()
        f.jump_if((mover >= 0) & (self.reward(proof, mover) >= 1), done)
        with f.count(parent.children.get().to(WORD)) as index:
            other = self.child(parent, index).proof.get()
            f.jump_if(other.eq(0) | ((mover < 0) & other.ne(proof)), open_)
            better = self.reward(other, mover) > self.reward(best.get(), mover)
            best.set(better.select(other, best.get()))
        f.place(done)
        parent.proof.set(best.get())
        f.place(open_)


def write_search(module: Module) -> None:
    _SearchWriter(module).write()
