"""The rules that a line might mean, and the words in it that were not understood."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import combinations, groupby, islice

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import printable
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.lemma import validation
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.interpreting.chart import Chart
from ruleboard.interpreter.lemma.interpreting.grammar import english
from ruleboard.interpreter.lemma.interpreting.lexicon import TableWords, table_words
from ruleboard.interpreter.lemma.interpreting.readings import explore
from ruleboard.interpreter.lemma.interpreting.repairs import looks_like_code, repairs
from ruleboard.interpreter.lemma.interpreting.sentences import rule_of
from ruleboard.interpreter.lemma.interpreting.tokens import Word
from ruleboard.interpreter.lemma.standing import reading
from ruleboard.interpreter.lemma.verdicts import Refusal

MOST_OFFERS = 3
_MOST_WORDS, _MOST_LETTERS = 60, 500
_TOO_LONG = f"That is too long: say one rule, in at most {_MOST_WORDS} words."
_PRONOUNS = {"it", "they", "them", "one", "there"}
_BREAKS = {".", ","}
_SHARED = re.compile(r"\b\w+(\(\w+\))?( & \w+(\(\w+\))?)+")
_MOST_CHECKED = 10
_FAR_BEHIND = 2.1
"""A reading that costs this much more than the best one is no longer worth a person's look."""


@frozen
class Interpretation:
    offers: tuple[str, ...] = ()
    """Rules in the language, best first."""
    unknown: tuple[str, ...] = ()
    """The words that were not understood, as they were typed."""
    note: str = ""
    """A sentence on why there is no offer, or on the remark that the offers leave out."""


class _Sieve:
    """Keeps the rules that the table can read. Reading one takes a while, so few are tried."""

    def __init__(self, book: Book) -> None:
        self._book = book
        self._tried: set[str] = set()
        self.kept: list[str] = []
        self.obstacle = ""

    @property
    def full(self) -> bool:
        return len(self.kept) >= MOST_OFFERS or len(self._tried) >= _MOST_CHECKED

    def add(self, rule: str) -> bool:
        # An offer is not spent on the same sets in another order.
        plain = _SHARED.sub(lambda found: " & ".join(sorted(found[0].split(" & "))), rule)
        if self.full or plain in self._tried:
            return False
        self._tried.add(plain)
        try:
            sound = isinstance(validation.read(self._book, rule).node, s.Rule)
        except Refusal as refusal:
            grounds = refusal.objection
            if grounds.reason in ("unintroduced", "outside") and not grounds.diagnostics:
                self.obstacle = self.obstacle or f"That would be '{rule}', but {grounds.why}."
            return False
        self.kept += [rule] * sound
        return sound


def _quoted(words: Sequence[str]) -> str:
    return listing([f"'{word[:30]}'" for word in words[:6]], "or")


def _is_remark(remark: Sequence[Word], rule: Sequence[Word], own: set[str], apart: bool) -> bool:
    """A remark brings in none of the table's words. One that is only set off by a comma also has
    no word that could turn or narrow the meaning."""
    lists, said = english().lists, {form for word in rule for form in word.forms}
    if any(word.forms & own and not word.forms & said for word in remark):
        return False
    if apart:
        return not any(word.forms.intersection(lists["binding"]) for word in remark[:1])
    return not any(word.forms.intersection(lists["weighty"]) for word in remark)


def _trimmed(words: Sequence[Word], own: set[str]) -> Iterator[tuple[Sequence[Word], list[Word]]]:
    """The line whole, and then without a title or a remark, of which the player is told."""
    yield words, []
    breaks = [-1, *(at for at, word in enumerate(words) if word.forms & _BREAKS), len(words)]
    spans = sorted(combinations(breaks, 2), key=lambda span: span[0] - span[1])
    for start, end in spans[1:40]:
        rule = words[start + 1 : end]
        sides = [(words[: max(start, 0)], start), (words[end + 1 :], end)]
        left = [word for side, _ in sides for word in side if not word.forms & _BREAKS]
        harmless = all(
            _is_remark(side, rule, own, "." in words[at].forms) for side, at in sides if side
        )
        # What follows 'if ...,' is the rule itself.
        opened = rule[:1] and rule[0].forms.intersection(english().lists["binding"])
        cut_short = opened and words[end + 1 :] and not any(w.forms & _BREAKS for w in rule)
        if left and harmless and len(rule) > 2 and not (cut_short and "," in words[end].forms):
            yield rule, left
        elif end == len(words) and (meant := _with_subject(words[:start], rule, own)):
            yield meant, left


def _with_subject(title: Sequence[Word], rule: Sequence[Word], own: set[str]) -> list[Word]:
    """'Reds are shy: they may not touch' has the subject of its rule in the remark."""
    named = [word for word in title if word.forms & own]
    pronouns = [at for at, word in enumerate(rule) if word.forms & _PRONOUNS]
    if (
        len(named) != 1
        or not pronouns
        or any(w.forms & set(english().lists["weighty"]) for w in title)
    ):
        return []
    return [*rule[: pronouns[0]], named[0], *rule[pronouns[0] + 1 :]]


def _read_english(text: str, table: TableWords, sieve: _Sieve) -> Interpretation:
    words = table.speller.words(text)
    if len(words) > _MOST_WORDS:
        return Interpretation(note=_TOO_LONG)
    own = {word for phrase in table.phrases for word in phrase if word[1:]}
    strays = [word for word in words if not word.forms]
    readable = (found for found in _trimmed(words, own) if all(word.forms for word in found[0]))
    for rule, remark in islice(readable, 3 if len(words) < 25 else 2):
        chart, best = Chart(rule, table.phrases), None
        for cost, found in explore(chart.cuts(), partial(rule_of, table)):
            if sieve.full or (best is not None and cost > best + _FAR_BEHIND):
                break
            if sieve.add(found) and best is None:
                best = cost
        if sieve.kept:
            left = " ".join(typed for typed, _ in groupby(word.typed for word in remark))
            note = f"'{left}' was taken as a remark, and left out." if remark else ""
            return Interpretation(tuple(sieve.kept), note=printable(note))
        strays = strays or chart.strays()
    unknown = tuple(dict.fromkeys(word.typed for word in strays if re.search(r"\w", word.typed)))
    note = "The words are known, but not how they make one rule." if words else ""
    note = sieve.obstacle or (
        f"The table does not understand {_quoted(unknown)}." if unknown else note
    )
    return Interpretation((), unknown, printable(note))


@lru_cache(maxsize=16)
def interpretation(book: Book, text: str) -> Interpretation:
    """Every step is bounded by a count, so that any line is answered soon, and always alike."""
    if len(text) > _MOST_LETTERS:
        return Interpretation(note=_TOO_LONG)
    table, sieve = table_words(book), _Sieve(book)
    if sieve.add(text.strip()):
        return Interpretation(tuple(sieve.kept))
    code = looks_like_code(text)
    if not code and (found := _read_english(text, table, sieve)).offers:
        return found
    mended = _Sieve(book)
    for line in repairs(text, table):
        if mended.add(line) or mended.full:
            break
    if mended.kept:
        return Interpretation(tuple(mended.kept))
    return _read_english(text, table, sieve) if code else found


def offer_reading(book: Book, offer: str) -> str:
    """An offer in plain English, even one that the table would have to vote on."""
    [rule] = validation.parsed(book, offer)
    assert isinstance(rule, s.Rule)
    after = book.with_rule(rule)
    return printable(reading(after, after.rules[-1]))
