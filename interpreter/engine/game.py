"""A game, ready to play."""

from __future__ import annotations

import os
import pickle
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from ruleboard.dsl import limits
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.fingerprint import fingerprint
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook, open_rulebook, read_rulebook
from ruleboard.interpreter.engine.closures.compiler import Unit
from ruleboard.interpreter.engine.flow import Flow
from ruleboard.interpreter.engine.frame import Cause, OnDemand
from ruleboard.interpreter.engine.marker import Marker
from ruleboard.interpreter.engine.parts import Piece, piece_of
from ruleboard.interpreter.engine.shorthand import Shorthand
from ruleboard.interpreter.engine.sights import Watcher
from ruleboard.interpreter.engine.snapshot import Snapshot, node_of
from ruleboard.interpreter.engine.state import State
from ruleboard.interpreter.engine.wording import Wording

Options = Mapping[str, str | int | bool]


class Game:
    """The fixed part of a game: its rules, with the options set. `load` and `loads` make one."""

    def __init__(
        self,
        core: g.Game,
        rulebook: Rulebook | None = None,
        position: str | None = None,
        *,
        planned: bool = True,
    ) -> None:
        self.core, self.rulebook, self.position = core, rulebook, position
        self._flow = Flow(core, Wording(rulebook), planned=planned)
        self._pieces = OnDemand[int, Piece](partial(piece_of, core))
        self._watchers = OnDemand[int, Watcher](partial(Watcher, self._flow))
        self._expressions: dict[tuple[int, tuple[int, ...]], tuple[x.Expr, Unit]] = {}

    @property
    def title(self) -> str:
        return self.core.title

    @property
    def players(self) -> tuple[str, ...]:
        return self.core.players.labels

    @property
    def options(self) -> dict[str, str | int]:
        """The value of every option."""
        return {option.name: option.value for option in self.core.options}

    def sentence(self, rule: str) -> str:
        """Internal: the rule of this name in a player's words."""
        found = next(each for each in self.core.rules if each.name == rule)
        return self.sentence_of(Cause.of(found))

    def sentence_of(self, cause: Cause) -> str:
        """Internal: a rule or an action in a player's words."""
        return self._flow.words.sentence(cause) or cause.name or ""

    def cited(self, cause: Cause, *, whole: bool = False) -> str:
        """Internal: a rule as a message cites it, by default in its first sentence alone."""
        return self._flow.words.cited(cause, whole=whole)

    def start(self) -> State:
        """The state at the first decision."""
        return self._start

    def marked(self) -> tuple[Game, Marker]:
        """Internal: the same game, with code that tells a marker which rule it is working on."""
        game, marker = Game(self.core, self.rulebook, self.position), Marker(self.core)
        game._flow.referee.marker = marker
        return game, marker

    def restore(self, snapshot: Snapshot) -> State:
        """Internal: the state that a snapshot describes, with no history. No rule runs."""
        return State(self, node_of(self._flow, snapshot))

    @cached_property
    def _start(self) -> State:
        return State(self, self._flow.start())

    @cached_property
    def _shorthand(self) -> Shorthand:
        return Shorthand(self._flow)

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(self.core)

    def _plays_like(self, other: Game) -> bool:
        return self.core is other.core or self._fingerprint == other._fingerprint

    @limits.deep_trees
    def __reduce__(self) -> tuple[Any, ...]:
        """The rules are pickled here, since the caller may not have the stack for them."""
        parts = pickle.dumps((self.core, self.rulebook, self.position))
        return _unpickled, (parts, self._flow.referee.planned)

    def __deepcopy__(self, memo: object) -> Game:
        return self

    def __repr__(self) -> str:
        return f"<Game {self.title!r}>"


def _unpickled(parts: bytes, planned: bool) -> Game:
    core, rulebook, position = pickle.loads(parts)
    return Game(core, rulebook, position, planned=planned)


def load(
    game: str | os.PathLike[str], options: Options | None = None, position: str | None = None
) -> Game:
    """Loads a bundled game by name, or a `.game` file by path.

    `position` is the text of a `setup` block, which replaces the game's own.
    """
    rulebook = open_rulebook(game)
    return Game(lower(rulebook, options or {}, position), rulebook, position)


def loads(
    text: str,
    options: Options | None = None,
    position: str | None = None,
    *,
    name: str = "<text>",
    files: Mapping[str, str] | None = None,
) -> Game:
    """Loads a game from text. Its `extends` and `use` reach only `files` and the bundled games."""
    rulebook = read_rulebook(text, name, files)
    return Game(lower(rulebook, options or {}, position), rulebook, position)
