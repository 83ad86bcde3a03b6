"""What the prover answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from attrs import frozen

from ruleboard.dsl.core.game import Rule
from ruleboard.dsl.errors import RuleboardError, Span

if TYPE_CHECKING:
    from ruleboard.interpreter import Move, State

Kind = Literal[
    "impossible",
    "negates",
    "forbidden",
    "invariants",
    "duties",
    "effects",
    "outcomes",
    "not-new",
    "dormant",
]
CONTRADICTIONS = ("negates", "forbidden", "invariants", "duties", "effects", "outcomes")


class Undecided(RuleboardError):
    """The prover ran out of effort or time, or declined the construct at `span`."""

    def __init__(self, reason: str, span: Span | None = None) -> None:
        super().__init__(reason, span)
        self.reason, self.span = reason, span

    def __str__(self) -> str:
        return f"{self.span}: {self.reason}" if self.span else self.reason


class ProofCancelled(RuleboardError):
    """`Prover.cancel` stopped the proof."""


@frozen
class Witness:
    """A position that shows a finding. The engine has confirmed it."""

    state: State
    move: Move | None = None
    """`duties`: the move that the rule asks for and the other duties rule out. `effects` and
    `outcomes`: the legal move that sets off both rules, unless the position alone does."""
    points: tuple[str, ...] = ()
    """`effects`: where the disputed piece lies when the two rules reach it."""


@frozen
class Finding:
    """Something proved about `rule`."""

    kind: Kind
    rule: Rule
    rules: tuple[Rule, ...]
    """The earliest minimal set of other rules involved, in file order. It may be empty."""
    message: str
    """One plain sentence that calls `rule` "it" and names `rules`."""
    witness: Witness | None = None
    """Given for `duties`, `effects` and `outcomes`. The other kinds say that nothing exists."""
    same_as: str | None = None
    """For `not-new`, the action, or the actions, whose moves the rule's action merely repeats."""

    @property
    def names(self) -> tuple[str, ...]:
        """That of `rule`, and then those of the others."""
        return tuple(rule.name for rule in (self.rule, *self.rules))


Question = Callable[[], Finding | None]


@frozen
class Unproved:
    """A question left open. `rule` is None when the whole game is declined, and `kind` when none
    of a rule's questions was reached."""

    rule: Rule | None
    kind: Kind | None
    reason: str
    span: Span | None = None


@frozen
class Review:
    """One rule judged against the rules before it.

    With a `finding` the rule is at fault; otherwise it is undecided if anything is `unproved`,
    and sound if not.
    """

    finding: Finding | None = None
    unproved: tuple[Unproved, ...] = ()
    dormant: tuple[Rule, ...] = ()
    """Earlier permissions, duties, effects and results that this rule leaves no use for."""
    perhaps_dormant: tuple[Unproved, ...] = ()
    """Earlier rules for which that could not be settled. They do not make the rule undecided."""


@frozen
class Report:
    """Every rule of a game judged against all the others."""

    findings: tuple[Finding, ...] = ()
    unproved: tuple[Unproved, ...] = ()
    switched_off: tuple[Rule, ...] = ()
    """Rules whose condition is the constant `no`, as an option makes it. They have no findings."""
