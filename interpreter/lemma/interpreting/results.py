"""Sentences that say who wins, who loses, or when the game is drawn."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.book import PLACE
from ruleboard.interpreter.lemma.interpreting import logic
from ruleboard.interpreter.lemma.interpreting.clauses import Aside, conjoined
from ruleboard.interpreter.lemma.interpreting.conditions import condition, is_event
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.events import EventReader
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.limits import clause_when
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, both
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.roles import ANY
from ruleboard.interpreter.lemma.interpreting.states import Stater, leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import is_disk, speaks_of


def result(describer: Describer, parts: Sequence[Tree]) -> str:
    """Whatever is not the word for winning or losing is its condition, in any order."""
    outcomes = {part[1] for part in pick_out(parts, "result")}
    need(len(outcomes) == 1 and ("link", "unless") not in parts)
    at = parts.index(pick_out(parts, "result")[0])
    before = parts[max(at - 2, 0) : at]
    need(not pick_out(before, "not") or pick_out(before, "verb") or pick_out(parts[:at], "link"))
    # Only the mover wins or loses by a rule, so no other player may be named.
    need(("who", "next") not in parts and ("who", "previous") not in parts)
    rest = leave_out(parts, "result", "link", "comma", "coming")
    if (
        ("modal", "never") not in rest
        and not pick_out(rest, "not")
        and ("who", "nobody") not in rest
    ):
        rest = leave_out(rest, "modal")
    need(leave_out(rest, "who", "joint", "be"))
    outcome, doubts = outcomes.pop(), describer.doubts
    if pick_out(rest, "modal"):
        need(not leave_out(rest, "modal", "not", "who", "verb", "be", "np", "joint"))
        need(all(noun[2] == ("disk",) for noun in pick_out(rest, "np")))
        if all(verb[1] in ("go", "move", "act", "put") for verb in pick_out(rest, "verb")):
            return f"{outcome} when stuck"
        if pick_out(rest, "verb") == [("verb", PLACE)] and doubts.rather(0.2):
            return f"{outcome} when stuck"
    word, clauses = conjoined(rest)
    clauses = [clause for clause in clauses if leave_out(clause, "who", "be")]
    if clauses[1:] and not leave_out(clauses[1], "np"):
        # In 'hold the centre and two corners' one verb does for both.
        clauses[1][:0] = pick_out(clauses[0], "own", "fill", "make")
    if len(clauses) == 1 and is_event(clauses[0]) and not pick_out(rest, "modal"):
        [clause] = clauses
        need(("who", "nobody") not in clause)
        if not doubts.rather(0.5):
            describer.done = True
            event = EventReader(describer).read(clause)
            need(event.condition != TRUE or event.name not in (PLACE, ANY))
            return f"after {event.name}{clause_when(event.condition)}: {outcome}"
        need(
            pick_out(clause, "verb")[0][1] in ("go", "put", PLACE, "move", "take", "pile", "stack")
        )
        nouns = pick_out(clause, "np")
        filler = [] if any(map(is_disk, nouns)) else [("np", "a", ("disk",))]
        clauses = [[*filler, *leave_out(clause, "verb")]]
    counted = [noun for noun in pick_out(rest, "np") if noun[1][0] == "count"]
    plain = counted and not speaks_of(tuple(rest), "colour", "owned", "aligned", "own", "size")
    if plain and pick_out(rest, "who") and not clauses[1:] and doubts.rather(0.6):
        # 'First to ten disks' may count only the player's own.
        clauses = [[("own",), *clauses[0]]]
    found = [
        condition(describer, Aside("if", tuple(clause)), None)
        if pick_out(clause, "modal")
        else Stater(describer, "if").clause(clause)
        for clause in clauses
    ]
    held = both(*found) if word == "and" else logic.either(*found)
    need(describer.changeable(held) and logic.written(held) != "some occupied")
    return f"{outcome} when {logic.written(held)}"
