"""What a description ('a red next to two greens') asks of the point that it is applied to."""

from __future__ import annotations

from attrs import evolve

from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, either, negated
from ruleboard.interpreter.lemma.interpreting.nouns import Referent, fill
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.relations import Relations
from ruleboard.interpreter.lemma.interpreting.trees import (
    is_disk,
    speaks_of,
    tagged,
)


class Describer(Relations):
    def holds(self, description: Tree, subject: Referent) -> Formula:
        point, area = subject.point, subject.area
        match description:
            case ("all", *parts):
                if tagged(description, "vacant", "spot") and not tagged(description, "lane"):
                    parts = [part for part in parts if part != ("disk",)]
                if tagged(description, "size", "beats"):
                    parts = [("disk",) if part == ("stack",) else part for part in parts]
                if tagged(description, "colour") and any(
                    tagged(has[1][2], "colour") and not speaks_of(has, "beside")
                    for has in tagged(description, "has")
                ):
                    # 'A red with a green' is seldom about what lies under the red.
                    self.doubts.penalty += 2
                if (lanes := tagged(description, "lane")) and not area:
                    subject = evolve(subject, area=fill(lanes[0][1], x=point))
                return both(*(self.holds(part, subject) for part in parts))
            case ("either" | "pair", *parts):
                # Like is joined to like: 'rows and greens' has run over the end of a clause.
                sorts = {is_disk(("np", "a", part)) for part in parts}
                need(len(sorts) == 1 or description[0] == "either")
                options = [self.holds(part, subject) for part in parts]
                need(TRUE not in options and ("disk",) not in parts)
                return either(*options)
            case ("non", inner):
                return negated(self.holds(inner, subject))
            case ("test", *_):
                return ("text", self.term(description, subject))
            case ("some", *_):
                return ("some", self.term(description, subject))
            case ("compare", left, sign, right):
                bound = self.term(right, subject)
                if bound.endswith(".5"):
                    # The middle of a board of even width lies between two columns.
                    bound = str(int(bound[:-2]) + (sign == "<"))
                return ("compare", self.term(left, subject), sign, bound)
            case ("measure", amount, article):
                return self.measured(self.term(amount, subject), article)
            case ("way", directions):
                need("from" in self.table.choices.get(self.action, ("from",)))
                return ("in", "direction(from, to)", directions)
            case ("spent", (_, colour)):
                return negated(("in", colour, "pool"))
            case ("cycle", *colours):
                turns = zip(colours, [*colours[1:], colours[0]], strict=True)
                wrong = (
                    both(("is", "last place.piece", a[1]), ("not", ("is", "piece", b[1])))
                    for a, b in turns
                )
                return ("not", either(*wrong))
            case ("earlier", inner):
                return self.holds(inner, self.last())
            case ("joins", first, second, through):
                path = self.points(through or ("np", "a", ("disk",)), None)
                ends = [self.points(end, None) for end in (first, second)]
                return ("some", f"reach({ends[0]}, {path}) & {logic.bracketed(ends[1], '|')}")
            case ("maybe", *options):
                return self.holds(self.doubts.pick(*options), subject)
        need(point)
        match description:
            case ("spot",) | ("other",) | ("region", "board"):
                return TRUE
            case ("lane", template):
                return ("in", point, "occupied") if "reach" in template else TRUE
            case ("disk",):
                return TRUE if subject.held else ("in", point, "occupied")
            case ("vacant",):
                return negated(("some", f"{area} & occupied")) if area else ("in", point, "empty")
            case ("full",):
                return negated(("some", f"{area} & empty")) if area else ("in", point, "occupied")
            case ("colour" | "state" | "owned", value) if area and "reach" not in area:
                return negated(("some", f"{area} - {value}"))
            case ("colour", value):
                return ("is", subject.disk, value)
            case ("state", value):
                if subject.disk.endswith("piece"):
                    need(value == self.table.attributes[0])
                    return TRUE
                return ("is", subject.disk, value)
            case ("owned", value):
                new = subject.disk == "piece"
                need(not new or value == "mine")
                return TRUE if new else ("in", subject.disk, value)
            case ("opening", lane):
                need(subject.disk == "piece" and not self.done)
                before = f"{fill(lane, x=point)} & occupied".removeprefix("board & ")
                return negated(("some", before))
            case ("whole",):
                return TRUE
            case ("stack",):
                if self.doubts.rather(0.9):
                    return TRUE if subject.held else ("in", point, "occupied")
                return ("compare", f"height({point})", ">", "1")
            case ("region", name):
                return ("in", point, name)
            case ("point", name):
                return ("in", point, f"{{{name}}}")
            case ("member", *_):
                return ("in", point, self.term(description, subject))
            case ("size", article):
                area += " & occupied" * bool(area and "reach" not in area)
                return self.measured(f"count({area})" if area else f"height({point})", article)
        return self._related(description, subject)
