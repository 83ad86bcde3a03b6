"""The condition that an 'if' or 'unless' clause puts on a rule."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.interpreting.clauses import Aside, conjoined
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.events import EventReader
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.logic import TRUE, Formula, both, either, negated
from ruleboard.interpreter.lemma.interpreting.nouns import Referent
from ruleboard.interpreter.lemma.interpreting.readings import need
from ruleboard.interpreter.lemma.interpreting.roles import ANY, Deed, in_the_past
from ruleboard.interpreter.lemma.interpreting.states import Stater, leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import is_disk

_ARRIVING = (("verb", "go"), ("verb", "put"), ("verb", "place"))


def is_event(parts: Sequence[Tree]) -> bool:
    return bool(pick_out(parts, "verb"))


def condition(
    describer: Describer, aside: Aside, event: Deed | None, past: bool = False
) -> Formula:
    """`past` says that the main clause speaks of the next move, so that this is the one before."""
    word, clauses = conjoined(aside.parts)
    found = [_clause(describer, c, event, past or aside.link.endswith("after")) for c in clauses]
    return both(*found) if word == "and" else either(*found)


def _clause(describer: Describer, parts: list[Tree], event: Deed | None, past: bool) -> Formula:
    doubts, mover = describer.doubts, event.mover if event else None
    if pick_out(parts, "modal"):
        return _ability(describer, parts)
    if [noun[2] for noun in pick_out(parts, "np")][:1] in ([("last",)], [("last", "own")]):
        return Stater(describer, "if", mover).clause([p for p in parts if p[:2] not in _ARRIVING])
    past = past or ("who", "previous") in parts
    bare = not leave_out(parts, "np", "is", "to", "who", "with", "from", "over", "manner")
    if not is_event(parts) and not (bare and past):
        if event and bare and doubts.pick(True, False, step=0.3):
            # 'Except for red', 'unless on the edge': more about the same move.
            need(not (pick_out(parts, "np") and pick_out(parts, "is")))
            return _same_move(describer, parts, event)
        if mover and describer.action in ("step", "slide", "jump", "stack") and not describer.done:
            moving = any(p[0] == "np" and p[2] == ("it",) for p in parts) or not pick_out(
                parts, "np"
            )
            if moving and not pick_out(parts, "make") and not doubts.rather():
                mover = Referent("from", "from", held=True)
        return Stater(describer, "if", mover).clause(parts)
    denied = bool(pick_out(parts, "not")) or ("who", "nobody") in parts
    parts = leave_out(parts, "not")
    if event and not past and not doubts.rather(0.4):
        found = _same_move(describer, parts, event)
    else:
        found = _earlier_move(describer, parts)
    return negated(found) if denied else found


def _same_move(describer: Describer, parts: Sequence[Tree], event: Deed) -> Formula:
    action = describer.action
    if verbs := pick_out(parts, "verb"):
        named = EventReader(describer).read([verbs[0]]).actions
        need(action in named or verbs[0][1] in ("go", "move", "put"))
    said = [("verb", action, *verbs[0][2:]) if p[0] == "verb" else p for p in parts]
    found = EventReader(describer, "may" if event.invented else "").read(said, action).condition
    describer.action = action
    return found


def _earlier_move(describer: Describer, parts: Sequence[Tree]) -> Formula:
    action, done = describer.action, describer.done
    describer.done = False
    earlier = EventReader(describer).read(parts, "put")
    describer.action, describer.done = action, done
    need(len(earlier.actions) == 1 and "last" not in repr(earlier.condition))
    last = "my last" if ("who", "you") in parts and describer.doubts.pick(True, False) else "last"
    name = earlier.actions[0]
    if earlier.condition == TRUE:
        need(name != ANY)
        return ("is", f"{last}.action", name)
    return in_the_past(earlier.condition, last if name == ANY else f"{last} {name}")


def _ability(describer: Describer, parts: Sequence[Tree]) -> Formula:
    """'If you cannot jump'."""
    action = describer.action
    need(
        is_event(parts)
        and not any(is_disk(noun) and noun[2][0] != "disk" for noun in pick_out(parts, "np"))
    )
    able = EventReader(describer).read(leave_out(parts, "modal", "not"))
    describer.action = action
    need(able.condition == TRUE and ANY not in able.actions)
    found = either(*(("text", f"can {name}") for name in able.actions))
    denied = pick_out(parts, "not") or ("modal", "never") in parts or ("who", "nobody") in parts
    return negated(found) if denied else found
