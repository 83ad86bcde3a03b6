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
_LISTS |= {"parameters", "parameter_list", "choices", "table_rows", "board_parts", "simple_line"}
_CHAINS = {"either", "both", "union", "intersection", "sum", "product"}
_DIRECT: dict[str, Callable[..., s.Node]] = {
    "argument": s.Argument, "assign": s.Assign, "attribute": s.Attribute, "binder": s.Binder,
    "board": s.Board, "call": s.Call, "can": s.Can, "conditional": s.Conditional,
    "definition": s.Def, "drop": s.Drop, "enum_item": s.EnumItem, "expect": s.Expect,
    "for_": s.For, "generator": s.Generator, "index": s.Index, "let": s.Let, "lines": s.Lines,
    "numbering": s.Numbering, "option": s.Option, "overlap": s.Overlap, "owned": s.Owned,
    "parameter": s.Parameter, "phase": s.Phase, "pile": s.Pile, "play": s.Play,
    "property": s.Argument, "range_": s.Range, "rank": s.Rank, "repeat": s.Repeat,
    "require": s.Require, "seat": s.Seat, "set_type": s.SetType, "setting": s.Setting,
    "setup": s.Setup, "show": s.Show, "since": s.Since, "spot": s.Spot, "stacks": s.Stacks,
    "start_at": s.Start, "supply": s.Supply, "table": s.DataTable, "times": s.Times, "turn": s.Turn,
    "unary": s.Unary, "var": s.Var, "while_": s.While, "keyed_row": s.TableRow,
}  # fmt: skip
_MOVE = re.compile(r"(?:[^,\s]|,(?=-?[0-9])(?<=[0-9],)|\s+(?=[^,\s]))+")
"""Commas part moves, except between two numbers, as in `1,0`."""


def unquote(text: str) -> str:
    return re.sub(r'\\(["\\])', r"\1", text[1:-1])


def _flat(items: Any) -> s.Suite:
    return tuple(one for item in items for one in (item if isinstance(item, tuple) else (item,)))


class Builder:
    def __init__(self, source: Source) -> None:
        self.source = source

    def build(self, root: lark.Tree[lark.Token]) -> Any:
        built: dict[int, Any] = {}
        for tree in root.iter_subtrees():
            parts = [built.pop(id(c)) if isinstance(c, lark.Tree) else c for c in tree.children]
            built[id(tree)] = self._node(str(tree.data), tree.meta, parts)
        return built[id(root)]

    def _node(self, rule: str, meta: Any, parts: list[Any]) -> Any:
        if rule in _LISTS:
            return tuple(parts)
        if rule in ("suite", "position", "otherwise"):
            return _flat(parts)
        span = Span(self.source, meta.line, meta.column, meta.end_line, meta.end_column)
        if rule in ("diagram", "move_list"):
            return getattr(self, f"_{rule}")(span, *parts)
        parts = [str(part) if isinstance(part, lark.Token) else part for part in parts]
        if rule in _CHAINS:
            return s.Chain(span, tuple(parts[1::2]), tuple(parts[::2]))
        return (_DIRECT.get(rule) or getattr(self, f"_{rule}"))(span, *parts)

    def _pieces(self, token: Any, pattern: re.Pattern[str], trim: int = 0) -> tuple[s.Text, ...]:
        """The stretches of a raw token that match, each with its own span."""
        line, start = token.line, token.column
        return tuple(
            s.Text(Span(self.source, line, start + m.start(), line, start + m.end()), m[0].strip())
            for m in pattern.finditer(token, trim, len(token) - trim)
        )

    # Expressions

    def _name(self, span: Span, key: str) -> s.Name:
        return s.Name(span, key)

    _point_name = _name

    def _number(self, span: Span, digits: str) -> s.Number:
        if len(digits) > _LONGEST_NUMBER:
            hint = f"a number has at most {_LONGEST_NUMBER} digits"
            raise fault("this number is too large", span, hint, "limit")
        return s.Number(span, int(digits))

    def _text(self, span: Span, text: str) -> s.Text:
        return s.Text(span, unquote(text))

    def _bracketed(self, span: Span, inner: s.Expr) -> s.Expr:
        return inner if isinstance(inner, s.Name) else s.evolve(inner, span=span)

    def _compare(self, span: Span, left: s.Expr, op: str, right: s.Expr) -> s.Expr:
        return s.Compare(span, op, left, right)

    def _comparator(self, span: Span, *words: str) -> str:
        return " ".join(words)

    def _some_of(self, span: Span, *parts: Any) -> s.Expr:
        return s.Quantifier(span, "some", *parts)

    def _no_of(self, span: Span, *parts: Any) -> s.Expr:
        return s.Quantifier(span, "no", *parts)

    def _every_of(self, span: Span, *parts: Any) -> s.Expr:
        return s.Quantifier(span, "every", *parts)

    def _pick(self, span: Span, binder: s.Binder, condition: Any, ranks: Any) -> s.Expr:
        return s.Pick(span, binder, condition, ranks or ())

    def _listed(self, span: Span, items: Any) -> s.Expr:
        return s.Listed(span, items or ())

    def _subset(self, span: Span, head: s.Expr, condition: s.Expr) -> s.Expr:
        if not (isinstance(head, s.Compare) and head.op == "in" and isinstance(head.left, s.Name)):
            hint = "write {p in SET where CONDITION}"
            raise fault("expected a name, 'in' and a set before 'where'", head.span, hint, "syntax")
        return s.Subset(span, s.Binder(head.span, head.left, head.right), condition)

    def _last(self, span: Span, mine: Any, action: Any, choice: s.Name) -> s.Expr:
        return s.Last(span, mine is not None, action, choice)

    def _offer(self, span: Span, name: s.Name, arguments: Any) -> s.Call:
        return s.Call(span, name, arguments or ())

    # Statements

    def _nothing(self, span: Span) -> None:
        return None

    def _do(self, span: Span, call: s.Expr) -> s.Statement:
        if isinstance(call, s.Name):
            call = s.Call(span, call, ())
        if not isinstance(call, s.Call):
            hint = "write an effect, such as remove(to), or give it a value with '='"
            raise fault("this does nothing", span, hint, "syntax")
        return s.Do(span, call)

    def _if_(self, span: Span, condition: s.Expr, then: s.Suite, otherwise: Any) -> s.Statement:
        return s.If(span, condition, then, otherwise or ())

    def _then(self, span: Span, mode: Any, offers: Any, player: Any) -> s.Statement:
        return s.Then(span, mode or "plain", offers, player)

    def _ask(self, span: Span, player: s.Expr, may: Any, offers: Any) -> s.Statement:
        return s.Ask(span, player, may is not None, offers)

    def _result(self, span: Span, word: str) -> s.Statement:
        return s.Result(span, word, None)

    def _result_for(self, span: Span, player: s.Expr, word: str) -> s.Statement:
        return s.Result(span, word.removesuffix("s"), player)

    def _by_score(self, span: Span, rank: s.Rank, ties: Any) -> s.Statement:
        return s.ByScore(span, rank, ties or "draw")

    def _diagram(self, span: Span, *rows: Any) -> s.Diagram:
        symbol = re.compile(r"[^\s|]+")
        return s.Diagram(
            span,
            tuple(
                s.Row(
                    Span(self.source, row.line, row.column, row.line, row.end_column),
                    self._pieces(row, symbol, 1),
                )
                for row in rows
            ),
        )

    def _mirrored(self, span: Span, players: Any, diagram: s.Diagram) -> s.Statement:
        return s.Diagram(span, diagram.rows, players)

    # Rules

    def _actions(self, span: Span, *names: Any) -> tuple[s.Name, ...]:
        return (s.Name(span, "any"),) if isinstance(names[0], str) else names

    def _limit(self, span: Span, form: str, actions: Any, condition: Any) -> s.Rule:
        return s.Rule(span, None, form, actions, condition)

    def _may_define(self, span: Span, name: s.Name, choices: Any, when: Any, body: Any) -> s.Rule:
        action = s.Action(span, name, False, choices, body or ())
        return s.Rule(span, None, "may", (name,), when, defines=action)

    def _may_do(self, span: Span, _: str, names: Any, when: Any, body: s.Suite) -> s.Rule:
        if len(names) > 1 or names[0].key == "any":
            hint = "say what follows a move with 'after ACTION: ...'"
            raise fault("a 'may' can define only one new action", names[-1].span, hint, "syntax")
        return self._may_define(span, names[0], (), when, body)

    def _only(self, span: Span, actions: Any, condition: s.Expr) -> s.Rule:
        return s.Rule(span, None, "only", actions, condition)

    def _must(self, span: Span, actions: Any, condition: Any, goal: Any) -> s.Rule:
        return s.Rule(span, None, "must", actions, condition, goal=goal)

    def _always(self, span: Span, condition: s.Expr) -> s.Rule:
        return s.Rule(span, None, "always", (), condition)

    def _on_move(self, span: Span, *parts: Any) -> s.Rule:
        return s.Rule(span, None, *parts)

    def _on_decline(self, span: Span, *parts: Any) -> s.Rule:
        return s.Rule(span, None, "after declining", *parts)

    def _on_turn(self, span: Span, word: str, condition: Any, body: s.Suite) -> s.Rule:
        return s.Rule(span, None, f"{word} turn", (), condition, body)

    def _on_stuck(self, span: Span, condition: Any, body: s.Suite) -> s.Rule:
        return s.Rule(span, None, "when stuck", (), condition, body)

    def _result_when(self, span: Span, result: s.Result, condition: s.Expr) -> s.Rule:
        return s.Rule(span, None, "after turn", (), condition, (result,))

    def _result_stuck(self, span: Span, result: s.Result, condition: Any) -> s.Rule:
        return self._on_stuck(span, condition, (result,))

    def _named_rule(self, span: Span, name: s.Name, rule: s.Rule) -> s.Rule:
        return s.evolve(rule, span=span, name=name)

    def _replaced_rule(self, span: Span, name: s.Name, rule: s.Rule) -> s.Rule:
        return s.evolve(rule, span=span, name=name, replaces=True)

    # Other declarations

    def _replaced(self, span: Span, declaration: s.Declaration) -> s.Declaration:
        return s.evolve(declaration, span=span, replaces=True)

    def _header(self, span: Span, title: s.Name | s.Text, parent: Any) -> s.Header:
        return s.Header(span, title.value if isinstance(title, s.Text) else title.span.text, parent)

    def _note(self, span: Span, word: str, text: s.Text) -> s.Note:
        return s.Note(span, word, text.value)

    def _language(self, span: Span, version: s.Number) -> s.Language:
        return s.Language(span, version.value)

    def _use(self, span: Span, library: Any, names: Any) -> s.Use:
        return s.Use(span, library, names or ())

    def _symbols(self, span: Span, *entries: Any) -> s.Symbols:
        return s.Symbols(span, entries)

    def _symbol(self, span: Span, symbol: s.Expr, piece: s.Expr) -> tuple[s.Text, s.Expr]:
        text = symbol if isinstance(symbol, s.Text) else s.Text(symbol.span, symbol.span.text)
        return text, piece

    def _look(self, span: Span, subject: s.Expr, *properties: s.Argument) -> s.Look:
        return s.Look(span, subject, properties)

    def _players(self, span: Span, *seats: s.Seat) -> s.Players:
        return s.Players(span, seats)

    def _piece(self, span: Span, names: Any, unowned: Any, attributes: Any) -> s.Piece:
        return s.Piece(span, names, unowned is None, attributes or ())

    def _enum(self, span: Span, name: s.Name, *items: s.EnumItem) -> s.Enum:
        return s.Enum(span, name, items)

    def _action(self, span: Span, word: str, name: s.Name, choices: Any, body: Any) -> s.Action:
        return s.Action(span, name, word != "action", choices or (), body or ())

    def _plain_row(self, span: Span, values: Any) -> s.TableRow:
        return s.TableRow(span, None, values)

    def _grid(self, span: Span, hexagonal: Any, *parts: Any) -> s.Grid:
        return s.Grid(span, "hex" if hexagonal else "square", *parts)

    def _open_grid(self, span: Span, layers: Any) -> s.Grid:
        return s.Grid(span, "open", None, None, layers, None)

    def _line(self, span: Span, *points: s.Name) -> s.Line:
        return s.Line(span, points)

    def _region_of(self, span: Span, name: s.Name, points: s.Expr) -> s.Region:
        return s.Region(span, name, points, None)

    def _region_where(self, span: Span, name: s.Name, condition: s.Expr) -> s.Region:
        return s.Region(span, name, None, condition)

    # Examples

    def _example(self, span: Span, title: s.Text, *steps: Any) -> s.Example:
        return s.Example(span, title.value, steps)

    def _move_list(self, span: Span, word: str, moves: Any, by: Any) -> s.MoveList:
        if by is not None and word != "illegal":
            hint = "remove it, or write 'illegal'"
            raise fault("only 'illegal' names a rule with 'by'", by.span, hint, "syntax")
        return s.MoveList(span, str(word), self._pieces(moves, _MOVE), by)

    def _outcome(self, span: Span, players: Any, word: str, by: Any) -> s.Outcome:
        return s.Outcome(span, "loses" if "lose" in word else "wins", players, by)

    def _no_winner(self, span: Span, word: str, by: Any) -> s.Outcome:
        return s.Outcome(span, word, (), by)
