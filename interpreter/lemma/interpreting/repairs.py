"""Corrects a line that is nearly in the language."""

from __future__ import annotations

import re
from collections.abc import Iterator
from difflib import get_close_matches

from ruleboard.dsl.errors import Source
from ruleboard.dsl.parse import parse
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords

_KEYWORDS = """may never must always after before win lose draw when only and or not is in some no
every then last my any turn stuck where for each if else can times this since with most least"""
_HEAD = r"^((?:may|never|must|after|before) \w+(?: or \w+)*|\w+(?: or \w+)* only|win|lose|draw)"
_MENDS = [
    (r"\s*[.!;]+$", ""),
    (r"\b(if|where|whenever)\b", "when"),
    (rf"{_HEAD} (?!when\b|or\b)", r"\1 when "),
    (r"^only (\w+) when", r"\1 only when"),
    (r"^(?:may|must) (?:only (\w+)|(\w+) only) when", r"\1\2 only when"),
    (r"^(?:may not|must not|cannot|can't|no|not|don't) ", "never "),
    (r"^(never|always) when ", r"\1 "),
    (r"^never (?=some|count|has_line)", "always not "),
    (r"^never when", "never any when"),
    (r"^(win|lose|draw)s ", r"\1 "),
    (r"^can ", "may "),
    (r"(?<![<>=!])=(?![=>])", "=="),
    (r"=<", "<="),
    (r"<>|=/=", "!="),
    (r"&&", "and"),
    (r"\|\|", "or"),
    (r"!(?!=)\s*", "not "),
    (r"\bno (?=\w+\()", "not "),
    (r"\bnot (?=\w+(?: &|$))", "no "),
    (r"\bsome (?=has_line)", ""),
    (r"\bis (not )?(?:in|on|at)\b", r"\1in"),
    (r"\bisn'?t\b|\bnot is\b", "is not"),
    (r"\b(to|from|at|over) (not )?(?:on|at)\b", r"\1 \2in"),
    (r"\bcolou?r (is|==)", r"piece \1"),
    (r"\bthe ", ""),
    (r"\bpiece (not )?in (?!\{)", r"to \1in "),
    (r"\bto (is|in)\b", r"at \1"),
    (r"\b(?:at|from) (is|in)\b", r"to \1"),
    (r"\b(?:piece|at) is\b", "from is"),
    (r"\b(?:piece|from) is\b", "at is"),
    (r"\blast (to|from|piece|action)\b", r"last.\1"),
    (r"\blast[._](\w+)\.", r"last \1."),
    (r"\b(neighbou?rs|row|column|count|height|remove|turn_over) (?:of )?(\w+)", r"\1(\2)"),
    (r"^((?:after|before) [^:]*?),? (?:then )?(?=(?:remove|turn_over|put|move)\()", r"\1: "),
    (r"^((?:after|before) [^:]*?),? (?=then )", r"\1: "),
    (r": (may )?(\w+)$", r": then \1\2"),
    (r"\bflip\(", "turn_over("),
    (r"\b(?:lift|capture)\(", "remove("),
    (r"\b(?:all|each) (\w+ in)", r"every \1"),
    (r"\b((?:every|some|no) \w+ in \w+),? (?!&|\||-)", r"\1: "),
    (r"(?<=\w) \+ (?=[a-z])", " | "),
]
"""Each is tried apart from the rest, so two of them may undo each other."""
_MOST_TRIED = 150
_CODE = re.compile(r"[_(){}<>=&|]|\w\.\w|\b(?:to|from|at|over|piece) (?:is|in|not)\b")


def looks_like_code(text: str) -> bool:
    return bool(_CODE.search(text))


def _respelled(text: str, table: TableWords) -> str:
    known = sorted({*_KEYWORDS.split(), *table.taken})

    def nearest(found: re.Match[str]) -> str:
        word = normal(found[0])
        close = [] if word in known else get_close_matches(word, known, 1, 0.74)
        return close[0] if close else found[0]

    return re.sub(r"\b[^\W\d]{3,}\b", nearest, text)


def _closed(text: str) -> str:
    unclosed = text.count("(") - text.count(")")
    return text + ")" * unclosed if unclosed >= 0 else re.sub(r"\)(?=[^)]*$)", "", text)


def repairs(text: str, table: TableWords) -> Iterator[str]:
    """The lines within three small changes of this one that parse, the nearest first."""
    text = " ".join(text.casefold().split())
    seen, level = {text}, [text]
    for depth in range(3):
        changed = [re.sub(*mend, line) for line in level for mend in _MENDS]
        changed += [_closed(line) for line in level] + [_respelled(text, table)] * (not depth)
        level = [line for line in dict.fromkeys(changed) if line not in seen]
        level = level[: max(_MOST_TRIED - len(seen), 0)]
        seen.update(level)
        yield from (line for line in level if not parse(Source("rule", line)).faults)
