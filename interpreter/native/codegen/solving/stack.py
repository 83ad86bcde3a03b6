"""Machine code for the stack of positions that a search goes up and down."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ruleboard.dsl import limits
from ruleboard.dsl.core.game import TURNS
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Val
from ruleboard.interpreter.native.codegen.solving import blocks
from ruleboard.interpreter.native.codegen.solving.blocks import CHILD, NEVER, UNLIMITED, Block
from ruleboard.interpreter.native.codegen.solving.keys import KeyFormat
from ruleboard.interpreter.native.codegen.solving.ordering import MoveOrder
from ruleboard.interpreter.native.codegen.solving.table import TableWriter
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.layout import CHANCE
from ruleboard.interpreter.native.planning.clocks import only_fills

MOST_MOVES = limits.STEPS + 1


def child_bytes(keys: KeyFormat) -> int:
    return 8 * (len(CHILD) - 1 + keys.words)


def deeper(depth: Val) -> Val:
    """The moves that are left after one more."""
    return depth - (depth < UNLIMITED).to(WORD)


def _earlier(bound: Val) -> Val:
    return bound + (bound < UNLIMITED).to(WORD)


class SearchStack:
    """Level `n` has a position, a frame and a run of children. With `numbers`, each child also
    has proof numbers."""

    def __init__(
        self, order: MoveOrder, keys: KeyFormat, context: CallContext, job: Val, *, numbers: bool
    ) -> None:
        self.order, self.keys, self.context, self.numbers = order, keys, context, numbers
        self.f, self.stepper, self.layout = context.f, order.stepper, order.layout
        self.job = Block(job, blocks.JOB)
        self.shared = Block(self.job.pointer("table"), blocks.TABLE)
        self.table, self.stride = TableWriter(keys, self.shared), child_bytes(keys)
        counts = (TURNS in keys.small and TURNS not in keys.ceilings) or self.layout.remembers
        self.cycles = not counts and not only_fills(self.layout.game)

    def frame(self, level: Val) -> Block:
        return Block(self.job.pointer("frames").at(level * blocks.FRAME_BYTES), blocks.FRAME)

    def position(self, level: Val) -> PositionRef:
        address = self.job.pointer("positions").at(level * self.layout.capacity)
        return PositionRef(self.layout, address)

    @contextmanager
    def children(
        self, frame: Block, names: Sequence[str] = CHILD, stride: int = 0
    ) -> Iterator[Block]:
        cursor, end = self.f.cell(frame.pointer("first")), frame.pointer("end")
        with self.f.loop() as done:
            address = cursor.get()
            self.f.jump_if(address.eq(end), done)
            cursor.set(address.at(stride or self.stride))
            yield Block(address, names)

    def list_moves(self, now: PositionRef) -> Val:
        """Writes the legal moves to the job's `moves`, and gives how many."""
        list_ = self.stepper.writer.define("moves", [POINTER, POINTER, WORD], self.stepper.list)
        return self.context.call(list_, now.arrays, self.job.pointer("moves"), MOST_MOVES)

    def play(self, level: Val, move: Val) -> PositionRef:
        """Makes a move, leaving the new position on the next level."""
        play = self.stepper.writer.define("step", [POINTER, WORD, POINTER], self.stepper.play)
        after = self.position(level + 1)
        self.context.call(play, self.position(level).arrays, move, after.arrays)
        return after

    def won_by(self, now: PositionRef, player: Val) -> Val:
        """A shared win is nobody's. A puzzle that is lost is won by an absent second player."""
        winners = now.winners.get()
        if len(self.layout.game.players.labels) == 1:
            winners |= (winners | now.still_in.get()).eq(0).select(2, 0)
        return winners.eq(player + 1)

    def _wins_at_once(self, level: Val) -> Val:
        """Whether the player to move has a threat that, when played, really does win."""
        f, now = self.f, self.position(level)
        found, player = f.cell(f.const(0, BIT)), now.decider.get()
        threats, done = self.order.threats(self.context, now, player), f.label()
        f.jump_if(~bitsets.some(threats), done)
        legal = self.stepper.finder.legal(self.context, now.arrays, now.present_decision())
        wanted = bitsets.resize(threats, legal.form.set)
        legal.for_rows(lambda row: row.members.set(row.members.get() & wanted))
        with legal.each() as (row, member):
            after = self.play(level, row.move(member))
            found.set(after.over.get().ne(0) & self.won_by(after, player))
            f.jump_if(found.get(), done)
        f.place(done)
        return found.get()

    def verdicts(self, frame: Block, child: Block) -> tuple[Val, Val]:
        """Whether a child is known to be won in the moves that are left, and known not to be."""
        left = deeper(frame["depth"])
        won = child["won"] <= left
        return won, ~won & (child["safe"] >= left)

    def settles(self, frame: Block, child: Block) -> Val:
        """Whether a child is all that the player to move could want."""
        return frame["attacking"].ne(0).select(*self.verdicts(frame, child))

    def _make_child(self, level: Val, frame: Block, child: Block, move: Val) -> None:
        f, attacker, done = self.f, self.job["attacker"], self.f.label()
        after = self.play(level, move)
        child.set(move=move, won=NEVER, safe=0, hash=0, rank=0)
        with f.when(after.over.get().ne(0)):
            won = self.won_by(after, attacker)
            child.set(won=won.select(0, NEVER), safe=won.select(-1, NEVER))
            f.jump(done)
        f.jump_if(frame["depth"] <= 1, done)
        attacks = after.decider.get().eq(attacker)
        if self.order.sees_threats:
            with f.when(self._wins_at_once(level + 1)):
                child.set(won=attacks.select(1, NEVER), safe=attacks.select(0, NEVER))
                f.jump(done)
        hash_ = self.keys.write(after, self.shared, attacker, child.cell("key").address)
        self.table.prefetch(hash_)
        rank, threats = self.order.rank(
            self.context, self.shared, self.position(level), after, self.last_move(frame), move
        )
        child.set(hash=hash_, rank=rank)
        if self.numbers:
            # Whoever moves next needs one good move, or must be answered in all. Few meet a threat.
            replies = (self.order.replies(self.context, after) >> threats.intrinsic("smin", 9)) + 1
            child.set(proof=attacks.select(1, replies), disproof=attacks.select(replies, 1))
        f.place(done)

    def last_move(self, frame: Block) -> Val:
        return Block(frame.pointer("node"), CHILD)["move"]

    def start(self) -> None:
        """Puts the first position on the stack."""
        root, zero = Block(self.job.pointer("children"), CHILD), self.f.const(0)
        key = root.cell("key").address
        hash_ = self.keys.write(self.position(zero), self.shared, self.job["attacker"], key)
        root.set(won=NEVER, safe=0, hash=hash_)
        self.push(zero, root, root.address.at(self.stride), self.job["depth"])

    def push(self, level: Val, node: Block, first: Val, depth: Val) -> None:
        """Opens the position that lies on a level. `cut` is set if some child settles it."""

        def write(context: CallContext, job: Val, level: Val, node: Val, *rest: Val) -> None:
            stack = SearchStack(self.order, self.keys, context, job, numbers=self.numbers)
            stack._push(level, Block(node, CHILD), *rest)
            context.f.ret()

        types = [POINTER, WORD, POINTER, POINTER, WORD]
        push = self.stepper.writer.define(f"push{self.numbers:d}", types, write)
        self.context.call(push, self.job.address, level, node.address, first, depth)

    def _push(self, level: Val, node: Block, first: Val, depth: Val) -> None:
        f, job, frame, now = self.f, self.job, self.frame(level), self.position(level)
        attacking = now.decider.get().eq(job["attacker"]).to(WORD)
        frame.set(node=node.address, first=first, end=first, depth=depth, attacking=attacking)
        frame.set(cut=0, began=job["visited"], assumed=0)
        job.set(level=level)
        if self.layout.chancy:
            job.set(chance=job["chance"] | now.decider.get().eq(CHANCE).to(WORD))
        if self.cycles:
            head = self._head(node)
            frame.set(below=head.load())
            head.store(level + 1)
        count, moves = self.list_moves(now), job.pointer("moves")
        job.cell("visited").add(1)
        job.cell("fuel").add(count * -1 - 1)
        unfinished = f.label()
        # There is always room for one more child than this asks for, as the blank below needs.
        full = first.cast("ptrtoint", WORD) + (count + 2) * self.stride > job["room"]
        f.jump_if(full | (level + 3 >= job["levels"]), unfinished, rare=True)
        with f.count(count) as index:
            child = Block(frame.pointer("end"), CHILD)
            frame.set(end=child.address.at(self.stride))
            self._make_child(level, frame, child, moves.at(index * 8).load())
            f.jump_if(self.settles(frame, child), unfinished)
        with self.children(frame) as child, f.when(child["hash"].ne(0)):
            self.table.recall(child, job["round"], numbers=self.numbers)
            frame.set(cut=frame["cut"] | self.settles(frame, child).to(WORD))
        f.ret()
        # One blank child stands for the moves not made, so that no bound forgets them.
        f.place(unfinished)
        blank = Block(frame.pointer("end"), CHILD)
        blank.set(move=-1, won=NEVER, safe=-1, proof=blocks.SETTLED, disproof=blocks.SETTLED)
        frame.set(end=blank.address.at(self.stride), cut=1)

    def descend(self, level: Val, child: Block) -> None:
        frame = self.frame(level)
        self.play(level, child["move"])
        self.push(level + 1, child, frame.pointer("end"), deeper(frame["depth"]))

    def pop(self, level: Val) -> Block:
        """Works out a position's bounds from its children's, stores them, and gives its node."""
        frame, f = self.frame(level), self.f
        node, attacking = Block(frame.pointer("node"), CHILD), frame["attacking"].ne(0)
        # The attacker takes the least of each bound, and the defender the greatest.
        sign, bounds = attacking.select(1, -1), {"won": f.cell(NEVER), "safe": f.cell(NEVER)}
        with self.children(frame) as child:
            for name, best in bounds.items():
                best.set(best.get().intrinsic("smin", child[name] * sign))
        won, safe = (_earlier(best.get() * sign) for best in bounds.values())
        node.set(won=won.intrinsic("smin", node["won"]), safe=safe.intrinsic("smax", node["safe"]))
        work = self.job["visited"] - frame["began"]
        self.table.store(node, self.job["round"], work, frame["depth"] if self.numbers else None)
        if self.cycles:
            self._head(node).store(frame["below"])
            failed = (node["safe"] < UNLIMITED) | (node["won"] < NEVER)
            self.job.set(broken=self.job["broken"] | frame["assumed"] & failed.to(WORD))
        self.job.set(level=level - 1)
        return node

    def _head(self, node: Block) -> Val:
        """Where a chain starts of the levels whose keys hash alike, each as its number plus one."""
        return self.job.pointer("path").at((node["hash"] >> 64 - blocks.PATH_BITS) * 8)

    def repeats(self, child: Block) -> Val:
        """Whether a child is on the stack already. If so, that level is marked as `assumed`."""
        f = self.f
        if not self.cycles:
            return f.const(0, BIT)
        link = f.cell(child["hash"].eq(0).select(0, self._head(child).load()))
        with f.loop() as done:
            f.jump_if(link.get().eq(0), done)
            frame = self.frame(link.get() - 1)
            node = Block(frame.pointer("node"), CHILD)
            same = self.keys.same(node.cell("key").address, child.cell("key").address)
            with f.when(same & node["hash"].ne(0)):
                frame.set(assumed=1)
                f.jump(done)
            link.set(frame["below"])
        return link.get().ne(0)
