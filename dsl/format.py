"""Lays a `.game` text out in the standard way. It keeps the author's line breaks and comments."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from ruleboard.dsl import syntax as s
from ruleboard.dsl.errors import GameFileError, Source, fault
from ruleboard.dsl.files import check_size, plain_lines
from ruleboard.dsl.parse import parse
from ruleboard.dsl.parse.keywords import RESERVED
from ruleboard.dsl.parse.tokens import TAB_WIDTH, Token, block_tokens, blocks

INDENT = "    "
_LAYOUT = {"newline": 0, "indent": 1, "dedent": -1}
_TIGHT_BEFORE = {",", ":", ";", ")", "]", "}", ".", "..", "["}
_TIGHT_AFTER = {"(", "[", "{", ".", ".."}

Place = tuple[int, int]


def formatted(text: str, name: str = "<text>") -> str:
    """Raises `GameFileError` unless the text parses. Nothing that it extends or uses is read."""
    check_size(len(text.encode(errors="replace")), name)
    source = Source(name, plain_lines(text))
    parsed = parse(source)
    if parsed.faults:
        raise GameFileError(parsed.faults)
    result = _Formatter(source, parsed.declarations).text()
    again = parse(Source(name, result))
    if again.faults or _meaning(again.declarations) != _meaning(parsed.declarations):
        raise fault(f"{name} is left as it is, since formatting would change its meaning")
    return result


def _meaning(declarations: Sequence[s.Declaration]) -> list[object]:
    """The whole tree but for its spans."""

    def outline(part: object) -> object:
        if isinstance(part, tuple):
            return tuple(map(outline, part))
        return type(part) if isinstance(part, s.Node) else part

    return [
        (type(node), *(outline(part) for key, part in vars(node).items() if key != "span"))
        for node in s.walk(*declarations)
    ]


def _start(node: s.Node) -> Place:
    return node.span.line, node.span.column


class _Formatter:
    def __init__(self, source: Source, declarations: Sequence[s.Declaration]) -> None:
        self.source = source
        self.names: set[Place] = set()
        """The tokens that are not keywords. A name in brackets keeps its own span."""
        self.tight: set[Place] = set()
        """The tokens that take no space before them, whatever they are."""
        self.words: dict[Place, str] = {}
        """The new text of each row of a diagram and each list of moves."""
        for node in s.walk(*declarations):
            self._note(node)

    def _note(self, node: s.Node) -> None:
        match node:
            case s.Name() | s.Text():
                self.names.add(_start(node))
            case s.Unary(op="-"):
                self.tight.add(_start(node.operand))
            case s.Setting(value=s.Chain() as value) | s.Option(default=s.Chain() as value):
                # An option's value may be written with hyphens, and is read as it stands.
                span = value.span
                self.tight.update((span.line, c) for c in range(span.column + 1, span.end_column))
            case s.Diagram():
                self.words.update(zip(map(_start, node.rows), _rows(node.rows), strict=True))
            case s.MoveList(moves=(first, *_)):
                self.words[_start(first)] = ", ".join(move.value for move in node.moves)

    def text(self) -> str:
        code = dict(line for numbers in blocks(self.source) for line in self._block(numbers))
        out: list[str] = []
        waiting: list[str] = []
        above = (0, 0)
        for number, line in enumerate([*self.source.lines, ""], 1):
            if number in code or number > len(self.source.lines):
                depth, words = code.get(number, (0, ""))
                for comment in waiting:
                    # A comment goes with the line below, unless it closes the block above.
                    level = above[0] if _margin(comment) >= above[1] > _margin(line) else depth
                    out.append(INDENT * level + _bare(comment) if _bare(comment) else "")
                out.append(INDENT * depth + words)
                waiting, above = [], (depth, _margin(line))
            else:
                waiting.append(line)
        kept = [line for last, line in pairwise(["", *out]) if line or last]
        return "\n".join(kept).rstrip("\n") + "\n" * any(kept)

    def _block(self, numbers: list[int]) -> Iterator[tuple[int, tuple[int, str]]]:
        """Each line's number, with its depth and its new text."""
        tokens = block_tokens(self.source, numbers)
        if tokens[0].text == "game":
            self.names.add((tokens[1].line, tokens[1].column))
        depth, statement = 0, list[Token]()
        for token, following in pairwise([*tokens, tokens[-1]]):
            depth += _LAYOUT.get(token.kind, 0)
            if token.kind not in _LAYOUT:
                statement.append(token)
            elif statement:
                hang = 2 if following.kind == "indent" else 1
                for number, group in groupby(statement, lambda one: one.line):
                    line = list(group)
                    flush = line[0] is statement[0] or line[0].text in (")", "]", "}")
                    yield number, (depth + (0 if flush else hang), self._line(line))
                statement = []

    def _line(self, tokens: list[Token]) -> str:
        parts = [self._spelt(tokens[0])]
        for last, token in pairwise(tokens):
            parts += [" " * self._apart(last, token), self._spelt(token)]
        comment = _bare(self.source.lines[tokens[-1].line - 1][tokens[-1].end - 1 :])
        return "".join(parts) + (f"  {comment}" if comment else "")

    def _apart(self, last: Token, token: Token) -> bool:
        if (token.line, token.column) in self.tight and "mark" in (last.kind, token.kind):
            return False
        if token.kind == "mark" and token.text == "(" and last.kind == "word":
            return last.text in RESERVED or (last.line, last.column) not in self.names
        after = last.kind == "mark" and last.text in _TIGHT_AFTER
        return not (after or (token.kind == "mark" and token.text in _TIGHT_BEFORE))

    def _spelt(self, token: Token) -> str:
        place = token.line, token.column
        if token.kind == "string":
            return f'"{token.text[1:-1]}"'
        if token.kind in ("row", "moves"):
            return self.words.get(place, token.text)
        if token.kind == "word" and place in self.names and token.text not in RESERVED:
            return self.source.lines[token.line - 1][token.column - 1 : token.end - 1]
        return token.text


def _bare(line: str) -> str:
    """The comment of a line that has nothing else."""
    return line[line.find("#") :].rstrip() if "#" in line else ""


def _margin(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip())].expandtabs(TAB_WIDTH))


def _rows(rows: Sequence[s.Row]) -> list[str]:
    """Lines the symbols up in columns, unless the rows are spaced to show the board's shape."""
    cells = [[symbol.value for symbol in row.symbols] for row in rows]
    leads = [_margin(row.span.text[1:]) for row in rows]
    slanted = len(rows) > 2 and any(
        leads == sorted(set(leads), reverse=way) for way in (True, False)
    )
    if slanted or len(set(map(len, cells))) > 1:
        return [row.span.text for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return [f"| {' '.join(map(str.ljust, row, widths))} |" for row in cells]
