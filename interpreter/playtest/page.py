"""A report as one HTML page that fetches nothing and runs nothing."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from ruleboard.interpreter.drawing.markup import Markup, standalone, tag
from ruleboard.interpreter.playtest.tables import Datum, ReportTable, preamble, tables
from ruleboard.interpreter.playtest.tally import Json

_COLOURS = ("#2f6fb0", "#d9822b", "#2e8b6a", "#a0529c", "#b5443c", "#6b6b6b")
_BAR, _WIDTH, _HEIGHT, _MARGIN, _BINS = 160, 420, 110, 34, 30
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #222; background: #f6f4ef; margin: 0 }
main { max-width: 62rem; margin: auto; padding: 1rem }
section { background: white; border-radius: 8px; margin: 1rem 0; padding: .2rem 1.2rem 1rem;
  overflow-x: auto }
h1 { margin-bottom: .3rem } h2 { margin-bottom: 0; font-size: 1.15rem }
p { color: #555; margin: .1rem 0 .4rem } li { margin: .25rem 0; overflow-wrap: anywhere }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { text-align: left; padding: .2rem 1.5rem .2rem 0; white-space: nowrap }
tbody tr { border-top: 1px solid #eee } tbody th { font-weight: normal; min-width: 9rem }
td svg { vertical-align: middle; margin-right: .6rem }
figure { display: inline-block; margin: 1rem 1rem 0 0; max-width: 100% }
figure svg { max-width: 100%; height: auto; font-size: 11px }
"""


def page(report: Json) -> str:
    subjects = report["subjects"]
    title = "Playtest of " + " and ".join(dict.fromkeys(s["title"] for s in subjects))
    found = [tag("li", finding) for finding in report["findings"] or ["No game was finished."]]
    main = tag(
        "main",
        tag("h1", title),
        *(tag("p", line) for line in preamble(report)),
        tag("section", tag("h2", "Findings"), tag("ul", *found)),
        *(_section(table, subjects) for table in tables(report)),
    )
    return standalone(title, _STYLE, main)


def _colour(column: int) -> str:
    return _COLOURS[column % len(_COLOURS)]


def _section(table: ReportTable, subjects: Sequence[Json]) -> Markup:
    labels = (
        tag("th", subject["label"], scope="col", style=f"color: {_colour(column)}")
        for column, subject in enumerate(subjects)
    )
    head = [tag("thead", tag("tr", tag("td", " "), *labels))] if len(subjects) > 1 else []
    if table.heads:
        heads = (tag("th", text, scope="col") for text in table.heads)
        head = [tag("thead", tag("tr", tag("td", " "), *heads))]
    rows = (
        tag("tr", tag("th", name, scope="row"), *(_cell(*pair) for pair in enumerate(cells)))
        for name, cells in table.rows.items()
    )
    return tag(
        "section",
        tag("h2", table.title),
        tag("p", table.note),
        tag("table", *head, tag("tbody", *rows)),
        *(_histograms(subjects, *table.plot) if table.plot else ()),
    )


def _cell(column: int, cell: Datum) -> Markup:
    if cell.share is None:
        return tag("td", cell.text)
    share, low, high = (_BAR * cell.share[key] for key in ("share", "low", "high"))
    bar = tag(
        "svg",
        tag("rect", width=_BAR, height=14, fill="#eee"),
        tag("rect", width=share, height=14, fill=_colour(column), opacity=0.75),
        tag("path", d=f"M{low:.1f} 3v8m0 -4H{high:.1f}m0 -4v8", stroke="#222", fill="none"),
        width=_BAR,
        height=14,
        aria_hidden="true",
    )
    return tag("td", bar, cell.text)


def _histograms(subjects: Sequence[Json], key: str, caption: str) -> list[Markup]:
    """One for each game, all on the same axes."""
    drawn = {column: subject[key] for column, subject in enumerate(subjects) if subject[key]}
    if not drawn:
        return []
    end = max(spread["most"] for spread in drawn.values()) + 1
    step = math.ceil(end / _BINS)
    bins = math.ceil(end / step)
    shares = {column: _binned(spread["counts"], step) for column, spread in drawn.items()}
    tallest = max(max(heights.values()) for heights in shares.values())
    pitch, floor = (_WIDTH - _MARGIN - 10) / bins, _HEIGHT + 8
    axes = [
        tag("path", d=f"M{_MARGIN} 8V{floor}H{_WIDTH - 10}", stroke="#999", fill="none"),
        tag("text", f"{tallest:.0%}", x=_MARGIN - 4, y=14, text_anchor="end"),
        tag("text", "0%", x=_MARGIN - 4, y=floor, text_anchor="end"),
        tag("text", caption, x=_WIDTH / 2, y=floor + 30, text_anchor="middle"),
    ]
    for index in range(0, bins, math.ceil(bins / 6)):
        x = _MARGIN + (index + 0.5 / step) * pitch
        axes.append(tag("text", f"{index * step:,}", x=x, y=floor + 14, text_anchor="middle"))
    figures = []
    for column, heights in shares.items():
        bars = (
            tag(
                "rect",
                tag("title", f"{share:.1%} from {index * step:,}"),
                x=_MARGIN + index * pitch + 0.5,
                y=floor - _HEIGHT * share / tallest,
                width=pitch - 1,
                height=_HEIGHT * share / tallest,
                fill=_colour(column),
            )
            for index, share in heights.items()
        )
        box = f"0 0 {_WIDTH} {floor + 36}"
        plot = tag("svg", *bars, *axes, viewBox=box, width=_WIDTH, role="img", aria_label=caption)
        named = [tag("figcaption", subjects[column]["label"])] if len(subjects) > 1 else []
        figures.append(tag("figure", *named, plot))
    return figures


def _binned(counts: list[list[int]], step: int) -> dict[int, float]:
    totals: Counter[int] = Counter()
    for value, count in counts:
        totals[value // step] += count
    return {index: count / totals.total() for index, count in totals.items()}
