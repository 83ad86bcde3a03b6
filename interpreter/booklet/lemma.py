"""What a booklet says of Lemma, whose rules are not in its file."""

from __future__ import annotations

from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.lemma import match
from ruleboard.interpreter.lemma.book import STANDARD
from ruleboard.interpreter.lemma.verdicts import META_RULES

TURN = (
    d.Paragraph(
        "Say one new rule, write it down, and make one move that is an example of it. The rule "
        "binds everyone from then on."
    ),
    d.Paragraph(
        "The first rule says how or where pieces may be placed from the common pool. Every other "
        "action needs a rule that introduces it and says what it is. You may invent your own, or "
        "take one of those below."
    ),
)
RULES = (
    d.Numbered(tuple(d.Paragraph(text) for text in META_RULES.values())),
    d.Paragraph(
        "Anyone may challenge a new rule that contradicts an earlier one, smuggles in extra "
        "conditions, or speaks of things outside the game. If the table agrees, it is reworded."
    ),
    d.Paragraph(
        'A rule may narrow an earlier one: after "Red may go on a corner", "Nothing goes on the '
        'top corner" is fair, and so is hemming an old rule in until it can never be used. '
        '"Nothing goes on a corner" contradicts it.'
    ),
)
ENDING = (
    d.Paragraph(
        "A player who cannot give both a rule and an example is out, and the last player in wins. "
        "The table may agree to adjourn at any time, and then all who are still in win."
    ),
    d.Paragraph(
        "To play to win, agree on a match. There a limit is a rule that forbids or compels, a "
        "permission is one that allows a move, and an effect is one that makes something happen. "
        "A match adds these rules:"
    ),
    d.Numbered(tuple(d.Paragraph(text) for text in match.RULES)),
)


def is_its_equipment(book: Rulebook) -> bool:
    """Whether a file sets a table for Lemma: it is or extends that game, and has no rules."""
    return not book.rules and book.ancestry[-1].name == f"{STANDARD}.game"
