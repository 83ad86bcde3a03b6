"""Says what the prover has found in the table's words, and thinks of other ways to put a rule."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl import syntax as s
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.lemma import vocabulary
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.elements import conjuncts, denial
from ruleboard.interpreter.lemma.expansion import bare, expression, replaced, tight
from ruleboard.interpreter.lemma.validation import written
from ruleboard.interpreter.lemma.verdicts import Grounds, numbered
from ruleboard.interpreter.prover import CONTRADICTIONS, Finding

_FINDINGS = {
    "impossible": (
        "its condition can never hold, with this board and these disks",
        "Ask for something that the board has room for.",
    ),
    "negates": (
        "it would leave no move at all to {}",
        "A rule may be hemmed in, but leave it something.",
    ),
    "forbidden": (
        "every move that it describes is ruled out by {}, in every position",
        "Describe moves that are not forbidden.",
    ),
    "invariants": (
        "no arrangement of the disks satisfies both it and {}",
        "Ask for less, so that some arrangement obeys them all.",
    ),
    "duties": (
        "in some position it calls for a move that cannot be made under {}",
        "Ask for a move that meets the earlier duty too.",
    ),
    "effects": (
        "it and {} can change the same disk in different ways",
        "Keep to other disks, or to other moves.",
    ),
    "outcomes": (
        "in some position it and {} would give a player two different results",
        "Make sure that the two conditions cannot hold together.",
    ),
    "not-new": ("it already follows from {}", "Say something that changes what can happen."),
}
_ON_ITS_OWN = {
    "negates": "it would both permit placing and forbid every way of doing it",
    "not-new": "it says nothing that is not so already",
}


def objection(book: Book, finding: Finding) -> Grounds:
    """The finding against the last rule of `book`."""
    rules = tuple(sorted({book.numbers[rule.name] for rule in finding.rules} - {book.count}))
    why, advice = _FINDINGS[finding.kind]
    if finding.same_as:
        why = f"each of its moves does just what a move of '{finding.same_as}' does"
    elif rules or finding.kind == "impossible":
        why = why.format(numbered(rules))
    else:
        why = _ON_ITS_OWN.get(finding.kind, "no position lets it be obeyed")
    witness = finding.witness
    if witness and witness.move:
        where = f", at {listing(witness.points)}" if witness.points else ""
        why += f" (for instance with '{witness.move}'{where})"
    if finding.kind in CONTRADICTIONS:
        return Grounds("contradiction", 3, why, advice, finding.kind, rules, witness=witness)
    return Grounds(finding.kind, 1, why, advice, rules=rules)


def rewordings(book: Book, refused: Grounds) -> Iterator[str]:
    """Rules that are near the last one of `book` and may escape the objection. None is checked."""
    rule = book.rules[-1]
    earlier = [node for number in refused.rules if (node := book.rule(number))]
    tests = [part for node in earlier for part in conjuncts(node.condition)]
    if refused.kind == "negates":
        tests += [expression(f"piece is {colour}") for colour in vocabulary.colours(book)[:1]]
        tests += [expression(f"to in {region}") for region in list(book.kit.regions)[-1:]]
    own = conjuncts(rule.condition)
    tests = [test for test in tests if bare(test) not in map(bare, own)]
    if rule.form == "always" or rule.defines:
        return
    if refused.kind == "negates" and rule.form == "only":
        yield from (_with(rule, bare(test), "or") for test in tests)
    elif refused.kind == "duties":
        yield from (_with(rule, " and ".join(map(bare, tests))) for _ in tests[:1])
    elif refused.kind in ("negates", "effects", "outcomes"):
        yield from (_with(rule, denial(test)) for test in tests)
    elif len(own) > 1 and rule.condition:
        for dropped in reversed(own):
            kept = [_conjunct(part) for part in own if part is not dropped]
            yield replaced(rule, rule.condition, " and ".join(kept))


def _conjunct(node: s.Expr) -> str:
    loose = isinstance(node, s.Conditional | s.Quantifier) or "or" in getattr(node, "ops", ())
    return tight(node) if loose else bare(node)


def _with(rule: s.Rule, test: str, word: str = "and") -> str:
    test = f"({test})" if " or " in test else test
    if rule.condition:
        return replaced(rule, rule.condition, f"{_conjunct(rule.condition)} {word} {test}")
    if rule.actions:
        return replaced(rule, rule.actions[-1], f"{rule.actions[-1].key} when {test}")
    return written(rule)
