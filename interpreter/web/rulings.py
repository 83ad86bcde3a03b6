"""What a Lemma table says about a rule, in the parts that the page lays out."""

from __future__ import annotations

from ruleboard.dsl.errors import Diagnostic
from ruleboard.interpreter.drawing import to_svg
from ruleboard.interpreter.hosting.lemma import HostedLemma
from ruleboard.interpreter.lemma import Table, Verdict
from ruleboard.interpreter.lemma.interpreting.offers import offer_reading
from ruleboard.interpreter.lemma.interpreting.repairs import looks_like_code
from ruleboard.interpreter.lemma.table import split_turn
from ruleboard.interpreter.web.messages import Json, around


def offer(table: Table, rule: str) -> Json:
    return {"rule": rule, "reading": offer_reading(table.standing.book, rule)}


def ruling(table: Table, verdict: Verdict) -> Json:
    witness = None
    if found := verdict.witness:
        points = [*found.points, *(found.move.choices.values() if found.move else ())]
        svg = to_svg(found.state, highlight=points, board_only=True)
        witness = {"svg": svg, "move": found.move and str(found.move)}
    return verdict.to_json() | {
        "lines": [line.strip() for line in verdict.explanation or verdict.message.split("\n")],
        "fault": next(map(_fault, verdict.diagnostics), None),
        "reading": verdict.reading,
        "offers": [offer(table, rule) for rule in verdict.suggestions],
        "allowable": verdict.allowable,
        "defines": verdict.defines,
        "witness": witness,
    }


def understanding(hosted: HostedLemma, text: str) -> Json:
    """What the words in the box might mean, and how they could go on. It proves nothing."""
    table, (words, example) = hosted.table, split_turn(text)
    said, read = hosted.phrasing(words), table.read_back(words)
    offers = [{"rule": each.rule, "reading": each.reading} for each in said.offers]
    # "may place" is English too, but whoever writes the language means just what they wrote.
    if exact := read.accepted:
        offers = [{"rule": words, "reading": read.reading}]
    # A syntax error helps only someone who was trying to write the language.
    faulty = words and not offers and (read.reason != "syntax" or looks_like_code(words))
    verdict = ruling(table, read)
    return verdict | {
        "offers": offers,
        "exact": exact,
        "example": example or "",
        "unknown": () if offers or faulty else said.unknown,
        "note": "" if exact or faulty else said.note,
        "refusal": verdict if faulty else None,
        "phrases": () if exact or (faulty and said.begun) else said.phrases,
        "begun": said.begun,
    }


def _fault(fault: Diagnostic) -> Json:
    """The line at fault in three parts, so that the page can mark the middle one and still wrap."""
    return {"parts": fault.span and around(fault.span), "hint": fault.hint}
