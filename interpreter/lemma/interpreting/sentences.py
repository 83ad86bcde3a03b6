"""Says which kind of rule a row of parts is, and writes it."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.interpreter.lemma.interpreting import consequences, results, twofold
from ruleboard.interpreter.lemma.interpreting.clauses import divided
from ruleboard.interpreter.lemma.interpreting.descriptions import Describer
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords
from ruleboard.interpreter.lemma.interpreting.limits import Limiter
from ruleboard.interpreter.lemma.interpreting.readings import Doubts, need
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import is_disk, replaced, speaks_of, within


def _one_move(verbs: Sequence[Tree], main: Sequence[Tree]) -> bool:
    """Whether several verbs are all about the same move."""
    limited = bool(pick_out(main, "modal", "only")) or ("joint", "or") in main
    return len({verb[1] for verb in verbs} - {"go"}) < 2 and limited


def _with_place_named(parts: Sequence[Tree]) -> Sequence[Tree]:
    """'If the centre is empty, play there' names its place earlier."""
    if ("there",) not in parts:
        return parts
    at = parts.index(("there",))
    named = [p for p in within(tuple(parts[:at])) if p[0] == "np" and not is_disk(p)]
    need(named and parts[at - 1][0] == "verb" and pick_out(parts[:at], "link", "comma"))
    return [*parts[:at], ("is", ("at", named[-1])), *parts[at + 1 :]]


def _with_one_named(parts: Sequence[Tree]) -> Sequence[Tree]:
    """In 'no red if there is one in the row', 'one' is another of the kind named before."""
    if not speaks_of(tuple(parts), "kin"):
        return parts
    at = next(at for at, part in enumerate(parts) if speaks_of(part, "kin"))
    colours = [found for found in within(tuple(parts[:at])) if found[0] == "colour"]
    need(len(set(colours)) == 1)
    return list(replaced(tuple(parts), ("kin",), colours[0]))


def rule_of(table: TableWords, parts: Sequence[Tree], doubts: Doubts) -> str:
    """Raises `Senseless` unless every part has a use in the rule."""
    parts = _with_one_named(_with_place_named(parts))
    if halves := twofold.halves(parts):
        return twofold.merged(*(_single(table, half, doubts) for half in halves))
    return _single(table, parts, doubts)


def _single(table: TableWords, parts: Sequence[Tree], doubts: Doubts) -> str:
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
    if ("modal", "may") in main and not verbs and not asides and (new := pick_out(main, "become")):
        # To turn a red into a green, by choice, is to exchange it.
        change = (("verb", "exchange"), ("with", ("np", "a", new[0][1])))
        main, verbs = [change[0], *leave_out(main, "become"), change[1]], [change[0]]
    follows = bool(pick_out(main, "again", "become") or (verbs[1:] and not _one_move(verbs, main)))
    follows = follows or bool(verbs and pick_out(main, "effect"))
    if not follows and pick_out(main, "verb", "effect"):
        caused = any(
            pick_out(a.parts, "verb", "make") and a.link in ("if", "after") for a in asides
        )
        limits = pick_out(main, "modal", "only", "not")
        changes = not verbs or verbs[0][1] in ("lift", "take", "flip") or (caused and not limits)
        likely = bool((changes and (caused or not limits)) or (caused and ("modal", "may") in main))
        if (caused or changes) and not (likely and caused and not limits):
            # 'After a red you must place a green' may be about this turn as well as the next.
            owed = caused and ("modal", "must") in main and ("who", "you") in main
            follows = doubts.pick(likely, not likely, step=0.4 if owed else 0.9)
        else:
            follows = likely
    if follows:
        return consequences.Sequel(describer, main, asides).rule()
    return Limiter(describer, main, asides).rule()
