"""Syntax tree to core form: names, types and sugar."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from weakref import WeakKeyDictionary

from attrs import evolve

from ruleboard.dsl import conventions, files, limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.effects import Block
from ruleboard.dsl.core.example import Example
from ruleboard.dsl.core.game import Game
from ruleboard.dsl.errors import GameFileError, OptionError, Source
from ruleboard.dsl.lower import (
    actions,
    advantage,
    boards,
    data,
    diagrams,
    equipment,
    examples,
    leaping,  # noqa: F401 (it registers its built-ins)
    looks,
    past,
    pieces,  # noqa: F401 (it registers the built-in effects)
    program,
    repetition,
    rules,
    sayings,
    sealing,
    secrets,  # noqa: F401 (it registers `reveal`)
    shapes,
    statements,
    tracks,
    unused,
)
from ruleboard.dsl.lower import options as settings
from ruleboard.dsl.lower.context import Context, GaveUp, Scope
from ruleboard.dsl.lower.namespace import Namespace
from ruleboard.dsl.parse import parse_position
from ruleboard.dsl.rulebook import Rulebook

__all__ = ["lower", "lower_example", "resolve"]

_RESOLVED: WeakKeyDictionary[Rulebook, Namespace] = WeakKeyDictionary()


def lower(
    rulebook: Rulebook, options: Mapping[str, object] | None = None, position: str | None = None
) -> Game:
    """The game with these options. `position` holds statements to run in place of the setup."""
    given = None
    if position is not None:
        files.check_size(len(position), "the position")
        given = parse_position(Source("<position>", files.plain_lines(position)))
    return _lower(rulebook, options or {}, given, None).game


def lower_example(rulebook: Rulebook, example: s.Example) -> Example:
    given = next((step for step in example.steps if isinstance(step, s.Setup)), None)
    return _lower(rulebook, {}, given, example)


def resolve(rulebook: Rulebook) -> Namespace:
    """What its names meant and its expressions came to, as far as any errors let that be known.

    It is the record of the first time that the book was lowered. Any options will do, since both
    sides of a condition are lowered before an option folds one away.
    """
    if rulebook not in _RESOLVED:
        with suppress(GameFileError):
            lower(rulebook)
    return _RESOLVED[rulebook]


@limits.deep_trees
def _lower(
    book: Rulebook, given: Mapping[str, object], position: s.Setup | None, example: s.Example | None
) -> Example:
    game, lowered = Context(book), None
    try:
        lowered = _stages(game, given, position, example)
    except OptionError:
        raise
    except GameFileError as error:
        game.faults += error.diagnostics
    except GaveUp:
        pass
    if position is None and example is None:
        _RESOLVED.setdefault(book, game.names)
    if lowered is None:
        raise game.error()
    return lowered


def _stages(
    game: Context, given: Mapping[str, object], position: s.Setup | None, example: s.Example | None
) -> Example:
    book = game.book
    steps = example.steps if example else ()
    equipment.declare_words(game)
    defaults = [*game.of(s.Setting), *(step for step in steps if isinstance(step, s.Setting))]
    options = settings.declare(game, defaults, given)
    _declare_equipment(game)
    tracks.declare(game)
    rules.switch(game)
    actions.declare(game)
    piles = data.declare_piles(game)
    equipment.declare_pool(game)
    diagrams.declare_symbols(game)
    for variable in game.of(s.Var):
        with game.recovering():
            data.keyed(Scope(game), variable, variable.span)
    payoff = None
    with game.recovering():
        payoff = data.payoff(game)
    in_play = (node for node in book.declarations if not isinstance(node, s.Notation))
    past.watch(game, [*in_play, *steps, *filter(None, [position])])

    lowered_actions, lowered_rules = [], []
    for action in game.action_nodes.values():
        with game.recovering():
            lowered_actions.append(rules.lower_action(game, action))
    for rule in game.of(s.Rule):
        with game.recovering():
            lowered_rules.append(rules.lower_rule(game, rule))

    arranged = position or next(iter(game.of(s.Setup)), None)
    suite = arranged.body if arranged else ()
    start = suite[-1] if position and suite and isinstance(suite[-1], s.Start) else None
    setup: Block = ()
    code = program.in_order(game)
    with game.recovering():
        scope = Scope(game, moment="position" if position else "setup")
        setup = statements.block(scope, suite[:-1] if start else suite)
    with game.recovering():
        if start:
            code = program.lower(game, (s.Do(start.span, start.call),), then_draw=True)
        elif game.of(s.Play):
            code = program.lower(game, game.of(s.Play)[0].body)

    look, stated = looks.lower(game), advantage.lower(game)
    checks = tuple(examples.checks(game, example)) if example else ()
    overlaps = rules.overlaps(game)
    regions = _regions(game)
    if position is None:
        unused.check(game)
        with game.recovering():
            variables = [variable.name for variable in game.storage.variables]
            conventions.check(book, [option.name for option in options], variables)
    if game.faults:
        raise GaveUp
    rules.check_cycles(lowered_actions, lowered_rules)
    notes = {note.word: note.text for note in game.of(s.Note)}
    # This can add variables, so it comes before they are listed.
    instructions = program.with_memory(game, code)
    core = Game(
        title=next((header.title for header in game.of(s.Header)), book.name),
        players=game.players,
        board=game.board,
        pieces=game.pieces,
        height=game.height,
        pile_type=game.pile_type,
        piles=piles,
        variables=tuple(game.storage.variables),
        setup=(*game.storage.initial, *setup, *repetition.setup_ends(game)),
        actions=tuple(rules.with_memory(game, action) for action in lowered_actions),
        rules=tuple(lowered_rules),
        program=instructions,
        in_order=not (start or game.of(s.Play)),
        slots=game.storage.slots,
        span=arranged.span if arranged else game.head,
        options=options,
        regions=regions,
        overlaps=overlaps,
        look=look,
        about=notes.get("about", ""),
        credit=notes.get("by", ""),
        payoff=payoff,
        advantage=stated,
    )
    core = sealing.sealed(game, core)
    if example is None:
        core = evolve(core, sayings=sayings.lower(game, strict=position is None))
        if game.faults:
            raise GaveUp
    return Example(example.title if example else "", (example or core).span, core, checks)


def _declare_equipment(game: Context) -> None:
    """Nothing else can be checked without the players, the board and the pieces."""
    whole = True
    stages = (equipment.declare_players, boards.declare, shapes.declare, equipment.declare_enums)
    for declare in stages:
        try:
            declare(game)
        except GameFileError as error:
            game.faults += error.diagnostics
            whole = False
    if whole:
        with game.recovering():
            equipment.declare_pieces(game)
    if "occupied" not in game.names.given:
        raise GaveUp


def _regions(game: Context) -> dict[str, int]:
    found = {}
    for name, node in game.names.declared.items():
        if isinstance(node, s.Region):
            with game.recovering():
                points = data.keyed(Scope(game), node, node.span).read(())
                found[name] = (points.value or 0) if isinstance(points, x.Const) else 0
    return found
