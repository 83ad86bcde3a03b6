"""Gives each part of a clause about a move to one of that move's choices."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import Factory, define, evolve

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.nouns import Referent
from ruleboard.interpreter.lemma.interpreting.readings import Senseless, need
from ruleboard.interpreter.lemma.interpreting.states import Stater, leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import (
    features,
    is_disk,
    speaks_of,
    tagged,
    without,
)

ANY = "any"
_ROLES = ("np", "is", "to", "from", "over", "with", "by", "manner", "fact", "again_running")


@define
class Deed:
    actions: list[str]
    mover: Referent
    asks: list[tuple[str, int, Formula]] = Factory(list)
    """Each thing asked of the move: its role, its place in the clause, and the condition."""
    invented: bool = False

    @property
    def name(self) -> str:
        return " or ".join(self.actions)

    def where(self, *roles: str, but: bool = False) -> Formula:
        return both(*(asked for role, _, asked in self.asks if (role in roles) != but))

    @property
    def condition(self) -> Formula:
        return self.where(but=True)


@define
class Casting:
    describer: Describer
    event: Deed
    start: Referent
    choices: Sequence[str]
    passive: bool
    partnered: bool = False
    """Whether the clause says what a disk is swapped with."""

    def assign(self, parts: Sequence[Tree]) -> None:
        if ("joint", "or") in parts:
            self._assign_either(parts)
            return
        rest = leave_out(parts, "verb", "who", "be", "only", "hint", "comma", "pool", "stay")
        if making := pick_out(rest, "make", "fill"):
            at = rest.index(making[0])
            stater = Stater(self.describer, "if", self.event.mover)
            need(self.describer.done or speaks_of(tuple(rest[at:]), "aligned", "block"))
            self.event.asks.append(("goal", len(parts), stater.clause(rest[at:])))
            rest = rest[:at]
        verb_at = next((at for at, p in enumerate(parts) if p[0] == "verb"), None)
        denied, themes = False, 0
        self.partnered = bool(pick_out(rest, "with"))
        # 'Twice running' takes in all that is asked, wherever it stands.
        for part in sorted(rest, key=lambda part: part[0] == "again_running"):
            if part[0] == "not":
                denied = True
                continue
            need(part[0] in _ROLES)
            at = list(parts).index(part)
            before = verb_at is not None and at < verb_at
            if part[0] == "is" and part[1][0] == "mutual":
                part = self._mutual(part[1][1], rest)
            need(not speaks_of(part, "mutual") or self.event.actions[0] in ("swap", "switch"))
            if part[0] == "np":
                role, asked = self._noun(part, before, themes)
                themes += is_disk(part)
            else:
                role, asked = self._other(part, before and themes > 0)
            kept = (f for f in logic.conjuncts(asked) if f not in self._given())
            asked = both(*(self._as_it_was(role, f) for f in kept))
            self.event.asks.append((role, at, negated(asked) if denied else asked))
            denied = False
        need(not denied)

    def _assign_either(self, parts: Sequence[Tree]) -> None:
        """'Play on gold or play a yellow' asks for one of two things."""
        at, ways = parts.index(("joint", "or")), []
        for half in (parts[:at], parts[at + 1 :]):
            need(pick_out(half, "verb"))
            way = evolve(self, event=evolve(self.event, asks=[]))
            way.assign(half)
            need(way.event.condition != TRUE)
            ways.append(way.event.condition)
        self.event.asks.append(("goal", at, logic.either(*ways)))

    def _as_it_was(self, role: str, asked: Formula) -> Formula:
        """A disk that the move has taken off or buried is no longer there to be looked at."""
        action, inner = self.event.actions[0], asked[1] if asked[0] == "not" else asked
        if not self.describer.done or inner[0] not in ("is", "in"):
            return asked
        hidden = action == "cover" or (action == "stack" and role == "object")
        gone = "to" if hidden else "at" if action != "flip" else ""
        if inner[1] == gone and (inner[0] == "is" or inner[2] in ("mine", "theirs")):
            return ("text", f"was({logic.written(asked)})")
        return asked

    def _mutual(self, relation: str, parts: Sequence[Tree]) -> Tree:
        """'Reds may not touch' keeps a red from the other reds."""
        nouns = pick_out(parts, "np")
        if self.event.actions[0] in ("swap", "switch"):
            return ("is", ("beside", relation, ("np", "the", ("role", "from"))))
        need(len(nouns) < 2 and not speaks_of(tuple(nouns), "pair", "alike", "unlike"))
        return ("is", ("beside", relation, ("np", "a", nouns[0][2] if nouns else ("disk",))))

    def _target(self) -> Referent:
        """The disk that the move is done to, as opposed to the one that makes it."""
        name = "over" if "over" in self.choices else "to"
        need(name in self.choices and self.event.actions[0] not in (PLACE, "step", "slide"))
        maker = self.start if self.event.invented else self.event.mover
        return Referent(name, name, maker, held=True)

    def _noun(self, noun: Tree, before: bool, themes: int) -> tuple[str, Formula]:
        describer, action = self.describer, self.event.actions[0]
        _, article, description = noun
        description = without(description, "pooled")
        if not is_disk(noun):
            need(self.event.mover.point)
            return "goal", describer.holds(("at", noun), self.event.mover)
        if action in ("swap", "switch") and not themes:
            need(not tagged(description, "has"))
            if self.partnered:
                return "theme", describer.holds(description, self.start)
            return "theme", self._two(article, description)
        if action in ("cover", "stack") and article == ("count", "=", 2):
            own = describer.holds(without(description, "alike", "unlike"), self.start)
            return "goal", both(own, describer.holds(description, self._target()))
        need(isinstance(article, str) or article[1:] in (("=", 1), ("==", 1)))
        need(article != "no" and self.start.point)
        if action == "exchange" and themes:
            return "goal", describer.holds(
                description, Referent("at", "piece", self.start, held=True)
            )
        suffers = action in ("jump", "cover", "capture", "push") and before == self.passive
        if themes or (suffers and not describer.doubts.rather(1.0)):
            taken = any(role == "object" for role, _, _ in self.event.asks)
            need(not taken)
            role = "theme" if self.passive else "object"
            return role, describer.holds(description, self._target())
        if action == "carry":
            description = without(description, "stack", "whole")
        subject = self.event.mover if self.start.disk == "piece" else self.start
        if tagged(description, "beside") and action == "stack":
            description = joined("all", [f for f in features(description) if f[2:] != (None,)])
        return "theme", describer.holds(description, subject)

    def _two(self, article: Tree, description: Tree) -> Formula:
        """'Two neighbouring disks of different colours' describes both ends of a swap."""
        holds, here = self.describer.holds, Referent("from", "from", held=True)
        there = Referent("to", "to", here, held=True)
        if self.event.actions[0] == "swap":
            plain = [f for f in features(description) if f[2:] != (None,) and f[0] != "mutual"]
            description = joined("all", plain)
        if pairs := tagged(description, "pair"):
            first, second = pairs[0][1:]
            ways = [
                both(holds(a, here), holds(b, there)) for a, b in ((first, second), (second, first))
            ]
            return self.describer.doubts.pick(logic.either(*ways), ways[0])
        if article[1:] != ("=", 2) and not tagged(description, "alike", "unlike"):
            either_end = logic.either(holds(description, here), holds(description, there))
            return self.describer.doubts.pick(holds(description, here), either_end, step=0.3)
        return both(
            holds(without(description, "alike", "unlike", "beside"), here),
            holds(description, there),
        )

    def _other(self, part: Tree, of_theme: bool) -> tuple[str, Formula]:
        holds, mover, action = self.describer.holds, self.event.mover, self.event.actions[0]
        if part[0] in ("over", "with", "by"):
            need(isinstance(part[1][1], str) or part[1][1][1:] in (("=", 1), ("==", 1)))
            need(part[1][1] != "no")
        match part:
            case ("fact", fact):
                return "setting", holds(fact, mover)
            case ("manner", ("near",)):
                need("from" in self.choices)
                return "goal", TRUE if action in (
                    "step",
                    "stack",
                    "swap",
                    "carry",
                    "capture",
                    "push",
                ) else ("in", "to", "neighbours(from)")
            case ("manner", manner):
                need("from" in self.choices)
                return "goal", holds(manner, mover)
            case ("is", where) if of_theme:
                return "theme", holds(where, self.start)
            case ("is" | "to", where):
                return "goal", self._arriving(where)
            case ("from", where):
                need(self.start.point != "to")
                return "source", holds(where, self.start)
            case ("over", noun):
                need("over" in self.choices)
                plain = [f for f in features(noun[2]) if f[0] != "beside" or f[2]]
                return "object", holds(joined("all", plain), self._target())
            case ("with", noun) if action == "exchange":
                new = Referent("at", "piece", self.start, held=True)
                return "goal", holds(without(noun[2], "pooled"), new)
            case ("with", noun) if action in ("swap", "switch"):
                return "goal", self._arriving(("at", noun))
            case ("with" | "by", noun) if is_disk(noun):
                anchor = self._target() if action in ("cover", "jump", "stack") else None
                role = "goal" if self.passive or anchor else "theme"
                return role, holds(
                    noun[2], Referent(self.start.point, self.start.disk, anchor, held=True)
                )
            case ("again_running", own):
                return "goal", self._repeated(bool(own))
        raise Senseless

    def _arriving(self, where: Tree) -> Formula:
        action, mover = self.event.actions[0], self.event.mover
        if where[0] == "size" and where[1][0] == "count" and not self.describer.done:
            # 'Stack higher than three' speaks of the height that the move leaves.
            need(action in ("cover", "stack"))
            where = ("size", (*where[1][:2], where[1][2] - 1))
        asked = []
        for feature in features(where):
            if feature[0] == "at" and "from" in self.choices:
                _, article, description = feature[1]
                if near := [f for f in tagged(description, "beside") if f[2] is None]:
                    rest = [f for f in features(description) if f != near[0]]
                    feature = ("at", ("np", article, joined("all", rest)))
                    asked.append(("in", "to", near[0][1].replace("$x", "from")))
            asked += logic.conjuncts(self.describer.holds(feature, mover))
        need(where != ("vacant",))
        return both(*asked)

    def _given(self) -> list[Formula]:
        """What the action itself sees to, which is left unsaid."""
        action = self.event.actions[0]
        onto = action in ("cover", "stack", "swap", "switch", "climb", "capture", "push")
        given: list[Formula] = [("in", "to", "board")]
        given += [("in", "to", "occupied" if onto else "empty")] * (action != ANY)
        if action in ("step", "stack", "swap", "capture", "push", "carry"):
            given += [("in", "to", "neighbours(from)"), ("in", "from", "neighbours(to)")]
        if action in ("stack", "swap"):
            given += [("in", name, "neighbours(occupied)") for name in ("from", "to")]
        return [*given, ("in", "over", "neighbours(to)"), ("in", "over", "neighbours(from)")]

    def _repeated(self, own: bool) -> Formula:
        """'Twice running': whatever has been asked of this move held of the one before too."""
        action, last = self.event.actions[0], "my last" if own else "last"
        asked = self.event.condition
        if "last" in repr(asked):
            if own:
                self.event.asks[:] = [
                    (r, at, in_the_past(f, "", own=True)) for r, at, f in self.event.asks
                ]
            return TRUE
        if asked == TRUE:
            return (
                ("is", "action", f"{last}.action")
                if action == ANY
                else ("is", f"{last}.action", action)
            )
        return in_the_past(asked, last if action == ANY else f"{last} {action}")


def in_the_past(formula: Formula, move: str, own: bool = False) -> Formula:
    """The same condition on an earlier move's choices."""

    def earlier(part: Tree) -> Tree:
        if isinstance(part, tuple):
            return (part[0], *map(earlier, part[1:]))
        if own:
            return re.sub(r"(?<!my )\blast\b", "my last", part)
        return re.sub(r"(?<![\w.])(piece|to|from|at)\b", rf"{move}.\1", part)

    return tuple(earlier(formula))
