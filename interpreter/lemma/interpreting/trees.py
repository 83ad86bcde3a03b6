"""Looks into the meanings that the grammar builds."""

from __future__ import annotations

from collections.abc import Iterator

from ruleboard.interpreter.lemma.interpreting.grammar import Tree, joined

_DISKS = {
    "disk",
    "colour",
    "state",
    "owned",
    "stack",
    "last",
    "it",
    "alike",
    "unlike",
    "role",
    "fellow",
    "kin",
}


def features(description: Tree) -> tuple[Tree, ...]:
    return tuple(description[1:]) if description[0] == "all" else (description,)


def tagged(description: Tree, *tags: str) -> list[Tree]:
    return [found for found in features(description) if found[0] in tags]


def without(description: Tree, *tags: str) -> Tree:
    return joined("all", [found for found in features(description) if found[0] not in tags])


def within(tree: Tree) -> Iterator[Tree]:
    if isinstance(tree, tuple) and tree:
        yield tree
        for part in tree:
            yield from within(part)


def replaced(tree: Tree, old: Tree, new: Tree) -> Tree:
    if tree == old:
        return new
    return tuple(replaced(part, old, new) for part in tree) if isinstance(tree, tuple) else tree


def speaks_of(tree: Tree, *tags: str) -> bool:
    return any(part[0] in tags for part in within(tree))


def is_disk(noun: Tree) -> bool:
    """Whether a noun phrase is about disks rather than places."""
    found = features(noun[2])
    if any(part[0] == "spot" for part in found):
        return False
    inner = (p for f in found if f[0] in ("either", "pair", "non") for p in f[1:])
    return any(f[0] in _DISKS for f in found) or any(is_disk(("np", "a", p)) for p in inner)
