"""Words the prover's findings for an author, and says how grave each is."""

from __future__ import annotations

from attrs import evolve

from ruleboard.dsl.core.game import Form
from ruleboard.dsl.errors import Diagnostic, Span
from ruleboard.interpreter.check.faults import Fault, Version
from ruleboard.interpreter.check.reaching import Route
from ruleboard.interpreter.prover import Finding

IDLE = ("impossible", "negates", "forbidden", "not-new", "dormant")
"""The findings that leave a rule without work."""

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
_UNREACHED = "Random play found no way there, so it may be unreachable."


def _mark(finding: Finding) -> str:
    name, *others = finding.names
    return f"if this is meant, add 'overlap {', '.join([*others, name])}'"


def _heading(span: Span) -> Span:
    """The first word or two of a rule, which leaves room for the hint beside them."""
    head = span.text.partition("\n")[0].partition(":")[0].partition(" when ")[0]
    return Span(span.source, span.line, span.column, span.line, span.column + len(head))


def idle_fault(version: Version, finding: Finding) -> Fault:
    rule, (verdict, mend) = finding.rule, _VERDICTS[finding.kind]
    needless = finding.kind == "impossible" and rule.form is Form.NEVER
    why = "It forbids no move that could be made without it." if needless else finding.message
    message, hint = f"rule '{rule.name}' {verdict}. {why}", f"{mend}; {_mark(finding)}"
    diagnostic = Diagnostic(message, _heading(rule.span), hint, finding.kind)
    return Fault(diagnostic, {}, finding.names, version.game.core)


def clash_fault(version: Version, finding: Finding, route: Route | None, lost: str | None) -> Fault:
    """`lost` is the one of two rules, if any, that never makes a difference beside the other."""
    fault = evolve(idle_fault(version, finding), options=version.options)
    if (witness := finding.witness) is None:
        return fault
    diagnostic, name = fault.diagnostic, finding.rule.name
    if lost:
        message = f"{diagnostic.message} As they stand, '{lost}' never makes any difference."
        diagnostic = evolve(diagnostic, message=message)
    elif finding.kind != "duties":
        message = f"rule '{name}' overlaps another. {finding.message}"
        message += f" The order of the rules settles it: '{_first(finding)}' runs first."
        diagnostic = evolve(diagnostic, message=message, hint=_mark(finding), severity="note")
    elif route is None:
        diagnostic = evolve(diagnostic, severity="warning")
    if route is None:
        diagnostic = evolve(diagnostic, message=f"{diagnostic.message} {_UNREACHED}")
    shown = route or witness
    return evolve(
        fault,
        diagnostic=diagnostic,
        state=shown.state,
        move=str(shown.move) if shown.move else None,
        points=shown.points,
        moves=route.moves if route else None,
    )


def _first(finding: Finding) -> str:
    """The other rule stands earlier in the file, but a `before` runs ahead of any `after`."""
    other = finding.rules[0]
    ahead = finding.rule.form is Form.BEFORE and other.form is Form.AFTER
    return finding.rule.name if ahead else other.name
