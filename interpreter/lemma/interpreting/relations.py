"""The descriptions that set one thing against another: 'next to', 'between', 'the same as'."""

from __future__ import annotations

from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.nouns import NounPhrases, Referent, fill
from ruleboard.interpreter.lemma.interpreting.readings import Senseless, need
from ruleboard.interpreter.lemma.interpreting.trees import (
    features,
    is_disk,
    speaks_of,
    tagged,
    without,
)

NEIGHBOURS = "neighbours($x)"


def _whole(points: str) -> str:
    """A set that stands alone needs no brackets."""
    return points[1:-1] if points.startswith("(") and logic.bracketed(points) == points else points


class Relations(NounPhrases):
    def _related(self, description: Tree, subject: Referent) -> Formula:
        point, anchor = subject.point, subject.anchor
        match description:
            case ("it",) if subject.held and not anchor:
                return TRUE
            case ("apart",) if anchor:
                return negated(("in", point, anchor.point))
            case ("last",) if subject.disk == "piece":
                return ("is", "piece", "last place.piece")
            case ("it",) | ("last", *_) | ("role", _):
                other = self.single(("np", "the", description), anchor)
                need(other)
                assert other
                return TRUE if other.point == point else ("in", point, f"{{{other.point}}}")
            case ("caught", ends):
                if not (anchor and anchor.point == "to") or (ends and self.doubts.rather(0.2)):
                    return self._between(ends[2] if ends else ("disk",), subject)
                more = f", {self.points(ends, subject)}" if ends else ""
                more = more or ("" if self.done else f", {anchor.colour}")
                return ("in", point, f"flanked(to{more})")
            case ("at", noun):
                return self._at(noun, subject)
            case ("alike" | "unlike" as tag, noun):
                return self._alike(noun, subject, tag == "alike")
            case ("beside", relation, None) | ("mutual", relation):
                return self._implied(relation, subject, description[0] == "mutual")
            case ("beside", relation, noun):
                return self._beside(relation, noun, subject)
            case ("distant", article, noun):
                return self._distant(article, noun, subject)
            case ("between", (_, _, ends)):
                return self._between(ends, subject)
            case ("has", noun):
                return self._has(noun, subject)
            case ("beats", amount, sign, noun):
                noun = noun if noun and noun[0] == "np" else None
                other = self.single(noun, anchor or subject) if noun else None
                if noun and not other:
                    own = self.term(amount, subject)
                    scope = "every" if tagged(noun[2], "beside") else noun[1]
                    need(is_disk(noun) and scope == "every")
                    return self.quantified(
                        ("np", scope, noun[2]),
                        subject,
                        lambda each: ("compare", own, sign, self.term(amount, each)),
                    )
                if not noun:
                    home = (anchor or subject).disk
                    other = self.last() if home == "piece" else Referent(home, home)
                assert other
                need(other.point != point)
                return ("compare", self.term(amount, subject), sign, self.term(amount, other))
        raise Senseless

    def _distant(self, article: Tree, noun: Tree, subject: Referent) -> Formula:
        article = ("count", "==", article[2]) if article[:2] == ("count", "=") else article
        point = subject.point
        if other := self.single(noun, subject.anchor or subject):
            return self.measured(f"distance({point}, {other.point})", article)
        need(isinstance(noun[1], str) and noun[1] != "no")
        # Being far from 'any' disk is being far from every one of them.
        scope = "every" if article[1] in (">", ">=") else noun[1]
        others = (
            "np",
            scope,
            joined("all", [noun[2], ("apart",) if subject.disk == point else None]),
        )
        return self.quantified(
            others, subject, lambda each: self.measured(f"distance({point}, {each.point})", article)
        )

    def _between(self, ends: Tree, subject: Referent) -> Formula:
        first, second = ends[1:] if ends[0] == "pair" else (ends, ends)
        sides = [self.points(("np", "a", end), subject) for end in (first, second)]
        near = f"next({subject.point}, d) in {sides[0]}"
        far = f"next({subject.point}, opposite(d)) in {sides[1]}"
        return ("text", f"some d in directions: {near} and {far}")

    def _at(self, noun: Tree, subject: Referent) -> Formula:
        # A disk that is already standing cannot be asked what lies under it.
        need(not is_disk(noun) or subject.disk != subject.point or speaks_of(noun, "stack", "lane"))
        need(isinstance(noun[1], str) or noun[1][1:] == ("=", 1))
        need(noun[1] != "every" or subject.held)
        need(noun[2][0] != "lane" and not speaks_of(noun[2], "aligned"))
        # A bare point has no colour of its own for its neighbours to be compared with.
        bare = not is_disk(noun) and speaks_of(tuple(tagged(noun[2], "beside")), "alike", "unlike")
        spot = Referent(subject.point, subject.disk if bare else subject.point, subject)
        found = self.holds(noun[2], spot)
        return negated(found) if noun[1] == "no" else found

    def _alike(self, noun: Tree, subject: Referent, same: bool) -> Formula:
        anchor = subject.anchor
        if noun:
            other = self.single(noun, anchor or subject)
        elif anchor and anchor.disk != subject.disk:
            other = anchor
        else:
            # Only a move is compared with the move before when nothing else is named.
            need(self.action)
            other = self.last()
        if other:
            need(other.disk != subject.disk)
            found: Formula = ("is", subject.disk, other.colour)
            disk = TRUE if subject.held else ("in", subject.point, "occupied")
            return found if same else both(disk, negated(found))
        near = logic.bracketed(self.points(noun, subject), "|")
        found = ("some", f"{near} & {subject.colour}")
        return found if same else negated(found)

    def _implied(self, relation: str, subject: Referent, mutual: bool) -> Formula:
        """'Adjacent', with nothing said about to what."""
        anchor = subject.anchor
        if anchor and anchor.point != subject.point and not mutual:
            return ("in", subject.point, fill(relation, x=anchor.point))
        need(self.action or relation == NEIGHBOURS)
        disks, last = ("np", "a", ("disk",)), ("np", "the", ("last",))
        options = (disks, last) if relation == NEIGHBOURS else (last, disks)
        return self._beside(relation, self.doubts.pick(*options) if self.action else disks, subject)

    def _beside(self, relation: str, noun: Tree, subject: Referent) -> Formula:
        _, article, description = noun
        if description[0] == "pair" and not self.doubts.rather():
            return both(
                *(self._beside(relation, ("np", article, d), subject) for d in description[1:])
            )
        named = description[0] == "region" or tagged(description, "region")
        if not named and (other := self.single(noun, subject.anchor or subject)):
            need(other.point != subject.point)
            return ("in", subject.point, _whole(fill(relation, x=other.point)))
        around = fill(relation, x=subject.point)
        if varied := tagged(description, "varied"):
            return self.colourful(f"{around} & occupied", varied[0][1])
        if article in ("every", "only"):
            need(not relation.startswith("shift"))
            disks = " & occupied" * is_disk(noun)
            return negated(
                ("some", f"{around}{disks} - {logic.bracketed(self.points(noun, subject))}")
            )
        others = self.points(noun, subject)
        need(others != "board" or not isinstance(article, str))
        # A row or a column holds the point itself, which is no company for the disk on it.
        itself = (
            relation.startswith(("row", "column", "reach", "(")) and subject.disk == subject.point
        )
        near = f"{logic.bracketed(around, '|')} & {logic.bracketed(others, '|')}"
        near = (around if others == "board" else near) + f" - {subject.point}" * itself
        if (subject.point, subject.disk) == ("to", "from") and is_disk(noun):
            # A disk on the move is no neighbour to itself, though it has yet to leave its point.
            itself = self.doubts.pick(others == "occupied", others != "occupied", step=0.4)
            near += " - from" * itself
        if article == ("count", "=", 1) and not self.doubts.rather():
            article = "a"
        if not isinstance(article, str):
            return self.counted(near, article)
        found: Formula = ("in", subject.point, fill(relation, x=others))
        if itself or logic.mentions(others, subject.point) or "{" in others or "reach" in relation:
            found = ("some", near)
        return negated(found) if article == "no" else found

    def _has(self, noun: Tree, subject: Referent) -> Formula:
        _, article, description = noun
        area = subject.area
        if "reach" in area and ("beside", NEIGHBOURS, None) in features(description):
            kind = ("np", article, without(description, "beside"))
            outside = f"neighbours({area}) - {area}"
            return self.quantified(kind, subject, lambda each: ("in", each.point, outside))
        if area:
            return self.quantified(noun, subject.anchor, lambda each: ("in", each.point, area))
        if near := [
            f for f in tagged(description, "beside") if f[2] in (None, ("np", "the", ("it",)))
        ]:
            rest = joined("all", [f for f in features(description) if f != near[0]])
            return self._beside(near[0][1], ("np", article, rest), subject)
        kind = without(description, "disk", "other")
        if kind[0] == "varied":
            name = self.fresh(None).point
            every = ("count", ">=", len(self.table.colours))
            kinds = f"{{{name}.kind for {name} in pieces({subject.point})}}"
            return self.counted(kinds, every if kind[1] == "every" else kind[1])
        if kind == ("all",):
            if isinstance(article, str):
                return ("in", subject.point, "empty" if article == "no" else "occupied")
            return self.measured(f"height({subject.point})", article)
        if kind[0] == "pair":
            need(isinstance(article, str) and all(part[0] == "colour" for part in kind[1:]))
            return both(*(("some", f"pieces({subject.point}) & {c[1]}") for c in kind[1:]))
        need(kind[0] == "colour" or kind == ("alike", None))
        colour = kind[1] or (subject.anchor or subject).colour
        buried = f"pieces({subject.point}) & {colour}"
        if not isinstance(article, str):
            return self.counted(buried, article)
        found = self.doubts.pick(("is", subject.point, colour), ("some", buried))
        return negated(found) if article == "no" else found
