"""Cuts a line into words, and finds the forms that each may stand for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator

from attrs import frozen

from ruleboard.dsl.spelling import normal
from ruleboard.interpreter.lemma.interpreting.grammar import english

_WORD = re.compile(r"[^\W_]+(?:'[a-z]+)?|[<>=!]=|\s[-–—]+\s|[—,.;:!?()<>=+/&%]")
_MARKS = {"&": "and", "/": "or", "+": "plus", ";": ".", "!": ".", "?": ".", ":": "."}
_MARKS |= {"(": ",", ")": ","}
_ENDINGS = [("s", ""), ("es", ""), ("ies", "y"), ("ied", "y"), ("ed", ""), ("ed", "e")]
_ENDINGS += [("ing", ""), ("ing", "e")]
_CLITICS = {"s": "'s", "re": "are", "ve": "have", "ll": "will", "d": "would", "m": "am"}


@frozen
class Word:
    typed: str
    forms: frozenset[str]
    """Empty for a word that is not known."""

    @property
    def verbal(self) -> bool:
        return self.typed.endswith(("ing", "ed"))


def _stems(word: str) -> Iterator[str]:
    yield word
    for ending, instead in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem != word and len(stem + instead) > 2 - (stem in ("go", "do", "be")):
            yield stem + instead
            if stem[-1] == stem[-2] and ending != "s":
                yield stem[:-1]


def _slips(word: str) -> Iterator[set[str]]:
    """The words one slip of the fingers away, the likelier kinds of slip first."""
    cuts = [(word[:at], word[at:]) for at in range(len(word) + 1)]
    letters = "abcdefghijklmnopqrstuvwxyz"
    yield {a + b[1] + b[0] + b[2:] for a, b in cuts if b[1:]}
    yield {a + b[1:] for a, b in cuts if a and b and a[-1] == b[0]}
    if len(word) > 3:
        yield {a + c + b for a, b in cuts[1:] for c in letters}
    # Changing a letter of a short word mostly gives another word: 'blue' is no slip for 'glue'.
    if len(word) > 5:
        yield {a + c + b[1:] for a, b in cuts[1:] for c in (*letters, "")}


class Speller:
    def __init__(self, own: Collection[str]) -> None:
        grammar = english()
        self._spelled, self._irregular = grammar.pairs("spellings"), grammar.pairs("irregular")
        self._known = {
            *grammar.words,
            *grammar.lists["fillers"],
            *grammar.lists["weak"],
            *self._irregular,
            *own,
        }
        self._foreign = set(grammar.lists["foreign"]) - set(own)

    def words(self, text: str) -> list[Word]:
        found: list[Word] = []
        for typed in _WORD.findall(re.sub("[’‘`´]", "'", text).casefold()):
            found += [self._word(typed, part) for part in self._parts(typed.strip())]
        return found

    def _parts(self, typed: str) -> list[str]:
        word = "." if typed[0] in "-–—" else _MARKS.get(typed, normal(typed))
        if (bare := word.replace("'", "")) in self._spelled:
            return list(self._spelled[bare])
        if word.endswith("n't"):
            return [word[:-3], "not"] if word[:-3] else ["not"]
        stem, _, clitic = word.partition("'")
        if size := re.fullmatch(r"(\d+)x(\d+)", word):
            return [size[1], "by", size[2]]
        return [normal(stem), _CLITICS.get(clitic, clitic)] if clitic else [word]

    def _forms(self, word: str) -> set[str]:
        forms = {normal(stem) for stem in _stems(word)} | set(self._irregular.get(word, ()))
        return forms & self._known

    def _word(self, typed: str, word: str) -> Word:
        if not word.isalpha():
            plain = word in self._known or not word[-1].isalnum() or word.isdecimal()
            return Word(typed, frozenset([word] * plain))
        if self._foreign.intersection(_stems(word)):
            return Word(typed, frozenset())
        if (forms := self._forms(word)) or not 2 < len(word) < 16:
            return Word(typed, frozenset(forms))
        for near in _slips(word):
            # A slip that is itself in the lexicon comes before one that needs an ending cut off.
            meant = near & self._known or near
            if forms := {form for other in meant for form in self._forms(other)}:
                return Word(typed, frozenset(forms))
        return Word(typed, frozenset())
