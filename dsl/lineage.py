"""A variant beside its parents: written out as one file, and as a list of what it changed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import PurePath
from textwrap import indent

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import GameFileError, Source, Span
from ruleboard.dsl.format import INDENT, formatted
from ruleboard.dsl.lower import lower
from ruleboard.dsl.merge import key_of
from ruleboard.dsl.parse.tokens import TAB_WIDTH
from ruleboard.dsl.rulebook import Rulebook

_PREFIX = re.compile(r"replace\b\s*", re.IGNORECASE)


@frozen
class Difference:
    """With no `before` it is an addition, and with no `after` something dropped."""

    before: s.Declaration | None
    after: s.Declaration | None


def changes(book: Rulebook) -> list[Difference]:
    """What a variant does to its parent, leaving out its title and credits."""

    def by_key(one: Rulebook | None) -> dict[object, s.Declaration]:
        found = one.declarations if one else ()
        return {
            s.Board if isinstance(node, s.Board) else key_of(node) or node: node
            for node in found
            if not isinstance(node, (s.Header, s.Note))
        }

    old, new = by_key(book.parent), by_key(book)
    pairs = [(old.get(key), new.get(key)) for key in old | new]
    return [Difference(before, after) for before, after in pairs if before is not after]


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def written(node: s.Node) -> str:
    """A node's own text, at the margin, and as it would stand in a game that has no parent."""
    span = node.span
    line = span.source.line(span.line).expandtabs(TAB_WIDTH)
    margin = re.compile(rf"^ {{0,{len(line) - len(line.lstrip())}}}")
    first, *rest = span.text.rstrip().split("\n")
    if getattr(node, "replaces", False):
        first = _PREFIX.sub("rule " * isinstance(node, s.Rule), first, count=1)
    if isinstance(node, s.Rule) and node.name and node.name.span == span:
        first = f"rule {node.name.key}: {first}"
    return "\n".join([first, *(margin.sub("", _untabbed(line)) for line in rest)])


def _untabbed(line: str) -> str:
    words = line.lstrip()
    return line[: len(line) - len(words)].expandtabs(TAB_WIDTH) + words


def flattened(book: Rulebook) -> str:
    """The game with no `extends`: everything in running order, under the file that it is from."""
    headers = [node for node in book.declarations if isinstance(node, s.Header)]
    notes = [node for node in book.declarations if isinstance(node, s.Note)]
    lines = [f"game {quoted(header.title)}" for header in headers]
    lines += [written(note) for note in sorted(notes, key=lambda note: note.word)]
    rest = [node for node in book.declarations if not isinstance(node, (s.Header, s.Note))]
    for source, nodes in groupby(rest, lambda node: node.span.source):
        lines.append("")
        if source in book.libraries:
            names = ", ".join(node.name.key for node in nodes)  # type: ignore[attr-defined]
            lines.append(f"use {_library(book, source)}: {names}")
            continue
        if book.parent:
            lines.append(f"# From {' '.join(PurePath(source.name).name.split())}")
        for node in nodes:
            if text := _declared(book, node):
                lines += [quoted(node.description), text] if node.description else [text]
    lines += ["", *_sayings(book)]
    for example in book.examples:
        lines += ["", written(example)]
    return formatted("\n".join(lines), book.name)


def _sayings(book: Rulebook) -> Iterator[str]:
    """Its own `say` lines, after as much of each of its parents' as still applies."""
    in_force: dict[Span, set[str]] = {}
    with suppress(GameFileError):
        for (_, subject, _), words in lower(book).sayings.items() if book.parent else ():
            in_force.setdefault(words.span, set()).add(subject or "turn")
    for node in (node for parent in book.ancestry[:0:-1] for node in parent.sayings):
        *when, first = node.opening
        named = [name.key for name in (first, *node.others)]
        if kept := [name for name in named if name in in_force.get(node.span, ())]:
            head = " ".join(["say", *(word.key for word in when), " or ".join(kept)])
            yield f"{head}:{written(node).partition(':')[2]}"
    yield from map(written, book.sayings)


def _library(book: Rulebook, source: Source) -> str:
    paths = (path for path, text in book.files.items() if text == source.text)
    return next(map(quoted, paths), PurePath(source.name).stem)


def _declared(book: Rulebook, node: s.Declaration) -> str:
    if isinstance(node, s.Overlap):
        kept = [name.key for name in node.names if name.key in book.rules]
        return f"overlap {', '.join(kept)}" if len(kept) > 1 or len(node.names) == len(kept) else ""
    if isinstance(node, s.Setup) and any(map(_runs_setup, node.body)):
        body = "\n".join(map(written, _setup_steps(book)))
        return f"setup:\n{indent(body, INDENT)}" if body else ""
    return written(node)


def _runs_setup(node: s.Statement) -> bool:
    return isinstance(node, s.Do) and node.call.name.key == "setup"


def _setup_steps(book: Rulebook | None) -> Iterator[s.Statement]:
    """The steps of a game's setup, with those of the parent's in place of the word `setup`."""
    while book and book.parent and not any(_owns_setup(book)):
        book = book.parent
    for setup in _owns_setup(book) if book else ():
        for node in setup.body:
            yield from _setup_steps(book and book.parent) if _runs_setup(node) else [node]


def _owns_setup(book: Rulebook) -> list[s.Setup]:
    return [d for d in book.declarations if isinstance(d, s.Setup) and d.span.source == book.source]
