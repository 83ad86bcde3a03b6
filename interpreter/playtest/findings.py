"""What a report's numbers show, in sentences. A difference is claimed only past sampling error."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import chain

from ruleboard.dsl.prose import counted, listing, spaced
from ruleboard.interpreter.playtest.ranking import as_fair
from ruleboard.interpreter.playtest.tally import Json, Z, proportion

MOST_COLUMNS = 8
"""With more settings than this, a report gives their ranking and not each one's figures."""
_NAMED = 5
_BY_WINNER = " That is by who wins alone, and says nothing of the payoffs."


def findings(subjects: Sequence[Json], move_limit: int, ranked: Sequence[Json] = ()) -> list[str]:
    played = [subject for subject in subjects if subject["games"]]
    said = [*forced_results(subjects), *_fairest(ranked, subjects)]
    brief = bool(ranked) and len(subjects) > MOST_COLUMNS
    for subject in played:
        parts = () if brief else (_balance, _openings, _course, _skill, _idle_rules)
        sentences = chain(_trouble(subject, move_limit), *(part(subject) for part in parts))
        said += (_labelled(subjects, subject, sentence) for sentence in sentences)
    for other in () if brief else played[1:]:
        changes = list(_changes(played[0], other))
        told = "; ".join(changes) or "no clear difference in wins, draws or length"
        said.append(f"From {played[0]['label']} to {other['label']}: {told}.")
    return said


def _labelled(subjects: Sequence[Json], subject: Json, sentence: str) -> str:
    return f"{subject['label']}: {sentence}" if len(subjects) > 1 else sentence


def forced_results(subjects: Sequence[Json]) -> list[str]:
    """What has been proved, which outweighs whatever the games showed."""
    proved = (subject for subject in subjects if (subject["solved"] or {}).get("result"))
    return [
        _labelled(subjects, subject, _forced(subject) + _BY_WINNER * bool(subject["payoffs"]))
        for subject in proved
    ]


def _forced(subject: Json) -> str:
    solved = subject["solved"]
    length = f" in {counted(len(solved['line']), 'move')}" if solved["shortest"] else ""
    first = f", starting with {solved['line'][0]}" if solved["line"] else ""
    if len(subject["wins"]) == 1:
        won = solved["result"] == "win"
        return f"The puzzle can be won{length}{first}." if won else "The puzzle cannot be won."
    if solved["result"] == "draw" and subject["payoffs"]:
        return "Neither side can force a win."
    if solved["result"] == "draw":
        return "The game is a draw with best play: neither side can force a win."
    how = first if solved["result"] == "win" else ", whatever the first move"
    both = ", counting both sides" * bool(length)
    return f"{spaced(solved['winner']).capitalize()} wins by force{length}{both}{how}."


def _some(names: Sequence[str]) -> str:
    rest = len(names) - _NAMED
    return listing([*names[:_NAMED], f"{rest:,} more"] if rest > 1 else names)


def _fairest(ranked: Sequence[Json], subjects: Sequence[Json]) -> Iterator[str]:
    if len(ranked) < 2:
        return
    first, level = ranked[0], as_fair(ranked)
    opening = (
        "Every setting is won by force. The most even in play"
        if first["forced"]
        else "The fairest setting"
    )
    doubt = f" These games cannot tell it from {_some(level)}." if level else ""
    solved = next(subject["solved"] for subject in subjects if subject["label"] == first["label"])
    if ranked[-1]["forced"] and not (solved and solved["result"]):
        doubt += " It was not solved, so it too may be won by force."
    gap = counted(round(100 * first["gap"]), "point")
    yield (
        f"{opening} is {first['label']}, with a gap of {gap} between the seats "
        f"and {first['draws']:.0%} draws.{doubt}"
    )


def _openings(subject: Json) -> Iterator[str]:
    results = {one["move"]: one["proved"] for one in subject["openings"] if one["proved"]}
    if len(set(results.values())) > 1:
        for result, verb in (("win", "win"), ("loss", "lose")):
            if moves := [move for move in results if results[move] == result]:
                yield f"Opening moves that are proved to {verb}: {_some(moves)}."


def _course(subject: Json) -> Iterator[str]:
    if subject["reversed"]["low"] > 1 / 2:
        share = subject["reversed"]["share"]
        yield f"Leads are often lost: the winner came from behind in {share:.0%} of the wins."
    elif subject["reversed"]["high"] < 1 / 10:
        yield "A clear lead is hardly ever lost."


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
            belied = (subject["solved"] or {}).get("winner") not in (None, best)
            opening = "Between these players the game" if belied else "The game"
            yield f"{opening} favours {best}, with {share['share']:.0%} of the wins."
        elif (subject["solved"] or {}).get("winner"):
            yield "These players often miss the forced win, so their games look even."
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
        if abs(before["mean"] - after["mean"]) > Z * error:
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
