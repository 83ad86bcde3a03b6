"""Finds every phrase in a line from the bottom up, and the cheapest ways to cut it into parts.

Phrases have a strict grammar. The parts of a sentence (a verb, a 'never', a place) may come in any
order, as they do in passives, commands and fragments: `sentences` works out what they do there.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush, nsmallest
from itertools import count

from ruleboard.interpreter.lemma.interpreting.grammar import Slot, Tree, english
from ruleboard.interpreter.lemma.interpreting.tokens import Word

Lexicon = Mapping[tuple[str, ...], Sequence[tuple[str, Tree]]]
"""The table's own phrases, each with its categories and meanings."""
Cut = tuple[float, tuple[Tree, ...]]
_Item = tuple[Slot, int, tuple[tuple[int, Tree], ...], float]

_MEANINGS_KEPT = 5
_CUTS_KEPT = 60
_MOST_STEPS = 30_000
_FILLER, _WEAK, _PART, _HOPELESS = 0.6, 2.6, 1.0, 5.5
"""The costs of skipping a filler, of skipping a word that may mean something, and of each part,
so that a few long parts beat many short ones. A phrase that reaches the last skips no more."""


class Chart:
    def __init__(self, words: Sequence[Word], lexicon: Lexicon) -> None:
        self._words, self._lexicon, self._grammar = words, lexicon, english()
        self._waiting: list[dict[str, list[_Item]]] = [defaultdict(list) for _ in (*words, "")]
        self._agenda: list[tuple[int, float, int, str, Tree]] = []
        self._order, self._steps = count(), 0
        self._parts: list[list[tuple[int, float, Tree]]] = [[] for _ in (*words, "")]
        self._outside: set[int] = set()
        fillers = set(self._grammar.lists["fillers"])
        weak = set(self._grammar.lists["weak"])
        for at, word in enumerate(words):
            skip = _FILLER if word.forms & fillers else _WEAK if word.forms & weak else 0
            self._read(at, word, skip)

    def _read(self, at: int, word: Word, skip: float) -> None:
        end = at + 1
        for form in sorted(word.forms):
            self._advance(form, at, end, None, 0, word.verbal and form != word.typed)
            if form.isdecimal() and len(form) < 5:
                self._found("NUMBER", at, int(form), 0)
        for start, category, meaning in self._own(end):
            self._found(category, start, meaning, 0)
        if skip:
            self._parts[end].append((at, skip, None))
            for symbol, items in self._waiting[at].items():
                self._waiting[end][symbol] += [
                    (*i[:3], i[3] + skip) for i in items if i[3] + skip < _HOPELESS
                ]
        kept: dict[tuple[str, int], list[Tree]] = defaultdict(list)
        # Short phrases come first, so that each span is complete before a longer one uses it.
        while self._agenda and self._steps < _MOST_STEPS:
            back, cost, _, category, meaning = heappop(self._agenda)
            rivals = kept[category, back]
            if meaning in rivals or len(rivals) >= _MEANINGS_KEPT * (1 + (category == "PART")):
                continue
            rivals.append(meaning)
            if category == "OUTSIDE":
                self._outside.update(range(-back, end))
            if category == "PART":
                self._parts[end].append((-back, cost + (_PART if meaning else _PART / 2), meaning))
            self._advance(category, -back, end, meaning, cost)

    def _own(self, end: int) -> Iterator[tuple[int, str, Tree]]:
        for phrase, entries in self._lexicon.items():
            start = end - len(phrase)
            if start >= 0 and all(w in self._words[i].forms for i, w in enumerate(phrase, start)):
                yield from ((start, *entry) for entry in entries)

    def _found(self, category: str, start: int, meaning: Tree, cost: float) -> None:
        heappush(self._agenda, (-start, cost, next(self._order), category, meaning))

    def _advance(
        self, symbol: str, start: int, end: int, meaning: Tree, cost: float, verbal: bool = False
    ) -> None:
        barred = self._grammar.lists["nouns"] if verbal else ()
        starts = self._grammar.starts.get(symbol, ())
        fresh: list[_Item] = [
            (s, start, (), 0) for s in starts if s.production.category not in barred
        ]
        for slot, origin, children, spent in (*fresh, *self._waiting[start].get(symbol, ())):
            self._steps += 1
            if self._steps > _MOST_STEPS:
                return
            more = (*children, (slot.child, meaning)) if slot.child else children
            for following in slot.following:
                self._waiting[end][following.symbol].append((following, origin, more, spent + cost))
            if slot.final:
                rule = slot.production
                self._found(
                    rule.category, origin, rule.meaning(dict(more)), spent + cost + rule.cost
                )

    def cuts(self) -> list[Cut]:
        """The whole line as a row of parts, cheapest first."""
        best: list[list[Cut]] = [[(0, ())]]
        for ending in self._parts[1:]:
            costs: dict[tuple[Tree, ...], float] = {}
            for start, cost, meaning in ending:
                added = () if not meaning else meaning[1:] if meaning[0] == "seq" else (meaning,)
                for spent, parts in best[start]:
                    whole = parts + added
                    costs[whole] = min(costs.get(whole, spent + cost), spent + cost)
            cheapest = nsmallest(_CUTS_KEPT, costs.items(), key=lambda item: item[1])
            best.append([(cost, parts) for parts, cost in cheapest])
        return [] if self._outside else best[-1]

    def strays(self) -> list[Word]:
        """The words for something that the game lacks, or else those that belong to no part."""
        if self._outside:
            return [self._words[at] for at in sorted(self._outside)]
        used = {i for end, ps in enumerate(self._parts) for p in ps for i in range(p[0], end)}
        return [word for at, word in enumerate(self._words) if at not in used]
