"""Adds games up. It keeps counts, never games, and their order makes no difference."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from fractions import Fraction
from statistics import NormalDist
from typing import Any

from ruleboard.interpreter.playtest.plan import Plan, Subject
from ruleboard.interpreter.playtest.proving import SolvingResult
from ruleboard.interpreter.playtest.trial import Played

Json = dict[str, Any]
Z = NormalDist().inv_cdf(0.975)
"""The standard errors to each side of a 95% confidence interval."""


def proportion(count: float, total: int) -> Json:
    """A share, with Wilson's 95% confidence interval."""
    if not total:
        return {"count": count, "share": None, "low": 0.0, "high": 1.0}
    share, pull = count / total, Z**2 / total
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((share + pull / 2 + side * reach) / (1 + pull) for side in (-1, 1))
    return {
        "count": count,
        "share": round(share, 4),
        "low": abs(round(low, 4)),
        "high": round(high, 4),
    }


def average(counts: Counter[float]) -> Json:
    """A mean, with its 95% confidence interval by the normal approximation."""
    total = counts.total()
    if not total:
        return {"mean": None, "low": None, "high": None}
    mean = math.fsum(value * count for value, count in counts.items()) / total
    squares = math.fsum((value - mean) ** 2 * count for value, count in counts.items())
    reach = Z * math.sqrt(squares / max(1, total - 1) / total)
    return {"mean": round(mean, 4), "low": round(mean - reach, 4), "high": round(mean + reach, 4)}


def distribution(counts: Counter[int]) -> Json | None:
    total, values = counts.total(), sorted(counts)
    if not total:
        return None

    def quantile(part: float) -> int:
        below = 0
        return next(value for value in values if (below := below + counts[value]) >= part * total)

    return {
        "mean": round(sum(value * counts[value] for value in values) / total, 2),
        "least": values[0],
        "tenth": quantile(0.1),
        "median": quantile(0.5),
        "ninetieth": quantile(0.9),
        "most": values[-1],
        "counts": [[value, counts[value]] for value in values],
    }


class Totals:
    def __init__(self, plan: Plan, subject: Subject) -> None:
        self._plan, self._subject = plan, subject
        self._games = self._draws = self._unfinished = self._traced = 0
        self._wins: Counter[int] = Counter()
        self._payoffs = [Counter[float]() for _ in subject.game.players]
        self._turns: Counter[int] = Counter()
        self._moves: Counter[int] = Counter()
        self._widths: Counter[int] = Counter()
        self._endings: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()
        self._rule_games: Counter[str] = Counter()
        self._rule_moves: Counter[str] = Counter()
        self._openings: Counter[str] = Counter()
        self._opening_points: defaultdict[str, Fraction] = defaultdict(Fraction)
        self._settled: Counter[int] = Counter()
        self._reversed = 0
        self.solved: SolvingResult | None = None
        self._matches = [0] * len(plan.rungs)
        self._points = [Fraction()] * len(plan.rungs)

    def add(self, played: Played) -> None:
        if played.winners is None and played.ending:
            self._faults[played.ending] += 1
        if played.rung is not None:
            self._add_match(played, played.rung)
            return
        self._games += 1
        self._widths += played.widths
        if played.rules is not None:
            self._traced += 1
            self._rule_games.update(played.rules.keys())
            self._rule_moves += played.rules
        if played.winners is None:
            self._unfinished += not played.ending
            return
        self._wins.update(played.winners)
        self._draws += not played.winners
        for counts, payoff in zip(self._payoffs, played.payoffs, strict=False):
            counts[payoff] += 1
        self._turns[played.turns] += 1
        self._moves[played.moves] += 1
        self._endings[played.ending] += 1
        if played.opening:
            seat, move = played.opening
            self._openings[move] += 1
            self._opening_points[move] += self._score(played, seat)
        if 0 < len(played.winners) < len(self._payoffs):
            self._settled[played.settled] += 1
            self._reversed += played.reversed

    def _add_match(self, played: Played, rung: int) -> None:
        if played.winners is None:
            return
        self._matches[rung] += 1
        self._points[rung] += self._score(played, played.number % len(self._subject.game.players))

    def _score(self, played: Played, seat: int) -> Fraction:
        """A seat's part of a finished game, from 0 to 1."""
        if payoff := self._subject.game.core.payoff:
            return Fraction(payoff.worth(played.payoffs[seat]))
        seats = len(self._subject.game.players)
        sharing = played.winners or (range(seats) if seats > 1 else ())
        return Fraction(1, len(sharing)) if seat in sharing else Fraction()

    def _by_opening(self) -> list[Json]:
        """The commonest first, and then any that was only solved."""
        proved = self.solved.values if self.solved else {}
        return [
            {"move": move}
            | proportion(round(float(self._opening_points[move]), 4), self._openings[move])
            | {"games": self._openings[move], "proved": proved.get(move)}
            for move in dict(_commonest(self._openings)) | proved
        ]

    def summary(self) -> Json:
        game, games, finished = self._subject.game, self._games, self._endings.total()
        return {
            "label": self._subject.label,
            "title": game.title,
            "options": {option.name: option.value for option in game.core.options},
            "backend": self._subject.backend,
            "backend_reason": self._subject.backend_reason,
            "games": games,
            "wins": {n: proportion(self._wins[seat], games) for seat, n in enumerate(game.players)},
            "payoffs": dict(zip(game.players, map(average, self._payoffs), strict=True))
            if game.core.payoff
            else {},
            "draws": proportion(self._draws, games),
            "unfinished": proportion(self._unfinished, games),
            "faulted": proportion(games - finished - self._unfinished, games),
            "faults": dict(_commonest(self._faults)),
            "solved": self.solved and self.solved.found,
            "openings": self._by_opening(),
            "decisive": proportion(self._settled.total(), finished),
            "reversed": proportion(self._reversed, self._settled.total()),
            "settled": distribution(self._settled),
            "turns": distribution(self._turns),
            "moves": distribution(self._moves),
            "branching": distribution(self._widths),
            "endings": {name: proportion(n, games) for name, n in _commonest(self._endings)},
            "traced_games": self._traced,
            "rules": {
                rule.name: proportion(self._rule_games[rule.name], self._traced)
                | {"per_game": round(self._rule_moves[rule.name] / max(1, self._traced), 2)}
                for rule in game.core.rules
            },
            "thinking": [
                {"simulations": stronger, "against": weaker, "games": count}
                | proportion(round(float(points), 4), count)
                for (weaker, stronger), points, count in zip(
                    self._plan.rungs, self._points, self._matches, strict=True
                )
            ],
        }


def _commonest(counts: Counter[str]) -> list[tuple[str, int]]:
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
