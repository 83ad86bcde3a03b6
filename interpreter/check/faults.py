"""What `check` finds, and the faults that reading a file is enough to show."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from attrs import field, frozen

from ruleboard.dsl.core.example import Example
from ruleboard.dsl.core.game import Game, Option
from ruleboard.dsl.errors import Diagnostic, GameFileError, OptionError, Span
from ruleboard.dsl.lower import lower, lower_example
from ruleboard.dsl.rulebook import Rulebook
from ruleboard.dsl.spelling import normal
from ruleboard.interpreter import engine
from ruleboard.interpreter.check.suspects import suspects

Options = Mapping[str, str | int]

_EVERY_VALUE = 6
"""Of a longer range of numbers, only the ends are tried."""


@frozen
class Fault:
    diagnostic: Diagnostic
    options: Options = field(factory=dict)
    """The options that had to be changed to show it."""
    rules: tuple[str, ...] = ()
    """The rule at fault, and then the others involved."""
    core: Game | None = None
    state: engine.State | None = None
    move: str | None = None
    points: tuple[str, ...] = ()
    moves: tuple[str, ...] | None = None
    """The moves from the start, when it came up in play."""


@frozen
class Doubt:
    """Something that was not settled."""

    reason: str
    rules: tuple[str, ...] = ()
    span: Span | None = None


@frozen
class Version:
    """The game with at most one option changed."""

    options: Options
    game: engine.Game


def other_values(option: Option) -> list[str | int]:
    values = option.allowed
    if isinstance(values, range) and len(values) > _EVERY_VALUE:
        values = (values[0], values[-1])
    return [value for value in values if value != option.value]


class Survey:
    """Reads a game under each value of each option that is not `fixed`, and runs its examples."""

    def __init__(self, book: Rulebook, fixed: Options | None = None) -> None:
        self.book, self.fixed = book, fixed or {}
        self.versions: list[Version] = []
        self.examples: list[Example] = []
        self._found = {warning: Fault(warning) for warning in book.warnings}

    @property
    def faults(self) -> list[Fault]:
        return list(self._found.values())

    @property
    def varied(self) -> list[Option]:
        """The options that are not held fixed."""
        fixed = {normal(name.replace("-", "_")) for name in self.fixed}
        return [option for option in self.versions[0].game.core.options if option.name not in fixed]

    def steps(self) -> Iterator[None]:
        """Does the work a step at a time, so that the caller can stop, or see to other things.

        The first step finds the errors in the text, and plays nothing.
        """
        yield from self._read({})
        yield
        if not self.versions:
            return
        self._note(suspects(self.book, self.versions[0].game.core), {})
        for example in self.book.examples:
            try:
                self._run(lower_example(self.book, example))
            except GameFileError as error:
                self._note(error.diagnostics, {})
            yield
        for option in self.varied:
            for value in other_values(option):
                yield from self._read({option.name: value})
                yield

    def _read(self, changed: Options) -> Iterator[None]:
        try:
            game = engine.Game(lower(self.book, {**self.fixed, **changed}), self.book)
            yield
            game.start()
        except OptionError:
            raise
        except GameFileError as error:
            self._note(error.diagnostics, changed)
        except engine.RuleError as error:
            self._note([error.diagnostic], changed)
        else:
            self.versions.append(Version(changed, game))

    def _run(self, example: Example) -> None:
        self.examples.append(example)
        if failure := engine.run_example(example).failure:
            message = f"this example expects {failure.expected}, but {failure.found}"
            self._note([Diagnostic(message, failure.span, "mend it or the rules", "example")], {})

    def _note(self, diagnostics: Iterable[Diagnostic], options: Options) -> None:
        for diagnostic in diagnostics:
            self._found.setdefault(diagnostic, Fault(diagnostic, options))
