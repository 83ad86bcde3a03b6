"""A report as tables with a column for each game, for the terminal and the page alike."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from attrs import frozen

from ruleboard.dsl.prose import counted
from ruleboard.interpreter.playtest.findings import MOST_COLUMNS, forced_results
from ruleboard.interpreter.playtest.tally import Json


@frozen
class Datum:
    text: str
    share: Json | None = None
    """The proportion that the text gives, if it can be drawn as a bar."""


@frozen
class ReportTable:
    title: str
    note: str
    rows: dict[str, list[Datum]]
    plot: tuple[str, str] | None = None
    """The key of a distribution to draw beside it, and what that counts."""
    heads: tuple[str, ...] = ()
    """The headings of its columns, where those are not the games."""


_NOTHING = Datum("-")
_OPENINGS = 9


def preamble(report: Json) -> list[str]:
    subjects = report["subjects"]
    lines = forced_results(subjects)
    if _ranking_alone(report):
        games = sum(subject["games"] for subject in subjects)
        lines.append(f"{len(subjects)} settings: {counted(games, 'game')} of self-play in all.")
    else:
        lines += (
            f"{subject['label']}: {counted(subject['games'], 'game')} of self-play, on the "
            f"{subject['backend']} backend ({subject['backend_reason']}).{_unsolved(subject)}"
            for subject in subjects
        )
    lines.append(f"Seed {report['seed']}, {counted(report['simulations'], 'simulation')} a move.")
    if report["stopped"]:
        done = f"{report['played']:,} of the {report['planned']:,} games planned"
        lines.append(f"Stopped early ({report['stopped']}): this covers {done}.")
    return lines


def _ranking_alone(report: Json) -> bool:
    return bool(report["ranking"]) and len(report["subjects"]) > MOST_COLUMNS


def _unsolved(subject: Json) -> str:
    solved = subject["solved"]
    if not solved or solved["result"] or solved["reason"]:
        return ""
    moves = solved["no_win_within"]
    known = f", but no win can be forced within {counted(moves, 'move')}" if moves else ""
    return f" A short search did not solve it{known}."


def _ranking(report: Json) -> ReportTable:
    rows = {
        f"{place}. {row['label']}": [
            Datum(f"{100 * row['gap']:.0f} (±{100 * row['margin']:.0f})"),
            Datum(row["favours"] or "-"),
            Datum(f"{row['draws']:.0%}"),
            Datum(row["forced"] or "-"),
        ]
        for place, row in enumerate(report["ranking"], 1)
    }
    note = "By the gap between the seats' shares of wins, in points. Forced wins come last."
    return ReportTable(
        "Fairest first", note, rows, heads=("gap", "favours", "draws", "won by force")
    )


def tables(report: Json) -> list[ReportTable]:
    subjects = report["subjects"]
    if _ranking_alone(report):
        return [_ranking(report)]

    def rows(cells: Callable[[Json], dict[str, Datum]]) -> dict[str, list[Datum]]:
        columns = [cells(subject) for subject in subjects]
        names = dict.fromkeys(name for column in columns for name in column)
        return {name: [column.get(name, _NOTHING) for column in columns] for name in names}

    def results(subject: Json) -> dict[str, Datum]:
        return {f"{name} wins": _share(seat) for name, seat in subject["wins"].items()}

    alone = all(len(subject["wins"]) == 1 for subject in subjects)
    others = {"draws": "not won" if alone else "draws"} | _troubles(subjects)
    openings = rows(lambda s: {one["move"]: _opening(one) for one in s["openings"]})
    shown = [one["move"] for subject in subjects for one in subject["openings"][:_OPENINGS]]
    everything = [
        _ranking(report),
        ReportTable(
            "Results",
            "Shares of the games, with 95% confidence intervals.",
            rows(results) | rows(lambda s: {name: _share(s[key]) for key, name in others.items()}),
        ),
        ReportTable(
            "Payoffs",
            "Of finished games: the mean, with its 95% confidence interval.",
            rows(lambda s: {name: _mean(part) for name, part in s["payoffs"].items()}),
        ),
        ReportTable(
            "Opening moves",
            "The commonest: the score of the player who made each, and its result if proved.",
            {move: openings[move] for move in shown},
        ),
        ReportTable(
            "The course of a game",
            "How many games have a winner and a loser, and how those went.",
            {} if alone else rows(_course),
        ),
        ReportTable(
            "Length",
            "Of finished games: the mean, and the range of the middle 80%.",
            rows(lambda s: {key: _spread(s[key]) for key in ("turns", "moves")}),
            ("turns", "turns in a game"),
        ),
        ReportTable(
            "Branching",
            "At each decision: the mean, and the range of the middle 80%.",
            rows(lambda s: {"legal moves": _spread(s["branching"])}),
            ("branching", "legal moves at a decision"),
        ),
        ReportTable(
            "How games end",
            "The rule that ended each game.",
            rows(lambda s: {name: _share(part) for name, part in s["endings"].items()}),
        ),
        ReportTable(
            "Rules seen at work",
            "In what share of games, and at how many moves a game.",
            rows(lambda s: {name: _use(rule) for name, rule in s["rules"].items()}),
        ),
        ReportTable(
            "More thinking",
            "The score of the player with more simulations, taking each seat in turn.",
            rows(lambda s: dict(_matches(s["thinking"]))),
        ),
    ]
    return [table for table in everything if table.rows]


def _troubles(subjects: Sequence[Json]) -> dict[str, str]:
    names = {"unfinished": "never ended", "faulted": "faulted"}
    return {key: name for key, name in names.items() if any(s[key]["count"] for s in subjects)}


def _share(part: Json) -> Datum:
    if part["share"] is None:
        return _NOTHING
    return Datum(f"{part['share']:.0%} ({100 * part['low']:.0f}-{100 * part['high']:.0f})", part)


def _opening(one: Json) -> Datum:
    played = [f"{_share(one).text} in {counted(one['games'], 'game')}"] * bool(one["games"])
    proved = [f"a proved {one['proved']}"] * bool(one["proved"])
    return Datum(", ".join(played + proved), one if played else None)


def _course(subject: Json) -> dict[str, Datum]:
    settled = subject["settled"]
    when = settled and f"{settled['mean']:.0f}% ({settled['tenth']}-{settled['ninetieth']})"
    return {
        "decisive": _share(subject["decisive"]),
        "won from behind": _share(subject["reversed"]),
        "part played when settled": Datum(when) if when else _NOTHING,
    }


def _mean(part: Json) -> Datum:
    if part["mean"] is None:
        return _NOTHING
    return Datum(f"{part['mean']:+.2f} ({part['low']:+.2f} to {part['high']:+.2f})")


def _spread(spread: Json | None) -> Datum:
    if spread is None:
        return _NOTHING
    return Datum(f"{spread['mean']:,.1f} ({spread['tenth']:,}-{spread['ninetieth']:,})")


def _use(rule: Json) -> Datum:
    if rule["share"] is None:
        return _NOTHING
    return Datum(
        f"{rule['share']:.0%}, {rule['per_game']:,.1f}" if rule["count"] else "never", rule
    )


def _matches(matches: Iterable[Json]) -> Iterable[tuple[str, Datum]]:
    for match in matches:
        weaker = f"{match['against']:,}" if match["against"] else "random"
        yield f"{match['simulations']:,} against {weaker}", _share(match)
