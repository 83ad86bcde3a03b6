"""The board, pieces, data and other declarations in English."""

from __future__ import annotations

from collections import Counter, defaultdict

from ruleboard.dsl import syntax as s
from ruleboard.dsl.english.conditions import claim
from ruleboard.dsl.english.effects import Outline, steps, told
from ruleboard.dsl.english.phrases import thing
from ruleboard.dsl.english.terms import term, value
from ruleboard.dsl.english.topic import Topic
from ruleboard.dsl.english.words import listed, quoted
from ruleboard.dsl.prose import capital, counted, indefinite, plural, spaced

_WAYS = {"orthogonal": "orthogonally", "diagonal": "diagonally", "all": "in all directions"}
_WAYS |= {"horizontal": "horizontally", "vertical": "vertically"}
_FREEDOMS = {"rotations": "turned", "reflections": "flipped over"}
_HELD = {"point": "a point", "points": "a set of points", "player": "a player"}
_SEERS = {"owner": "only its owner", "nobody": "nobody", "everyone": "everyone"}


def declaration(topic: Topic, node: s.Declaration) -> str:
    if isinstance(node, (s.Setup, s.Play)):
        head = "to set up" if isinstance(node, s.Setup) else "to play the game"
        return told(Outline(head, steps(topic, node.body)))
    if isinstance(node, s.Board):
        spots = sum(isinstance(part, s.Spot) for part in node.parts)
        said = [f"The board has {spots} listed points."] if spots else []
        parts = (_part(topic, part) for part in node.parts if not isinstance(part, s.Spot))
        return " ".join([*said, *(told(Outline(part)) for part in parts)])
    return told(Outline(_data(topic, node) or _about_the_file(topic, node)))


def _names(names: tuple[s.Name, ...], word: str = "and") -> str:
    return listed((spaced(name.key) for name in names), word)


def _where(topic: Topic, condition: s.Expr) -> str:
    for key, name in (("x", "the column number"), ("y", "the row number")):
        topic = topic.bind(key, thing(name, "number"))
    return f"where {claim(topic, condition)}"


def _extent(topic: Topic, node: s.Expr, what: str) -> str:
    if isinstance(node, s.Range):
        return f"{what} {value(topic, node.low)} to {value(topic, node.high)}"
    size = value(topic, node)
    if not isinstance(node, s.Numeral):
        return f"as many {what} as {size}"
    return f"{size} {what.removesuffix('s') if size == '1' else what}"


def _part(topic: Topic, node: s.Node) -> str:
    match node:
        case s.Grid():
            words = "the board is a grid without edges"
            if node.columns and node.rows:
                size = f"{_extent(topic, node.columns, 'columns')} and "
                size += _extent(topic, node.rows, "rows")
                words = f"the board is a {'hexagonal ' * (node.shape == 'hex')}grid of {size}"
            if node.condition:
                words += f", keeping the points {_where(topic, node.condition)}"
            return words + (f", with {_names(node.layers)} too" if node.layers else "")
        case s.Lines():
            ways = listed(_WAYS.get(name.key, name.key) for name in node.directions)
            where = f" {_where(topic, node.condition)}" if node.condition else ""
            return f"lines join the points {ways}{where}"
        case s.Wraps():
            ends = {"horizontal": "left and right", "vertical": "top and bottom"}
            return listed(f"the {ends.get(n.key)} edges are joined" for n in node.directions)
        case s.Line():
            return f"a line runs through {_names(node.points)}"
        case s.PointNumbers():
            corner = f"{node.vertical.key} {node.horizontal.key}"
            return f"the {_extent(topic, node.numbers, 'points are numbered')} from the {corner}"
    assert isinstance(node, s.Region)
    if node.condition:
        return f'"{spaced(node.name.key)}" means the points {_where(topic, node.condition)}'
    assert node.points
    return f'"{spaced(node.name.key)}" means {value(topic, node.points)}'


def _type(topic: Topic, node: s.Expr) -> str:
    if isinstance(node, s.Name):
        return "yes or no" if node.key == "bool" else spaced(node.key)
    if isinstance(node, s.SetType):
        return f"a set of {_type(topic, node.member)}"
    return term(topic, node).choice()


def _per(topic: Topic, keys: tuple[s.Expr, ...]) -> str:
    each = (_type(topic, key).removeprefix("a ") for key in keys)
    return f" for each {listed(each)}" if keys else ""


def _track(topic: Topic, name: str, row: s.TableRow) -> str:
    runs = row.values if isinstance(row.values, tuple) else ()
    ends = [(run.low, run.high) if isinstance(run, s.Range) else (run,) for run in runs]
    said = [[value(topic, end) for end in run] for run in ends]
    legs = [f"from {' to '.join(run)}" if len(run) > 1 else f"to {run[0]}" for run in said]
    if len(said) > 1 and said[-1][-1] == said[0][0]:
        legs[-1] = f"{legs[-1]}, and round again" if len(said[-1]) > 1 else "round again"
    legs[0] = legs[0] if len(said[0]) > 1 else f"from {said[0][0]}"
    whose = f" of {value(topic, row.key)}" if row.key else ""
    return f'the track "{name}"{whose} runs {", then ".join(legs)}'


def _shapes(node: s.Shapes) -> str:
    sizes = Counter(symbol.value for row in node.diagram.rows for symbol in row.symbols)
    by_size = defaultdict(list)
    for name in sorted(filter(str.isidentifier, sizes.keys() - {"_"})):
        by_size[sizes[name]].append(spaced(name))
    groups = (f"{listed(by_size[n])} (covering {counted(n, 'cell')})" for n in sorted(by_size))
    free = [_FREEDOMS.get(word.key, word.key) for word in node.freedoms]
    how = f"may be {listed(free)}" if free else "always lies as it is drawn"
    return f"the shapes are {listed(groups)}, and each {how}"


def _seer(who: s.Name | None) -> str:
    key = who.key if who else "everyone"
    return _SEERS.get(key, f"only {capital(spaced(key))}")


def _secret(who: s.Name | None, what: str) -> str:
    if who is None or who.key == "everyone":
        return ""
    return f"; {_seer(who)} may see {what} until it is revealed"


def _data(topic: Topic, node: s.Declaration) -> str:
    name = spaced(node.name.key) if isinstance(node, s.Named) else ""
    match node:
        case s.Region():
            return _part(topic, node)
        case s.Players():
            seats = (
                capital(spaced(seat.name.key))
                + (f" (facing {seat.facing.key})" if seat.facing else "")
                for seat in node.seats
            )
            words = f"the players, in order, are {listed(seats)}"
            if any(
                isinstance(d, s.Option) and d.name.key == "players"
                for d in topic.words.book.declarations
            ):
                words += ', of whom the "players" option says how many take part'
            return words
        case s.Kinds():
            fields = listed(
                spaced(a.name.key) + (f" ({_type(topic, a.type)})" if a.type else "")
                for a in node.attributes
            )
            kinds, coloured = _names(node.names, "or"), topic.words.kind == "colour"
            lead = "every piece is" if len(topic.words.kinds) == 1 else "a piece may be"
            words = f"{lead} {indefinite(kinds)}"
            words = f"{indefinite(topic.words.plain)} may be {kinds}" if coloured else words
            words += "" if node.owned else ", which nobody owns"
            words += f", marked with {fields}" if fields else ""
            words += _secret(node.seen_by, "what it is" + ", or where" * node.invisible)
            parts = (_secret(a.seen_by, f"its {spaced(a.name.key)}") for a in node.attributes)
            return words + "".join(parts)
        case s.Supply():
            return f"there are {value(topic, node.count)} each of {_names(node.names)}"
        case s.Stacks():
            many = plural(topic.words.plain)
            return f"a point holds a stack of up to {value(topic, node.height)} {many}"
        case s.Enum():
            items = (
                spaced(i.name.key) + (f" to {i.last.key}" if i.last else "") for i in node.items
            )
            return f'"{name}" is {listed(items, "or")}'
        case s.Payoff():
            total = f", and these add up to {value(topic, node.total)}" if node.total else ""
            held = f'"{name}" ({_type(topic, node.type)})'
            return f"each player's payoff is their {held} when the game ends{total}"
        case s.Var():
            start = f", which starts at {value(topic, node.initial)}" if node.initial else ""
            held = _type(topic, node.type)
            kept = f'the game keeps track of "{name}" ({_HELD.get(held, held)})'
            return f"{kept}{_per(topic, node.keys)}{start}{_secret(node.seen_by, 'each value')}"
        case s.Pile():
            seer = _seer(node.seen_by)
            return f'there is a pile called "{name}"{_per(topic, node.keys)}, which {seer} may see'
        case s.Track():
            return "; ".join(_track(topic, name, row) for row in node.rows)
        case s.Shapes():
            return _shapes(node)
        case s.DataTable():
            return f'a table gives "{name}"{_per(topic, node.keys)}'
        case s.Option():
            default = f", and {value(topic, node.default)} unless it is set" if node.default else ""
            values = node.values.operands if isinstance(node.values, s.Chain) else (node.values,)
            choices = listed((_type(topic, v) for v in values), "or")
            return f"the {quoted(name)} option is {choices}{default}"
    return ""


def _about_the_file(topic: Topic, node: s.Declaration) -> str:
    match node:
        case s.Header():
            parent = f", a variant of {node.parent.span.text}" if node.parent else ""
            return f"this game is {node.title}{parent}"
        case s.Note():
            return (node.text if node.word == "about" else f"credit: {node.text}").rstrip(".")
        case s.Language():
            return f"this file is in version {node.version} of the language"
        case s.Use():
            taken = _names(node.names) or "everything"
            return f"this game takes {taken} from {node.library.span.text}"
        case s.Setting():
            return f"the {spaced(node.name.key)} option is set to {node.value.span.text}"
        case s.Drop():
            return f"this game does without {_names(node.names)}"
        case s.Overlap():
            return f"the rules {_names(node.names)} overlap on purpose"
        case s.Symbols():
            return listed(
                f"the symbol {symbol.value} stands for {term(topic, piece).some()}"
                for symbol, piece in node.entries
            )
        case s.Say():
            return "this gives the game's own words for something that happens in it"
        case s.Notation():
            return f"this says how records in {node.format.key.upper()} name the game"
        case s.Look():
            return f"this sets the look of {node.subject.span.text}"
        case s.Advantage():
            return f"computer players judge how well you stand by {value(topic, node.value)}"
        case s.Show():
            return f"beside the board, {spaced(node.name.key)} shows {value(topic, node.value)}"
    assert isinstance(node, s.Example)
    return f"an example shows that {node.title}"
