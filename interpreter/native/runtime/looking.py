"""Look-ahead in a compiled game of two players."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from attrs import frozen

from ruleboard.interpreter.native.codegen.solving import looking, searches
from ruleboard.interpreter.native.codegen.solving.judging import FINE, MOST_SCORE, UNIT
from ruleboard.interpreter.native.codegen.solving.looking import LEVELS, OPTION, PLY, WIN
from ruleboard.interpreter.native.codegen.solving.stack import MOST_MOVES
from ruleboard.interpreter.native.planning.features import features
from ruleboard.interpreter.native.runtime.codec import MoveKey, PackedPosition
from ruleboard.interpreter.native.runtime.game import NativeGame
from ruleboard.interpreter.native.runtime.memory import JobBlock, Memory
from ruleboard.interpreter.native.runtime.solving import TranspositionTable

_TABLE_BYTES, _OPTION_ROOM = 1 << 26, 1 << 25
_BURST = 1_024
_DEEPEST = 60
_MOST_WEIGHT = 2**26
_Finding = tuple[int, int, int, bool]
"""The fields of a `Prospect` after its move."""


@frozen
class Prospect:
    """What look-ahead makes of a move. For all but the best, the truth may be worse."""

    move: MoveKey
    score: int
    positions: int
    depth: int
    loud: bool

    @property
    def value(self) -> float:
        """From 0 for a loss to 1 for a win."""
        return 1 / (1 + math.exp(-self.score / UNIT))

    @property
    def ends_in(self) -> int | None:
        """The moves to the win or loss that it foresees, if it does."""
        return WIN - abs(self.score) if abs(self.score) > MOST_SCORE + UNIT else None


class LookAhead:
    """Searches one move deeper each time round. What it finds out stays until `forget`."""

    def __init__(self, native: NativeGame, start: PackedPosition) -> None:
        self.native, self._start, self.features = native, start, features(native.layout.game)
        self._weights, self._measures = (Memory(8 * (len(self.features) + 1)) for _ in range(2))
        self._positions, self._options = (
            Memory(LEVELS * native.layout.capacity),
            Memory(_OPTION_ROOM),
        )
        self._moves = Memory(8 * MOST_MOVES)
        self.forget()
        self._look = self._table.code.unit.function("look_ahead", searches.SEARCH)
        self._measure = self._table.code.unit.function("measure", looking.MEASURE)

    def forget(self) -> None:
        self._table = TranspositionTable(self.native, self._start, _TABLE_BYTES, looking=True)
        # The table keeps a move, which would be the wrong way round in a mirror image.
        self._table.block["symmetries"] = 0
        self._plies = Memory(LEVELS * looking.ply_bytes(self._table.code.keys))
        self._job = JobBlock(
            looking.JOB,
            table=self._table.block,
            positions=self._positions,
            frames=self._plies,
            children=self._options,
            room=self._options.address + _OPTION_ROOM,
            moves=self._moves,
            weights=self._weights,
            types=Memory(16 << looking.TYPE_BITS),
        )

    def weigh(self, weights: Sequence[float]) -> None:
        """Sets what each measure adds to the logarithm of the first seat's odds."""
        for index, weight in enumerate(weights):
            whole = round(weight * (UNIT << FINE))
            self._weights.words[index] = max(-_MOST_WEIGHT, min(_MOST_WEIGHT, whole))
        self.forget()

    def measures(self, position: PackedPosition) -> list[int]:
        """The first seat's lead in each feature, and then 1 if it is to move or else -1."""
        self._positions.view[: len(position.data)] = position.data
        given = self._positions.address, self._measures.address
        self.native.call(self._measure, self._table.work, *given)
        return self._measures.words.tolist()

    def search(self, position: PackedPosition, seed: int, burst: int = _BURST) -> Iterator[None]:
        """Yields after each `burst` of about so many positions, until there is no more to see."""
        job = self._job
        self._positions.view[: len(position.data)] = position.data
        job["salt"], job["fuel"] = seed, burst
        self._earlier: dict[int, _Finding] = {}
        self._choice = -1
        for job["depth"] in range(1, _DEEPEST):
            job["level"], job["horizon"] = -1, 0
            while not self.native.call(self._look, self._table.work, job.address):
                yield
                self._table.make_room()
                job["fuel"] += burst
            self._choice, self._earlier = self._root("choice"), self._scores()
            # A win that is found early by following loud moves may not be the quickest.
            if not job["horizon"] or WIN - abs(self._root("best")) <= job["depth"]:
                return

    def _root(self, name: str) -> int:
        return self._plies.words[PLY.index(name)]

    def _scores(self) -> dict[int, _Finding]:
        """For each move, by its code, what its last search found."""
        words = self._options.words[: max(0, self._root("end") - self._options.address) // 8]
        columns = (words[OPTION.index(n) :: len(OPTION)] for n in ("move", "score", "work", "loud"))
        found, depth = dict(self._earlier), self._job["depth"]
        for move, score, work, loud in zip(*columns, strict=True):
            if work:
                found[move] = score, work + found.get(move, (0, 0))[1], depth, bool(loud)
        return found

    def prospects(self) -> list[Prospect]:
        """The moves that have been searched so far, best first."""
        scores, choice = self._scores(), self._root("choice")
        # The best move so far is searched first, so any choice of an unfinished round is as good.
        choice = choice if choice in scores else self._choice
        if choice not in scores:
            return []
        most = scores[choice][0]
        return [
            Prospect(self.native.codec.key(move), min(most, scores[move][0]), *scores[move][1:])
            for move in sorted(scores, key=lambda move: (move != choice, -scores[move][0]))
        ]
