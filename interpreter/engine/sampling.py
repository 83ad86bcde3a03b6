"""Makes up a game that would have looked to a seat just as the real one did.

It is handed sights and never a state, so it has no secret to leak. It plays the game again from its
start, guessing each choice that was not seen, and keeps a line only while every sight comes out the
same. When one does not, it changes an earlier guess and goes on from there.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from random import Random
from typing import NamedTuple

from attrs import evolve

from ruleboard.interpreter.engine.clues import Clues, Suspect, share_out
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import PILES, Meter
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.secrecy import SecretError
from ruleboard.interpreter.engine.sights import SOME_MOVE, Sight, Trail, Watcher, moves_seen
from ruleboard.interpreter.engine.snapshot import Snapshot, node_of, snapshot_of
from ruleboard.interpreter.engine.stock import Carried

_FRESH_STARTS = 3
_MOST_STEPS, _STEPS_A_MOVE = 20_000, 10
_BACKSLIDING = 0.1
"""How often a line that gets less far is kept all the same, to get out of a dead end."""


class Deal(NamedTuple):
    """A start at which the hidden pieces are known, but not which lies where."""

    snapshot: Snapshot
    pieces: tuple[int, ...]


def deal_of(watcher: Watcher, node: Situation) -> Deal:
    truth, pieces = snapshot_of(watcher.flow, node), list[int]()

    def masked(site: int, held: tuple[int, ...]) -> tuple[int, ...]:
        looks = [watcher.at(piece, site) for piece in held]
        shown = [piece if look is None else look for piece, look in zip(held, looks, strict=True)]
        pieces.extend(piece for piece, look in zip(held, shown, strict=True) if look < 0)
        return tuple(shown if site >= 0 else sorted(shown))

    stacks = {point: masked(point, stack) for point, stack in sorted(truth.stacks.items())}
    piles = tuple(masked(~at, pile) for at, pile in enumerate(truth.piles))
    return Deal(evolve(truth, stacks=stacks, piles=piles, history=()), tuple(sorted(pieces)))


class Stage(NamedTuple):
    """A point of the made-up game, and the move that led to it."""

    move: Move | None
    node: Situation
    trail: Trail


class Sampler:
    def __init__(
        self, watcher: Watcher, start: Situation | Deal, sights: tuple[Sight, ...], rng: Random
    ) -> None:
        self._watcher, self._flow, self._start = watcher, watcher.flow, start
        self._sights, self._moves, self._rng = sights, moves_seen(sights), rng
        self._open = [0] if isinstance(start, Deal) else []
        self._open += [step for step, move in enumerate(self._moves, 1) if is_partial(move)]
        self._steps = _MOST_STEPS + _STEPS_A_MOVE * len(sights)
        self._clues: Clues | None = None
        self._plan: dict[Suspect, int] = {}

    def line(self) -> list[Stage]:
        """One stage for each sight."""
        line: list[Stage] = []
        for _ in range(_FRESH_STARTS):
            self._clues, self._plan = Clues(self._watcher, self._sights, self._moves, self._rng), {}
            line = max(line, self._extended([], {}), key=len)
            if len(line) == len(self._sights):
                return line
        guesses = dict(enumerate(line))
        while self._steps > 0 and len(line) < len(self._sights):
            if not (behind := [step for step in self._open if step < max(1, len(line))]):
                break
            # The latest guesses are the likeliest to be at fault, but any may be.
            reach = len(behind) if self._rng.random() < 0.5 else min(3, len(behind))
            step = behind[-1 - self._rng.randrange(reach)]
            other = self._extended(line[:step], guesses, step)
            if len(other) >= len(line) or self._rng.random() < _BACKSLIDING:
                line = other
                guesses.update(enumerate(line))
        if len(line) < len(self._sights):
            raise SecretError(
                "no way was found to fill in what is hidden that fits all that was seen"
            )
        return line

    def _extended(
        self, line: list[Stage], guesses: Mapping[int, Stage], changed: int | None = None
    ) -> list[Stage]:
        """Goes on as far as it can, keeping earlier guesses but for the one to be `changed`."""
        for step in range(len(line), len(self._sights)):
            self._steps -= 1
            if step == 0:
                stage = self._first()
            elif not is_partial(move := self._moves[step - 1]):
                stage = self._tried(line[-1], step, move)[0]
            else:
                kept = guesses[step].move if step in guesses and step != changed else None
                stage = self._tried(line[-1], step, kept)[0] if kept else None
                stage = stage or self._guessed(line[-1], step, hinted=step != changed)
            if stage is None:
                break
            line.append(stage)
        return line

    def _first(self) -> Stage | None:
        node = self._start if isinstance(self._start, Situation) else self._dealt(self._start)
        if node is None:
            return None
        trail = self._watcher.first(node, told=bool(self._sights[0].veiled))
        return Stage(None, node, trail) if trail.sight == self._sights[0] else None

    def _dealt(self, deal: Deal) -> Situation | None:
        assert self._clues is not None
        seen, behind = deal.snapshot, self._watcher.backs.behind
        places = {**seen.stacks, **{~at: pile for at, pile in enumerate(seen.piles)}}
        slots: dict[tuple[int, int], Suspect] = {}
        for site, held in places.items():
            followed = self._clues.at_first.get(site, [])
            for at, look in enumerate(held):
                if look < 0:
                    hinted = len(followed) == len(held) and self._rng.random() > self._doubt()
                    slots[site, at] = followed[at] if hinted else Suspect(set(behind[look]))
        given = share_out(deal.pieces, slots.values(), self._rng)
        if len(given) < len(slots):
            return None
        filled = {
            site: tuple(
                look if look >= 0 else given[slots[site, at]] for at, look in enumerate(held)
            )
            for site, held in places.items()
        }
        piles = tuple(filled.pop(~at) for at in range(len(seen.piles)))
        node = node_of(self._flow, evolve(seen, stacks=filled, piles=piles))
        try:
            self._flow.has_moves(node, Meter())
        except RuleError:
            return None
        return node

    def _doubt(self) -> float:
        """The longer the search has failed, the likelier it is that a clue is wrong."""
        return 1 - self._steps / _MOST_STEPS

    def _tried(self, stage: Stage, step: int, move: Move) -> tuple[Stage | None, list[int]]:
        """Where a move leads, if it is legal and looks right; and the pieces that it carried."""
        try:
            if stage.node.result or not (legal := self._flow.legal(stage.node, move)):
                return None, []
            trail, node, trace = self._watcher.step(stage.trail, stage.node, legal)
        except RuleError:
            return None, []
        carried = [event.piece for event in trace if isinstance(event, Carried)]
        return Stage(legal, node, trail) if trail.sight == self._sights[step] else None, carried

    def _guessed(self, stage: Stage, step: int, *, hinted: bool) -> Stage | None:
        wanted = self._wanted(stage.node, step) if hinted else None
        moves: list[Move] | Iterator[Move] = self._shuffled(stage.node, self._moves[step - 1])
        if wanted:
            moves = sorted(moves, key=lambda move: wanted.isdisjoint(self._pieces(move)))
        assert self._clues is not None
        judge = self._clues.judge(step) if hinted else None
        best: tuple[tuple[bool, int], Stage] | None = None
        for move in moves:
            self._steps -= 1
            after, carried = self._tried(stage, step, move)
            if after:
                fits = not (wanted and wanted.isdisjoint(carried))
                if fits and not judge:
                    return after
                merit = fits, judge(after.node.world) if judge else 0
                best = best if best and best[0] >= merit else (merit, after)
            if self._steps < 0:
                break
        return best[1] if best else None

    def _pieces(self, move: Move) -> list[int | None]:
        piece = self._flow.core.pieces.type
        return [
            value for value, type_ in zip(move.values, move.types, strict=True) if type_ is piece
        ]

    def _wanted(self, node: Situation, step: int) -> set[int] | None:
        """The pieces to look for at this step, so that later ones from the same pile are left."""
        assert self._clues is not None
        if step not in self._clues.chosen:
            return None
        source, suspect = self._clues.chosen[step]
        if source is not None and source < 0:
            pile = node.world[PILES][~source]
            if self._plan.get(suspect) not in pile:
                later = [one for at, one in self._clues.drawn[source] if at >= step]
                self._plan |= share_out(pile, later, self._rng)
            if (piece := self._plan.pop(suspect, None)) is not None:
                return {piece}
        return suspect.may_be

    def _shuffled(self, node: Situation, seen: Move) -> Iterator[Move]:
        """The legal moves that agree with what was seen, with those of chance by probability."""
        try:
            moves = list(self._flow.moves(node))
        except RuleError:
            return
        if moves and moves[0].probability is not None:
            moves.sort(key=lambda move: self._rng.expovariate(move.probability or 1e-9))
        for at in range(len(moves)):
            if moves[at].probability is None:
                other = self._rng.randrange(at, len(moves))
                moves[at], moves[other] = moves[other], moves[at]
            if agrees(moves[at], seen):
                yield moves[at]


def is_partial(move: Move) -> bool:
    return move.action == SOME_MOVE or None in move.values


def agrees(move: Move, seen: Move) -> bool:
    """Whether a move could be the one that was seen."""
    return seen.action == SOME_MOVE or (
        move.index == seen.index
        and all(part in (None, value) for part, value in zip(seen.values, move.values, strict=True))
    )
