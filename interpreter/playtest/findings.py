"""What a report's numbers show, in sentences. A difference is claimed only past sampling error."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from ruleboard.dsl.prose import counted
from ruleboard.interpreter.playtest.tally import Json, proportion

_Z = 1.96


def findings(subjects: Sequence[Json], move_limit: int) -> list[str]:
    played = [subject for subject in subjects if subject["games"]]
    said = [
        f"{subject['label']}: {sentence}" if len(subjects) > 1 else sentence
        for subject in played
        for sentence in (
            *_trouble(subject, move_limit),
            *_balance(subject),
            *_skill(subject),
            *_idle_rules(subject),
        )
    ]
    for other in played[1:]:
        changes = list(_changes(played[0], other))
        told = "; ".join(changes) or "no clear difference in wins, draws or length"
        said.append(f"From {played[0]['label']} to {other['label']}: {told}.")
    return said


def _trouble(subject: Json, move_limit: int) -> Iterator[str]:
    for message, count in subject["faults"].items():
        yield f"{counted(count, 'game')} stopped at a fault: {message}"
    if count := subject["unfinished"]["count"]:
        yield f"{counted(count, 'game')} had not ended after {move_limit:,} moves."


def _balance(subject: Json) -> Iterator[str]:
    wins = subject["wins"]
    decided = sum(seat["count"] for seat in wins.values())
    if len(wins) > 1 and decided:
        best = max(wins, key=lambda name: wins[name]["count"])
        share = proportion(wins[best]["count"], decided)
        if share["low"] > 1 / len(wins):
            yield f"The game favours {best}, with {share['share']:.0%} of the wins."
        else:
            yield f"No seat has a clear edge in {counted(subject['games'], 'game')}."
    if len(wins) > 1 and subject["draws"]["low"] > 1 / 3:
        yield f"Draws are common: {subject['draws']['share']:.0%} of games."


def _skill(subject: Json) -> Iterator[str]:
    seats = len(subject["wins"])
    matches = [match for match in subject["thinking"] if match["games"]]
    clear = [match for match in matches if match["low"] > 1 / seats]
    if seats == 1 or not matches:
        return
    if not clear:
        yield "More thinking did not clearly win more in these games."
    elif clear[-1] is matches[-1]:
        yield f"More thinking wins more, even at {clear[-1]['simulations']:,} simulations a move."
    else:
        most = clear[-1]["simulations"]
        yield f"More thinking wins more up to {most:,} simulations a move, but not clearly beyond."


def _idle_rules(subject: Json) -> Iterator[str]:
    idle = [name for name, rule in subject["rules"].items() if not rule["count"]]
    if idle and subject["traced_games"]:
        # Only the moves played are traced, and good players keep clear of a rule that punishes.
        games = counted(subject["traced_games"], "game")
        yield (
            f"Not seen at work in {games}: {', '.join(idle)}. "
            "A rule can still shape play as a threat that the players avoid."
        )


def _changes(old: Json, new: Json) -> Iterator[str]:
    pairs = [
        (f"wins for {name}", seat, new["wins"][name])
        for name, seat in old["wins"].items()
        if old["wins"].keys() == new["wins"].keys()
    ]
    for what, before, after in (*pairs, ("draws", old["draws"], new["draws"])):
        if _differ(before, after):
            yield f"{what} go from {before['share']:.0%} to {after['share']:.0%}"
    before, after = old["turns"], new["turns"]
    if before and after:
        error = math.sqrt(_variance_of_mean(before) + _variance_of_mean(after))
        if abs(before["mean"] - after["mean"]) > _Z * error:
            yield f"the mean length goes from {before['mean']:.1f} to {after['mean']:.1f} turns"


def _differ(one: Json, other: Json) -> bool:
    """Whether Newcombe's interval for the difference of two shares leaves out zero."""
    less, more = sorted((one, other), key=lambda part: part["share"])
    reach = math.hypot(more["share"] - more["low"], less["high"] - less["share"])
    return bool(more["share"] - less["share"] > reach)


def _variance_of_mean(spread: Json) -> float:
    total = sum(count for _, count in spread["counts"])
    squares = sum(count * (value - spread["mean"]) ** 2 for value, count in spread["counts"])
    return squares / (total * (total - 1)) if total > 1 else math.inf
