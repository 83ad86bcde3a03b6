"""What a match adds to the meta-rules, so that it ends, and ends fairly.

Biting and the ban on rhymes stop the plain ways of stalling. But conditions can be combined without
end, so only a ration makes it certain that a match is over in time.
"""

from __future__ import annotations

from collections import Counter

from ruleboard.dsl.core import game as g
from ruleboard.interpreter.lemma.book import Book
from ruleboard.interpreter.lemma.rhymes import RuleOutline
from ruleboard.interpreter.lemma.showing import has_result
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.verdicts import numbered, refuse

PERMISSION, EFFECT, RESULT, LIMIT = "permissions", "effects", "results", "limits"
RATIONS = {LIMIT: 12, PERMISSION: 4, EFFECT: 4, RESULT: 4}
IN_ALL = 20
RULES = (
    "An example has to bite: a limit must rule out a move that differs from yours in one choice, "
    "and a permission must make your move possible.",
    "No third rhyme: a rule may not differ from two earlier ones only in its numbers, points, "
    "regions or colours.",
    f"Each player may make {RATIONS[LIMIT]} limits, {RATIONS[PERMISSION]} permissions, "
    f"{RATIONS[EFFECT]} effects and {RATIONS[RESULT]} results, which win, lose or draw, "
    f"but only {IN_ALL} rules in all.",
    "No rule may hand its author a win that no reply can put off.",
    "A computer votes too, and holds everyone to these rules.",
)


def sort_of(rule: g.Rule) -> str:
    if rule.form is g.Form.MAY:
        return PERMISSION
    if rule.form in (g.Form.NEVER, g.Form.MUST, g.Form.ALWAYS):
        return LIMIT
    return RESULT if any(has_result(clause.effects) for clause in rule.clauses) else EFFECT


def rations(standing: Standing, player: str) -> dict[str, int]:
    """How many more rules of each sort a player may make."""
    book = standing.book
    said = {book.numbers[rule.name]: rule for rule in book.core.rules}
    own = (number for number, author in standing.authors.items() if author == player)
    made = Counter(sort_of(said[number]) for number in own if number in said)
    if made.total() >= IN_ALL:
        return dict.fromkeys(RATIONS, 0)
    return {sort: max(0, ration - made[sort]) for sort, ration in RATIONS.items()}


def check(
    standing: Standing, book: Book, new: RuleOutline, earlier: dict[int, RuleOutline]
) -> None:
    """Refuses the last rule of `book` if it is a third rhyme, or beyond its author's ration."""
    rhymes = tuple(number for number, other in earlier.items() if new.rhymes_with(other))[:2]
    if len(rhymes) == 2:
        why = f"it differs from {numbered(rhymes)} only in its numbers, points, regions or colours"
        advice = "A match allows no third rhyme, so try another idea."
        raise refuse("not-new", None, why, advice, rules=rhymes)
    sort = sort_of(book.core.rules[-1])
    left = rations(standing, str(standing.mover))
    if not any(left.values()):
        why = f"you have made all {IN_ALL} of the rules that a match allows you"
        raise refuse("not-new", None, why, "All that is left is to give up.")
    if left[sort] == 0:
        why = f"you have made all {RATIONS[sort]} of the {sort} that a match allows you"
        raise refuse("not-new", None, why, "Try another kind of rule.")
