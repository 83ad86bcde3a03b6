"""A room is one link's worth of the page: it presents a game, a Lemma table or a draft as JSON."""

from __future__ import annotations

import contextlib
import os
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, ClassVar, TypeVar

from ruleboard.interpreter.hosting.game import GUEST
from ruleboard.interpreter.hosting.hosted import PERSON
from ruleboard.interpreter.hosting.saving import file_stem
from ruleboard.interpreter.web.messages import Asked, Json, RequestError
from ruleboard.interpreter.web.shelf import Shelf
from ruleboard.interpreter.web.store import HOST

_T = TypeVar("_T")


class Room(ABC):
    """The page may call the methods that `changes` and `questions` name, and no other.

    Each takes the request and who made it: a guest's seat, or `HOST`. A change that fails leaves
    the room as it was, and a question gives its answer.
    """

    kind: ClassVar[str]
    changes: ClassVar[tuple[str, ...]]
    questions: ClassVar[tuple[str, ...]]
    interrupting: ClassVar[tuple[str, ...]] = ("undo",)
    """Changes that still hold if only the computer has moved since the page last looked."""
    seats: Mapping[str, str] = {}
    """Who sits in each seat: `PERSON`, `GUEST` or a computer player."""

    @classmethod
    @abstractmethod
    def open(cls, shelf: Shelf, asked: Asked) -> Room: ...

    @classmethod
    @abstractmethod
    def restore(cls, shelf: Shelf, saved: Json) -> Room: ...

    @abstractmethod
    def saved(self) -> Json: ...

    @abstractmethod
    def view(self, asked: Asked, who: str) -> Json: ...

    @property
    def over(self) -> bool:
        return False

    @property
    def summary(self) -> Json:
        """The `status` and `detail` for the list of tables, which every seat may read."""
        return {}

    def do(self, verb: str, asked: Asked, who: str) -> Any:
        return getattr(self, verb)(asked, who)

    def still_holds(self, verb: str, asked: Asked) -> bool:
        """Whether a change is sound even if the page has missed a later version of the room."""
        return False

    def refresh(self) -> bool:
        """Catches up with the given files, and says whether that changed anything."""
        return False

    def _held(self, who: str) -> list[str]:
        """The seats of the people at the device that is asking."""
        return [s for s, sitter in self.seats.items() if sitter == PERSON] if who == HOST else [who]


def sitters_among(strengths: Iterable[str]) -> dict[str, str]:
    """Who can take a seat, and what the page calls them."""
    people = {PERSON: "A person here", GUEST: "A person elsewhere"}
    return people | {strength: f"Computer: {strength}" for strength in strengths}


def check_may_reseat(who: str) -> None:
    if who != HOST:
        raise RequestError("only the one who opened a table can change its seats", 403)


def seated(players: Sequence[str], asked: Asked, sitters: Mapping[str, str]) -> dict[str, str]:
    """The seats that a request asks for, with a person in any that it leaves out."""
    wanted = asked.named("seats")
    for player, sitter in wanted.items():
        if player not in players:
            known = ", ".join(players)
            raise RequestError(f"there is no seat called '{player[:40]}': there are {known}")
        if sitter not in sitters:
            raise RequestError(f"a seat is for one of {', '.join(sitters)}, not '{sitter[:40]}'")
    return {player: wanted.get(player, PERSON) for player in players}


def download(title: str, suffix: str, text: str) -> Json:
    return {"name": file_stem(title) + suffix, "text": text}


def politely(think: Callable[[], _T]) -> _T:
    """Thinks at a low priority, where a thread can have one, so that people's moves come first."""

    def lowered() -> _T:
        if sys.platform == "linux":
            with contextlib.suppress(OSError):
                os.nice(10)
        return think()

    with ThreadPoolExecutor(1) as thread:
        return thread.submit(lowered).result()
