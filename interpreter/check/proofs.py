"""Asks the prover about each version of a game, and keeps what is a fault in the whole game."""

from __future__ import annotations

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, product

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.effects import Finish
from ruleboard.dsl.core.game import Form, Game, Rule
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.check.faults import Doubt, Fault, Options, Survey, Version, other_values
from ruleboard.interpreter.check.findings import IDLE, clash_fault, idle_fault
from ruleboard.interpreter.check.reaching import Router
from ruleboard.interpreter.prover import Finding, Prover, Report, Unproved

_Idle = dict[str, tuple[Version, Finding]]

_OUT_OF_TIME = "time ran out before the proofs under some settings of the options"
_UNTRIED = "it had no use under the settings of the options that were tried"
_MOST_SETTINGS = 200
_SHARE_FOR_VERSIONS = 0.8
"""The rest of the time is for other settings of the options, and for routes to the clashes."""


class Proofs:
    def __init__(self, survey: Survey, seed: int = 0) -> None:
        self.survey, self.seed = survey, seed
        self.doubts: list[Doubt] = []
        self._prover = Prover()
        self._reports: list[tuple[Version, Report]] = []

    def run(self, deadline: float) -> list[Fault]:
        self._prove(deadline - (deadline - time.monotonic()) * (1 - _SHARE_FOR_VERSIONS))
        self.doubts += _unproved([report for _, report in self._reports])
        idle = self._idle((time.monotonic() + deadline) / 2)
        clashes = [*self._clashes(idle, deadline)]
        return [*clashes, *(idle_fault(*entry) for entry in idle.values())]

    def _prove(self, deadline: float) -> None:
        versions = self.survey.versions
        for done, version in enumerate(versions):
            if (left := deadline - time.monotonic()) <= 0:
                self.doubts.append(
                    Doubt(_OUT_OF_TIME if done else "time ran out before the proofs")
                )
                return
            # A few versions settled are worth more than many begun.
            self._prover.seconds = left / min(len(versions) - done, 3 if done else 2)
            report = self._prover.check(version.game.core, self.survey.examples)
            self._reports.append((version, report))

    def _idle(self, deadline: float) -> _Idle:
        """The rules that have no work under any setting. An option may idle one on purpose."""
        found: _Idle = {}
        off = Counter(rule.name for _, report in self._reports for rule in report.switched_off)
        for version, report in self._reports:
            never_on = [
                _never_on(r) for r in report.switched_off if off[r.name] == len(self._reports)
            ]
            for finding in (*report.findings, *never_on):
                marked = frozenset([finding.rule.name]) in version.game.core.overlaps
                if finding.kind in IDLE and not marked:
                    found.setdefault(finding.rule.name, (version, finding))
        unsure = {name for name, (v, finding) in found.items() if self._untried(v, finding)}
        for tried in self._every_setting(found, deadline):
            open_ = {n.rule and n.rule.name for n in tried.unproved} if tried else {None}
            for name in found.keys() - (_idle_in(tried) if tried else ()):
                if open_ & {None, name}:
                    unsure.add(name)
                else:
                    del found[name]
        self.doubts += [Doubt(_UNTRIED, (name,)) for name in found if name in unsure]
        return {name: entry for name, entry in found.items() if name not in unsure}

    def _every_setting(self, names: _Idle, deadline: float) -> Iterator[Report | None]:
        """A report on these rules under each combination of options; None for any left untried."""
        yield from (report for _, report in self._reports)
        survey, done = self.survey, [version.options for version, _ in self._reports]
        varied = survey.varied
        choices = [[{}, *({o.name: value} for value in other_values(o))] for o in varied]
        for number, parts in enumerate(islice(product(*choices), _MOST_SETTINGS + 1)):
            setting: Options = {name: value for part in parts for name, value in part.items()}
            if not names:
                return
            if number == _MOST_SETTINGS or (setting not in done and time.monotonic() > deadline):
                yield None
                return
            if setting not in done:
                with suppress(GameFileError):  # Such a game cannot be played.
                    core = lower(survey.book, {**survey.fixed, **setting})
                    self._prover.seconds = deadline - time.monotonic()
                    yield self._prover.check(core, survey.examples, [*names])

    def _untried(self, version: Version, finding: Finding) -> bool:
        """Whether a finding may rest on an option that is held fixed, or has too many values."""
        core = version.game.core
        whole = {o.name for o in self.survey.varied if len(other_values(o)) + 1 == len(o.allowed)}
        partly = {option.name for option in core.options} - whole
        return bool(partly & _names_behind(self.survey.book, core, finding))

    def _clashes(self, idle: _Idle, deadline: float) -> Iterator[Fault]:
        """One fault for each set of rules. A rule that a clash leaves idle goes from `idle`."""
        fresh: dict[frozenset[str], tuple[Version, Finding]] = {}
        for version, report in self._reports:
            for finding in (finding for finding in report.findings if finding.kind not in IDLE):
                fresh.setdefault(_involved(finding), (version, finding))
        groups = [(v, [f for at, f in fresh.values() if at is v]) for v, _ in self._reports]
        groups = [(version, findings) for version, findings in groups if findings]
        for done, (version, findings) in enumerate(groups):
            shown = [finding for finding in findings if finding.witness]
            until = time.monotonic() + (deadline - time.monotonic()) / (len(groups) - done)
            routes = Router(version.game).routes(shown, self.seed, until)
            for finding in findings:
                pair = _involved(finding)
                lost = next((n for n in idle if n in pair and pair <= _involved(idle[n][1])), None)
                if lost:
                    del idle[lost]
                route = routes.get(shown.index(finding)) if finding.witness else None
                yield clash_fault(version, finding, route, lost)


def _involved(finding: Finding) -> frozenset[str]:
    return frozenset(finding.names)


def _never_on(rule: Rule) -> Finding:
    return Finding("impossible", rule, (), "Its condition comes out the same in every position.")


def _idle_in(report: Report) -> set[str]:
    idle = {finding.rule.name for finding in report.findings if finding.kind in IDLE}
    return idle | {rule.name for rule in report.switched_off}


def _names_behind(book: Rulebook, core: Game, finding: Finding) -> set[str]:
    """The names that a finding may depend on, directly or through other declarations."""
    # A rule that only ends the game, such as a limit on turns, gives no other rule more work.
    ends = {rule.name for rule in core.rules if _only_ends(rule)} - _involved(finding)
    named = [node for node in book.declarations if isinstance(node, s.Named)]
    waiting: list[s.Node] = [
        node
        for node in book.declarations
        if not isinstance(node, (s.Option, s.Def))
        and not (isinstance(node, s.Rule) and node.name and node.name.key in ends)
    ]
    used: set[str] = set()
    while waiting:
        fresh = {node.key for node in s.walk(*waiting) if isinstance(node, s.Name)} - used
        used |= fresh
        waiting = [node for node in named if node.name.key in fresh]
    return used


def _only_ends(rule: Rule) -> bool:
    effects = [effect for clause in rule.clauses for effect in clause.effects]
    return rule.form is Form.AFTER_TURN and all(isinstance(effect, Finish) for effect in effects)


def _unproved(reports: Sequence[Report]) -> list[Doubt]:
    """One doubt for each reason, with every rule that it holds for."""
    entries: dict[str, list[Unproved]] = {}
    for entry in (entry for report in reports for entry in report.unproved):
        entries.setdefault(entry.reason, []).append(entry)
    doubts = []
    for reason, group in entries.items():
        names = dict.fromkeys(entry.rule.name for entry in group if entry.rule)
        span, *others = {entry.span for entry in group}
        doubts.append(Doubt(reason, tuple(names), None if others else span))
    return doubts
