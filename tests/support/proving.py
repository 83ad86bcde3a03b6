"""Short ways to put rules to the prover."""

from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import read_rulebook

LEMMA = "game Table extends lemma\n"


def core_of(rules, head=LEMMA):
    """The rules are named r1, r2 and so on."""
    lines = (f"rule r{n}: {rule}\n" for n, rule in enumerate(rules, 1))
    return lower(read_rulebook(head + "".join(lines)))


def numbers(rules):
    return [int(rule.name[1:]) for rule in rules]


def verdict(prover, rules, head=LEMMA):
    """The last rule's fault and the rules quoted, or "sound" and the rules made dormant."""
    review = prover.review(core_of(rules, head), only=" only when " in rules[-1])
    if review.finding:
        return review.finding.kind, numbers(review.finding.rules)
    if review.unproved or review.perhaps_dormant:
        return "undecided", [entry.reason for entry in review.unproved + review.perhaps_dormant]
    return "sound", numbers(review.dormant)
