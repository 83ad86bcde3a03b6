"""Finds whether a sentence permits, forbids or demands, and puts it into its plainest form."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting.clauses import IT, Aside, antecedent
from ruleboard.interpreter.lemma.interpreting.conditions import is_event
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import (
    is_disk,
    replaced,
    speaks_of,
    tagged,
    within,
    without,
)


def mood_of(parts: Sequence[Tree]) -> tuple[str, list[Tree]]:
    """`may`, `must`, `never` or nothing, and the parts without the words that say so."""
    modals = {part[1] for part in pick_out(parts, "modal")}
    denials = int("never" in modals)
    # Two 'must's, each with its verb, are two clauses.
    need(parts.count(("modal", "must")) < 2 or len(pick_out(parts, "be", "verb")) < 2)
    rest: list[Tree] = []
    for part in leave_out(parts, "modal"):
        opening = not pick_out(rest, "verb", "is", "to", "make", "fill", "manner", "from")
        at = list(parts).index(part)
        if (
            part[0] == "not" and (opening or pick_out(parts[max(at - 1, 0) : at + 2], "modal"))
        ) or part == (
            "who",
            "nobody",
        ):
            denials += 1
        elif (
            part[:2] == ("np", "no")
            and not pick_out(rest, "np")
            and (not denials or ("never" in modals and opening))
            and ("must" not in modals or not rest)
        ):
            denials += 1
            rest.append(("np", "a", part[2]))
        else:
            rest.append(part)
    need(denials < 2 or "never" in modals)
    mood = "never" if denials else "must" if "must" in modals else "may" if modals else ""
    return mood, rest


def _with_whole_subject(parts: Sequence[Tree]) -> list[Tree]:
    """In 'disks on the edge must be red' the edge says which disks, and is not itself demanded."""
    ends = [at for at, part in enumerate(parts) if part[0] not in ("np", "is", "only")]
    nouns = [at for at, part in enumerate(parts) if part[0] == "np"]
    if not (ends and nouns and nouns[0] < ends[0] and parts[ends[0]][0] in ("modal", "be")):
        return list(parts)
    noun, said, rest = parts[nouns[0]], parts[nouns[0] + 1 : ends[0]], parts[ends[0] :]
    if not is_disk(noun) or leave_out(said, "is") or not pick_out(rest, "is", "np"):
        return list(parts)
    whole = joined("all", [noun[2], *(part[1] for part in said)])
    return [*parts[: nouns[0]], ("np", noun[1], whole), *rest]


class Demand:
    """A main clause without the words for its mood, and the clauses that still hang on it."""

    def __init__(self, describer: Describer, main: Sequence[Tree], asides: Sequence[Aside]) -> None:
        self._describer, self._doubts = describer, describer.doubts
        self.mood, parts = mood_of(_with_whole_subject(main))
        self.past = speaks_of(tuple(parts), "coming")
        self.if_able = bool(pick_out(parts, "able"))
        self.parts = [
            (*p[:2], without(p[2], "coming")) if p[0] == "np" else p
            for p in leave_out(parts, "able", "coming")
        ]
        self.asides = list(asides)
        for aside in asides:
            # 'If you can jump, you must' names its move in the condition.
            able = ("modal", "may") in aside.parts and not pick_out(aside.parts, "not")
            if aside.link == "if" and able and self.mood == "must":
                self.asides.remove(aside)
                self.if_able = True
                if leave_out(aside.parts, "modal", "who"):
                    need(not leave_out(self.parts, "who", "verb", "np"))
                    self.parts = leave_out(aside.parts, "modal")
        later = [a for a in asides if a.link == "before" and is_event(a.parts)]
        if later and self.mood == "must" and not is_event(self.parts):
            # 'The centre must be full before anyone plays on the edge' limits that play.
            self.asides[self.asides.index(later[0])] = Aside("unless", tuple(self.parts))
            self.mood, self.parts = "never", leave_out(later[0].parts, "modal")
        self._rephrase()

    def _rephrase(self) -> None:
        """Turns some common ways of speaking into the plain form that the rest expects."""
        parts, asides = self.parts, self.asides
        if ("only",) in parts and (held := parts[parts.index(("only",)) + 1 :][:1]):
            # 'The corners may only hold yellow disks.'
            has: Tree = held[0][1] if held[0][0] == "is" else ("",)
            if has[0] == "has" and has[1][1] == "a" and not tagged(has[1][2], "beside", "varied"):
                parts[parts.index(held[0])] = has[1]
        if len({verb[1] for verb in pick_out(parts, "verb")} - {"go"}) < 2:
            parts[:] = [part for part in parts if part != ("joint", "and")]
        counts = [part for part in within(tuple(parts)) if part[:2] == ("count", "=")]
        if (
            ("only",) in parts
            and len(counts) == 1
            and speaks_of(tuple(parts), "has", "varied", "size")
        ):
            limit = ("count", self._doubts.pick("<=", "=="), counts[0][2])
            parts[:] = [replaced(part, counts[0], limit) for part in leave_out(parts, "only")]
            self.mood = "must"
        if self.mood == "may" and any(part[:2] == ("count", "<=") for part in within(tuple(parts))):
            named = [verb[1] for verb in pick_out(parts, "verb")]
            known = (*self._describer.table.book.introduced, "put", "go", PLACE)
            self.mood = "must" if all(name in known for name in named) else "may"
        if not is_event(parts) and not pick_out(parts, "manner"):
            # 'Red is banned from the edge' is about no move from there.
            parts[:] = [("is", part[1]) if part[0] == "from" else part for part in parts]
        for at, part in enumerate(parts[1:], 1):
            # 'Reds may only touch reds' asks nothing of a red that touches nothing.
            touching = (
                part[0] == "is" and part[1][0] == "beside" and part[1][2] and is_disk(part[1][2])
            )
            if touching and ("only",) in parts[:at] and part[1][2][1] == "a":
                lone = not is_event(parts)
                if self._doubts.pick(lone, not lone, step=0.4):
                    parts[at] = ("is", ("beside", part[1][1], ("np", "only", part[1][2][2])))
                    parts.remove(("only",))
                    self.mood = "must"
                break
        if self.past and asides and not leave_out(parts, "np", "who", "be"):
            # 'If the last disk went on gold, the next one may not' leaves the rest unsaid.
            parts += pick_out(asides[0].parts, "is", "to")
        ifs = [aside for aside in asides if aside.link in ("if", "after")]
        nouns, said = pick_out(parts, "np"), pick_out(parts, "is")
        if ifs and ("only",) in parts:
            # 'Red may only be placed if ...' has its 'only' early.
            between = leave_out(parts[parts.index(("only",)) :], "only", "verb", "be")
            if not between or self._doubts.pick(not ifs[0].leading, ifs[0].leading, step=0.6):
                parts.remove(("only",))
                asides[asides.index(ifs[0])] = Aside(
                    "only" if ifs[0].link == "if" else "only after", ifs[0].parts
                )
        if ifs and ifs[0] in asides and nouns[:1] == [IT] and (meant := antecedent(ifs[0].parts)):
            parts[parts.index(IT)] = meant
            asides.remove(ifs[0])
        elif ifs and ifs[0] in asides and self._borrows(ifs[0]):
            after_subject = parts.index(nouns[0]) + 1 if nouns else 0
            parts.insert(after_subject, pick_out(ifs[0].parts, "verb")[0][:2])
        kept_clear = said == [("is", ("vacant",))] and len(nouns) == 1 and not is_disk(nouns[0])
        plain = not leave_out(parts, "np", "is", "be", "stay", "who") and parts[:1] != [("be",)]
        if kept_clear and plain and self.mood in ("must", "") and isinstance(nouns[0][1], str):
            self.mood, self.parts = "never", [("is", ("at", nouns[0]))]

    def _borrows(self, aside: Aside) -> bool:
        """'If you place a red, it must be on gold' takes its verb from the condition."""
        lacks = is_event(aside.parts) and not is_event(self.parts) and not self.past
        return lacks and not pick_out(aside.parts, "modal") and not self._doubts.rather()
