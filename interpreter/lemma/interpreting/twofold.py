"""Sentences that say two things at once: 'reds go on the left, and greens on the right'."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruleboard.interpreter.lemma.interpreting.clauses import IT
from ruleboard.interpreter.lemma.interpreting.grammar import Tree
from ruleboard.interpreter.lemma.interpreting.readings import Senseless, need
from ruleboard.interpreter.lemma.interpreting.states import leave_out, pick_out
from ruleboard.interpreter.lemma.interpreting.trees import speaks_of

_MOOD = ("modal", "not", "only", "verb", "be", "stay")
_FORM = re.compile(r"(always|never .+? when|.+? only when|(?:win|lose|draw|may \w+) when) (.+)")


def _stands_alone(parts: Sequence[Tree]) -> bool:
    """Whether it has a subject of its own, and says something of it."""
    told = leave_out(parts, *_MOOD, "who", "comma", "joint")
    if not told or told[0] == IT or pick_out(parts, "link", "again", "become", "effect", "able"):
        return False
    subject = told[0][0] == "np" or (told[0][0] == "is" and told[0][1][0] == "colour")
    return subject and bool(told[1:])


def halves(parts: Sequence[Tree]) -> tuple[list[Tree], list[Tree]] | None:
    for at, part in enumerate(parts):
        if part not in (("comma",), ("joint", "and")):
            continue
        first, second = (leave_out(half, "comma", "joint") for half in (parts[:at], parts[at:]))
        if not (_stands_alone(first) and _stands_alone(second)):
            continue
        if pick_out(first, "result") != pick_out(second, "result"):
            continue
        # 'Place a red, and a green appears' is a cause and its effect.
        causes = first[0][0] == "verb" and pick_out(second, "verb", "be")
        if causes or speaks_of(tuple(second), "it", "role"):
            continue
        if not pick_out(second, *_MOOD) and second[0][:2] != ("np", "no"):
            # 'And greens on the right' leaves unsaid what the first half has said.
            need(first[0][:2] != ("np", "no"))
            second[1:1] = pick_out(first, *_MOOD)
        return first, second
    return None


def _divided(rule: str) -> tuple[str, str]:
    if not (found := _FORM.fullmatch(rule)) or rule.startswith("after"):
        raise Senseless
    head, condition = found.groups()
    if head.endswith(" only when"):
        return f"never {head.removesuffix(' only when')} when", f"not ({condition})"
    return head, f"({condition})"


def merged(first: str, second: str) -> str:
    """One rule that does the work of two, which takes two of the same kind."""
    (head, one), (other_head, other) = _divided(first), _divided(second)
    need(head == other_head and one != other)
    return f"{head} {one} {'and' if head == 'always' else 'or'} {other}"
