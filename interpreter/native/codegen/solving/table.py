"""Machine code for the transposition table.

An entry is a word of bounds, a word of proof numbers and a key. Two entries make a bucket, and a
newcomer takes the place of the one that cost less work. Losing an entry never changes a result.

Look-ahead keeps a table of its own, in which the two words are a score and a move.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from ruleboard.interpreter.native.codegen.context import CallContext
from ruleboard.interpreter.native.codegen.ir import BIT, VOID, WORD, Val
from ruleboard.interpreter.native.codegen.solving.blocks import NEVER, TABLE, UNLIMITED, Block
from ruleboard.interpreter.native.codegen.solving.keys import KeyFormat

_SAFE, _ROUND, _WORK = 20, 40, 58
"""Where the fields of the first word start. `won` is kept as its distance from `NEVER`, so that
an entry of zeros says nothing."""
ROUNDS = 2 ** (_WORK - _ROUND) - 1
_KEY = 16


def entry_bytes(keys: KeyFormat) -> int:
    return _KEY + 8 * keys.words


class TableWriter:
    def __init__(self, keys: KeyFormat, table: Block) -> None:
        self.keys, self.table, self.f, self.size = keys, table, table.address.f, entry_bytes(keys)

    def _bucket(self, hash_: Val) -> tuple[Val, Val]:
        index = (hash_ >> 32) * self.table["buckets"] >> 32
        first = self.table.pointer("entries").at(index * (2 * self.size))
        return first, first.at(self.size)

    def prefetch(self, hash_: Val) -> None:
        hints = (self.f.const(n, "i32") for n in (0, 3, 1))
        self.f.external("llvm.prefetch.p0", VOID, self._bucket(hash_)[0], *hints)

    @contextmanager
    def _found(self, node: Block) -> Iterator[Val]:
        """Code that runs only if a position has an entry."""
        key, (first, second) = node.cell("key").address, self._bucket(node["hash"])
        in_first = self.keys.same(first.at(_KEY), key)
        with self.f.when((in_first | self.keys.same(second.at(_KEY), key)) & node["hash"].ne(0)):
            yield in_first.select(first, second)

    @contextmanager
    def noted(self, node: Block) -> Iterator[tuple[Val, Val, Val, Val]]:
        """Code that runs only if a position has a `note`, and is given its four parts."""
        with self._found(node) as entry:
            word = entry.load()
            score = word.to("i32").to(WORD, signed=True)
            yield word >> _WORK, word >> _ROUND & 3, score, entry.at(8).load()

    def note(self, node: Block, depth: Val, sides: Val, score: Val, move: Val) -> None:
        """Enters what look-ahead found. A `move` of -1 leaves the one that was there."""
        with self.f.when(node["hash"].ne(0)):
            entry = self._claim(node.cell("key").address, node["hash"])
            entry.store(score & 2**32 - 1 | sides << _ROUND | depth << _WORK)
            entry.at(8).store((move < 0).select(entry.at(8).load(), move))

    def recall(self, child: Block, round_: Val, *, numbers: bool = False) -> None:
        """Adds what the table knows to a child's bounds, and perhaps its proof numbers."""
        with self._found(child) as entry:
            word = entry.load()
            won = child["won"].intrinsic("smin", ~word & NEVER)
            assumed = (word >> _ROUND & ROUNDS).eq(round_) & won.eq(NEVER)
            safe = (word >> _SAFE & NEVER).intrinsic("smax", assumed.select(UNLIMITED, 0))
            child.set(won=won, safe=safe.intrinsic("smax", child["safe"]))
            if numbers:
                both = entry.at(8).load()
                with self.f.when(both.ne(0)):
                    child.set(proof=both >> 32, disproof=both & 2**32 - 1)

    def _claim(self, key: Val, hash_: Val) -> Val:
        """The entry for a key, which is made if there is none."""
        f, (first, second) = self.f, self._bucket(hash_)
        in_first = self.keys.same(first.at(_KEY), key)
        found = in_first | self.keys.same(second.at(_KEY), key)
        cheaper = first.load() >> _WORK <= second.load() >> _WORK
        entry = found.select(in_first, cheaper).select(first, second)
        self.table.cell("used").add(entry.load().eq(0).to(WORD))
        with f.when(~found):
            entry.store(f.const(0, "i128"))
            f.copy(entry.at(_KEY), key, 8 * self.keys.words)
        return entry

    def store(self, node: Block, round_: Val, work: Val, depth: Val | None = None) -> None:
        """Enters a position's bounds. With the `depth` of its search, its proof numbers too."""
        with self.f.when(node["hash"].ne(0)):
            entry = self._claim(node.cell("key").address, node["hash"])
            old, assumed = entry.load(), node["safe"].eq(UNLIMITED)
            won = (old & NEVER).intrinsic("smax", node["won"] ^ NEVER)
            safe = (old >> _SAFE & NEVER).intrinsic("smax", assumed.select(0, node["safe"]))
            since = assumed.select(round_, old >> _ROUND & ROUNDS)
            size = (work | 1).intrinsic("ctlz", self.f.const(1, BIT)) ^ 63
            cost = (old >> _WORK).intrinsic("smax", size + 1)
            entry.store(won | safe << _SAFE | since << _ROUND | cost << _WORK)
            if depth is not None:
                # Numbers that a bound accounts for would mislead a search of another depth.
                decided = (node["won"] < NEVER) | (node["safe"] >= depth)
                entry.at(8).store(decided.select(0, node["proof"] << 32 | node["disproof"]))


def write_refill(keys: KeyFormat, context: CallContext, table: Val, old: Val, count: Val) -> None:
    """Enters in a table so many entries of an older one."""
    f, writer = context.f, TableWriter(keys, Block(table, TABLE))
    with f.count(count) as index:
        entry = old.at(index * writer.size)
        with f.when(entry.load().ne(0)):
            key = entry.at(_KEY)
            f.copy(writer._claim(key, keys.hash(key)), entry, _KEY)
    f.ret()
