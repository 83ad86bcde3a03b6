"""What a clause with no move in it ('three reds are in a row') says of the position."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import evolve

from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, either, negated
from ruleboard.interpreter.lemma.interpreting.nouns import Referent, fill
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.relations import NEIGHBOURS
from ruleboard.interpreter.lemma.interpreting.trees import features, is_disk, tagged, without

NOBODY = Referent("", "")
_COLLECTIVE = ("aligned", "mutual", "together", "per", "block", "connected")
_SAME = ("alike", None)


def pick_out(parts: Sequence[Tree], *tags: str) -> list[Tree]:
    return [part for part in parts if part[0] in tags]


def leave_out(parts: Sequence[Tree], *tags: str) -> list[Tree]:
    return [part for part in parts if part[0] not in tags]


class Stater:
    """`mood` is `must` or `never` for what has to hold or must not, and `if` for a condition.
    `mover` is the disk being played, if the rule is about a move."""

    def __init__(self, describer: Describer, mood: str, mover: Referent | None = None) -> None:
        self._describer, self._doubts = describer, describer.doubts
        self._mood, self._mover = mood, mover
        self._existential = False

    def clause(self, parts: Sequence[Tree]) -> Formula:
        # 'There must be a red on gold' asks for one, and 'a red must be on gold' for all.
        order = [part[0] for part in pick_out(parts, "be", "np", "make")]
        self._existential = order[:1] != ["np"]
        denied = (len(pick_out(parts, "not")) + parts.count(("who", "nobody"))) % 2
        only = bool(pick_out(parts, "only"))
        yours = bool(pick_out(parts, "own"))
        making, filling = pick_out(parts, "make"), pick_out(parts, "fill")
        rest = leave_out(parts, "not", "only", "own", "make", "fill", "be", "who", "stay", "comma")
        facts = [self._describer.holds(p[1], self._mover or NOBODY) for p in pick_out(rest, "fact")]
        nouns, said = pick_out(rest, "np"), pick_out(rest, "is", "to")
        need(len(facts) + len(nouns) + len(said) == len(rest) and rest)
        # A fact is whole in itself: 'a row has more reds than greens' is about no total.
        need(not (facts and nouns))
        claim = joined("all", [part[1] for part in said])
        if filling or (yours and nouns and not is_disk(nouns[0]) and not said):
            held = ("owned", "mine")
            options = [held, ("full",)] if yours else [("full",), held]
            filler = nouns.pop(0 if is_disk(nouns[0]) else 1)[2] if nouns[1:] else None
            claim = joined("all", [claim, filler or self._doubts.pick(*options, step=0.8)])
        elif nouns[1:]:
            need(len(nouns) == 2)
            other = nouns.pop()
            if making:
                need(tagged(other[2], *_COLLECTIVE, "lane", "stack"))
                nouns = [("np", other[1], joined("all", [nouns[0][2], other[2]]))]
            else:
                need(pick_out(parts, "be") and isinstance(other[1], str) and other[1] != "no")
                claim = joined("all", [claim, other[2]])
        elif nouns and yours and self._doubts.pick(True, False, step=0.8):
            nouns = [(*nouns[0][:2], joined("all", [nouns[0][2], ("owned", "mine")]))]
        need(len(nouns) < 2)
        if not nouns:
            need(not only and (self._mover or not said))
            found = both(*facts, self._describer.holds(claim, self._mover or NOBODY))
            return negated(found) if denied else found
        _, article, description = nouns[0]
        if only and article == "a" and tagged(claim, "per"):
            article = ("count", "=", 1)
        if only and article[:2] == ("count", "="):
            article = ("count", "<=" if self._mood != "if" else "==", article[2])
        elif only and parts[parts.index(("only",)) + 1 :][:1] == [nouns[0]]:
            need(said and is_disk(nouns[0]))
            article, description, claim = "every", joined("all", [("disk",), claim]), description
        if denied and self._mood != "if":
            return both(*facts, self.about(article, description, ("non", claim)))
        found = self.about(article, description, claim)
        return both(*facts, negated(found) if denied else found)

    def about(self, article: Tree, description: Tree, claim: Tree) -> Formula:
        describer, mover = self._describer, self._mover
        if claim[0] == "beside" and claim[2] is None and not (mover and isinstance(article, str)):
            claim = ("mutual", claim[1])
        if not mover and (near := ("beside", NEIGHBOURS, None)) in features(description):
            # With no move to be next to, 'adjacent reds' are next to each other.
            grouped = tagged(joined("all", [description, claim]), *_COLLECTIVE)
            rest = [f for f in features(description) if f != near]
            description = joined("all", [*rest, None if grouped else ("mutual", NEIGHBOURS)])
        if (
            claim[0] == "at"
            and claim[1][1] == "every"
            and not is_disk(claim[1])
            and article in ("a", ("count", "=", 1), ("count", ">=", 1))
            and not tagged(claim[1][2], "lane")
        ):
            # 'A red in every corner' is about the corners.
            article, description, claim = "every", claim[1][2], description
        crowded = article[0] == "count" and claim[0] == "beside" and claim[2] and not mover
        if (
            crowded
            and claim[2][1] in ("a", "every")
            and is_disk(claim[2])
            and not self._doubts.rather(0.3)
        ):
            # 'At most two reds next to any green' counts them around each green.
            around = ("beside", claim[1], ("np", article, description))
            everywhere = article[1] in ("<", "<=") or claim[2][1] == "every"
            noun = ("np", "every" if everywhere else "a", claim[2][2])
            return describer.quantified(noun, None, lambda each: describer.holds(around, each))
        if tagged(description, "varied") and claim[0] in ("together", "per"):
            article, description, claim = "a", ("lane", claim[1]), ("has", ("np", "a", description))
        whole = joined("all", [description, claim])
        if tagged(description, "lane") and (has := tagged(claim, "has")):
            inner = has[0][1]
            if tagged(inner[2], "alike", "unlike", "each_colour"):
                lane = tagged(description, "lane")[0][1]
                return self._collective(inner[1], joined("all", [inner[2], ("together", lane)]))
        if tagged(whole, *_COLLECTIVE):
            return self._collective(article, whole)
        noun = ("np", article, description)
        if tagged(whole, "pooled"):
            return self._in_the_pool(article, without(whole, "pooled", "disk"))
        if tagged(description, "each_colour") and claim[0] == "size":
            return self.about(claim[1], description, ("all",))
        if mover and describer.done and description[0] == "lane" and claim == ("full",):
            return negated(("some", f"{fill(description[1], x=mover.point)} & empty"))
        if tagged(description, "each_colour") and claim[0] == "has":
            # 'No colour may have more than six disks.'
            inner = joined("all", [claim[1][2], ("each_colour",)])
            return self.about(claim[1][1], inner, ("all",))
        if tagged(whole, "each_colour"):
            each = [("colour", colour) for colour in describer.table.colours]
            rest, claim = without(description, "each_colour"), without(claim, "each_colour")
            found = [self.about(article, joined("all", [rest, c]), claim) for c in each]
            return either(*found) if self._mood == "never" else both(*found)
        if tagged(whole, "size") and not tagged(whole, "lane"):
            description = joined(
                "all", [("disk",) if f == ("stack",) else f for f in features(description)]
            )
        if (not is_disk(noun) or not isinstance(article, str)) and (
            one := self._one_colour(article, description, claim)
        ):
            return one
        part_of_board = not is_disk(noun) and tagged(description, "region", "member", "compare")
        if tagged(claim, "has") and part_of_board and not self._doubts.rather(0.9):
            area = logic.bracketed(describer.points(noun, mover), "|")
            return describer.holds(claim, Referent("-", "-", mover, area))
        if not tagged(description, "region") and (subject := describer.single(noun, mover)):
            need(claim != ("all",))
            return describer.holds(
                claim, evolve(subject, anchor=None if subject == mover else mover)
            )
        if claim == ("all",) and isinstance(article, str) and self._mood != "if":
            need(self._existential or self._mood == "never")
            need(len(without(description, "disk")) > 1 or description[0] == "stack")
        if claim == ("all",):
            need(is_disk(noun) or tagged(description, "vacant", "full", "lane", "has"))
            need(article != "every")
        if article in ("a", "the") and claim != ("all",) and not self._existential:
            whole_of = article == "the" and self._mood == "if"
            if self._mood == "must" or whole_of:
                article = self._doubts.pick("every", "a", step=1.2)
        elif article == "every" and self._mood == "never":
            article = self._doubts.pick("every", "a")
        held = is_disk(noun)
        return describer.quantified(
            ("np", article, description),
            mover,
            lambda each: describer.holds(claim, evolve(each, held=held)),
        )

    def _in_the_pool(self, article: Tree, kind: Tree) -> Formula:
        left = "pool" if kind == ("all",) else kind[-1]
        if kind[0] == "each_colour":
            need(article in ("a", ("count", ">=", 1), ("count", "=", 1)))
            return ("compare", "pool", "==", "kinds")
        need(left == "pool" or kind[0] == "colour")
        if isinstance(article, str):
            found = ("some", "pool") if left == "pool" else ("in", left, "pool")
            return negated(found) if article == "no" else found
        kinds = [k for k in self._describer.table.book.kit.pieces.kinds if left in ("pool", k.name)]
        used = "pieces(board)" + f" & {left}" * (left != "pool")
        supply = sum(k.supply or 0 for k in kinds)
        return self._describer.measured(f"{supply} - count({used})", article)

    def _one_colour(self, article: Tree, description: Tree, claim: Tree) -> Formula | None:
        """'Of the same colour', with nothing to be the same as, means of any one colour."""
        if _SAME not in (*features(description), *features(claim)):
            return None
        if self._mover:
            return None

        def dyed(tree: Tree, colour: str) -> Tree:
            return joined("all", [("colour", colour) if f == _SAME else f for f in features(tree)])

        colours = self._describer.table.colours
        found = [self.about(article, dyed(description, c), dyed(claim, c)) for c in colours]
        return both(*found) if article[1:2] in (("<",), ("<=",)) else either(*found)

    def _collective(self, article: Tree, whole: Tree) -> Formula:
        """What disks do together: stand in a line, touch, share a row."""
        describer, mover = self._describer, self._mover
        shapes = tagged(whole, *_COLLECTIVE)
        need(len(set(shapes)) == 1)
        shape, same = shapes[0], _SAME in features(whole) or bool(tagged(whole, "each_colour"))
        unlike = ("unlike", None) in features(whole)
        rest = [f for f in features(whole) if f not in (shape, _SAME, ("unlike", None))]
        kind = without(joined("all", [("disk",), *rest]), "each_colour")
        if shape[0] in ("aligned", "block"):
            need(not unlike and not (tagged(whole, "each_colour") and article == "a"))
            if tagged(kind, "varied"):
                return self._motley_line(tagged(kind, "varied")[0][1], shape)
            return self._pattern(article, kind, shape, same)
        each = describer.fresh(mover)
        point, relation = each.point, shape[-1] if shape[0] != "connected" else ""
        if (pairs := tagged(kind, "pair")) and relation and isinstance(article, str):
            first = describer.holds(pairs[0][1], each)
            other = ("beside", relation, ("np", "a", pairs[0][2]))
            near = describer.holds(
                other, evolve(each, disk="-" if pairs[0][1] != pairs[0][2] else point)
            )
            if self._mood == "must":
                return negated(("exists", point, both(first, negated(near))))
            return ("exists", point, both(first, near))
        member = describer.holds(kind, each)
        fellows = joined("all", [kind, _SAME if same else ("unlike", None) if unlike else None])
        others = describer.points(("np", "a", fellows), each)
        if shape[0] == "connected" or (
            relation == NEIGHBOURS
            and article[-1] not in (2, *article[-1:] * isinstance(article, str))
        ):
            group = f"reach({point}, {others})"
            if isinstance(article, str):
                need(self._mood != "never")
                apart = ("some", f"{logic.bracketed(others)} - {group}")
                return negated(("exists", point, both(member, apart)))
            return self._each(point, member, group, article, universal=False)
        if shape[0] == "mutual" or (isinstance(article, str) and shape[0] == "together"):
            near = describer.holds(("beside", relation, ("np", "a", fellows)), each)
            if self._mood == "must" or article == "every":
                return negated(("exists", point, both(member, negated(near))))
            return ("exists", point, both(member, near))
        article = ("count", ">=", 1) if isinstance(article, str) else article
        around = logic.bracketed(fill(relation, x=point), "|")
        crowd = f"{around} & {logic.bracketed(others, '|')}"
        universal = shape[0] == "per" and self._mood != "never"
        if universal and article[:2] == ("count", "="):
            article = ("count", self._doubts.pick("<=", "=="), article[2])
        anywhere = universal and article[1] not in ("<", "<=")
        return self._each(point, TRUE if anywhere else member, crowd, article, universal)

    def _motley_line(self, colours: Tree, shape: Tree) -> Formula:
        """A line of three, in three colours."""
        count = len(self._describer.table.colours) if colours == "every" else colours[-1]
        need(count == 3 and shape == ("aligned",) and not self._mover)
        p, q = (self._describer.fresh(None).point for _ in range(2))
        line = f"{{{p}, next({p}, d), next({p}, opposite(d))}} & occupied"
        three = f"count({{colour({q}) for {q} in {line}}}) == 3"
        return (
            "exists",
            p,
            both(("in", p, "occupied"), ("text", f"some d in directions: {three}")),
        )

    def _each(
        self, point: str, member: Formula, crowd: str, article: Tree, universal: bool
    ) -> Formula:
        size = self._describer.counted(crowd, article)
        if universal or article[1] in ("<", "<="):
            return negated(("exists", point, both(member, negated(size))))
        return ("exists", point, both(member, size))

    def _pattern(self, article: Tree, kind: Tree, shape: Tree, same: bool) -> Formula:
        describer, mover = self._describer, self._mover
        if isinstance(article, str):
            article = ("count", "=", 4 if shape[0] == "block" else self._doubts.pick(3, 2, 4))
        need(article[0] == "count" and article[1] != "!=")
        _, sign, length = article
        length += sign in (">", "<=")
        need(1 < length < 20)
        kinds = [describer.points(("np", "a", kind), mover)]
        if kinds == ["occupied"] and not same:
            kinds = [self._doubts.pick("occupied", "", "mine", step=0.4)]
            same = not kinds[0]
        if same:
            colours = [mover.colour] if mover else describer.table.colours
            narrow = kinds[0] not in ("", "occupied")
            kinds = [f"{c} & {logic.bracketed(kinds[0], '|')}" if narrow else c for c in colours]
        found: list[Formula] = []
        for points in kinds:
            if mover and not describer.done:
                need(mover.point == "to")
                points = f"{points} | {mover.point}"
            if shape[0] == "block":
                corners = (f"shift({points}, {way})" for way in ("north", "east", "northeast"))
                found.append(("some", " & ".join([logic.bracketed(points, "|"), *corners])))
            elif shape[1:]:
                ends = f"union(line_ends({points}, {length}, d) for d in {shape[1]})"
                found.append(("some", ends))
            elif mover:
                found.append(("in", mover.point, f"in_line({points}, {length})"))
            else:
                found.append(("text", f"has_line({points}, {length})"))
        formed = either(*found)
        if mover and not describer.done:
            colours = tagged(kind, "colour")
            formed = both(*(describer.holds(colour, mover) for colour in colours), formed)
        return negated(formed) if sign in ("<", "<=") else formed
