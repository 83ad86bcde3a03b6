"""Follows each hidden piece through what a seat saw, to learn what it must have been.

Without this, a search for a deal of 35 cards that agrees with the 30 since played would never end.
These are only hints: a guess that is made from them is still played through and compared.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from random import Random

from attrs import define, evolve

from ruleboard.dsl import limits
from ruleboard.dsl.core.types import POINT
from ruleboard.interpreter.engine.closures.effects import Assigned
from ruleboard.interpreter.engine.errors import RuleError
from ruleboard.interpreter.engine.flow import Situation
from ruleboard.interpreter.engine.frame import PILES, STACKS, Meter, World, new_frame
from ruleboard.interpreter.engine.move import Move
from ruleboard.interpreter.engine.sights import Sight, Watcher
from ruleboard.interpreter.engine.snapshot import node_of, snapshot_of
from ruleboard.interpreter.engine.stock import Carried, Changed

_MOST_TRIED = 64
"""A back that may be more pieces than this is not tried as each."""
_LIFTED = ~limits.SET_MEMBERS
"""The site of no real pile."""


@define(eq=False)
class Suspect:
    """One piece, from the move that chose it unseen until it showed."""

    may_be: set[int]

    def narrow(self, pieces: Iterable[int]) -> None:
        self.may_be = self.may_be.intersection(pieces) or self.may_be


class Clues:
    """`rng` settles which of the pieces in a pile is the one that left it."""

    def __init__(
        self, watcher: Watcher, sights: Sequence[Sight], moves: Sequence[Move], rng: Random
    ) -> None:
        self._watcher, self._rng, world = watcher, rng, sights[0].picture.world
        places = {**world[STACKS], **{~at: pile for at, pile in enumerate(world[PILES])}}
        self.at_first = {site: list(map(self._suspect, held)) for site, held in places.items()}
        self._now = defaultdict(list, {site: held.copy() for site, held in self.at_first.items()})
        self.chosen: dict[int, tuple[int | None, Suspect]] = {}
        """By step, where the piece came from that a hidden choice picked, and that piece."""
        self.drawn: dict[int | None, list[tuple[int, Suspect]]] = defaultdict(list)
        """By site, each piece that left it, with its step."""
        self._later: list[tuple[int, Assigned]] = []
        self._found: dict[int, tuple[int, bool]] = {}
        """For each point that a move named, when it last did, and whether a piece turned up."""
        for step, move in enumerate(moves, 1):
            self._note(step, sights[step], move)
            unseen = None in move.values
            if not unseen and watcher.secrets.fields:
                self._weigh(sights[step - 1], sights[step], move)
            # Rules lift a piece by removing it and putting it back, as when two change places.
            self._now[_LIFTED] = []
            for event in sights[step].events:
                if isinstance(event, Changed):
                    self._turn(event)
                elif isinstance(event, Carried):
                    suspect = self._carry(event, new=unseen)
                    self.drawn[event.source].append((step, suspect))
                    if unseen and event.piece < 0:
                        self.chosen.setdefault(step, (event.source, suspect))

    def _note(self, step: int, sight: Sight, move: Move) -> None:
        self._later += [(step, event) for event in sight.events if isinstance(event, Assigned)]
        if self._watcher.secrets.invisible:
            for point, type_ in zip(move.values, move.types, strict=True):
                if type_ == POINT and point is not None:
                    self._found[point] = step, self._found.get(point, (0, False))[1]
            for event in sight.events:
                if isinstance(event, Carried) and event.source is None and event.target is not None:
                    self._found[event.target] = step, True

    def judge(self, step: int) -> Callable[[World], int] | None:
        """Says how well a guess at this step agrees with the entries that are next revealed, and
        with where invisible pieces did and did not turn up. None if there is nothing to go by."""
        watcher = self._watcher
        shown = {(e.variable, e.keys): e.value for at, e in reversed(self._later) if at >= step}
        found = {point: there for point, (at, there) in self._found.items() if at > step}

        def merit(world: World) -> int:
            unseen = (
                point
                for point, stack in world[STACKS].items()
                if point in found and watcher.at(stack[-1], point) is None
            )
            agreed = sum(watcher.entry(world, entry) == value for entry, value in shown.items())
            return agreed + sum(1 if found[point] else -len(found) for point in unseen)

        return merit if shown or found else None

    def _suspect(self, look: int) -> Suspect:
        return Suspect({look} if look >= 0 else set(self._watcher.backs.behind[look]))

    def _take(self, site: int | None, look: int) -> Suspect:
        seen = self._suspect(look)
        held: list[Suspect] = [] if site is None else self._now[site]
        if not held or site is None:
            return seen
        if site < 0:
            fitting = [one for one in held if not one.may_be.isdisjoint(seen.may_be)]
            if site == _LIFTED and not fitting:
                return seen
            held.remove(suspect := self._rng.choice(fitting or held))
        else:
            suspect = held.pop()
        suspect.narrow(seen.may_be)
        return suspect

    def _carry(self, event: Carried, *, new: bool) -> Suspect:
        source = _LIFTED if event.source is None and not new else event.source
        suspect = self._take(source, event.piece)
        self._now[_LIFTED if event.target is None else event.target].append(suspect)
        return suspect

    def _turn(self, event: Changed) -> None:
        suspect, revealed = self._take(event.site, event.old), self._watcher.backs.revealed
        if event.new >= 0 and revealed is not None:
            suspect.narrow({self._watcher.core.pieces.changed(event.new, revealed, False) or 0})
        self._now[event.site].append(self._suspect(event.new))

    def _weigh(self, before: Sight, after: Sight, move: Move) -> None:
        """A back that a move names can only be a piece for which that move is legal."""
        stacks = before.picture.world[STACKS]
        for point, type_ in zip(move.values, move.types, strict=True):
            if type_ == POINT and point is not None and stacks.get(point, (0,))[-1] < 0:
                if point not in after.fits:
                    after.fits[point] = self._fitting(before, move, point)
                for suspect in self._now[point][-1:]:
                    suspect.narrow(after.fits[point])

    def _fitting(self, before: Sight, move: Move, point: int) -> set[int]:
        flow, behind = self._watcher.flow, self._watcher.backs.behind
        seen, fitting = snapshot_of(flow, before.picture), set[int]()
        candidates = behind[seen.stacks[point][-1]]
        if len(candidates) > _MOST_TRIED or any(
            (value or 0) < 0
            for one in seen.pending[:1]
            for _, fixed in one.offers
            for value in fixed
        ):
            return fitting

        def filled(held: Iterable[int]) -> tuple[int, ...]:
            return tuple(piece if piece >= 0 else behind[piece][0] for piece in held)

        stacks = {at: filled(stack) for at, stack in seen.stacks.items()}
        node = node_of(flow, evolve(seen, stacks=stacks, piles=tuple(map(filled, seen.piles))))
        for piece in candidates:
            f = new_frame(node.world, None, Meter())
            f[STACKS] = f[STACKS].copy()
            flow.referee.stock.restack(f, point, (*stacks[point][:-1], piece))
            world = f[: len(node.world)]
            with suppress(RuleError):
                trial = Situation(
                    world, node.pc, node.pending, node.moves_in_turn, node.decision, None
                )
                fitting |= {piece} if flow.legal(trial, move) else set()
        return fitting


def share_out(
    pieces: Iterable[int], suspects: Iterable[Suspect], rng: Random
) -> dict[Suspect, int]:
    """Gives as many suspects as it can a piece each. Those with the least choice go first."""
    left, given, queue = Counter(sorted(pieces)), {}, list(dict.fromkeys(suspects))
    rng.shuffle(queue)
    for suspect in sorted(queue, key=lambda one: len(one.may_be)):
        if options := [
            piece for piece, copies in left.items() if copies and piece in suspect.may_be
        ]:
            [piece] = rng.choices(options, [left[option] for option in options])
            given[suspect] = piece
            left[piece] -= 1
    return given
