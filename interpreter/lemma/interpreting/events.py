"""What a clause about a move ('a red jumps over a green') asks of that move."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.nouns import Referent
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.roles import ANY, Casting, Deed
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import (
    is_disk,
    speaks_of,
    tagged,
)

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


def _lands_on_a_disk(parts: Sequence[Tree]) -> bool:
    places = [f for part in pick_out(parts, "is", "to") for f in tagged(part[1], "at")]
    return any(is_disk(f[1]) or tagged(f[1][2], "full") for f in places)


def _whole_stack(parts: Sequence[Tree]) -> bool:
    return any(tagged(n[2], "whole") and tagged(n[2], "stack") for n in pick_out(parts, "np"))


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
        if verb in ("move", "slide", "step") and self._permitting and _whole_stack(parts):
            verb = "carry"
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
            places = [noun for noun in pick_out(parts, "np") if not is_disk(noun)]
            if places and places == pick_out(parts, "np") and not self._doubts.rather():
                # To take a point is to play on it.
                return [PLACE]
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
            # 'Every move', with no disk that moves, may be a turn of any kind.
            loose = verb == "move" and not pick_out(parts, "np", "manner", "from", "again_running")
            told = self._describer.done or pick_out(parts, "is", "to")
            if loose and told and (not moving or self._doubts.rather()):
                return [ANY]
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
        # 'Come off the board' is no placing.
        need(names != ["go"] or not verbs or not pick_out(parts, "pool"))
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
        if describer.done and ("from" in choices or actions == [ANY]):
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
        Casting(describer, event, start, choices, passive).assign(parts)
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
