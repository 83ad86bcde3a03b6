"""What loads and plays, but is seldom what its author meant. Each is a warning."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.dsl.core.game import Form, Game
from ruleboard.dsl.errors import Diagnostic
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.rulebook import Rulebook


def suspects(book: Rulebook, core: Game) -> Iterator[Diagnostic]:
    yield from _about_nothing(core)
    yield from _turning(book)


def _about_nothing(core: Game) -> Iterator[Diagnostic]:
    """The prohibitions and duties of actions that no rule permits, which the prover lets be."""
    usable = {at for at, action in enumerate(core.actions) if action.follow_up}
    usable |= {c.action or 0 for r in core.rules if r.form is Form.MAY for c in r.clauses}
    for rule in core.rules:
        about = {clause.action or 0 for clause in rule.clauses}
        marked = any(rule.name in overlap for overlap in core.overlaps)
        if rule.form in (Form.NEVER, Form.MUST) and about and not about & usable and not marked:
            name = core.actions[min(about)].name
            message = f"rule '{rule.name}' does nothing, since no rule permits '{name}'"
            hint = f"add 'may {name}', or name another action"
            yield Diagnostic(message, rule.span, hint, "dormant", "warning")


def _turning(book: Rulebook) -> Iterator[Diagnostic]:
    """Several steps in several directions read like a straight leap, which they are not."""
    for call in resolve(book).turning:
        if call.span.source not in book.libraries:
            name = call.name.key
            straight = "write 'straight' for 'next'" if name == "next" else "give one direction"
            message = "these steps may turn, since each can take another of the directions"
            hint = f"to go straight, {straight}; to turn, use one '{name}' for each step"
            yield Diagnostic(message, call.span, hint, "turning", "warning")
