"""Places along a track, and the placings of shapes, in English."""

from __future__ import annotations

from collections.abc import Mapping

from ruleboard.dsl.english.phrases import Phrase, group, thing


def along(key: str, values: Mapping[str, Phrase]) -> Phrase:
    """`ahead` or `behind`."""
    start, count = values["point"], values["steps"].value() if "steps" in values else "1"
    far = "one step" if count == "1" else f"{count} steps"
    if not count.isdigit():
        far = f"as many steps as {count}"
    track = values["track"].value() if "track" in values else "the track"
    way = "on" if key == "ahead" else "back"
    tail = f"reached by going {way} along {track} from {start.some()} by {far}"
    if "skipping" in values:
        tail += f" (leaving out {values['skipping'].whole()})"
    return group("point").narrowed(tail) if start.many else thing(f"the point {tail}", "point")


def placings(values: Mapping[str, Phrase]) -> Phrase:
    shapes = values["shapes"]
    which = f"a shape from {shapes.name}" if shapes.form == "area" else shapes.some()
    within = values["within"].bare(several=True) if "within" in values else "empty points"
    return group("placing").narrowed(f"of {which}").narrowed(f"wholly on {within}")
