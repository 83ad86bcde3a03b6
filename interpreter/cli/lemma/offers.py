"""Shows what a line of English might mean, or how to go on when it was not understood."""

from __future__ import annotations

from collections.abc import Sequence

from ruleboard.dsl.prose import listing
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.hosting.lemma import Phrasing
from ruleboard.interpreter.lemma import Verdict
from ruleboard.interpreter.lemma.interpreting.repairs import looks_like_code

_PHRASES_SHOWN = 8


def unread(phrasing: Phrasing, found: Verdict, line: str) -> None:
    """For a line that is not in the language. Its syntax error is of use only if it tried to be."""
    if phrasing.offers:
        console.say("That might mean:", "bold")
        for number, offer in enumerate(phrasing.offers, 1):
            console.say_wrapped(f"{number}. {offer.reading}", "  ")
            console.say(f"     {offer.rule}", "cyan")
        if phrasing.note:
            console.say_wrapped(phrasing.note, style="dim")
        return
    if looks_like_code(line) or not phrasing.note:
        head, *rest = found.message.split("\n")
        console.say(head, "bold red")
        for text in rest:
            if text != phrasing.note:
                console.say(text)
        return
    console.say_wrapped(phrasing.note, style="bold yellow")
    phrases = [f"'{phrase}'" for phrase in phrasing.phrases[:_PHRASES_SHOWN]]
    opening = "It could go on" if phrasing.begun else "Say it another way, or start"
    console.say_wrapped(f"{opening} with {listing(phrases, 'or')}.")
    console.say("Tab offers the next phrase at every step.", "dim")


def invite(rules: Sequence[str], listed: bool) -> None:
    if not listed and rules[1:]:
        for number, rule in enumerate(rules, 1):
            console.say(f"  {number}. {rule}", "cyan")
    keys = listing([str(number) for number in range(1, len(rules) + 1)], "or")
    console.say(f"Press {keys} to take {'one' if rules[1:] else 'it'}, or say something else.")
