"""A statement in English, kept in parts so that it can be denied, demanded or given a new subject.

That is what turns "for every disk, that disk is red" into "every disk is red".
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from attrs import evolve, frozen

from ruleboard.dsl.english.words import YOU, clipped, listed, third_person

_PAST = {"have": "had", "hold": "held", "go": "went", "stand": "stood", "belong": "belonged"}
_NO_ONE_THING = ("there", "some ", "no ", "every ", "at least ", "at most ", "exactly ")
_OPEN_ENDED = (" where ", " for which ", "for every ")
"""Words after which a following "and" or "or" would seem to belong to the inner statement."""


@frozen
class Saying:
    subject: str = ""
    verb: str = ""
    """In its plain form. With no verb, `subject` is the whole statement, in an author's words."""
    rest: str = ""
    deny: bool = False
    several: bool = False
    lead: str = ""
    """What comes first, such as `for every disk, `."""
    past: bool = False
    word: str = ""
    """`and` or `or`, when it is made of `parts`."""
    parts: tuple[Saying, ...] = ()

    def said(self, must: bool = False, depth: int = 0) -> str:
        """`depth` is how many other statements it stands inside."""
        if not self.parts:
            if not self.verb:
                return self.lead + "it must be true that " * must + self.subject
            return clipped(f"{self.lead}{self.subject} {self.predicate(must)}")
        subject = self.parts[0].subject
        # "Some disk is red and some disk is green" need not be about one disk.
        about = all(part.is_about(subject) for part in self.parts)
        shared = about and not subject.startswith(_NO_ONE_THING)
        if shared and not any(part.parts or _open_ended(part.rest) for part in self.parts):
            return clipped(f"{self.lead}{subject} {self.predicate(must, depth)}")
        depth += bool(self.lead)
        said = [part.said(must, depth + 1) for part in self.parts]
        said[:-1] = [f"({words})" if _open_ended(words) else words for words in said[:-1]]
        return self.lead + self._joined(said, depth)

    def predicate(self, must: bool = False, depth: int = 0) -> str:
        """All but the subject."""
        if self.parts:
            return self._predicates(must, depth)
        words = f"{self._verb(must)} {self.rest}".strip()
        return words.removeprefix("is a point that ") if self.subject != "there" else words

    def after_where(self) -> str:
        """Whatever follows such a clause is kept apart from it, so a plain "and" is clear."""
        return self.said(depth=self.word == "or")

    def is_about(self, subject: str) -> bool:
        """Whether every part of it has this subject."""
        if self.parts:
            return not self.lead and all(part.is_about(subject) for part in self.parts)
        return bool(self.verb) and not self.lead and self.subject == subject

    def changed(self, *, subject: str = "", several: bool = False, past: bool = False) -> Saying:
        return evolve(
            self,
            subject=subject or self.subject,
            several=several or self.several,
            past=past or self.past,
            parts=tuple(p.changed(subject=subject, several=several, past=past) for p in self.parts),
        )

    def _predicates(self, must: bool, depth: int) -> str:
        said = []
        for _, group in groupby(self.parts, lambda p: id(p) if p.parts else (p.verb, p.deny)):
            first, *others = group
            rests = [part.rest for part in (first, *others)]
            if not others or any(map(_open_ended, rests)) or (first.deny and self.word == "or"):
                said += [part.predicate(must, depth + 1) for part in (first, *others)]
            else:
                # "Not A and not B" is "not A or B" in English.
                rest = listed(rests, "or" if first.deny else self.word)
                said.append(evolve(first, rest=rest).predicate(must))
        said[:-1] = [f"({words})" if _open_ended(words) else words for words in said[:-1]]
        return said[0] if len(said) == 1 else self._joined(said, depth)

    def _joined(self, said: Sequence[str], depth: int) -> str:
        if depth > 1 or (depth and len(said) > 2 and self.word == "and"):
            return clipped(f"({f' {self.word} '.join(said)})")
        if depth:
            first = "both" if self.word == "and" else "either"
            return clipped(f"{first} {f' {self.word} '.join(said)}")
        plain = not any(" and " in words or " or " in words or "," in words for words in said)
        if plain and (len(said) == 2 or self.word == "and"):
            return listed(said, self.word)
        return clipped(f", {self.word} ".join(said))

    def _verb(self, must: bool) -> str:
        verb, not_ = self.verb, " not" * self.deny
        several = self.several or self.subject == YOU
        if must:
            modal = "may" if self.subject.startswith("no ") else "must"
            return f"{modal}{not_} {'be able to' if verb == 'can' else verb}"
        if verb == "be":
            forms = ("was", "were") if self.past else ("is", "are")
            return forms[several] + not_
        if verb == "can":
            return f"could{not_}" if self.past else "cannot" if self.deny else "can"
        if self.deny:
            return f"{'did' if self.past else 'do' if several else 'does'} not {verb}"
        if self.past:
            return _PAST.get(verb, f"did {verb}")
        return verb if several else third_person(verb)


def joined(word: str, parts: Sequence[Saying]) -> Saying:
    flat = [p for part in parts for p in (part.parts if _merges(part, word) else (part,))]
    return flat[0] if len(flat) == 1 else Saying(word=word, parts=tuple(flat))


def _merges(part: Saying, word: str) -> bool:
    return part.word == word and not part.lead


def _open_ended(words: str) -> bool:
    return any(mark in words for mark in _OPEN_ENDED)
