"""What a clause about a move ('a red jumps over a green') asks of that move."""

from __future__ import annotations

import re
from collections.abc import Sequence

from attrs import Factory, define

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.descriptions import (
    Describer,
    Referent,
    features,
    is_disk,
    speaks_of,
    tagged,
    without,
)
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.readings import Senseless, need
from ruleboard.interpreter.lemma.interpreting.states import Stater, leave_out, pick_out

ANY = "any"
INVENTED = {
    "teleport": ("empty", "move(from, to)"),
    "hop": ("empty", "move(from, to)"),
    "switch": (
        "occupied - from",
        "let one = top(from); let other = top(to); remove({from, to}); put(one, to); "
        "put(other, from)",
    ),
    "climb": ("occupied - from", "move(from, to)"),
    "carry": ("neighbours(from) & empty", "move_stack(from, to)"),
    "capture": ("neighbours(from) & occupied", "remove(to); move(from, to)"),
    "push": (
        "neighbours(from) & occupied",
        "let behind = next(to, direction(from, to)); require behind in empty; "
        "move(to, behind); move(from, to)",
    ),
}
"""Moves that players often invent: where `to` is drawn from, and the effect."""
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


def _lands_on_a_disk(parts: Sequence[Tree]) -> bool:
    places = [f for part in pick_out(parts, "is", "to") for f in tagged(part[1], "at")]
    return any(is_disk(f[1]) or tagged(f[1][2], "full") for f in places)


class EventReader:
    """`purpose` is `may` when the clause permits the move, which need not be in the game yet."""

    def __init__(self, describer: Describer, purpose: str = "") -> None:
        self._describer, self._doubts = describer, describer.doubts
        self._table, self._permitting = describer.table, purpose == "may"

    def _known(self, *names: str) -> list[str]:
        return [name for name in names if name in self._table.book.introduced]

    def _having(self, choice: str) -> list[str]:
        return [n for n in self._table.book.introduced if choice in self._table.choices[n]]

    def _some_of(self, names: list[str]) -> list[str]:
        options = [names, *([name] for name in names if names[1:])]
        return self._doubts.pick(*options, step=0.6)

    def _actions(self, verb: str, parts: Sequence[Tree]) -> list[str]:
        """The actions that a verb stands for here: 'move' may be a step, a slide or a jump."""
        pick, known = self._doubts.pick, self._known
        onto = _lands_on_a_disk(parts)
        hints = [part[1] for part in pick_out(parts, "hint") if part[1]]
        if pick_out(parts, "over") and verb in ("move", "go", "step", "slide"):
            verb = "jump"
        elif verb == "go" or (verb == "put" and pick_out(parts, "from")):
            moving = pick_out(parts, "manner", "from") or hints
            also = ["move"] * bool(self._having("from") and not self._permitting)
            verb = "move" if moving else pick("put", *also, step=0.9)
        if verb == "swap" and (pick_out(parts, "pool") or speaks_of(tuple(parts), "pooled")):
            verb = "exchange"
        if verb in ("pile", "stack", "cover") or (onto and verb in ("put", PLACE, "move", "step")):
            order = ["stack", "cover"] if verb in ("stack", "move", "step") else ["cover", "stack"]
            if speaks_of(tuple(parts), "beside") and verb != "cover":
                order = ["stack", "cover"]
            if self._permitting or not known(*order):
                return [pick(*order, step=0.3 if verb in ("stack", "pile") else 0.9)]
            return self._some_of(known(*order))
        if verb in ("put", PLACE):
            return (
                [PLACE]
                if self._permitting or not self._having("to")[1:]
                else [pick(PLACE, ANY, step=0.8)]
            )
        if verb == "act":
            return [ANY]
        if verb == "take":
            if self._permitting and sum(map(is_disk, pick_out(parts, "np"))) > 1:
                return [pick("capture", "lift")]
            return [pick("lift", "jump", step=1.5) if known("jump") else "lift"]
        if verb in ("move", "slide", "step", "jump") and self._permitting:
            if hints:
                return [pick(*hints[0].split(), step=0.6)]
            plain = [verb] if verb != "move" else ["step", "slide"]
            if verb == "jump" and pick_out(parts, "to") and not pick_out(parts, "over"):
                plain = ["jump", "teleport"]
            elif verb == "slide" and speaks_of(tuple(parts), "near"):
                plain = ["step"]
            elif verb == "move" and not speaks_of(tuple(parts), "near") and pick_out(parts, "to"):
                plain = ["step", "teleport", "slide"]
            return [pick(*plain)]
        if verb == "move" or (
            verb in ("slide", "step") and not known(verb) and self._having("from")
        ):
            moving = self._having("from")
            return (
                self._some_of([n for n in moving if n != "swap"] or moving) if moving else ["step"]
            )
        if verb == "swap" and self._permitting:
            near = speaks_of(tuple(parts), "beside", "mutual")
            return ["swap" if near else pick("switch", "swap", step=0.2)]
        if verb in ("swap", "exchange") and not known(verb):
            return known("swap", "exchange")[:1] or [verb]
        return [verb]

    def read(self, parts: Sequence[Tree], verb: str = "go") -> Deed:
        """`verb` is meant where the clause has none."""
        verbs = pick_out(parts, "verb")
        # 'A moved disk has to end up on gold' says one move twice.
        verbs = [v for v in dict.fromkeys(verbs) if v[1] != "go"] or verbs[:1]
        need(len({v[1] for v in verbs}) < 2)
        names = (verbs[0][1] if verbs else verb).split()
        actions = list(dict.fromkeys(a for name in names for a in self._actions(name, parts)))
        table, describer = self._table, self._describer
        invented = actions[0] in INVENTED and actions[0] not in table.choices
        need(invented or all(a == ANY or a in table.choices for a in actions))
        need(not invented or (self._permitting and not actions[1:]))
        need(self._permitting or not [p for p in pick_out(parts, "hint") if p[2:]])
        choices = ["from", "to"] if invented else table.choices.get(actions[0], ["piece", "to"])
        describer.action = actions[0]
        point = next((name for name in ("from", "at", "to") if name in choices), "")
        point = point or (choices[0] if choices else "")
        disk = "piece" if "piece" in choices and point == "to" else point
        goal = (
            Referent("to", disk, held=True) if "to" in choices else Referent(point, disk, held=True)
        )
        if describer.done and "from" in choices:
            goal = Referent("to", "to", held=True)
        event = Deed(actions, goal, invented=invented)
        start = Referent(point, goal.disk, held=True)
        # A disk from the pool is no stack, and what is said of height is said of the position.
        need(
            actions != [PLACE]
            or not any(
                speaks_of(p, "size", "stack")
                for p in leave_out(parts, "fact")
                if not speaks_of(p, "beside")
            )
        )
        need(verbs or not any(part[0] == "is" and tagged(part[1], "size") for part in parts))
        passive = bool(verbs and verbs[0][2:])
        _Roles(describer, event, start, choices, passive).assign(parts)
        asked = logic.conjuncts(event.condition)
        dyed = [part[1] for part in asked if part[0] == "is" and part[2] in table.colours]
        need(len(dyed) == len(set(dyed)))
        if actions[0] in (PLACE, "step", "slide", "jump") and not describer.done:
            need(
                not any(
                    part[:2] == ("is", "to") or part == ("in", "to", "occupied") for part in asked
                )
            )
        return event


@define
class _Roles:
    """Gives each part of a clause to one of the move's choices."""

    describer: Describer
    event: Deed
    start: Referent
    choices: Sequence[str]
    passive: bool

    def assign(self, parts: Sequence[Tree]) -> None:
        rest = leave_out(parts, "verb", "who", "be", "only", "hint", "comma", "pool", "stay")
        if making := pick_out(rest, "make", "fill"):
            at = rest.index(making[0])
            stater = Stater(self.describer, "if", self.event.mover)
            need(self.describer.done or speaks_of(tuple(rest[at:]), "aligned", "block"))
            self.event.asks.append(("goal", len(parts), stater.clause(rest[at:])))
            rest = rest[:at]
        verb_at = next((at for at, p in enumerate(parts) if p[0] == "verb"), None)
        denied, themes = False, 0
        for part in rest:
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
            asked = both(*(f for f in logic.conjuncts(asked) if f not in self._given()))
            self.event.asks.append((role, at, negated(asked) if denied else asked))
            denied = False
        need(not denied)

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
