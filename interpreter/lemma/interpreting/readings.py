"""Explores the ways to read a sentence, the likeliest first.

The code that works out a meaning is written as if English had no doubts. Where it has one, that
code asks `Doubts.pick`, and is run again later with another answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from heapq import heappop, heappush
from typing import TypeVar

from ruleboard.interpreter.lemma.interpreting.chart import Cut
from ruleboard.interpreter.lemma.interpreting.grammar import Tree

T = TypeVar("T")
_MOST_RUNS = 400


class Senseless(Exception):
    """This reading leaves a part of the sentence with nothing to do."""


def need(condition: object) -> None:
    if not condition:
        raise Senseless


class Doubts:
    def __init__(self, answers: tuple[int, ...]) -> None:
        self.answers = answers
        self.asked: list[tuple[int, float]] = []
        self.penalty = 0.0
        """What this reading costs for being unlikely in itself, whichever answers led to it."""

    def pick(self, *options: T, step: float = 0.5) -> T:
        """One of the options. Each is less likely, by `step`, than the one before."""
        need(options)
        at = len(self.asked)
        self.asked.append((len(options), step))
        return options[self.answers[at] if at < len(self.answers) else 0]

    def rather(self, step: float = 0.5) -> bool:
        """Whether this run takes the less likely of two readings."""
        return self.pick(False, True, step=step)


def explore(
    cuts: Sequence[Cut], meaning: Callable[[Sequence[Tree], Doubts], str]
) -> Iterator[tuple[float, str]]:
    """Each rule that the cuts can mean, with its cost, cheapest first."""
    queue: list[tuple[float, int, tuple[int, ...], str]] = []
    for at, (cost, _) in enumerate(cuts):
        heappush(queue, (cost, at, (), ""))
    runs = 0
    while queue:
        cost, at, answers, rule = heappop(queue)
        if rule:
            yield cost, rule
        elif (runs := runs + 1) <= _MOST_RUNS:
            doubts = Doubts(answers)
            with suppress(Senseless):
                rule = meaning(cuts[at][1], doubts)
                heappush(queue, (cost + doubts.penalty, at, answers, rule))
            for index in range(len(answers), len(doubts.asked)):
                options, step = doubts.asked[index]
                earlier = answers + (0,) * (index - len(answers))
                for option in range(1, options):
                    heappush(queue, (cost + step * option, at, (*earlier, option), ""))
