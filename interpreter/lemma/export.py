"""The invented rules as an ordinary `.game` file, which needs no other file of the players'."""

from __future__ import annotations

from collections.abc import Iterator
from textwrap import indent

from ruleboard.dsl import syntax as s
from ruleboard.dsl.files import libraries
from ruleboard.dsl.lineage import quoted, written
from ruleboard.dsl.merge import key_of
from ruleboard.dsl.prose import listing
from ruleboard.interpreter.engine import position_text
from ruleboard.interpreter.lemma.book import STANDARD, Book, standard, unused
from ruleboard.interpreter.lemma.standing import Standing
from ruleboard.interpreter.lemma.validation import form


def export(standing: Standing) -> str:
    book = standing.book
    seats = [
        f"{n} ({seat})" for n, seat in zip(standing.players, book.kit.players.labels, strict=True)
    ]
    lines = [
        f"game {_quoted(f'{book.kit.title} by {listing(standing.players)}')} extends {STANDARD}",
        f"about {_quoted(f'The rules invented at a Lemma table by {listing(seats)}.')}",
        f"set players = {len(seats)}",
        *_equipment(book),
        "",
        "setup:",
        indent(position_text(standing.before_turn_rules()).rstrip(), "    "),
        *_decision(standing),
    ]
    definitions = [written(node) for node in book.added if not isinstance(node, s.Rule)]
    lines += ["", *definitions] if definitions else []
    lines.append("")
    for rule in standing.rules:
        if rule.house:
            lines.append(f"# House rule {rule.number}, by {rule.author}, unchecked: {rule.text}")
        for node in book.rules:
            if node.name and book.numbers[node.name.key] == rule.number:
                said = rule.reading if node.name.key == rule.name else "Placing is allowed."
                lines.append(_quoted(node.description or f"{said} (By {rule.author}.)"))
                lines.append(f"rule {node.name.key}: {form(book.rewritten.get(node, node))}")
    if not any(node.form == "when stuck" and not node.condition for node in book.rules):
        lines.append(_quoted("A player who cannot move loses."))
        lines.append(f"rule {unused('blocked', book.numbers)}: lose when stuck")
    return "\n".join(lines) + "\n"


def _decision(standing: Standing) -> Iterator[str]:
    """A game that was won or drawn is over in the export too. One that adjourned can go on."""
    ending, seats = standing.ending, standing.book.kit.players.labels
    if ending is None or not (standing.state.outcome or len(standing.playing) == 1):
        return
    won = [seats[standing.players.index(name)] for name in ending.winners]
    drawn = standing.state.outcome and not standing.state.outcome.winners
    yield f"    # The game ended here: {ending.reason}. Replace this setup to play it afresh."
    yield (
        "    draw"
        if drawn
        else f"    {won[0] if len(won) == 1 else '{' + ', '.join(won) + '}'} wins"
    )


def _quoted(text: str) -> str:
    return quoted(" ".join(text.split()))


def _equipment(book: Book) -> Iterator[str]:
    """How the table's equipment differs from the standard."""
    usual = {node.span: key_of(node) for node in standard().declarations}
    bundled = {f"lib/{path.name}": name for name, path in libraries().items()}
    nodes = list(book.equipment.declarations)
    keys = {key_of(node) for node in nodes}
    for source, helpers in book.equipment.libraries.items():
        if source.name not in bundled:
            nodes += [node for node in helpers.values() if key_of(node) not in keys]
    for node in nodes:
        own = isinstance(node, s.Header | s.Note | s.Setup | s.Rule)
        seating = isinstance(node, s.Setting) and node.name.key == "players"
        if own or seating or node.span in usual:
            continue
        key = key_of(node)
        if key and (library := bundled.get(node.span.source.name)):
            yield f"use {library}: {key[1]}"
            continue
        if node.description:
            yield _quoted(node.description)
        replaces = key in usual.values() and isinstance(node, s.Named | s.Kinds)
        yield "replace " * replaces + written(node)
