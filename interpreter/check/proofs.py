"""Asks the prover about each version of a game, and keeps what is a fault in the whole game."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Sequence

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.game import Form, Rule
from ruleboard.dsl.errors import Diagnostic, Span
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.check.faults import Doubt, Fault, Version
from ruleboard.interpreter.prover import Finding, Prover, Report, Unproved

_VERDICTS = {
    "impossible": ("can never apply", "mend its condition, or remove it"),
    "negates": ("contradicts another", "narrow it"),
    "forbidden": ("can never be used", "narrow the rules against it"),
    "invariants": ("can never be kept", "loosen it"),
    "duties": ("contradicts another", "narrow one of them"),
    "effects": ("contradicts another", "narrow one of them"),
    "outcomes": ("contradicts another", "narrow one of them"),
    "not-new": ("adds nothing", "remove it"),
    "dormant": ("never comes into play", "remove it"),
}
"""For each kind of finding, what it means and how to mend it."""
_IDLE = ("impossible", "negates", "forbidden", "not-new", "dormant")
"""An option may idle a rule on purpose, so these are faults only if no value gives it work."""
_OUT_OF_TIME = "time ran out before the proofs under some settings of the options"


def prove(
    book: Rulebook, versions: Sequence[Version], deadline: float
) -> tuple[list[Fault], list[Doubt]]:
    prover, reports = Prover(), list[tuple[Version, Report]]()
    doubts: list[Doubt] = []
    for done, version in enumerate(versions):
        left = deadline - time.monotonic()
        if left <= 0:
            doubts.append(Doubt(_OUT_OF_TIME if done else "time ran out before the proofs"))
            break
        # A few versions settled are worth more than many begun.
        prover.seconds = left / min(len(versions) - done, 3 if done else 2)
        reports.append((version, prover.check(version.game.core)))
    faults: dict[object, Fault] = {}
    needed = {name for version, report in reports for name in _cleared(version, report)}
    off = Counter(rule.name for _, report in reports for rule in report.switched_off)
    for version, report in reports:
        never_on = [_never_on(r) for r in report.switched_off if off[r.name] == len(reports)]
        for finding in [*report.findings, *never_on]:
            name, idle = finding.rule.name, finding.kind in _IDLE
            if idle and (name in needed or _excused(version, finding)):
                continue
            if idle and not _settled(book, finding, reports):
                doubts.append(Doubt("it had no use under some settings of the options", (name,)))
                continue
            fault = _fault(version, finding)
            faults.setdefault(name if idle else frozenset(fault.rules), fault)
    return list(faults.values()), [*dict.fromkeys(doubts), *_unproved(reports)]


def _never_on(rule: Rule) -> Finding:
    return Finding("impossible", rule, (), "Its condition comes out the same in every position.")


def _excused(version: Version, finding: Finding) -> bool:
    return frozenset([finding.rule.name]) in version.game.core.overlaps


def _is_open(report: Report, name: str) -> bool:
    return any(entry.rule is None or entry.rule.name == name for entry in report.unproved)


def _cleared(version: Version, report: Report) -> set[str]:
    """The rules that were proved to have work to do."""
    idle = {finding.rule.name for finding in report.findings if finding.kind in _IDLE}
    idle |= {rule.name for rule in report.switched_off}
    names = {rule.name for rule in version.game.core.rules}
    return {name for name in names - idle if not _is_open(report, name)}


def _settled(book: Rulebook, finding: Finding, reports: Sequence[tuple[Version, Report]]) -> bool:
    """Whether no setting of the options that went untried could give an idle rule work."""
    core = reports[0][0].game.core
    options = _options_behind(book, {rule.name for rule in (finding.rule, *finding.rules)})
    tried = {option.name: 1 for option in core.options}
    for version, report in reports[1:]:
        for option in version.options:
            tried[option] += not _is_open(report, finding.rule.name)
    varied = [o for o in core.options if o.name in options]
    return len(varied) < 2 and all(tried[o.name] == len(o.allowed) for o in varied)


def _options_behind(book: Rulebook, rules: set[str]) -> set[str]:
    """The names that some rules use, directly or through other declarations."""
    named = [node for node in book.declarations if isinstance(node, s.Named)]
    waiting: list[s.Node] = [
        node
        for node in book.declarations
        if isinstance(node, s.Rule) and node.name and node.name.key in rules
    ]
    used: set[str] = set()
    while waiting:
        fresh = {node.key for node in s.walk(*waiting) if isinstance(node, s.Name)} - used
        used |= fresh
        waiting = [node for node in named if node.name.key in fresh]
    return used


def _fault(version: Version, finding: Finding) -> Fault:
    names = tuple(rule.name for rule in (finding.rule, *finding.rules))
    verdict, mend = _VERDICTS[finding.kind]
    mend += f"; if this is meant, add 'overlap {', '.join([*names[1:], names[0]])}'"
    message = f"rule '{names[0]}' {verdict}. {finding.message}"
    if finding.kind == "impossible" and finding.rule.form is Form.NEVER:
        message = f"rule '{names[0]}' {verdict}. It forbids no move that could be made without it."
    diagnostic = Diagnostic(message, _heading(finding.rule.span), mend, finding.kind)
    options = {} if finding.kind in _IDLE else version.options
    if (witness := finding.witness) is None:
        return Fault(diagnostic, options, names, version.game.core)
    move = str(witness.move) if witness.move else None
    return Fault(diagnostic, options, names, version.game.core, witness.state, move, witness.points)


def _heading(span: Span) -> Span:
    """The first word or two of a rule, which leaves room for the hint beside them."""
    head = span.text.partition("\n")[0].partition(":")[0].partition(" when ")[0]
    return Span(span.source, span.line, span.column, span.line, span.column + len(head))


def _unproved(reports: Sequence[tuple[Version, Report]]) -> list[Doubt]:
    """One doubt for each reason, with every rule that it holds for."""
    entries: dict[str, list[Unproved]] = {}
    for _, report in reports:
        for entry in report.unproved:
            entries.setdefault(entry.reason, []).append(entry)
    doubts = []
    for reason, group in entries.items():
        names = dict.fromkeys(entry.rule.name for entry in group if entry.rule)
        span, *others = {entry.span for entry in group}
        doubts.append(Doubt(reason, tuple(names), None if others else span))
    return doubts
