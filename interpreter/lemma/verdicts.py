"""What the table answers."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from attrs import field, frozen

from ruleboard.dsl.errors import Diagnostic, RuleboardError, printable
from ruleboard.dsl.prose import listing

if TYPE_CHECKING:
    from ruleboard.interpreter import State
    from ruleboard.interpreter.prover import Witness

META_RULES = {
    1: "A turn is one new rule and one action that is an example of it.",
    2: "Rules stay for the rest of the game.",
    3: "No rule may contradict an earlier one, and no action may break one.",
    4: "One rule at a time: complex rules are built from elements already introduced.",
    5: "Rules speak only of the board and the disks.",
    6: "Whoever cannot give both rule and example is out. If the table adjourns, all still in win.",
}


class TableError(RuleboardError):
    """A table cannot be set with these players or this equipment."""


@frozen
class Verdict:
    """The answer to a turn, or to anything else that is said at the table."""

    verdict: Literal["accepted", "refused", "undecided"]
    message: str
    reason: str | None = None
    kind: str | None = None
    rules: tuple[int, ...] = ()
    """The earlier rules at issue, by number."""
    dormant: tuple[int, ...] = ()
    """The earlier rules that this one leaves no use for."""
    reading: str = ""
    """The rule in plain English, if it could be read."""
    diagnostics: tuple[Diagnostic, ...] = field(default=(), repr=False)
    witness: Witness | None = field(default=None, repr=False)
    state: State | None = field(default=None, repr=False)
    """The position after the example."""
    suggestions: tuple[str, ...] = ()
    """Rules to offer instead: what a line of English might mean, or checked rewordings."""
    allowable: bool = False
    """Whether the table may overrule this by vote."""
    defines: bool = False
    """The line is a definition, which needs no example and costs no turn."""
    explanation: tuple[str, ...] = field(default=(), repr=False)
    """A refusal's lines without its carets and suggestions, for a page that lays those out."""

    @property
    def accepted(self) -> bool:
        return self.verdict == "accepted"

    def to_json(self) -> dict[str, Any]:
        # The reading comes early, or it would seem to be that of a rewording at the end.
        head, *rest = self.message.split("\n")
        reads = [f"It reads: {printable(self.reading)}"] * bool(self.reading)
        return {
            "verdict": self.verdict,
            "reason": self.reason,
            "kind": self.kind,
            "rules": list(self.rules),
            "dormant": list(self.dormant),
            "message": "\n".join([head, *reads, *rest]),
            "suggestions": list(self.suggestions),
        }


@frozen
class Grounds:
    """Why a rule or an example is refused, before the table has put it into words."""

    reason: str
    meta_rule: int | None
    why: str
    advice: str = ""
    kind: str | None = None
    rules: tuple[int, ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()
    witness: Witness | None = None
    suggestions: tuple[str, ...] = ()
    allowable: bool = False
    rewording: str = ""
    """The suggestion, as a message gives it after the advice."""


class Refusal(Exception):
    """Carries an objection out of the checks. It never leaves the package."""

    def __init__(self, objection: Grounds) -> None:
        super().__init__(objection.why)
        self.objection = objection


def refuse(reason: str, meta_rule: int | None, why: str, advice: str = "", **more: Any) -> Refusal:
    return Refusal(Grounds(reason, meta_rule, why, advice, **more))


def numbered(rules: tuple[int, ...]) -> str:
    """`rule 2`, or `rules 2 and 4`."""
    return f"rule{'s' * (len(rules) != 1)} {listing([str(number) for number in rules])}"
