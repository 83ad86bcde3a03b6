"""A draft's text, and the other versions of it that wait for the author to choose.

Text comes from the pages that are open and from a followed file, and none of them waits for the
others. So a change is never refused, and whatever it would have overwritten unseen is kept.
"""

from __future__ import annotations

import difflib
import hashlib
from typing import Literal

from attrs import asdict, define, field, frozen

from ruleboard.interpreter.web.messages import Json, RequestError

_MOST_RIVALS = 20
_MOST_WRITERS = 50
_LINES_COMPARED, _LINES_SHOWN = 1500, 200


def mark(text: str) -> str:
    """A short name for exactly this text."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


@frozen
class Rival:
    text: str
    source: Literal["file", "page"]


@define
class Manuscript:
    text: str
    on_disk: str | None = None
    """The file that it follows, as that was last seen."""
    writer: str = ""
    """The page that `text` came from, which may build on it before hearing that it arrived."""
    counts: dict[str, int] = field(factory=dict)
    """The number of each page's latest change, so that one which comes twice is taken once."""
    rivals: list[Rival] = field(factory=list)
    passed_over: Rival | None = None
    """What the last choice went against, in case that was a slip."""

    @classmethod
    def restore(cls, saved: Json) -> Manuscript:
        passed_over = saved.get("passed_over")
        return cls(
            saved["text"],
            saved["on_disk"],
            saved.get("writer", ""),
            saved.get("counts", {}),
            [Rival(**rival) for rival in saved.get("rivals", ())],
            Rival(**passed_over) if passed_over else None,
        )

    def saved(self) -> Json:
        return asdict(self)

    def typed(self, text: str, base: str, writer: str, count: int) -> None:
        """Takes a page's text, which was made from the one whose mark is `base`."""
        if writer and count <= self.counts.get(writer, -1):
            return
        if base != mark(self.text) and not (writer and writer == self.writer):
            if len(self.rivals) >= _MOST_RIVALS:
                raise RequestError("too many versions are waiting: choose among them first", 409)
            self._keep(Rival(self.text, "file" if self.text == self.on_disk else "page"))
        self._become(text, writer)
        if writer:
            others = [pair for pair in self.counts.items() if pair[0] != writer]
            self.counts = dict([*others[-_MOST_WRITERS:], (writer, count)])

    def file_saved(self, text: str) -> None:
        """Takes the file's text, unless that would undo something typed on the page."""
        if text == self.on_disk:
            return
        untouched = self.text == self.on_disk
        # The file's own earlier text was given up by whoever saved over it.
        self.rivals = [r for r in self.rivals if (r.source, r.text) != ("file", self.on_disk)]
        self.on_disk = text
        if untouched:
            self._become(text)
        elif text != self.text:
            self._keep(Rival(text, "file"))

    def choose(self, rival_mark: str, *, take: bool) -> None:
        """Settles one rival. A choice that was already made, here or elsewhere, does nothing."""
        for rival in [r for r in self.rivals if mark(r.text) == rival_mark]:
            self.rivals.remove(rival)
            self.passed_over = Rival(self.text, "page") if take else rival
            if take:
                self._become(rival.text)

    def choose_again(self) -> None:
        if self.passed_over and self.passed_over.text != self.text:
            self._keep(self.passed_over)
        self.passed_over = None

    def view(self) -> Json:
        return {
            "text": self.text,
            "mark": mark(self.text),
            "writer": self.writer,
            "counts": self.counts,
            "rival": self._rival(self.rivals[0]) if self.rivals else None,
            "passed_over": self.passed_over and mark(self.passed_over.text),
        }

    def _rival(self, rival: Rival) -> Json:
        more = {"mark": mark(rival.text), "waiting": len(self.rivals)}
        return asdict(rival) | more | {"differences": _differences(self.text, rival.text)}

    def _keep(self, rival: Rival) -> None:
        if all(rival.text != other.text for other in self.rivals):
            self.rivals.append(rival)

    def _become(self, text: str, writer: str = "") -> None:
        self.text, self.writer = text, writer
        self.rivals = [rival for rival in self.rivals if rival.text != text]


def _differences(here: str, other: str) -> Json:
    """The numbered lines that only one of two texts has, and whether that is all of them."""
    ours, theirs = here.split("\n"), other.split("\n")
    matcher = difflib.SequenceMatcher(None, ours[:_LINES_COMPARED], theirs[:_LINES_COMPARED])
    changes = [code[1:] for code in matcher.get_opcodes() if code[0] != "equal"]
    only_here = [(n + 1, ours[n]) for start, end, _, _ in changes for n in range(start, end)]
    only_there = [(n + 1, theirs[n]) for _, _, start, end in changes for n in range(start, end)]
    compared = max(len(ours), len(theirs)) <= _LINES_COMPARED
    return {
        "here": only_here[:_LINES_SHOWN],
        "there": only_there[:_LINES_SHOWN],
        "whole": compared and max(len(only_here), len(only_there)) <= _LINES_SHOWN,
    }
