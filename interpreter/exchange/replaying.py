"""Plays a transcript under the rules of its game, and gives it as one of our own records."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from pathlib import PurePath

from attrs import evolve, field, frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core.game import Form
from ruleboard.dsl.errors import Diagnostic, GameFileError, OptionError, RuleboardError
from ruleboard.dsl.lineage import quoted
from ruleboard.dsl.lower import lower
from ruleboard.dsl.rulebook import Rulebook, read_rulebook
from ruleboard.interpreter.engine import (
    Game,
    MoveError,
    Record,
    RecordError,
    RuleError,
    State,
    UnreadableMoveError,
)
from ruleboard.interpreter.engine.sequences import play_next, unwritten
from ruleboard.interpreter.engine.shorthand import PASS
from ruleboard.interpreter.exchange import choosing, fen
from ruleboard.interpreter.exchange.choosing import Candidate
from ruleboard.interpreter.exchange.results import SCORE, concluded
from ruleboard.interpreter.exchange.stones import Coordinates
from ruleboard.interpreter.exchange.transcript import Jotting, Transcript

_TELLING = 8
"""So many legal moves show which game an untagged record is of."""
_GAMES_KEPT = 8
_CONCESSIONS = ("resign", "resigns", "resigned")
_NULL_MOVES = ("--", "z0", "0000", "@@@@", "null")
_Settings = tuple[tuple[str, str], ...]


@frozen
class Importer:
    """What the reader has said of the game. It goes before whatever the tags say."""

    book: Rulebook | None = None
    options: Mapping[str, str] = field(factory=dict)
    position: str | None = None

    def replay(self, transcript: Transcript) -> Record:
        """Any fault in the transcript is a `RecordError`."""
        if transcript.fault:
            raise transcript.fault
        book = self.book
        chosen = choosing.as_game(book, transcript) if book else choosing.named(transcript)
        return _played_out(transcript, chosen or _guessed(transcript, self), self)


def _guessed(transcript: Transcript, told: Importer) -> Candidate:
    """Of the games whose records may go untagged, the one in which most of the opening is legal."""
    candidates = choosing.unnamed(transcript)
    if len(candidates) == 1:
        return candidates[0]
    opening = evolve(transcript, moves=transcript.moves[:_TELLING])
    reached: list[int] = []
    for candidate in candidates:
        run = _Replay(opening, candidate, told)
        try:
            run.record()
        except (RecordError, OptionError):
            reached.append(run.at)
        else:
            return candidate
    if max(reached):
        return candidates[reached.index(max(reached))]
    try:
        _Replay(transcript, candidates[0], told).record()
    except RecordError as error:
        # It may be another game, or the likeliest one with a fault at the very start.
        raise RecordError([*error.diagnostics, *choosing.no_game(transcript).diagnostics]) from None
    return candidates[0]


def _played_out(transcript: Transcript, chosen: Candidate, told: Importer) -> Record:
    """Where players went on past a draw that they had only to claim, that rule is set aside."""
    warnings: list[Diagnostic] = []
    # If a move fails without the rule too, the error to give is that the game was over.
    failed: dict[int, RecordError] = {}
    while True:
        run = _Replay(transcript, chosen, told)
        try:
            record = run.record()
        except RecordError as error:
            first = failed.setdefault(run.at, error)
            if (rule := run.draw_rule()) is None:
                raise first from None
            message = f"play went on past a draw by the rule '{rule}'"
            hint = "it is replayed without that rule"
            warnings.append(
                transcript.warning(message, transcript.moves[run.at], hint, "played-on")
            )
            chosen = chosen._replace(book=_without(chosen.book, rule))
        else:
            return evolve(record, warnings=(*warnings, *record.warnings))


@lru_cache(_GAMES_KEPT)
def _without(book: Rulebook, rule: str) -> Rulebook:
    """A variant like any other, so that a record of it can be saved and opened."""
    parent = book.bundled or PurePath(book.name).name
    files = (
        {} if book.bundled else {**book.files, f"{parent.removesuffix('.game')}.game": book.text}
    )
    title = next((d.title for d in book.declarations if isinstance(d, s.Header)), parent)
    text = f"game {quoted(title)} extends {quoted(parent)}\ndrop {rule}\n"
    return read_rulebook(text, f"without_{rule}.game", files)


@lru_cache(_GAMES_KEPT)
def _game(book: Rulebook, options: _Settings, position: str | None) -> Game:
    return Game(lower(book, dict(options), position), book, position)


class _Replay:
    """One attempt. After a failure, `at` is the move at fault and `state` the one before it."""

    def __init__(self, transcript: Transcript, chosen: Candidate, told: Importer) -> None:
        self._transcript, self._told = transcript, told
        self._book, self._convention = chosen
        # Whether the players have changed seats, and whether B and W stand for each other.
        self._exchanged = self._relabelled = False
        self._warnings: list[Diagnostic] = []
        self.at = 0
        self.state: State | None = None

    def draw_rule(self) -> str | None:
        outcome = self.state.outcome if self.state else None
        if self.state is None or outcome is None or outcome.winners or outcome.losers:
            return None
        rules = (rule for rule in self.state.game.core.rules if rule.form is Form.AFTER_TURN)
        return next((rule.name for rule in rules if rule.name == outcome.rule), None)

    def record(self) -> Record:
        transcript = self._transcript
        self.state = state = self._start()
        words = [move.text for move in transcript.moves]
        while self.at < len(words):
            move = transcript.moves[self.at]
            try:
                if transcript.format == "sgf":
                    state, following = self._property(state, move), self.at + 1
                else:
                    state, following = self._word(state, words)
            except RuleError as error:
                stopped = transcript.error("play cannot go on here", move, code="move")
                raise RecordError([*stopped.diagnostics, error.diagnostic]) from None
            except RuleboardError as error:
                number = state.turn // len(state.game.players) + 1
                number = self.at + 1 if transcript.format == "sgf" else number
                where = f"at move {number}{f' for {state.mover}' * bool(state.mover)}, "
                # A run of moves is one word, and its error has the count.
                where *= len(words) > 1 or len(move.text) < _TELLING
                raise transcript.error(f"{where}{error}", move, code="move") from None
            self.state, self.at = state, following
        state, warnings = concluded(state, transcript)
        return Record(state, self._players(state.game), (*self._warnings, *warnings))

    def _word(self, state: State, words: list[str]) -> tuple[State, int]:
        word, last = words[self.at], self.at == len(words) - 1
        try:
            return play_next(state, words, self.at)
        except MoveError as error:
            if last and word.lower() in _CONCESSIONS and state.mover:
                return state.resign(state.mover), len(words)
            unreadable = isinstance(error, UnreadableMoveError)
            if last and self.at and unreadable and _is_score(state, word):
                return state, len(words)
            if unreadable and word.lower() in _NULL_MOVES:
                message = f"'{word}' is a null move, which skips a turn, and no rule allows that"
                raise UnreadableMoveError(message) from None
            raise

    def _property(self, state: State, move: Jotting) -> State:
        game, value = state.game, move.text.lower()
        if move.side not in ("B", "W"):
            raise RuleboardError(
                "the file changes the board by hand, which no move of the game does"
            )
        if value == "swap-sides":
            # The players change seats, and the board and the turn stay as they are.
            self._exchanged = not self._exchanged
            following = self._transcript.moves[self.at + 1 : self.at + 2]
            self._relabelled ^= any(self._mover(game, one) != state.mover for one in following)
            return state
        player = self._mover(game, move)
        if value in (*_CONCESSIONS, "forfeit"):
            return state if state.outcome else state.resign(player)
        words = Coordinates(game, self._convention).words(value)
        if state.outcome and words == PASS:
            return state  # Some programs mark the end with one pass more.
        if state.outcome and (resumed := _before_passes(state)) is not state:
            # Players who then disagree about the count settle it by playing on.
            message = "play went on after the passes that ended the game"
            hint = "it is replayed without them"
            self._warnings.append(self._transcript.warning(message, move, hint, "played-on"))
            state = resumed
        if state.mover not in (player, None):
            passing = unwritten(state) or next((m for m in state.moves if m.action == PASS), None)
            if passing is None:
                raise RuleboardError(f"the file has a move by {player}, out of turn")
            state = state.play(passing)
        return state.play(words)

    def _mover(self, game: Game, move: Jotting) -> str:
        return game.players[fen.side(game, move.side) ^ self._relabelled]

    def _options(self, tagged: dict[str, Jotting]) -> _Settings:
        options = {name: at.text for name, at in tagged.items()} | dict(self._told.options)
        try:
            game = _game(self._book, tuple(options.items()), None)
        except OptionError as error:
            found = error.diagnostics[0]
            if found.subject not in tagged:
                raise
            name, at = found.subject, tagged[found.subject]
            halves = {o.key: half.key for o, half, _ in self._convention.options.values() if half}
            if name not in halves:
                raise self._transcript.error(found.message, at, found.hint) from None
            # A number that may have a half is a score, which the moves can be replayed without.
            # Some servers give it in hundredths or in quarters.
            hint = f"the game's usual value is used; -{name}=VALUE sets another"
            self._warnings.append(self._transcript.warning(found.message, at, hint, "option"))
            return self._options({k: v for k, v in tagged.items() if k not in (name, halves[name])})
        return tuple((dict.fromkeys(sorted(self._switched(game)), "yes") | options).items())

    def _start(self) -> State:
        transcript = self._transcript
        tagged = choosing.tagged_options(self._convention, transcript, self._told.options)
        options = self._options(tagged)
        usual = _game(self._book, options, None)
        at = transcript.tags.get("fen") or next(iter(transcript.stones), transcript.head)
        try:
            if (position := self._told.position or self._position(usual)) is None:
                return usual.start()
            start = _game(self._book, options, position).start()
        except (fen.SetupError, RuleError, GameFileError) as error:
            cause = (
                error.diagnostics[0].message if isinstance(error, GameFileError) else error.args[0]
            )
            raise transcript.error(f"cannot set up this position: {cause}", at) from None
        return usual.start() if start.snapshot() == usual.start().snapshot() else start

    def _switched(self, game: Game) -> set[str]:
        """The options that are off, and that share their name with a move in the file."""
        off = {option.name for option in game.core.options if option.value in (False, "no")}
        moves = [move.text.lower() for move in self._transcript.moves] if off else []
        return off & {move.removesuffix("-pieces") for move in moves}

    def _position(self, game: Game) -> str | None:
        transcript, convention = self._transcript, self._convention
        if transcript.format != "sgf":
            text = transcript.tag("fen")
            return fen.read(game, convention, text) if text else None
        first = next((move.side for move in transcript.moves), "")
        if convention.first and first == convention.first:
            self._relabelled = fen.side(game, first) != 0
            first = ""
        letter = first or transcript.tag("pl")[:1].replace("1", "b").replace("2", "w")
        mover = game.players[fen.side(game, letter)] if letter else game.start().mover
        if not transcript.stones and (mover == game.start().mover or game.start().board):
            return None
        return "\n".join(
            [*Coordinates(game, convention).setup(transcript.stones), f"mover = {mover}"]
        )

    def _players(self, game: Game) -> dict[str, str]:
        names = [self._transcript.tag(tag) for tag in player_tags(game, self._transcript.format)]
        seated = zip(game.players, names[::-1] if self._exchanged else names, strict=True)
        return {player: name for player, name in seated if name.strip("?")}


def player_tags(game: Game, format_: str) -> Iterator[str]:
    for seat, player in enumerate(game.players):
        sgf = format_ == "sgf" and len(game.players) > 1
        yield f"P{fen.letter_of(game, seat).upper()}" if sgf else player.capitalize()


def _before_passes(state: State) -> State:
    while state.previous and state.move and state.move.action == PASS:
        state = state.previous
    return state


def _is_score(state: State, word: str) -> bool:
    """Two numbers of which either is a point are a move with a slip in it."""
    score = SCORE.fullmatch(word)
    return bool(score and not any(map(state.game._shorthand.vocabulary.points_in, score.groups())))
