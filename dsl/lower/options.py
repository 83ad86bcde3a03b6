"""Options, and the values that a variant, an example or the caller gives them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from attrs import evolve

from ruleboard.dsl import syntax as s
from ruleboard.dsl.core import expressions as x
from ruleboard.dsl.core.game import Option
from ruleboard.dsl.core.types import BOOL, Enum, Int
from ruleboard.dsl.errors import Diagnostic, GameFileError, OptionError, Span, fault, suggest
from ruleboard.dsl.lower import build, data
from ruleboard.dsl.lower.context import Context, Scope
from ruleboard.dsl.spelling import normal

Allowed = tuple[str | int, ...] | range
_BOOLEANS = {"true": "yes", "false": "no", "on": "yes", "off": "no"}


def declare(
    game: Context, settings: Sequence[s.Setting], given: Mapping[str, object]
) -> tuple[Option, ...]:
    """`settings` change the defaults, the last word winning; `given` overrides them."""
    allowed: dict[str, Allowed] = {}
    defaults: dict[str, str | int] = {}
    for node in game.of(s.Option):
        with game.recovering():
            key = node.name.key
            allowed[key] = _allowed(game, node.values)
            defaults[key] = allowed[key][0]
            if node.default is not None:
                defaults[key] = _choose(allowed, key, node.default.span.text, node.default.span)
    for setting in settings:
        with game.recovering():
            key = _option(allowed, setting.name.key, setting.name.span)
            defaults[key] = _choose(allowed, key, setting.value.span.text, setting.value.span)
    values, faults = dict(defaults), list[Diagnostic]()
    for name, value in given.items():
        try:
            key = _option(allowed, normal(str(name).replace("-", "_")), None)
            values[key] = _choose(allowed, key, str(value), None)
        except GameFileError as error:
            faults += (evolve(found, subject=str(name)) for found in error.diagnostics)
    if faults and not game.faults:
        raise OptionError(faults)
    for key, chosen in values.items():
        _name(game, key, allowed[key], chosen)
    said = {node.name.key: node.description for node in game.of(s.Option)}
    return tuple(Option(k, allowed[k], defaults[k], values[k], said[k]) for k in values)


def _allowed(game: Context, node: s.Expr) -> Allowed:
    if isinstance(node, s.Range):
        type_ = data.type_named(Scope(game), node)
        assert isinstance(type_, Int)
        return range(type_.low, type_.high + 1)
    items = node.operands if isinstance(node, s.Chain) and node.ops[0] == "|" else ()
    words = [item.key for item in items if isinstance(item, s.Name)]
    numbers = [item.value for item in items if isinstance(item, s.Numeral)]
    values: list[str | int] = [*words] or [*numbers]
    if not items or len(set(values)) != len(items):
        hint = "write different words or numbers with '|' between them, or a range such as 1..9"
        raise fault("these are not values for an option", node.span, hint)
    return tuple(values)


def _option(allowed: Mapping[str, Allowed], key: str, span: Span | None) -> str:
    if key not in allowed:
        listed = f"the options are {', '.join(allowed)}" if allowed else "this game has no options"
        hint = f"{suggest(key, allowed)} {listed}".strip()
        raise fault(f"no option is called '{key}'", span, hint, "option")
    return key


def _choose(allowed: Mapping[str, Allowed], key: str, text: str, span: Span | None) -> str | int:
    values, word = allowed[key], normal(text.strip())
    if word.removeprefix("-").isdecimal() and len(word) < 20:
        if int(word) in values:
            return int(word)
    elif not isinstance(values, range):
        for spelling in (word.replace("-", "_"), _BOOLEANS.get(word, word)):
            if spelling in values:
                return spelling
    listed = (
        f"{values[0]} to {values[-1]}" if isinstance(values, range) else ", ".join(map(str, values))
    )
    message = f"the option '{key}' cannot be '{text}'"
    raise fault(message, span, f"it can be {listed}", "option")


def _name(game: Context, key: str, allowed: Allowed, value: str | int) -> None:
    if isinstance(value, int):
        game.names.add_constant(key, build.number(value))
    elif set(allowed) == {"yes", "no"}:
        game.names.add_constant(key, x.Const(BOOL, value == "yes"))
    else:
        type_ = Enum(f"value of {key}", tuple(map(str, allowed)))
        game.names.add_constant(key, x.Const(type_, type_.labels.index(value)))
        game.names.late += [(label, x.Const(type_, at)) for at, label in enumerate(type_.labels)]
