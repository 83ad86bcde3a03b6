"""Says which kind of rule a row of parts is, and writes it."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.interpreting import consequences, results
from ruleboard.interpreter.lemma.interpreting.clauses import divided
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords
from ruleboard.interpreter.lemma.interpreting.limits import Limiter
from ruleboard.interpreter.lemma.interpreting.readings import Doubts, need
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import replaced, speaks_of


def _one_move(verbs: Sequence[Tree], main: Sequence[Tree]) -> bool:
    """Whether several verbs are all about the same move."""
    return len({verb[1] for verb in verbs} - {"go"}) < 2 and bool(pick_out(main, "modal", "only"))


def rule_of(table: TableWords, parts: Sequence[Tree], doubts: Doubts) -> str:
    """Raises `Senseless` unless every part has a use in the rule."""
    describer = Describer(table, doubts)
    need(leave_out(parts, "comma", "who", "be", "modal", "joint"))
    if speaks_of(tuple(parts), "fellow"):
        # 'Each other' stands for more of what the sentence is about.
        kinds = [noun[2] for noun in pick_out(parts, "np") if not speaks_of(noun, "fellow")]
        parts = replaced(tuple(parts), ("fellow",), kinds[0] if kinds else ("disk",))
    for at, part in enumerate(parts):
        # In 'you may not have two reds in a row' it is no disk or point that has them.
        if part[0] == "is" and part[1][0] == "has" and pick_out(parts[:at], "who"):
            need(pick_out(parts[:at], "np", "verb"))
    if pick_out(parts, "result"):
        return results.result(describer, parts)
    main, asides = divided(parts, doubts)
    verbs = pick_out(main, "verb")
    follows = bool(pick_out(main, "again", "become") or (verbs[1:] and not _one_move(verbs, main)))
    if not follows and pick_out(main, "verb", "effect"):
        caused = any(
            pick_out(a.parts, "verb", "make") and a.link in ("if", "after") for a in asides
        )
        limits = pick_out(main, "modal", "only", "not")
        changes = not verbs or verbs[0][1] in ("lift", "take", "flip") or (caused and not limits)
        likely = bool((changes and (caused or not limits)) or (caused and ("modal", "may") in main))
        if (caused or changes) and not (likely and caused and not limits):
            follows = doubts.pick(likely, not likely, step=0.9)
        else:
            follows = likely
    if follows:
        return consequences.Sequel(describer, main, asides).rule()
    return Limiter(describer, main, asides).rule()
