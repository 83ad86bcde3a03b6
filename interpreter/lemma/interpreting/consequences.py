"""Sentences that say what follows: an effect, or another move."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.clauses import IT, Aside, antecedent, conjoined
from ruleboard.interpreter.lemma.interpreting.conditions import condition, is_event
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.events import EventReader
from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.limits import clause_when
from ruleboard.interpreter.lemma.interpreting.logic import Formula, both, negated
from ruleboard.interpreter.lemma.interpreting.moods import mood_of
from ruleboard.interpreter.lemma.interpreting.readings import Senseless, need
from ruleboard.interpreter.lemma.interpreting.roles import ANY, Deed
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import (
    features,
    speaks_of,
    tagged,
    without,
)


class Sequel:
    def __init__(self, describer: Describer, main: Sequence[Tree], asides: Sequence[Aside]) -> None:
        self._describer, self._doubts = describer, describer.doubts
        self._main, self._asides = list(main), list(asides)
        self._asked: tuple[Formula, ...] = ()
        describer.done = True

    def rule(self) -> str:
        need(not pick_out(self._main, "not") and ("modal", "never") not in self._main)
        if not any(
            is_event(aside.parts) or pick_out(aside.parts, "make") for aside in self._asides
        ):
            self._find_cause()
        mood, self._main = mood_of(self._main)
        need(not any(pick_out(aside.parts, "modal") for aside in self._asides))
        need(mood != "never" and not pick_out(self._main, "only"))
        event, asked = self._cause()
        self._asked = logic.conjuncts(asked)
        effect = self._effect(event, mood)
        repeats = effect.removeprefix("then ").removeprefix("may ").startswith(event.name)
        if (
            effect.startswith("then")
            and repeats
            and "times" not in repr(asked)
            and self._doubts.rather(0.7)
        ):
            asked = both(asked, ("text", f"times {event.name} this turn == 1"))
        return f"after {event.name}{clause_when(asked)}: {effect}"

    def _find_cause(self) -> None:
        """'Placing a red flips its neighbours' has its cause in the main clause."""
        main = self._main
        doing = [
            at for at, p in enumerate(main) if p[0] in ("verb", "again", "become", "effect", "make")
        ]
        need(doing and ("joint", "or") not in main)
        if doing[1:]:
            ends = [
                at
                for at in range(doing[1], doing[0], -1)
                if not pick_out(main[at : doing[1]], "is", "to")
            ]
            joints = [at for at in ends if main[at][0] in ("joint", "who")]
            end = self._doubts.pick(*(joints[-1:] or ends), step=0.2)
            self._asides.append(Aside("after", tuple(leave_out(main[:end], "modal"))))
            self._main = leave_out(main[end:], "joint")
        elif main[doing[0]][0] == "again" and leave_out(main[: doing[0]], "who", "modal"):
            self._asides.append(
                Aside("after", (("verb", "go"), *leave_out(main[: doing[0]], "modal")))
            )
            self._main = main[doing[0] :] + pick_out(main[: doing[0]], "modal")
        elif not self._asides and (cause := self._subject_as_cause(doing[0])):
            self._asides.append(Aside("after", cause))
        elif self._asides and IT in main and (meant := antecedent(self._asides[0].parts)):
            made = speaks_of(meant, "size", "stack", "lane", "aligned")
            if made and not self._doubts.rather(0.3):
                # The stack, row or line may be just the one that the move has made.
                return
            self._main[main.index(IT)] = ("np", "every", meant[2]) if meant[1] == "a" else meant
            del self._asides[0]
        elif not self._asides:
            # With no cause at all, 'remove a red' is a permission, and 'you may' always is.
            verb = main[doing[0]]
            need(("modal", "may") not in main or verb[0] == "again")
            need(
                verb[0] != "verb"
                or verb[2:]
                or doing[0] > 0
                or speaks_of(tuple(main), "role", "caught")
            )
            need(
                verb[0] != "verb"
                or verb[1] not in ("put", PLACE, "go", "move", "step", "slide", "jump")
            )

    def _subject_as_cause(self, at: int) -> tuple[Tree, ...]:
        """'A disk that lands on gold turns red' and 'reds eat their neighbours' both tell of
        what comes of playing their subject."""
        subject, verb, rest = self._main[:at], self._main[at], self._main[at + 1 :]
        if len(pick_out(subject, "np")) != 1 or leave_out(subject, "np", "is", "to", "be"):
            return ()
        acts = verb[0] == "become" or (verb[0] == "verb" and not verb[2:])
        if acts and pick_out(rest, "np") and verb[1] not in ("put", PLACE, "go", "move"):
            self._main = self._main[at:]
        elif pick_out(subject, "to"):
            self._main = [IT, *self._main[at:]]
        else:
            return ()
        return (*subject, ("verb", "go"))

    def _cause(self) -> tuple[Deed, Formula]:
        describer = self._describer
        causes = [a for a in self._asides if is_event(a.parts) and a.link in ("if", "after")]
        if causes:
            self._asides.remove(causes[0])
            _, (first, *more) = conjoined(causes[0].parts)
            self._asides += [Aside("if", tuple(clause)) for clause in more]
            if ("verb", "take") in first and "jump" in describer.table.book.introduced:
                first = [("verb", "jump") if p[0] == "verb" else p for p in first]
            event = EventReader(describer).read(first)
        else:
            roles = speaks_of(tuple(self._main), "role")
            others = len(describer.table.book.introduced) > 1
            tall = speaks_of((*self._main, *(a.parts for a in self._asides)), "stack", "size")
            usual = "pile" if tall else PLACE
            action = "jump" if roles else self._doubts.pick(usual, "act", step=0.4 if others else 3)
            event = EventReader(describer).read([], action)
        asked = [event.condition]
        for aside in self._asides:
            need(aside.link in ("if", "after", "unless", "only"))
            found = condition(describer, Aside("if", aside.parts), event)
            asked.append(negated(found) if aside.link == "unless" else found)
        return event, both(*asked)

    def _effect(self, event: Deed, mood: str) -> str:
        main = leave_out(self._main, "who", "be", "pool", "coming", "able")
        need(("who", "next") not in self._main)
        _, clauses = conjoined(main)
        need(len(clauses) == 1)
        [main] = clauses
        if len(pick_out(main, "np")) > 1 and pick_out(main, "verb")[:1] == [("verb", "put")]:
            main = [part for at, part in enumerate(main) if at or part != IT]
        nouns, doing = pick_out(main, "np"), pick_out(main, "verb", "become", "effect")
        if pick_out(main, "again") or (
            any(tagged(noun[2], "other") for noun in nouns) and self._repeats(doing)
        ):
            return self._again(event, leave_out(main, "again"), mood)
        need(len(doing) == 1)
        verb = doing[0]
        if verb[0] == "verb" and (
            mood == "may"
            or (mood == "must" and verb[1] in ("put", PLACE) and not pick_out(main, "is", "to"))
            or (nouns and nouns[0][1] == "a" and not verb[2:] and self._doubts.rather(0.3))
        ):
            return self._again(event, main, mood)
        need(mood != "may")
        if verb[0] == "effect" and "$a" not in verb[1]:
            need(len(main) == 1)
            return str(verb[1])
        said = [part[1] for part in pick_out(main, "is", "to")]
        if verb[1] in ("put", PLACE, "go"):
            need(len(nouns) < 2 and said and len(main) == 1 + len(nouns) + len(said))
            colours = tagged(nouns[0][2], "colour") if nouns else []
            need(not nouns or not without(nouns[0][2], "colour", "disk", "alike", "other")[1:])
            spot = self._describer.fresh(event.mover)
            said = [where[1][2] if where[0] == "at" else where for where in said]
            where = both(
                self._describer.holds(joined("all", said), spot), ("in", spot.point, "empty")
            )
            colour = colours[0][1] if colours else event.mover.colour
            need(not speaks_of(tuple(said), "colour") or speaks_of(tuple(said), "beside"))
            points = logic.as_set(spot.point, where)
            if points == "{from} & empty":
                points = self._doubts.pick("from", points, step=0.2)
            return f"put({colour}, {points})"
        if (
            verb[1] == "flip"
            and len(said) == 1
            and said[0][0] == "non"
            and said[0][1][0] == "state"
        ):
            # To turn a disk face down is to flip one that is not.
            verb, said, main = ("become", said[0][1]), [], leave_out(main, "is", "to")
        need(len(main) == 1 + len(nouns) + len(said))
        need(len(nouns) < 2 or (nouns[0] == IT and not nouns[2:]))
        if nouns and nouns[-1][1] == "a" and main[0] == verb and not said:
            # 'Remove a red' leaves a choice, which removing them all would pass over.
            need(without(nouns[-1][2], "disk", "colour") != ("all",))
        points = self._points(nouns[-1] if nouns else IT, said, event)
        match verb:
            case ("verb", "lift" | "take", *_):
                return self._removal(points, nouns)
            case ("verb", "flip", *_):
                return f"turn_over({points})"
            case ("effect", template, *_):
                return str(template.replace("$a", points))
            case ("become", ("state", value)):
                return f"{logic.bracketed(points)}.side = {value}"
            case ("become", ("colour", value)):
                return f"{logic.bracketed(points)}.kind = {value}"
            case ("become", ("alike", None | ("np", _, ("it",) | ("last",)))):
                need(points != event.mover.point)
                return f"{logic.bracketed(points)}.kind = {event.mover.colour}"
        raise Senseless

    def _removal(self, points: str, nouns: Sequence[Tree]) -> str:
        """`remove` takes only the top disk, and so has to be repeated for a stack."""
        tall = speaks_of((*nouns, *(a.parts for a in self._asides)), "stack", "size")
        if (tall or "height(to)" in repr(self._asked)) and not self._doubts.rather(0.4):
            if points == "to":
                return "while to in occupied: remove(to)"
            if "height(" in points:
                name = self._describer.fresh(None).point
                return f"for each {name} in {points}: repeat height({name}) times: remove({name})"
        return f"remove({points})"

    @staticmethod
    def _repeats(doing: Sequence[Tree]) -> bool:
        return all(verb[1] in ("put", PLACE, "go", "move", "jump") for verb in doing)

    def _points(self, noun: Tree, said: Sequence[Tree], event: Deed) -> str:
        describer, mover = self._describer, event.mover
        description = without(joined("all", [noun[2], *said]), "whole")
        if noun[1][0] == "count" and ("aligned",) in features(description):
            rest = without(description, "aligned", "alike")
            same = tagged(description, "alike")
            kind = mover.colour if same else describer.points(("np", "a", rest), mover)
            colours = self._describer.table.colours
            kinds = colours if same and self._doubts.rather(0.2) else [kind]
            return " | ".join(f"in_line({each}, {noun[1][2]})" for each in kinds)
        need(isinstance(noun[1], str) and noun[1] != "no")
        if description == ("it",) and event.actions == ["jump"]:
            return self._doubts.pick("over", "to")
        plain = without(description, "disk")
        for formula in self._asked:
            # After 'if you fill a row' or 'if you make a line', 'them' is that row or line.
            if plain == ("it",) or (plain == ("all",) and noun[1] in ("the", "every")):
                if (
                    formula[0] == "not"
                    and formula[1][0] == "some"
                    and "(to) & empty" in formula[1][1]
                    and "neigh" not in formula[1][1]
                ):
                    return str(formula[1][1].removesuffix(" & empty"))
                if formula[0] == "in" and formula[2].startswith("in_line("):
                    return str(formula[2])
            if plain == ("it",) and formula[:2] == ("in", mover.point):
                met = re.fullmatch(r"neighbours\((.+)\)", formula[2])
                if met:
                    # After 'a red is placed next to a green', 'it' is either and 'they' are both.
                    near = f"neighbours({mover.point}) & {logic.bracketed(met[1], '|')}"
                    return self._doubts.pick(mover.point, f"{mover.point} | {near}", near, step=0.3)
        if plain == ("last",) and self._doubts.rather(0.1):
            return describer.last().point
        if plain == ("last",) or (plain == ("all",) and noun[1] == "the"):
            return self._doubts.pick(*["over"] * (event.actions == ["jump"]), mover.point)
        if one := describer.single(("np", "the", description), mover):
            return one.point
        if noun[1] == "the" and plain[0] == "colour":
            # 'The green is removed' points back to a disk that the cause has named.
            named = [(role, f) for role, _, asked in event.asks for f in logic.conjuncts(asked)]
            for role, asked in named:
                if asked[0] == "is" and asked[2] == plain[1]:
                    return str(asked[1]) if role == "object" else mover.point
                if asked[0] == "in" and asked[2] == f"neighbours({plain[1]})":
                    return f"neighbours({mover.point}) & {plain[1]}"
        if (lanes := tagged(description, "lane")) and len(features(description)) == 1:
            points = lanes[0][1].replace("$x", mover.point)
            return str(points + " & occupied" * ("reach" not in points))
        need(plain != ("all",) or noun[1] == "every")
        if lines := tagged(description, "aligned"):
            need(len(lines[0]) == 1)
            for formula in self._asked:
                if formula[0] == "in" and formula[2].startswith("in_line("):
                    return str(formula[2])
        points = describer.points(("np", "a", description), mover)
        need(" in {to} where" not in points)
        return (
            points.removeprefix("occupied & ").removesuffix(" & occupied").strip("{}")
            if "where" not in points
            else points
        )

    def _again(self, event: Deed, main: Sequence[Tree], mood: str) -> str:
        doubts = self._doubts
        plain = [(*p[:2], without(p[2], "other")) if p[0] == "np" else p for p in main]
        verbs = pick_out(plain, "verb")
        if verbs and verbs[0][1] in ("go", "act"):
            plain, verbs = leave_out(plain, "verb"), []
        same = event.actions[0] if event.actions[0] != ANY else PLACE
        introduced = self._describer.table.book.introduced
        if not verbs and not leave_out(plain, "joint") and introduced[1:]:
            # Another turn may be any move, unless it is another move of the same kind.
            names = doubts.pick(" or ".join(introduced), same, PLACE, step=0.2)
            optional = mood == "may" or (mood != "must" and doubts.rather(0.5))
            return f"then {'may ' * optional}{names}"
        self._describer.done = False
        nouns, fixed = [part for part in plain if _is_the_same(part)], []
        follow = EventReader(self._describer).read([p for p in plain if p not in nouns], same)
        choices = self._describer.table.choices.get(follow.actions[0], ["piece"])
        need(choices or not nouns)
        for formula in logic.conjuncts(follow.condition):
            need(formula[:2] == ("is", "piece"))
            fixed.append(f"piece: {formula[2]}")
        if nouns and "piece" in choices:
            fixed.append(f"piece: {event.mover.colour}")
        elif nouns or (
            "from" in choices and follow.actions == event.actions and doubts.pick(True, False)
        ):
            fixed.append(f"{choices[0]}: {event.mover.point}")
        optional = mood == "may" or (mood != "must" and doubts.rather(0.4))
        calls = " or ".join(name + f"({', '.join(fixed)})" * bool(fixed) for name in follow.actions)
        return f"then {'may ' * optional}{calls}"


def _is_the_same(part: Tree) -> bool:
    """'With the same disk', or 'of the same colour'."""
    noun = part[1] if part[0] == "with" else part
    described = noun[2] if noun[0] == "np" else noun[1] if noun[0] == "is" else ("all",)
    return without(described, "disk", "other") in (("it",), ("alike", None), ("alike", IT))
