"""Whether two Lemma rules do the same at a table, judged by the engine over seeded positions."""

from random import Random

import attrs

from ruleboard.interpreter import Game
from ruleboard.interpreter.lemma import Table, validation
from ruleboard.interpreter.lemma.standing import Happening, Standing


def table_after(turns, equipment="lemma"):
    """A table with these rules in force. They are taken on trust, and no example is played."""
    table = Table(equipment=equipment)
    texts = [turn.split("=>")[0].strip() for turn in turns]
    kinds = ["definition" if text.split()[0] in ("def", "region") else "rule" for text in texts]
    entries = [Happening(kind, "first", text) for kind, text in zip(kinds, texts, strict=True)]
    table.standing = Standing.rebuilt(table.players, table.standing.book, entries)
    return table


def _game(table, rule):
    book = table.standing.book
    if "place" not in book.introduced and not rule.startswith("may place"):
        book = validation.read(book, "may place").book
    # At a table, having no move is no error. In a game of its own, something has to say so.
    for text in (rule, *["draw when stuck"] * ("stuck" not in rule)):
        book = book.with_rule(validation.parsed(book, text)[0])
    return Game(book.core, book.rulebook)


def _scattered(game, rng):
    """Disks at random: sparse or dense, of one colour or of all, flat or stacked."""
    pieces = game.core.pieces
    kinds = rng.sample(range(len(pieces.kinds)), rng.choice([1, 2, *[len(pieces.kinds)] * 3]))
    disks = [at for at, values in enumerate(pieces.values) if values[0] in kinds]
    disks = [at for at in disks if pieces.values[at][1] is not None]
    density, tallest = rng.choice([0.05, 0.15, 0.3, 0.6, 0.9, 0.98]), rng.choice([1, 1, 2, 3, 6])
    stacks, used = {}, dict.fromkeys(kinds, 0)
    points = list(game.core.board.names)
    for point in rng.sample(points, round(len(points) * density)):
        for _ in range(rng.randint(1, tallest)):
            disk = rng.choice(disks)
            kind = pieces.values[disk][0]
            if used[kind] < (pieces.kinds[kind].supply or 99):
                used[kind] += 1
                stacks[point] = (*stacks.get(point, ()), disk)
    return stacks


def _moves(table, state):
    """The legal moves, without the name of an action that the rule itself introduces."""
    known = ("place", *table.standing.book.introduced)
    words = [(str(move).split(), move) for move in (() if state.stuck else state.moves)]
    return {" ".join(said if said[0] in known else said[1:]): move for said, move in words}


def _seen(state):
    outcome = state.outcome
    return state.snapshot().stacks, state.mover, outcome and outcome.winners


def same_rule(table, one, other, walks=60):
    """An `always` rule, or a win, says nothing of a position in which it has already struck, so
    walks from scattered disks start only where neither rule has."""
    if one == other:
        return True
    games, rng = [_game(table, one), _game(table, other)], Random(0)
    standing = [r for r in (one, other) if r.split()[0] in ("always", "win", "lose", "draw")]
    mixed = len(standing) == 1 and "stuck" not in standing[0]
    if mixed:
        probe = _game(table, f"may probe when {_quiet(standing[0])}: require yes").start()
    for walk in range(walks):
        states = [game.start() for game in games]
        if walk % 6:
            stacks = _scattered(games[0], rng)
            if mixed and "" not in _moves(table, _with(probe, stacks)):
                continue
            states = [_with(state, stacks) for state in states]
        for _ in range(4 if walk % 6 else 30):
            options = [_moves(table, state) for state in states]
            if options[0].keys() != options[1].keys():
                return False
            if not options[0]:
                break
            for name in rng.sample(sorted(options[0]), min(len(options[0]), 5)):
                after = [s.play(moves[name]) for s, moves in zip(states, options, strict=True)]
                if _seen(after[0]) != _seen(after[1]):
                    return False
            states = after
    return True


def _quiet(rule):
    """What is true while a standing rule has not struck."""
    first, rest = rule.split(None, 1)
    return rest if first == "always" else f"not ({rest.removeprefix('when ')})"


def _with(state, stacks):
    return state.game.restore(attrs.evolve(state.snapshot(), stacks=stacks))
