"""Turns Lark's tree into the syntax tree: one builder for each name in the grammar."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any

import lark

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import Source, Span, fault

_LONGEST_NUMBER = 15
_LISTS = {"names", "exprs", "binders", "ranks", "arguments", "offers", "keys", "layers"}
_LISTS |= {"parameters", "attributes", "choices", "table_rows", "board_parts", "simple_line"}
_LISTS |= {"opening", "others"}
_CHAINS = {"either", "both", "union", "intersection", "sum", "product"}
_MOVE = re.compile(r"(?:[^,\s]|,(?=-?[0-9])(?<=[0-9],)|\s+(?=[^,\s]))+")
"""Commas part moves, except between two numbers, as in `1,0`."""
_SYMBOL = re.compile(r"[^\s|]+")


def unquote(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


def build(source: Source, root: lark.Tree[lark.Token]) -> Any:
    built: dict[int, Any] = {}
    for tree in root.iter_subtrees():
        parts = [built.pop(id(c)) if isinstance(c, lark.Tree) else c for c in tree.children]
        built[id(tree)] = _node(source, str(tree.data), tree.meta, parts)
    return built[id(root)]


def _node(source: Source, rule: str, meta: Any, parts: list[Any]) -> Any:
    if rule in _LISTS:
        return tuple(parts)
    if rule in ("suite", "position", "otherwise"):
        return tuple(one for part in parts for one in (part if isinstance(part, tuple) else [part]))
    span = Span(source, meta.line, meta.column, meta.end_line, meta.end_column)
    if rule not in ("diagram", "move_list"):  # These two need to know where their tokens stand.
        parts = [str(part) if isinstance(part, lark.Token) else part for part in parts]
    if rule in _CHAINS:
        return s.Chain(span, tuple(parts[1::2]), tuple(parts[::2]))
    return _BUILDERS[rule](span, *parts)


def _pieces(span: Span, token: Any, pattern: re.Pattern[str], trim: int = 0) -> tuple[s.Text, ...]:
    """The stretches of a raw token that match, each with its own span."""
    line, start = token.line, token.column
    return tuple(
        s.Text(Span(span.source, line, start + m.start(), line, start + m.end()), m[0].strip())
        for m in pattern.finditer(token, trim, len(token) - trim)
    )


def _number(span: Span, digits: str) -> s.Numeral:
    if len(digits) > _LONGEST_NUMBER:
        hint = f"a number has at most {_LONGEST_NUMBER} digits"
        raise fault("this number is too large", span, hint, "limit")
    return s.Numeral(span, int(digits))


def _subset(span: Span, head: s.Expr, condition: s.Expr) -> s.Expr:
    if not (isinstance(head, s.Compare) and head.op == "in" and isinstance(head.left, s.Name)):
        hint = "write {p in SET where CONDITION}"
        raise fault("expected a name, 'in' and a set before 'where'", head.span, hint, "syntax")
    return s.Subset(span, s.Binder(head.span, head.left, head.right), condition)


def _do(span: Span, call: s.Expr) -> s.Statement:
    if isinstance(call, s.Name):
        call = s.Call(span, call, ())
    if not isinstance(call, s.Call):
        hint = "write an effect, such as remove(to), or give it a value with '='"
        raise fault("this does nothing", span, hint, "syntax")
    return s.Do(span, call)


def _row(span: Span, row: Any) -> s.Row:
    place = Span(span.source, row.line, row.column, row.line, row.end_column)
    return s.Row(place, _pieces(span, row, _SYMBOL, 1))


def _may_define(span: Span, name: s.Name, choices: Any, when: Any, body: Any) -> s.Rule:
    action = s.Action(span, name, False, choices, body or ())
    return s.Rule(span, None, "may", (name,), when, defines=action)


def _may_do(span: Span, _: str, names: Any, when: Any, body: s.Suite) -> s.Rule:
    if len(names) > 1 or names[0].key == "any":
        hint = "say what follows a move with 'after ACTION: ...'"
        raise fault("a 'may' can define only one new action", names[-1].span, hint, "syntax")
    return _may_define(span, names[0], (), when, body)


def _header(span: Span, title: s.Name | s.Text, parent: Any) -> s.Header:
    return s.Header(span, title.value if isinstance(title, s.Text) else title.span.text, parent)


def _symbol(span: Span, symbol: s.Expr, piece: s.Expr) -> tuple[s.Text, s.Expr]:
    return symbol if isinstance(symbol, s.Text) else s.Text(symbol.span, symbol.span.text), piece


def _action(span: Span, word: str, name: s.Name, choices: Any, body: Any) -> s.Action:
    return s.Action(span, name, word != "action", choices or (), body or ())


def _kinds(span: Span, invisible: Any, names: Any, unowned: Any, seen: Any, has: Any) -> s.Kinds:
    return s.Kinds(span, names, not unowned, has or (), seen, bool(invisible))


def _payoff(span: Span, name: s.Name, values: s.Expr, total: s.Expr | None) -> s.Payoff:
    return s.Payoff(span, name, (s.Name(name.span, "player"),), values, None, total=total)


def _move_list(span: Span, word: str, moves: Any, by: Any) -> s.MoveList:
    if by is not None and word != "illegal":
        hint = "remove it, or write 'illegal'"
        raise fault("only 'illegal' names a rule with 'by'", by.span, hint, "syntax")
    return s.MoveList(span, str(word), _pieces(span, moves, _MOVE), by)


def _outcome(span: Span, players: Any, word: str, by: Any) -> s.ExpectedEnd:
    return s.ExpectedEnd(span, "loses" if "lose" in word else "wins", players, by)


# Each builder takes the span, and then the rule's parts, with None for one that was left out.
_BUILDERS: dict[str, Callable[..., Any]] = {
    # The parts are the node's fields, in order.
    "argument": s.Argument, "assign": s.Assign, "attribute": s.Attribute, "binder": s.Binder,
    "board": s.Board, "call": s.Call, "can": s.Can, "conditional": s.Conditional,
    "definition": s.Def, "drop": s.Drop, "enum_item": s.EnumItem, "expect": s.Expect,
    "for_": s.For, "generator": s.Generator, "index": s.Index, "let": s.Let, "lines": s.Lines,
    "numbering": s.PointNumbers, "option": s.Option, "overlap": s.Overlap, "owned": s.Owned,
    "parameter": s.Parameter, "phase": s.Phase, "pile": s.Pile, "play": s.Play,
    "property": s.Argument, "range_": s.Range, "rank": s.Rank, "repeat": s.Repeat,
    "require": s.Require, "seat": s.Seat, "set_type": s.SetType, "setting": s.Setting,
    "setup": s.Setup, "show": s.Show, "spot": s.Spot, "stacks": s.Stacks,
    "start_at": s.Start, "supply": s.Supply, "table": s.DataTable, "times": s.Times, "turn": s.Turn,
    "unary": s.Unary, "var": s.Var, "while_": s.While, "keyed_row": s.TableRow,
    "name": s.Name, "point_name": s.Name, "repetitions": s.Repetitions,
    "shapes": s.Shapes, "track": s.Track, "wraps": s.Wraps,
    # Expressions
    "number": _number,
    "text": lambda span, text: s.Text(span, unquote(text)),
    "bracketed": lambda span, it: it if isinstance(it, s.Name) else s.evolve(it, span=span),
    "compare": lambda span, left, op, right: s.Compare(span, op, left, right),
    "comparator": lambda span, *words: " ".join(words),
    "some_of": lambda span, binders, body: s.Quantifier(span, "some", binders, body),
    "no_of": lambda span, binders, body: s.Quantifier(span, "no", binders, body),
    "every_of": lambda span, binders, body: s.Quantifier(span, "every", binders, body),
    "pick": lambda span, binder, where, ranks: s.Pick(span, binder, where, ranks or ()),
    "listed": lambda span, items: s.Listed(span, items or ()),
    "subset": _subset,
    "last": lambda span, my, action, choice: s.Last(span, my is not None, action, choice),
    "since": lambda span, event, moved: s.Since(span, event, moved is not None),
    "offer": lambda span, name, arguments: s.Call(span, name, arguments or ()),
    # Statements
    "nothing": lambda span: None,
    "do": _do,
    "if_": lambda span, test, then, otherwise: s.If(span, test, then, otherwise or ()),
    "then": lambda span, mode, offers, by: s.Then(span, mode or "plain", offers, by),
    "ask": lambda span, player, may, offers: s.Ask(span, player, may is not None, offers),
    "ask_at_once": lambda span, players, offers: s.Ask(span, players, False, offers, True),
    "result": lambda span, word: s.GameEnd(span, word, None),
    "result_for": lambda span, player, word: s.GameEnd(span, word.removesuffix("s"), player),
    "by_score": lambda span, rank, ties: s.ByScore(span, rank, ties or "draw"),
    "diagram": lambda span, *rows: s.Diagram(span, tuple(_row(span, row) for row in rows)),
    "mirrored": lambda span, players, diagram: s.Diagram(span, diagram.rows, players),
    # Rules
    "actions": lambda span, *names: (s.Name(span, "any"),) if names == ("any",) else names,
    "limit": lambda span, form, actions, when: s.Rule(span, None, form, actions, when),
    "may_define": _may_define,
    "may_do": _may_do,
    "only": lambda span, actions, when: s.Rule(span, None, "only", actions, when),
    "must": lambda span, actions, when, goal: s.Rule(span, None, "must", actions, when, goal=goal),
    "always": lambda span, test: s.Rule(span, None, "always", (), test),
    "on_move": lambda span, *parts: s.Rule(span, None, *parts),
    "on_decline": lambda span, *parts: s.Rule(span, None, "after declining", *parts),
    "on_turn": lambda span, word, when, body: s.Rule(span, None, f"{word} turn", (), when, body),
    "on_stuck": lambda span, when, body: s.Rule(span, None, "when stuck", (), when, body),
    "result_when": lambda span, end, when: s.Rule(span, None, "after turn", (), when, (end,)),
    "result_stuck": lambda span, end, when: s.Rule(span, None, "when stuck", (), when, (end,)),
    "named_rule": lambda span, name, rule: s.evolve(rule, span=span, name=name),
    "optional_rule": lambda span, name, on, rule: s.evolve(rule, span=span, name=name, switch=on),
    "replaced_rule": lambda span, name, rule: s.evolve(rule, span=span, name=name, replaces=True),
    # Other declarations
    "replaced": lambda span, declaration: s.evolve(declaration, span=span, replaces=True),
    "header": _header,
    "note": lambda span, word, text: s.Note(span, word, text.value),
    "language": lambda span, version: s.Language(span, version.value),
    "use": lambda span, library, names: s.Use(span, library, names or ()),
    "symbols": lambda span, *entries: s.Symbols(span, entries),
    "symbol": _symbol,
    "look": lambda span, subject, *properties: s.Look(span, subject, properties),
    "notation": lambda span, format_, *tags: s.Notation(span, format_, tags),
    "players": lambda span, *seats: s.Players(span, seats),
    "piece": _kinds,
    "piece_attribute": lambda span, attribute, seen: s.evolve(attribute, seen_by=seen),
    "choice": lambda span, binder, seen: s.evolve(binder, seen_by=seen),
    "enum": lambda span, name, *items: s.Enum(span, name, items),
    "action": _action,
    "payoff": _payoff,
    "advantage": s.Advantage,
    "plain_row": lambda span, values: s.TableRow(span, None, values),
    "grid": lambda span, hex_, *parts: s.Grid(span, hex_ or "square", *parts),
    "open_grid": lambda span, layers: s.Grid(span, "open", None, None, layers, None),
    "line": lambda span, *points: s.Line(span, points),
    "region_of": lambda span, name, points: s.Region(span, name, points, None),
    "region_where": lambda span, name, where: s.Region(span, name, None, where),
    # A game's own words
    "say": s.Say, "marking": s.Marking,
    "sentence": lambda span, *parts: s.Spoken(span, parts),
    "for_each": lambda span, binders, where, body: s.For(span, binders, None, where, body),
    # Examples
    "example": lambda span, title, *steps: s.Example(span, title.value, steps),
    "move_list": _move_list,
    "outcome": _outcome,
    "no_winner": lambda span, word, by: s.ExpectedEnd(span, word, (), by),
}  # fmt: skip
