"""Tracks: points in order, to race along or to sow round.

A track is a value of an enum, so that each player can have their own. Going along one is
arithmetic between two tables, from points to their places and back, so no back end knows of tracks.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import takewhile

from attrs import evolve

from ruleboard.dsl import limits
from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import effects as e
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.board import FixedBoard, Way
from ruleboard.dsl.core.look import TrackPath
from ruleboard.dsl.core.truth import logic, negate
from ruleboard.dsl.core.types import BOOL, POINT, POINTS, Enum, Int, Type, Value
from ruleboard.dsl.errors import Span, fault
from ruleboard.dsl.lower import build, convert, data, statements
from ruleboard.dsl.lower.context import Context, Keyed, Scope, Term, lacking, too_early
from ruleboard.dsl.lower.convert import NUMBER
from ruleboard.dsl.lower.registry import EFFECT, builtin
from ruleboard.dsl.lower.terms import known, named_arguments, term, typed

_ONE = build.number(1)


def declare(game: Context) -> None:
    families = [(node, dict(_rows(Scope(game), node))) for node in game.of(s.Track)]
    if not families:
        return
    game.routes = tuple(route for _, routes in families for route in routes.values())
    type_ = game.track_type = Enum("track", tuple(route.name for route in game.routes))
    game.names.types.setdefault("track", type_)
    game.areas[type_] = [sum(1 << point for point in route.points) for route in game.routes]
    for node, routes in families:
        places = {key: game.routes.index(route) for key, route in routes.items()}
        game.storage.tracks[node.name.key] = _family(game, node, places)


def _family(game: Context, node: s.Track, places: Mapping[tuple[int, ...], int]) -> Keyed:
    def read(at: tuple[x.Expr, ...]) -> x.Expr:
        return build.lookup(game, f"{node.name.key} track", game.track_type, at, lambda: places)

    if not node.keys:
        return Keyed((), lambda at: x.Const(game.track_type, places[()]))
    return Keyed((game.players,), read, read((x.Mover(game.players),)))


def _rows(scope: Scope, node: s.Track) -> Iterator[tuple[tuple[int, ...], TrackPath]]:
    game, name = scope.game, node.name.key
    if not game.of(s.Board):
        raise lacking("board", "board: grid 8 x 8", node.name.span)
    if node.keys and [data.key(scope, one).type for one in node.keys] != [game.players]:
        hint = "write 'per player', or declare each track under a name of its own"
        raise fault("only players can each have their own track", node.keys[0].span, hint, "type")
    seen: set[int] = set()
    for row in node.rows:
        if isinstance(row.values, s.Diagram):
            raise fault("a track lists its points", row.span, "write them as in 'a1..f1, f2'")
        if (row.key is None) == bool(node.keys):
            hint = "under 'per player', give each a row such as 'white: a1..f1'; otherwise one list"
            raise fault("it is not clear whose track this is", row.span, hint)
        if row.key is None:
            yield (), _route(scope, name, None, row.values)
        elif (seat := known(typed(scope, row.key, game.players), row.key)) is not None:
            if seat in seen:
                raise fault(f"'{row.key.span.text}' has a row already", row.key.span, "remove one")
            seen.add(seat)
            yield (seat,), _route(scope, f"{name}:{game.players.labels[seat]}", seat, row.values)


def _route(scope: Scope, name: str, owner: int | None, runs: Sequence[s.Expr]) -> TrackPath:
    board = convert.fixed_board(scope.game, runs[0].span, "a track")
    points: dict[int, None] = {}
    for run in runs:
        along = _run(scope, board, run)
        scope.game.spend(len(along), run.span)
        if isinstance(run, s.Range) and points and along[0] == next(reversed(points)):
            del along[0]  # Two runs may share the corner where they meet.
        for point in along:
            if point not in points:
                points[point] = None
            elif run is runs[-1] and point == along[-1] == next(iter(points)) and len(points) > 1:
                return TrackPath(name, owner, tuple(points), ring=True)
            else:
                hint = "only a ring may come back, and only to its first point"
                raise fault(f"this track comes to {board.name(point)} twice", run.span, hint)
    return TrackPath(name, owner, tuple(points), ring=False)


def _run(scope: Scope, board: FixedBoard, node: s.Expr) -> list[int]:
    """One point, a straight run such as `a1..f1`, or a run of numbered points such as `24..1`."""

    def point(end: s.Expr) -> int:
        found = known(typed(scope, end, POINT), end)
        if found is None:
            raise fault("this is no point of the board", end.span, "name one, such as a1")
        return found

    if not isinstance(node, s.Range):
        return [point(node)]
    start, end = point(node.low), point(node.high)
    if isinstance(node.low, s.Numeral) and isinstance(node.high, s.Numeral):
        low, high = sorted((node.low.value, node.high.value))
        numbers = range(low, high + 1)[:: 1 if low == node.low.value else -1]
        return [point(s.Numeral(node.span, number)) for number in numbers]
    if start == end:
        return [start]
    # A run goes the way that it is drawn, even where round the back of the board is shorter.
    heading = (
        evolve(board, wraps=(0, 0)).heading(start, end)
        if any(board.wraps)
        else board.heading(start, end)
    )
    if heading is None:
        hint = "break it at each turn, as in 'a1..c1, c2..c4'"
        raise fault("these points do not lie in a straight line", node.span, hint)
    return [start, *takewhile(end.__ne__, board.ray(start, Way.GRID, heading)), end]


class _Along:
    """Expressions about places on one track. A place counts from 1, and is none off the track."""

    def __init__(self, game: Context, track: x.Expr, span: Span) -> None:
        self.game, self.track, self.span = game, track, span
        # There is no route at all if only players who are not in this game have one.
        self.places = Int(1, max((len(route.points) for route in game.routes), default=1))
        self.length = self._each("length", self.places, lambda route: len(route.points))
        self.ring = self._each("ring", BOOL, lambda route: route.ring)

    def _each(self, name: str, type_: Type, of: Callable[[TrackPath], Value]) -> x.Expr:
        values = [of(route) for route in self.game.routes]
        if len(set(values)) == 1:
            return build.constant(self.game, type_, values[0])
        return build.mapped(self.game, name, type_, self.track, values.__getitem__)

    def _steps(self) -> Iterator[tuple[int, int, int]]:
        for at, route in enumerate(self.game.routes):
            yield from ((at, place, point) for place, point in enumerate(route.points, 1))

    def do(self, left: x.Expr, op: str, right: x.Expr) -> x.Expr:
        return build.arithmetic(self.game, op, left, right, self.span)

    def place(self, point: x.Expr) -> x.Expr:
        def entries() -> dict[tuple[int, ...], Value]:
            return {(track, point): place for track, place, point in self._steps()}

        return build.lookup(self.game, "place", self.places, [self.track, point], entries)

    def point(self, place: x.Expr) -> x.Expr:
        def entries() -> dict[tuple[int, ...], Value]:
            return {(track, place): point for track, place, point in self._steps()}

        kept = build.share(self.game, place, lambda n: build.choose(self.ring, self._round(n), n))
        return build.lookup(self.game, "nth", POINT, [self.track, kept], entries)

    def _round(self, number: x.Expr) -> x.Expr:
        return self.do(self.do(self.do(number, "-", _ONE), "%", self.length), "+", _ONE)

    def gap(self, start: x.Expr, end: x.Expr) -> x.Expr:
        """The steps on from one point to another, as if the track were a ring: at least one."""
        return self._round(self.do(self.place(end), "-", self.place(start)))

    def skips(self, start: x.Expr, steps: x.Expr, skipped: x.Expr) -> x.Expr:
        """How often a point is passed over in so many steps."""

        def passes(gap: x.Expr) -> x.Expr:
            laps = self.do(self.do(steps, "-", gap), "/", self.do(self.length, "-", _ONE))
            reached = build.compare(self.game, "<=", gap, steps)
            return build.choose(reached, self.do(laps, "+", _ONE), build.number(0))

        return build.share(self.game, self.gap(start, skipped), passes)


def _along(scope: Scope, call: s.Call) -> tuple[_Along, Mapping[str, s.Expr]]:
    """A game with one `track` line need not say which it means."""
    game, given = scope.game, named_arguments(call)
    if not game.storage.tracks:
        raise too_early(call.span)
    if "track" in given:
        return _Along(game, typed(scope, given["track"], game.track_type), call.span), given
    [first, *others] = game.storage.tracks.items()
    if others:
        hint = f"say which, as in 'track: {first[0]}'"
        raise fault("this game has several tracks", call.span, hint, "arguments")
    return _Along(game, first[1].whole or first[1].read(()), call.span), given


@builtin("ahead(point, steps?, track?, skipping?)", "point", needs=s.Track)
@builtin("behind(point, steps?, track?)", "point", needs=s.Track)
def _ahead(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, (along, given) = scope.game, _along(scope, call)
    steps = typed(scope, given["steps"], NUMBER) if "steps" in given else _ONE
    skipped = typed(scope, given["skipping"], POINT) if "skipping" in given else None

    def reached(start: x.Expr) -> x.Expr:
        taken = steps
        if skipped is not None:
            taken = build.share(
                game, steps, lambda n: along.do(n, "+", along.skips(start, n, skipped))
            )
        op = "+" if call.name.key == "ahead" else "-"
        return along.point(along.do(along.place(start), op, taken))

    start = term(scope, given["point"], POINT)
    if (point := convert.convert(game, start, POINT)) is not None:
        return build.share(game, point, reached)
    points = convert.demand(game, start, POINTS, given["point"].span)
    return build.union(game, points, lambda each: build.gather(game, POINT, [reached(each)]))


@builtin("progress(point, track?)", "number", "the place of {point} on the track", needs=s.Track)
def _progress(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    along, given = _along(scope, call)
    return along.place(typed(scope, given["point"], POINT))


@builtin(
    "nth(number, track?)", "point", "the point whose place on the track is {number}", needs=s.Track
)
def _nth(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    along, given = _along(scope, call)
    return along.point(typed(scope, given["number"], NUMBER))


@builtin(
    "stretch(from, to, track?)", "point", "a point of the track from {from} to {to}", needs=s.Track
)
def _stretch(scope: Scope, call: s.Call, hint: Type | None) -> Term:
    game, (along, given) = scope.game, _along(scope, call)
    if sum(len(route.points) ** 2 for route in game.routes) > limits.TABLE_CELLS:
        message = f"these tracks have more stretches than the limit of {limits.TABLE_CELLS:,}"
        raise fault(message, call.span, "compare the points' 'progress' instead", "limit")

    def entries() -> dict[tuple[int, ...], Value]:
        found: dict[tuple[int, ...], Value] = {}
        for track, route in enumerate(game.routes):
            for at, start in enumerate(route.points):
                covered = 0
                for end in route.points[at:] + route.points[:at] * route.ring:
                    found[track, start, end] = covered = covered | 1 << end
        return found

    ends = [typed(scope, given[key], POINT) for key in ("from", "to")]
    return build.lookup(game, "stretch", POINTS, [along.track, *ends], entries)


@builtin(
    "sow(seeds, track?, skipping?)",
    EFFECT,
    "take up {seeds}, and drop one on each following point of the track until all are gone",
    needs=s.Track,
)
def _sow(scope: Scope, call: s.Call) -> e.Block:
    """Gives each point its whole share at once, so that the work does not grow with the seeds."""
    game, (along, given) = scope.game, _along(scope, call)
    pit = term(scope, given["seeds"])
    keys = pit.keys if isinstance(pit, x.Read) else ()
    places = [at for at, key in enumerate(keys) if key.type == POINT]
    if not isinstance(pit, x.Read) or not isinstance(pit.type, Int) or len(places) != 1:
        hint = "declare 'var seeds per point: 0..48', and write sow(seeds[from])"
        raise fault(
            "'sow' takes a number that is kept for a point", given["seeds"].span, hint, "type"
        )
    start, each = game.local("start", POINT), game.local("each", POINT)
    hand, skipped = game.local("hand", pit.type), game.local("skipped", POINT)
    at_start, at_each = ((*keys[: places[0]], p, *keys[places[0] + 1 :]) for p in (start, each))
    points = convert.demand(game, along.track, POINTS, call.span)
    lap, turn = along.length, along.gap(start, each)
    skipping = typed(scope, given["skipping"], POINT) if "skipping" in given else None
    if skipping is not None:
        passed = build.compare(game, "<", along.gap(start, skipped), turn)
        turn = build.choose(passed, along.do(turn, "-", _ONE), turn)
        lap = build.choose(build.member(game, skipped, points), along.do(lap, "-", _ONE), lap)
        points = build.combine(game, "-", [points, build.gather(game, POINT, [skipped])])
    share = along.do(along.do(along.do(hand, "+", lap), "-", turn), "/", lap)
    share = build.choose(along.ring, share, along.do(share, "min", _ONE))
    onward = build.compare(game, "<", along.place(start), along.place(each))
    added = along.do(x.Read(pit.type, pit.variable, at_each), "+", share)
    drop = statements.when(
        logic("or", [along.ring, onward]), (e.Assign(pit.variable, at_each, added),)
    )
    on_track = negate(x.IsNone(BOOL, along.place(start)))
    emptied = e.Assign(pit.variable, at_start, build.number(0))
    body = statements.when(
        logic("and", [on_track, build.compare(game, "<", build.number(0), hand)]),
        (emptied, e.ForEach(each, points, drop)),
    )
    if skipping is not None:
        body = (e.Bind(skipped, skipping, body),)
    return (e.Bind(start, keys[places[0]], (e.Bind(hand, pit, body),)),)
