"""Steps, lines and directions in English."""

from __future__ import annotations

from collections.abc import Mapping

from ruleboard.dsl.core.board import COMPASS
from ruleboard.dsl.english.phrases import Phrase, group, thing
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import listed

_ADVERBS = {
    "orthogonal": "orthogonally",
    "diagonal": "diagonally",
    "horizontal": "horizontally",
    "vertical": "vertically",
    "forward": "forward",
    "backward": "backward",
    "sideways": "sideways",
}


def heading(ways: Phrase) -> str:
    """`diagonally`, `north or south`, or `in that direction`."""
    if ways.form == "either":
        return listed(map(heading, ways.parts), "or")
    if ways.form == "group":
        plain = len(ways.before) == 1 and not ways.after and _ADVERBS.get(ways.before[0])
        return plain or f"in {ways.some()}"
    if " " not in ways.name and ways.name.islower():
        return ways.name
    return f"in a direction among {ways.name}" if ways.many else f"in {ways.name}"


def beside(words: str, origin: str, ways: Phrase | None) -> str:
    """`diagonally next to a king`, or `next to a king in that direction`."""
    way = heading(ways) if ways else ""
    if way.endswith("ly") and not way.startswith("in "):
        return f"{way} {words} {origin}"
    return f"{words} {origin}" + (f" (going {way})" if way else "")


def step(key: str, values: Mapping[str, Phrase]) -> Phrase:
    """`next`, `shift` or `touching`."""
    start, ways = values["points"], values.get("directions")
    count = values["steps"].name if "steps" in values else "1"
    origin, one_way = _origin(start), ways is not None and not ways.many
    if key == "touching" and count == "1":
        tail = beside("touching", origin, ways)
    else:
        unit = "half-step" if key == "touching" else "step"
        far = f"one {unit}" if count == "1" else f"{count} {unit}s"
        path = {"next": "along a line" if count == "1" or one_way else "along the lines"}.get(key)
        way = heading(ways) if ways else ""
        word = "of" if way in COMPASS and not path else "from"
        tail = " ".join(filter(None, [far, way, path, word, origin]))
    if one_way and not start.many and not start.like and start.noun != "player":
        return thing(f"the point {tail}", "point")
    found = group("point").narrowed(tail)
    if count not in ("0", "1") and not one_way:
        return found.narrowed("(the steps may turn or double back)")
    return found


def line(topic: Topic, key: str, values: Mapping[str, Phrase]) -> Phrase:
    """`rays` or `sight`."""
    origin, ways, over = _origin(values["points"]), values.get("directions"), values.get("through")
    if over is None:
        words = "along a clear line from" if key == "rays" else "in clear sight of"
    elif key == "rays":
        words = "straight along a line from"
    elif ways is None and not topic.words.hexagonal:
        words = "elsewhere on a row, column or diagonal through"
    else:
        words = "in line with"
    found = group("point").narrowed(beside(words, origin, ways))
    if over is None or over.name == "the board":
        return found
    return found.narrowed(f"(with nothing but {over.bare(True)} in between)")


def spread(values: Mapping[str, Phrase]) -> Phrase:
    across = "across" in values and values["across"].name in ("yes", "true")
    path = "across the grid" if across else "along the lines"
    reached = group("point").narrowed(f"reached from {_origin(values['start'])} by steps {path}")
    return reached.narrowed(f"(each step in a direction starts from {values['gates'].some()})")


def _origin(start: Phrase) -> str:
    is_a_sort = start.like or (start.noun == "player" and not start.many)
    return start.as_group().some() if is_a_sort else start.some()
