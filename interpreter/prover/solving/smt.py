"""Hands terms to Z3 as SMT-LIB text. Every name in it is a letter and a number."""

from __future__ import annotations

import re
import threading
from collections.abc import Iterable, Sequence
from typing import Any, Literal

from ruleboard.interpreter.prover.budget import Budget
from ruleboard.interpreter.prover.results import Undecided
from ruleboard.interpreter.prover.solving import counting
from ruleboard.interpreter.prover.solving.terms import TRUE, OneOf, Sum, Terms

SumStyle = Literal["cardinality", "integers", "free"]
"""How sums are said. `free` leaves the long ones open, so that only a refutation means anything."""
Answer = list[int] | Literal["none", "unknown"]
"""The unknowns that are true in a solution; or that there is none; or that effort ran out."""

_TRUE_UNKNOWN = re.compile(r"\(define-fun t(\d+) \(\) Bool\s+true\)")
_POLL_SECONDS = 0.02


def _name(literal: int) -> str:
    return f"t{literal}" if literal > 0 else f"(not t{-literal})"


def _names(literals: Iterable[int]) -> str:
    return " ".join([f"t{n}" if n > 0 else f"(not t{-n})" for n in literals])


def _integer(literal: int) -> str:
    return f"(ite t{literal} 1 0)" if literal > 0 else f"(- 1 (ite t{-literal} 1 0))"


def _linear(node: Sum) -> str:
    parts = (f"(* {w} {_integer(n)})" for n, w in zip(node.literals, node.weights, strict=True))
    return f"(>= (+ 0 {' '.join(parts)}) {node.bound})"


def _sum(node: Sum, encoding: SumStyle) -> str:
    if encoding == "integers":
        return _linear(node)
    if max(node.weights) == 1:
        return f"((_ at-least {node.bound}) {_names(node.literals)})"
    return f"((_ pbge {node.bound} {' '.join(map(str, node.weights))}) {_names(node.literals)})"


def _at_most_one(unknowns: list[int]) -> list[str]:
    if len(unknowns) > 4:
        return [f"((_ at-most 1) {_names(unknowns)})"]
    return [f"(or (not t{a}) (not t{b}))" for a in unknowns for b in unknowns if a < b]


def script(terms: Terms, literals: Sequence[int], encoding: SumStyle) -> str:
    """Asserts the literals, and what holds of their unknowns in every position."""
    cone = terms.cone(literals)
    free = {n for n, _ in counting.long_sums(terms, cone)} if encoding == "free" else set()
    if encoding != "integers":
        literals = [*literals, *counting.lemmas(terms, cone)]
        cone = terms.cone(literals)
    declarations, lets, facts = [], [f"(let ((t{TRUE} true))"], [*map(_name, literals)]
    groups: dict[OneOf, list[int]] = {}
    for term in cone:
        node = terms.nodes[term]
        if isinstance(node, OneOf):
            declarations.append(f"(declare-const t{term} Bool)")
            groups.setdefault(node, []).append(term)
            if node.parent != TRUE:
                facts.append(f"(or (not t{term}) {_name(node.parent)})")
        elif term in free:
            declarations.append(f"(declare-const t{term} Bool)")
        elif isinstance(node, Sum):
            lets.append(f"(let ((t{term} {_sum(node, encoding)}))")
        elif node:
            lets.append(f"(let ((t{term} (and {_names(node)})))")
    for unknowns in groups.values():
        facts += _at_most_one(unknowns)
    if encoding != "free":
        facts += (f"(not {_sum(cap, encoding)})" for cap in terms.excesses(cone))
    if encoding == "integers":
        facts += map(_linear, counting.inequalities(terms, cone))
    body = f"{''.join(lets)}(and true {' '.join(facts)}){')' * len(lets)}"
    return f"{''.join(declarations)}(assert {body})"


_idle: list[Any] = []
"""Z3 contexts that are not in use. They are kept, since Ctrl-C is lost if it strikes in the
destructor of one, and since making one takes longer than most proofs."""


class Z3:
    def __init__(self, budget: Budget) -> None:
        self._budget = budget

    def solve(self, text: str, tactic: str, effort: int) -> Answer:
        """`effort` is in Z3's own units of work, which are the same on every machine."""
        self._budget.shielded = True
        try:
            answer = self._run(text, tactic, effort)
        finally:
            self._budget.shielded = False
        self._budget.check()
        if isinstance(answer, Undecided):
            raise answer
        return answer

    def _run(self, text: str, tactic: str, effort: int) -> Answer | Undecided:
        """Every Z3 object but an idle context is freed by the time that this returns."""
        held: list[Any] = []
        answers: list[Answer | Undecided] = ["unknown"]

        def work() -> None:
            import z3  # Here, since its loader would swallow an exception meant to stop the caller.

            try:
                held.append(context := _idle.pop())
            except IndexError:
                held.append(context := z3.Context())
            try:
                solver = z3.Tactic(tactic, context).solver()
                solver.set("rlimit", effort, "ctrl_c", False)
                solver.add(z3.parse_smt2_string(text, ctx=context))
                if (result := solver.check()) == z3.sat:
                    answers.append([*map(int, _TRUE_UNKNOWN.findall(solver.model().sexpr()))])
                elif result == z3.unsat:
                    answers.append("none")
            except z3.Z3Exception as error:
                answers.append(Undecided(f"Z3 gave up: {error}"))

        # Z3 works in another thread, so that this one can take Ctrl-C and watch the clock.
        thread = threading.Thread(target=work, name="z3", daemon=True)
        thread.start()
        try:
            while thread.is_alive() and not self._budget.spent:
                thread.join(_POLL_SECONDS)
        finally:
            if not thread.is_alive():
                _idle.extend(held)  # One that was interrupted is not used again.
            while thread.is_alive():
                for busy in held:
                    busy.interrupt()
                thread.join(_POLL_SECONDS)
        return answers[-1]
