"""Divides a row of parts into the main clause and those that hang on it by 'if' or 'unless'."""

from __future__ import annotations

from collections.abc import Sequence

from attrs import frozen

from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined
from ruleboard.interpreter.lemma.interpreting.readings import Doubts, need
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import features, tagged

IT = ("np", "the", ("it",))
_SAYING = ("modal", "verb", "result", "again", "become", "effect")


@frozen
class Aside:
    """A clause that depends on the main one."""

    link: str
    parts: tuple[Tree, ...]
    leading: bool = False


def _opening_ends(parts: Sequence[Tree], doubts: Doubts) -> int:
    """Where the main clause starts, in a sentence that opens with its condition."""
    marked = [at for at, part in enumerate(parts) if part[0] == "comma" and 0 < at < len(parts) - 1]
    if marked:
        return doubts.pick(*marked, step=0.3)

    def likelihood(at: int) -> int:
        starts = parts[at][0] in ("who", "np") and pick_out(parts[at + 1 : at + 3], *_SAYING)
        return 0 if starts else 1 if parts[at][0] in _SAYING else 2

    places = sorted(range(1, len(parts)), key=likelihood)
    return doubts.pick(*(at for at in places if leave_out(parts[:at], "who")), step=0.15)


def divided(parts: Sequence[Tree], doubts: Doubts) -> tuple[list[Tree], list[Aside]]:
    main: list[Tree] = []
    asides, rest = [], list(parts)
    joints = [at for at, part in enumerate(rest[:-1]) if part == ("joint", "and") and at]
    if (
        joints
        and not pick_out(rest, "link")
        and (rest[joints[-1] + 1] == IT or rest[joints[-1] + 1][0] == "who")
    ):
        # 'Play on gold and you go again' is a condition without its 'if'.
        rest = [("link", "if"), *rest[: joints[-1]], ("comma",), *rest[joints[-1] + 1 :]]
    while rest:
        part = rest.pop(0)
        if part[0] != "link":
            main.append(part)
            continue
        if not leave_out(main, "comma", "only", "who") or (
            part[1] == "after" and pick_out(rest, "again") and pick_out(rest, "comma")
        ):
            end = _opening_ends(rest, doubts)
        else:
            end = next((at for at, p in enumerate(rest) if p[0] == "link" and at), len(rest))
            # In 'a red, if it is surrounded, is removed' the main clause goes on afterwards.
            if (
                not pick_out(main, *_SAYING)
                and pick_out(rest[:end], *_SAYING)
                and doubts.rather(0.2)
            ):
                end = _opening_ends(rest[:end], doubts)
        link = part[1]
        if main[-1:] == [("only",)]:
            main.pop()
            link = "only"
        inner, rest = leave_out(rest[:end], "comma"), rest[end:]
        need(inner)
        while links := [at for at, p in enumerate(inner) if p[0] == "link"]:
            asides.append(Aside(link, tuple(inner[: links[0]])))
            link, inner = inner[links[0]][1], inner[links[0] + 1 :]
        asides.append(Aside(link, tuple(inner), leading=not leave_out(main, "comma", "who")))
    return leave_out(main, "comma"), [aside for aside in asides if aside.parts]


def antecedent(parts: Sequence[Tree]) -> Tree:
    """For 'if a red is surrounded', the 'surrounded red' that a later 'it' stands for."""
    nouns, said = pick_out(parts, "np"), pick_out(parts, "is")
    if len(nouns) != 1 or not said or leave_out(parts, "np", "is", "be", "make", "who"):
        return None
    description = joined("all", [nouns[0][2], *(part[1] for part in said)])
    if said[0][1][0] == "mutual" and not said[1:] and nouns[0][1] in ("a", ("count", "=", 2)):
        kind = nouns[0][2]
        own = joined("all", [f for f in features(kind) if f[0] not in ("alike", "unlike")])
        if not tagged(kind, "pair"):
            return ("np", "a", joined("all", [own, ("beside", said[0][1][1], ("np", "a", kind))]))
    return (
        ("np", nouns[0][1], description)
        if nouns[0][1] == "a" or ("aligned",) in description
        else None
    )


def conjoined(parts: Sequence[Tree]) -> tuple[str, list[list[Tree]]]:
    """The clauses that 'and' or 'or' joins, and which of the two it is."""
    words = {part[1] for part in pick_out(parts, "joint")}
    need(len(words) < 2)
    clauses: list[list[Tree]] = [[]]
    for part in parts:
        if part[0] == "joint":
            clauses.append([])
        else:
            clauses[-1].append(part)
    return words.pop() if words else "and", [clause for clause in clauses if clause]
