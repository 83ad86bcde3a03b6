"""Puts the settings of a game in order, fairest first."""

from __future__ import annotations

import math
from collections.abc import Sequence

from ruleboard.interpreter.playtest.tally import Json, Z


def ranking(subjects: Sequence[Json]) -> list[Json]:
    """By the gap between the seats that win most and least, and then by the fewest draws. A game
    that someone is proved to win comes after all the rest, however evenly these players fare."""
    rows = [row for subject in subjects if (row := _row(subject))]
    return sorted(rows, key=lambda row: (row["forced"] is not None, row["gap"], row["draws"]))


def _row(subject: Json) -> Json | None:
    wins = {name: seat["count"] for name, seat in subject["wins"].items()}
    # A setting whose games never end would otherwise look perfectly even.
    games = subject["games"] - subject["unfinished"]["count"] - subject["faulted"]["count"]
    if len(wins) < 2 or not games:
        return None
    most, least = max(wins.values()) / games, min(wins.values()) / games
    # Agresti and Min's adjustment keeps the margin from vanishing when one seat wins every game.
    high, low = ((share * games + 0.5) / (games + 2) for share in (most, least))
    margin = Z * math.sqrt((high + low - (high - low) ** 2) / (games + 2))
    return {
        "label": subject["label"],
        "games": games,
        "gap": round(most - least, 4),
        "margin": round(margin, 4),
        "favours": max(wins, key=wins.__getitem__) if most > least else None,
        "draws": round(subject["draws"]["count"] / games, 4),
        "forced": subject["solved"] and subject["solved"]["winner"],
    }


def as_fair(ranked: Sequence[Json]) -> list[str]:
    """The settings that sampling error leaves level with the first."""
    first, *rest = ranked
    return [
        row["label"]
        for row in rest
        if bool(row["forced"]) == bool(first["forced"])
        and row["gap"] - first["gap"] <= math.hypot(row["margin"], first["margin"])
    ]
