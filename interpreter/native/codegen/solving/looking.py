"""Machine code that looks so many moves ahead, and judges the positions that it finds there.

It is principal variation search, on the solver's stack and table. Unlike the solver it guesses: it
cuts unpromising lines short, and takes positions with different pasts for the same. So it proves
nothing.

Past its depth it follows only *loud* moves, those that take a piece or gain much at once. No rule
says which those are. Moves are sorted into *types*, by their action and the pieces on the points
that they choose, and a type is loud once a move of it has been seen to be.
"""

from __future__ import annotations

from functools import partial

from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.native.codegen import bitsets
from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, POINTER, WORD, Val
from ruleboard.interpreter.native.codegen.solving import blocks
from ruleboard.interpreter.native.codegen.solving.blocks import MIX, OPEN, TRIED, Block
from ruleboard.interpreter.native.codegen.solving.judging import (
    MOST_SCORE,
    UNIT,
    write_judge,
    write_measures,
)
from ruleboard.interpreter.native.codegen.solving.keys import KeyFormat
from ruleboard.interpreter.native.codegen.solving.ordering import MoveOrder
from ruleboard.interpreter.native.codegen.solving.stack import SearchStack
from ruleboard.interpreter.native.codegen.store import PositionRef
from ruleboard.interpreter.native.codegen.tables import Nullable
from ruleboard.interpreter.native.layout import CHANCE

JOB = (*blocks.JOB, "weights", "types", "salt", "horizon")
"""`salt` decides between moves that score alike. `horizon` is set once a line is cut short."""
PLY = (
    *("first", "end", "depth", "alpha", "beta", "floor", "standing", "best", "choice", "killer"),
    *("option", "tried", "stage", "loud", "began", "extends", "last", "hash", "key"),
)
"""A position on the stack. Its options lie from `first` to `end`, and `option` is the one being
searched. `floor` is what `alpha` was at first, and `standing` is the score as things stand."""
OPTION = ("move", "rank", "type", "score", "work", "loud")
OPTION_BYTES = 8 * len(OPTION)
TYPE_BITS = 13
"""A type has two words. The first is 0 if it is untried, -1 if it is quiet, or else its usual gain.
The second is how well it has done."""
WIN, LEVELS = 30_000, 96
"""A win scores this, less the moves to it."""
MEASURE = (POINTER, POINTER, POINTER)
_ENDLESS = 2 * WIN
_MARGIN = UNIT * 5 // 8
"""The most that a quiet move is taken to gain."""
_QUIESCENCE, _NOISE = 8, 3
_EARLY = 4
"""The moves of a position that are searched in full before any is tried less deeply."""
_HINTED, _LOUD, _KILLER = 1 << 40, 1 << 30, 1 << 20
_FULL, _NARROW, _SHALLOW = range(3)
"""The stages of a move's search, last first. It goes on to the next only if it seems the best."""
_AT_LEAST, _AT_MOST = 1, 2
"""The bits of a noted score: whether the truth is at least that much, and at most."""


def ply_bytes(keys: KeyFormat) -> int:
    return 8 * (len(PLY) - 1 + keys.words)


def write_look_ahead(order: MoveOrder, keys: KeyFormat) -> None:
    def body(context: CallContext, job: Val) -> None:
        _Looker(SearchStack(order, keys, context, job, numbers=False)).write()

    define = order.stepper.writer.define
    define("measure", MEASURE[1:], partial(write_measures, order.stepper), "exported")
    define("look_ahead", [POINTER], body, "exported")


class _Looker:
    """One loop with no recursion, so that it can stop for want of fuel and go on later."""

    def __init__(self, stack: SearchStack) -> None:
        self.stack, self.f, self.layout = stack, stack.f, stack.layout
        self.job, self.writer = Block(stack.job.address, JOB), stack.stepper.writer
        self.obliging = bool(self.writer.planner.duties)
        """Whether a player can be made to move, and so cannot count on things as they stand."""
        self.value = self.f.cell(0)
        """The score that is being passed up."""
        self.enter, self.pick, self.descend, self.absorb, self.finish, self.leave = (
            self.f.label() for _ in range(6)
        )

    def write(self) -> None:
        f = self.f
        with f.when(self.job["level"] < 0):
            root = self.ply(f.const(0))
            root.set(first=self.job.pointer("children"), depth=self.job["depth"], last=0)
            root.set(alpha=-_ENDLESS, beta=_ENDLESS, standing=self.judge(f.const(0)))
            self.job.set(level=0)
        steps = self._enter, self._pick, self._descend, self._absorb, self._finish, self._leave
        labels = self.enter, self.pick, self.descend, self.absorb, self.finish, self.leave
        for label, step in zip(labels, steps, strict=True):
            f.place(label)
            level = self.job["level"]
            step(level, self.ply(level))

    def ply(self, level: Val) -> Block:
        return Block(self.job.pointer("frames").at(level * ply_bytes(self.stack.keys)), PLY)

    def judge(self, level: Val) -> Val:
        judge = self.writer.define("judge", [POINTER] * 2, partial(write_judge, self.stack.stepper))
        now = self.stack.position(level)
        score = self.stack.context.call(judge, now.arrays, self.job.pointer("weights"))
        mixed = (bitsets.union(now.occupied.get()) ^ self.job["salt"]) * MIX
        return score - MOST_SCORE + ((mixed ^ mixed >> 32) * MIX >> 64 - _NOISE) - (1 << _NOISE - 1)

    def _give(self, condition: Val, value: Val | int, label: str) -> None:
        with self.f.when(condition):
            self.value.set(value)
            self.f.jump(label)

    def _at_ease(self, now: PositionRef) -> Val:
        """Whether the player could surely make some quiet move."""
        return self.f.const(0, BIT) if self.obliging else now.queued.get().eq(0)

    def _enter(self, level: Val, ply: Block) -> None:
        f, job, now = self.f, self.job, self.stack.position(level)
        f.ret_if(job["fuel"] <= 0, 0)
        depth, standing, alpha, beta = ply["depth"], ply["standing"], ply["alpha"], ply["beta"]
        hint = f.cell(level.eq(0).select(ply["choice"], -1))
        ply.set(floor=alpha, best=-_ENDLESS, choice=-1, tried=0, hash=0)
        job.set(horizon=job["horizon"] | (depth <= 2).to(WORD))
        # The first rounds have to end soon even in a game where every move is loud.
        beyond = (job["depth"] * 2).intrinsic("smin", _QUIESCENCE)
        cut_off = (depth + beyond <= 0) | (level + 3 >= LEVELS) | now.decider.get().eq(CHANCE)
        self._give(cut_off, standing, self.leave)
        narrow = (beta - alpha).eq(1)
        safe = standing - depth.intrinsic("smax", 0) * _MARGIN
        ahead = ((depth <= 0) | narrow & (depth <= 3) & (beta > -MOST_SCORE)) & (safe >= beta)
        self._give(ahead & self._at_ease(now), safe, self.leave)
        with f.when(depth > 0):
            key, shared = ply.cell("key").address, self.stack.shared
            ply.set(hash=self.stack.keys.write(now, shared, f.const(0), key, past=False))
            with self.stack.table.noted(ply) as (noted, sides, score, move):
                hint.set(move)
                score = _nearer(score, level * -1)
                enough = (score >= beta).select(_AT_LEAST, _AT_MOST)
                with f.when(narrow & (noted >= depth) & (sides & enough).ne(0)):
                    self.value.set(score)
                    f.jump(self.leave)
        self._list(level, ply, hint.get())

    def _type(self, now: PositionRef, move: Val) -> Val:
        f, layout = self.f, self.layout
        mixed = f.cell((move & 2**layout.action_bits - 1) * 2 + now.decider.get())
        for index in layout.offered if layout.game.pieces.values else ():
            with f.when(self.writer.is_of(move, index)):
                choices = layout.game.actions[index].choices
                for choice, (start, mask) in zip(choices, layout.fields[index], strict=True):
                    chosen = move >> start & mask
                    if choice.local.type == POINT:
                        chosen = now.top(Nullable.sure(chosen)).packed(-1)
                    mixed.set(mixed.get() * 1_031 + chosen)
        return self.job.pointer("types").at((mixed.get() * MIX >> 64 - TYPE_BITS) * 16)

    def _list(self, level: Val, ply: Block, hint: Val) -> None:
        f, job, stack, now = self.f, self.job, self.stack, self.stack.position(level)
        count, moves = stack.list_moves(now), job.pointer("moves")
        job.cell("fuel").add((count >> 2) * -1 - 1)
        first, deep = ply.pointer("first"), ply["depth"] > 0
        full = first.cast("ptrtoint", WORD) + count * OPTION_BYTES > job["room"]
        self._give(full, ply["standing"], self.leave)
        end, can_rest = f.cell(first), f.cell(self._at_ease(now))
        with f.count(count) as index:
            move = moves.at(index * 8).load()
            type_ = self._type(now, move)
            gain = type_.load()
            can_rest.set(can_rest.get() | (gain < 0))
            with f.when(deep | (gain >= 0)):
                rank = f.cell(gain * 16 + type_.at(8).load() + _LOUD)
                with f.when(gain < 0):
                    past = stack.order.history(stack.shared, now.decider.get(), ply["last"], move)
                    rank.set(move.eq(ply["killer"]).select(_KILLER, past[0].get() + past[1].get()))
                option = Block(end.get(), OPTION)
                option.set(move=move, rank=move.eq(hint).select(_HINTED, rank.get()), type=type_)
                option.set(score=-_ENDLESS, work=0)
                end.set(option.address.at(OPTION_BYTES))
        # A move that is forced costs no depth, so long as the line does not run away.
        extends = count.eq(1) & (level < job["depth"] * 2 + _QUIESCENCE)
        ply.set(end=end.get(), extends=extends.to(WORD))
        with f.when(~deep & can_rest.get()):
            ply.set(best=ply["standing"], alpha=ply["alpha"].intrinsic("smax", ply["standing"]))

    def _pick(self, level: Val, ply: Block) -> None:
        f, stack, now = self.f, self.stack, self.stack.position(level)
        f.jump_if(
            (ply["alpha"] >= ply["beta"]) | (ply["best"] >= level * -1 + (WIN - 1)), self.finish
        )
        best, rank = f.cell(ply.address), f.cell(OPEN)
        with stack.children(ply, OPTION, OPTION_BYTES) as each:
            better = each["rank"] > rank.get()
            best.set(better.select(each.address, best.get(), unpredictable=True))
            rank.set(better.select(each["rank"], rank.get(), unpredictable=True))
        f.jump_if(rank.get().eq(OPEN), self.finish)
        option, depth, standing = Block(best.get(), OPTION), ply["depth"], ply["standing"]
        option.set(rank=TRIED)
        gain = option.pointer("type")
        hope = standing + gain.load().intrinsic("smax", 0) + depth.intrinsic("smax", 1) * _MARGIN
        futile = (depth <= 2) & (hope <= ply["alpha"]) & gain.load().ne(0) & (level > 0)
        with f.when(futile & (ply["best"] > -MOST_SCORE) & self._at_ease(now)):
            ply.set(best=ply["best"].intrinsic("smax", hope))
            f.jump(self.pick)
        ply.set(option=option.address, stage=_FULL, loud=0, began=self.job["visited"])
        self.job.cell("visited").add(1)
        self.job.cell("fuel").add(-1)
        after, player = stack.play(level, option["move"]), now.decider.get()
        with f.when(after.over.get().ne(0)):
            sign = stack.won_by(after, player).to(WORD) - stack.won_by(after, player ^ 1).to(WORD)
            self.value.set(sign * (level * -1 + (WIN - 1)))
            f.jump(self.absorb)
        score = self.judge(level + 1)
        self.ply(level + 1).set(standing=score)
        gained = after.decider.get().eq(player).select(score, score * -1) - standing
        takes = bitsets.count(after.occupied.get()) < bitsets.count(now.occupied.get())
        loud, old = takes | (gained > _MARGIN), gain.load()
        # It errs high, since a move is passed over when even this much would not do.
        usual = gained.intrinsic("smax", old - (old >> 3) * (old > 0).to(WORD)).intrinsic("smax", 1)
        gain.store(loud.select(usual, old.eq(0).select(-1, old)))
        self._give((depth <= 0) & ~loud | (depth < -1) & ~takes, standing, self.absorb)
        tried = ply["tried"]
        late = (depth >= 3) & (tried >= _EARLY) & ~loud & (level > 0)
        stage = (tried.eq(0) | (depth <= 0)).select(_FULL, late.select(_SHALLOW, _NARROW))
        ply.set(loud=loud.to(WORD), stage=stage)

    def _same_player(self, level: Val) -> Val:
        now, after = self.stack.position(level), self.stack.position(level + 1)
        return now.decider.get().eq(after.decider.get())

    def _descend(self, level: Val, ply: Block) -> None:
        same, stage, alpha = self._same_player(level), ply["stage"], ply["alpha"]
        beta = stage.eq(_FULL).select(ply["beta"], alpha + 1)
        free = ply["extends"] | ply["loud"] & same.to(WORD)
        cut = stage.eq(_SHALLOW).select((ply["tried"] >= 8).select(2, 1), 0)
        depth = (
            ply["depth"] - 1 + free - cut.intrinsic("smin", (ply["depth"] - 2) * cut.ne(0).to(WORD))
        )
        below = self.ply(level + 1)
        below.set(alpha=same.select(alpha, beta * -1), beta=same.select(beta, alpha * -1))
        below.set(first=ply.pointer("end"), depth=depth)
        below.set(last=Block(ply.pointer("option"), OPTION)["move"])
        self.job.set(level=level + 1)
        self.f.jump(self.enter)

    def _absorb(self, level: Val, ply: Block) -> None:
        f, stack, value, stage = self.f, self.stack, self.value.get(), ply["stage"]
        option, raised = Block(ply.pointer("option"), OPTION), value > ply["alpha"]
        with f.when(raised & (stage.eq(_SHALLOW) | stage.eq(_NARROW) & (value < ply["beta"]))):
            ply.set(stage=stage - 1)
            f.jump(self.descend)
        move, cuts = option["move"], value >= ply["beta"]
        option.set(score=value, work=self.job["visited"] - ply["began"], loud=ply["loud"])
        ply.set(best=ply["best"].intrinsic("smax", value), tried=ply["tried"] + 1)
        ply.set(alpha=raised.select(value, ply["alpha"]), choice=raised.select(move, ply["choice"]))
        with f.when(ply["loud"].ne(0)):
            record = option.pointer("type").at(8)
            record.store(
                record.load() + (raised.select(4_096, -4_096) - record.load()).signed_shift(5)
            )
        with f.when(ply["loud"].eq(0) & (ply["depth"] > 0)):
            player = stack.position(level).decider.get()
            stack.order.learn(stack.shared, player, ply["last"], move, raised)
            ply.set(killer=cuts.select(move, ply["killer"]))
        f.jump(self.pick)

    def _finish(self, level: Val, ply: Block) -> None:
        best = ply["best"]
        sides = (best > ply["floor"]).select(_AT_LEAST, 0)
        sides |= (best < ply["beta"]).select(_AT_MOST, 0)
        self.stack.table.note(ply, ply["depth"], sides, _nearer(best, level), ply["choice"])
        self.value.set(best)

    def _leave(self, level: Val, ply: Block) -> None:
        self.f.ret_if(level.eq(0), 1)
        self.job.set(level=level - 1)
        value = self.value.get()
        self.value.set(self._same_player(level - 1).select(value, value * -1))
        self.f.jump(self.absorb)


def _nearer(score: Val, moves: Val) -> Val:
    """A score as seen from so many moves nearer to the win or loss, if it is one."""
    decided = WIN - 1_000
    return score + (score > decided).select(moves, (score < -decided).select(moves * -1, 0))
