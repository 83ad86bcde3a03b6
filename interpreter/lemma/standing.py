"""How a table stands: what has been said, the rules in force, and the position."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import Literal

import attrs
from attrs import field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import game as g
from ruleboard.dsl.core.types import members
from ruleboard.dsl.english import read_back
from ruleboard.dsl.errors import Diagnostic, GameFileError, Span
from ruleboard.interpreter import Game, MoveError, RecordError, RuleError, State
from ruleboard.interpreter.lemma import validation
from ruleboard.interpreter.lemma.book import Book, Definition
from ruleboard.interpreter.lemma.verdicts import Refusal

Kind = Literal["rule", "house rule", "definition", "challenged", "out", "adjourned"]
EQUIPMENT = "the equipment"


@frozen
class Happening:
    """One thing that happened. A turn that was challenged stays on record, but has no force."""

    kind: Kind
    author: str
    text: str = ""
    moves: tuple[str, ...] = ()
    vote: str = ""
    """The verdict that the table overruled. A challenged turn keeps it, or `house`, for undo."""
    dormant: tuple[int, ...] = ()
    span: Span | None = field(default=None, eq=False)
    """Where it stands in a log."""


@frozen
class Rule:
    """A rule at the table."""

    number: int
    name: str
    text: str
    author: str
    reading: str
    example: str = ""
    dormant: bool = False
    vote: str = ""
    """The verdict that the table overruled, if any; `house` for a house rule."""

    @property
    def house(self) -> bool:
        return self.vote == "house"


@frozen
class Ending:
    winners: tuple[str, ...]
    reason: str


@frozen
class _Step:
    entry: Happening
    rules: int
    """How many of the core's rules were in force for it."""


@frozen(slots=False, eq=False)
class Standing:
    players: tuple[str, ...]
    book: Book
    state: State
    steps: tuple[_Step, ...] = ()

    @classmethod
    def rebuilt(cls, players: Sequence[str], book: Book, entries: Sequence[Happening]) -> Standing:
        """The table after these entries, which are taken on trust. Raises `RecordError`."""
        steps = []
        for entry in entries:
            book = _with_entry(book, entry)
            steps.append(_Step(entry, len(book.rules)))
        try:
            game = Game(book.core, book.rulebook)
        except GameFileError as error:
            named = {f"rule {n}": e.span for n, e in _numbered(book, entries)}
            span = error.diagnostics[0].span
            place = named.get(span.source.name) if span else None
            head = Diagnostic("the rules in this log cannot be loaded", place, code="record")
            raise RecordError([head, *error.diagnostics]) from None
        return cls(tuple(players), book, _replayed(game, book, players, steps), tuple(steps))

    @property
    def entries(self) -> tuple[Happening, ...]:
        return tuple(step.entry for step in self.steps)

    @property
    def playing(self) -> tuple[str, ...]:
        return tuple(self.players[seat] for seat in seats_in(self.state))

    @property
    def mover(self) -> str | None:
        return None if self.ending else _mover(self.state, self.players)

    @cached_property
    def ending(self) -> Ending | None:
        outcome, playing = self.state.outcome, self.playing
        if outcome:
            number = self.book.numbers.get(outcome.rule or "")
            cause = f"rule {number}" if number else f"'{outcome.rule}'"
            seats = self.state.game.players
            if winners := tuple(self.players[seats.index(seat)] for seat in outcome.winners):
                return Ending(winners, f"{cause} has decided the game")
            return Ending(playing, f"{cause} has adjourned the game")
        if len(playing) == 1:
            return Ending(playing, "everyone else is out")
        if self.steps and self.steps[-1].entry.kind == "adjourned":
            return Ending(playing, "the table has adjourned")
        return None

    @cached_property
    def rules(self) -> tuple[Rule, ...]:
        said = dict(_numbered(self.book, self.entries))
        dormant = {number for entry in said.values() for number in entry.dormant}
        rules = []
        for number in range(1, self.book.count + 1):
            node = self.book.rule(number)
            entry = said.get(number) or Happening(
                "rule", EQUIPMENT, validation.form(node) if node else ""
            )
            name, example = node.name.key if node and node.name else "", ", ".join(entry.moves)
            words = reading(self.book, node) if node else entry.text
            vote = entry.vote if node else "house"
            asleep = number in dormant
            rules.append(Rule(number, name, entry.text, entry.author, words, example, asleep, vote))
        return tuple(rules)

    @property
    def authors(self) -> dict[int, str]:
        """Who made each of the players' rules, by number."""
        return {number: entry.author for number, entry in _numbered(self.book, self.entries)}

    def under(self, book: Book) -> State:
        """The position under more rules. If they ask about the past, the moves are made again."""
        if book.rulebook is self.book.rulebook:
            return self.state
        game = Game(book.core, book.rulebook)
        if game.core.variables == self.book.core.variables:
            return carried(self.state, game)
        return _replayed(game, book, self.players, self.steps)

    def before_turn_rules(self) -> State:
        """The position as the last turn left it, which is what a game's setup has to say."""
        game = self.state.game
        return _replayed(game, self.book, self.players, self.steps, opened=False)

    def after(
        self, entry: Happening, book: Book | None = None, state: State | None = None
    ) -> Standing:
        book = book or self.book
        state = _without_mover(self.state) if entry.kind == "out" else state or self.state
        return Standing(self.players, book, state, (*self.steps, _Step(entry, len(book.rules))))


def reading(book: Book, node: s.Declaration) -> str:
    """A declaration in English, with the permission that it implies."""
    text = read_back(book.rulebook, node)
    if isinstance(node, s.Rule) and node.name:
        number = book.numbers[node.name.key]
        if sum(other == number for other in book.numbers.values()) > 1:
            text += " Any placing that no rule forbids is allowed."
    return text


def _numbered(book: Book, entries: Sequence[Happening]) -> list[tuple[int, Happening]]:
    said = [entry for entry in entries if entry.kind in ("rule", "house rule")]
    return list(enumerate(said, book.count - len(said) + 1))


def _damaged(entry: Happening, message: str) -> RecordError:
    return RecordError([Diagnostic(message, entry.span, code="record")])


def _with_entry(book: Book, entry: Happening) -> Book:
    if entry.kind == "house rule":
        return book.with_house_rule()
    if entry.kind not in ("rule", "definition"):
        return book
    try:
        nodes = validation.parsed(book, entry.text)
    except Refusal as refusal:
        raise _damaged(entry, f"this cannot be read: {refusal}") from None
    for node in nodes:
        if isinstance(node, s.Rule) and entry.kind == "rule" and len(nodes) == 1:
            if node.name and node.name.key in book.numbers:
                raise _damaged(entry, f"there is already a rule called '{node.name.key}'")
            return book.with_rule(node)
        if isinstance(node, Definition) and entry.kind == "definition" and len(nodes) == 1:
            return book.with_declarations(node)
    raise _damaged(entry, f"this is not one {entry.kind}")


def seats_in(state: State) -> list[int]:
    everyone = state.game.core.variables[g.PLAYING].initial
    return list(members(state.snapshot().variables.get((g.PLAYING, ()), everyone)))


def _mover(state: State, players: Sequence[str]) -> str | None:
    seats = state.game.players
    return players[seats.index(state.mover)] if state.mover in seats else None


def carried(state: State, game: Game) -> State:
    """The same position in another game. A follow-up that has lost its moves is skipped."""
    snapshot = state.snapshot()
    while (state := game.restore(snapshot)) and snapshot.pending and state.stuck:
        snapshot = attrs.evolve(snapshot, pending=snapshot.pending[1:])
    return state


def _without_mover(state: State) -> State:
    """The next player takes over the turn as it stands."""
    snapshot, playing = state.snapshot(), seats_in(state)
    seat = state.game.players.index(str(state.mover))
    heir = playing[(playing.index(seat) + 1) % len(playing)]
    variables = dict(snapshot.variables)
    variables[g.PLAYING, ()] = sum(1 << other for other in playing if other != seat)
    variables[g.SEAT, ()] = heir
    pending = tuple(decision._replace(player=heir) for decision in snapshot.pending)
    snapshot = attrs.evolve(snapshot, variables=variables, pending=pending)
    return carried(state.game.restore(snapshot), state.game)


def _replayed(
    game: Game, book: Book, players: Sequence[str], steps: Sequence[_Step], opened: bool = True
) -> State:
    """Makes every move again, each under the rules of its time. Unless `opened`, the rules that
    open a turn do not run after the last one."""
    turns = [step for step in steps if step.entry.moves and step.entry.kind != "challenged"]

    def then(count: int, last: bool, core: g.Game = game.core) -> Game:
        skipped = (g.Form.BEFORE_TURN, g.Form.STUCK) if last and not opened else ()
        rules = tuple(rule for rule in core.rules[:count] if rule.form not in skipped)
        return Game(attrs.evolve(core, rules=rules))

    own = sum(isinstance(d, s.Rule) for d in book.equipment.declarations)
    state, over = then(own, not turns).start(), False
    for step in steps:
        entry = step.entry
        if over or state.outcome or len(seats_in(state)) < 2:
            raise _damaged(entry, "the game was over before this")
        over = entry.kind == "adjourned"
        plays = entry.kind != "challenged" and entry.moves
        if (plays or entry.kind == "out") and entry.author != (mover := _mover(state, players)):
            raise _damaged(entry, f"this turn belongs to {mover}, not to {entry.author}")
        if entry.kind == "out":
            state = _without_mover(state)
        elif plays:
            # A log from before bans bound the players' own actions keeps its verdicts.
            cores = [game.core, *[book.literal_core] * bool(book.rewritten)]
            games = (then(step.rules, step is turns[-1], core) for core in cores)
            state = _played(state, games, entry)
    return carried(state, game)


def _played(state: State, games: Iterable[Game], entry: Happening) -> State:
    """The position after a turn, in the first of the games that allows it."""
    for game in games:
        try:
            return reduce(State.play, entry.moves, carried(state, game))
        except (MoveError, RuleError) as error:
            fault = error
    raise _damaged(entry, f"its example cannot be played: {fault}")
