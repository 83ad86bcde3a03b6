"""A game's rules for a reader: in English, to print, as one file, or beside its parent's."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from ruleboard.dsl import lineage
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.english import read_back
from ruleboard.dsl.errors import GameFileError
from ruleboard.dsl.merge import key_of
from ruleboard.dsl.prose import counted
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter import Game, RuleError, loads
from ruleboard.interpreter.cli import console
from ruleboard.interpreter.cli.arguments import spell_option

_EQUIPMENT = (
    s.Board,
    s.Region,
    s.Kinds,
    s.Supply,
    s.Stacks,
    s.Enum,
    s.Pile,
    s.Var,
    s.DataTable,
    s.Track,
    s.Shapes,
)
_SECTIONS: dict[str, tuple[str, tuple[type, ...]]] = {
    "equipment": ("Equipment", _EQUIPMENT),
    "setup": ("Setup", (s.Setup,)),
    "actions": ("Moves", (s.Action,)),
    "rules": ("Rules", (s.Rule,)),
    "play": ("Order of play", (s.Play, s.Phase)),
    "definitions": ("Terms", (s.Def,)),
}
"""By JSON key, each section's heading and what goes in it."""


def _entry(book: Rulebook, node: s.Declaration) -> dict[str, Any]:
    name = getattr(node, "name", None)
    return {
        "name": name and name.key,
        "description": node.description,
        "english": read_back(book, node),
        "text": lineage.written(node),
        "file": node.span.source.name,
        "line": node.span.line,
    }


def show_english(game: Game, book: Rulebook, *, as_json: bool) -> None:
    core = game.core
    sections = {
        key: [_entry(book, node) for node in book.declarations if isinstance(node, kinds)]
        for key, (_, kinds) in _SECTIONS.items()
    }
    if as_json:
        options = {
            o.name: {"default": o.default, "values": list(o.allowed), "description": o.description}
            for o in core.options
        }
        head = {"title": core.title, "about": core.about, "by": core.credit}
        console.emit(head | {"players": list(game.players), "options": options} | sections)
        return
    console.say(core.title, "bold")
    players = [read_back(book, node) for node in book.declarations if isinstance(node, s.Players)]
    for words in filter(None, [core.about, core.credit and f"Credit: {core.credit}", *players]):
        console.say_wrapped(words)
    if core.options:
        console.say("\nOptions", "bold")
    for option in core.options:
        console.say(f"  {spell_option(option)} (default {option.default})", "cyan")
        console.say_wrapped(option.description, "      ")
    for key, entries in sections.items():
        if entries:
            console.say(f"\n{_SECTIONS[key][0]}", "bold")
        for entry in entries:
            _say_entry(entry, headed=key in ("actions", "rules"))
        if entries and key == "setup":
            with suppress(RuleError):
                console.say()
                console.draw(game.start())


def _say_entry(entry: dict[str, Any], *, headed: bool) -> None:
    if headed:
        console.say_wrapped(f"{entry['name']}: {entry['description']}".rstrip(), "  ", "cyan")
    console.say_wrapped(entry["english"], "      " if headed else "  ")
    if not headed and entry["description"][:1].isupper():
        console.say_wrapped(entry["description"], "      ", "dim")


def write_booklet(game: Game, path: Path) -> None:
    from ruleboard.interpreter import booklet
    from ruleboard.interpreter.hosting.kinds import FileKind, check_kind, write_output

    check_kind(path, FileKind.PAGE)
    write_output(path, booklet.page(booklet.compose(game)), FileKind.PAGE)
    console.say(f"Wrote {path}. Open it in a browser, and print it on A4 at full size.")


def show_flat(game: Game, book: Rulebook, *, as_json: bool) -> None:
    text, same = lineage.flattened(book), False
    with suppress(GameFileError):
        same = fingerprint(loads(text, files=book.files).core) == fingerprint(game.core)
    if as_json:
        console.emit({"text": text, "loadable": same})
        return
    console.say_file(text)
    if not same:
        console.warn("this shows the running order, but would not load as the same game")


def show_diff(game: Game, book: Rulebook, *, as_json: bool) -> None:
    parent = book.parent
    if parent is None:
        raise console.UsageError(f"{game.title} extends no game, so there is nothing to compare")
    changes = []
    for change in lineage.changes(book):
        node = change.after or change.before
        assert node is not None
        key = key_of(node)
        changes.append({
            "change": "added" if not change.before else "replaced" if change.after else "dropped",
            "what": "table" if isinstance(node, s.DataTable) else type(node).__name__.lower(),
            "name": key[1] if key and key[0] != "line" else None,
            "before": change.before and _entry(parent, change.before),
            "after": change.after and _entry(book, change.after),
        })  # fmt: skip
    if as_json:
        console.emit({"title": game.title, "parent": parent.name, "changes": changes})
        return
    console.say(f"{game.title} makes {counted(len(changes), 'change')} to {parent.name}")
    for entry in changes:
        _say_change(entry)


def _say_change(change: dict[str, Any]) -> None:
    heading = f"{change['change'].capitalize()} {change['what']} {change['name'] or ''}"
    console.say(f"\n{heading.rstrip()}", "bold")
    for side, sign, style in (("before", "-", "red"), ("after", "+", "green")):
        for line in change[side]["text"].split("\n") if change[side] else ():
            console.say(f"{sign} {line}", style)
    console.say_wrapped((change["after"] or change["before"])["english"], "  ", "dim")
