"""Puts refusals into the players' words: rules by number and in English, and no source text."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import read_back
from ruleboard.dsl.errors import Diagnostic, Source, printable
from ruleboard.dsl.parse import parse
from ruleboard.dsl.prose import capital, listing
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.elements import Condition
from ruleboard.interpreter.lemma.novelty import Novelties
from ruleboard.interpreter.lemma.splicing import denial
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.verdicts import META_RULES, Grounds, Verdict, numbered
from ruleboard.interpreter.prover import CONTRADICTIONS, Finding

_NAMED_AT_MOST = 4
_REASONS = {
    "syntax": "it cannot be read",
    "outside": "outside the game",
    "repeal": "a repeal",
    "unintroduced": "an action that is not in the game",
    "compound": "more than one rule",
    "impossible": "impossible",
    "contradiction": "a contradiction",
    "not-new": "nothing new",
    "example": "no good example",
    "unanswerable": "nobody could answer it",
}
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


def found_against(book: Book, finding: Finding) -> Grounds:
    """What the prover has found against the last rule of `book`."""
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


def negating(number: int) -> Grounds:
    why, advice = _FINDINGS["negates"]
    return Grounds("contradiction", 3, why.format(f"rule {number}"), advice, "negates", (number,))


def compound(book: Book, found: Novelties) -> Grounds:
    """Why the last rule of `book` is more than one rule."""
    if found.effects > 1:
        advice = "Give it one effect now, and add the next on a later turn."
        return Grounds("compound", 4, f"it has {found.effects} effects", advice, allowable=True)
    if len(found.actions) > 1:
        why = f"it brings in {len(found.actions)} new actions: {listing(found.actions)}"
    else:
        named = [f"that {_clause(book, c)}" for c in found.conditions[:_NAMED_AT_MOST]]
        named += ["more"] * (len(found.conditions) > _NAMED_AT_MOST)
        why = f"it brings in {len(found.conditions)} new conditions: {'; '.join(named)}"
    advice = "Bring in one at a time. Those that earlier rules have used are free."
    return Grounds("compound", 4, why, advice, allowable=True)


def _clause(book: Book, condition: Condition) -> str:
    if condition.test is None:
        return "the player is stuck" if condition.shape == ("stuck",) else "the move is the best"
    text = denial(condition.test) if condition.negated else condition.text
    head = f"never {' or '.join(condition.actions)} when" if condition.actions else "always"
    # The test may have been pieced together, and only what is in a rulebook can be read back.
    for rule in parse(Source("a condition", f"rule probe: {head} {text}")).declarations:
        if isinstance(rule, s.Rule) and rule.condition:
            return read_back(book.with_declarations(rule).rulebook, rule.condition, rule)
    return text


def quoted(standing: Standing, numbers: Sequence[int]) -> list[str]:
    rules = [standing.rules[number - 1] for number in numbers]
    return [f"  Rule {r.number}, by {r.author}: {one_line(r.reading)}" for r in rules]


def one_line(text: str) -> str:
    return re.sub(r"\s*\n\s*", " ", text)


def _pointer(fault: Diagnostic) -> str:
    """The line at fault with its carets and hint, without the frame that a file's error has."""
    lines = fault.pointer(fault.span) if fault.span else (fault.hint,)
    return "\n".join(f"  {line}" for line in lines)


def refused(standing: Standing, objection: Grounds, english: str = "") -> Verdict:
    why = f"{capital(objection.why).rstrip('.')}.".replace("?.", "?")
    head = [f"Refused: {_REASONS[objection.reason]}.", why]
    grounds = quoted(standing, objection.rules)
    if objection.meta_rule:
        grounds.append(f"Meta-rule {objection.meta_rule}: {META_RULES[objection.meta_rule]}")
    advice = f"{objection.advice} {objection.rewording}".strip()
    lines = [*head, *map(_pointer, objection.diagnostics[:1]), *grounds, *[advice] * bool(advice)]
    return Verdict(
        "refused",
        printable("\n".join(lines)),
        objection.reason,
        objection.kind,
        objection.rules,
        reading=english,
        diagnostics=objection.diagnostics,
        witness=objection.witness,
        suggestions=objection.suggestions,
        allowable=objection.allowable,
        explanation=tuple(printable(line) for line in (*head, *grounds, objection.advice) if line),
    )
