"""A declaration in words: the author's where there are some, or else the read-back."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english import read_back
from ruleboard.dsl.english.calls import has_template
from ruleboard.dsl.lower import resolve
from ruleboard.dsl.prose import capital, indefinite, singular, spaced
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.interpreter.booklet.document import Paragraph
from ruleboard.interpreter.engine.naming import plain

_SLOT = re.compile(r"(\ban? )?\{(\w+)\}")


def sentence(words: str) -> str:
    words = capital(words.strip())
    return words if not words or words.endswith((".", "!", "?", ":")) else f"{words}."


def title(name: str) -> str:
    """`Move up` for `move_up`, and `Horse 1` for `horse1`."""
    return capital(label(name))


def label(name: str) -> str:
    """A name as words. A short one such as `e5` names a point, and stays whole."""
    return plain(name.replace(":", " "))


def told(book: Rulebook, node: s.Declaration, lead: str = "") -> Paragraph:
    if node.description:
        return Paragraph(sentence(_general(node.description)), lead)
    return exactly(book, node, lead)


def exactly(book: Rulebook, node: s.Declaration, lead: str = "") -> Paragraph:
    """The read-back, with its outline as lists within lists."""
    first, *lines = read_back(book, node).split("\n")
    return Paragraph(first, lead, _outline(lines))


def _outline(lines: list[str]) -> tuple[Paragraph, ...]:
    starts = [at for at, line in enumerate(lines) if not line.startswith(" ")]
    found = []
    for at, end in pairwise([*starts, len(lines)]):
        under = _outline([line[2:] for line in lines[at + 1 : end]])
        found.append(Paragraph(lines[at].removeprefix("- "), points=under))
    return tuple(found)


def _general(template: str) -> str:
    """`the odds on a horse` for `the odds on {horse}`."""

    def any_one(slot: re.Match[str]) -> str:
        noun = spaced(slot[2])
        return f"some {noun}" if singular(noun) != noun and not slot[1] else indefinite(noun)

    return _SLOT.sub(any_one, template)


def term(node: s.Named) -> tuple[str, str | None]:
    """What a definition or a piece of data is called, and how its author explains it.

    A phrase that ends in a bare `;` needs no explaining, and gives an empty explanation.
    """
    if not has_template(node):
        return title(node.name.key), sentence(node.description) or None
    phrase, mark, rest = _general(node.description).partition(";")
    return capital(phrase.strip()), sentence(rest) if mark else None


def as_a_rule(node: s.Named) -> Paragraph:
    """An explained definition that has to stand among rules, which have no leads."""
    if not has_template(node):
        return Paragraph(sentence(node.description))
    phrase, _, rest = (part.strip() for part in _general(node.description).partition(";"))
    # "Kill a piece; killing a king wins" needs only its second half.
    restates = rest.startswith(f"{phrase.partition(' ')[0].removesuffix('e')}ing ")
    return Paragraph(sentence(rest if restates else f"{phrase}: {rest}"))


def needed(book: Rulebook, roots: Iterable[s.Declaration]) -> Iterator[s.Named]:
    """The game's own definitions and tables that a reader of these declarations has to know.

    What an explained definition uses is no concern of theirs.
    """
    names, waiting, seen = resolve(book), list(roots), set[s.Named]()
    while waiting:
        for name in s.walk(waiting.pop()):
            found = names.declared.get(name.key) if isinstance(name, s.Name) else None
            if isinstance(found, s.Def | s.DataTable) and found not in seen:
                seen.add(found)
                if term(found)[1] is None and not is_standard(found):
                    waiting.append(found)
    return (node for node in book.declarations if isinstance(node, s.Named) and node in seen)


def is_standard(node: s.Declaration) -> bool:
    """The phrases of the bundled libraries are everyday words."""
    return node.span.source.name.startswith("lib/")
