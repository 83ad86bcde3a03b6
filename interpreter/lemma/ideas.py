"""Says which tests in one rule are parts of one idea, and so count as one condition."""

from __future__ import annotations

from collections.abc import Container

from attrs import frozen

from ruleboard.dsl import syntax as s
from ruleboard.dsl.syntax.locals import children
from ruleboard.interpreter.lemma.splicing import bare, free_names, substituted

_CONSTANT, _PATTERN = "<constant>", "<pattern>"
_OFFSETS = ("shift", "next", "mirror", "rotate", "midpoint")


@frozen
class Ideas:
    constants: Container[str]
    """The names of points, directions and actions."""
    contents: Container[str]
    """The names that say what lies on a point."""

    def of(self, test: s.Expr, points: Container[str], looped: Container[str]) -> tuple[str, ...]:
        """The same for tests of one thing against different constants, such as the two ends of a
        range, and for the tests that spell out a pattern of disks."""
        if isinstance(test, s.Unary):
            return f"count({self._blanked(test.operand)})", _CONSTANT
        if not isinstance(test, s.Compare):
            return (bare(test),)
        left, right = test.left, test.right
        if self._is_content(right) and self._is_spot(left, points, looped):
            return (_PATTERN,)
        if self._is_constant(left) and not self._is_constant(right):
            left, right = right, left
        return bare(left), self._blanked(right)

    def _is_constant(self, node: s.Node) -> bool:
        if isinstance(node, s.Listed | s.Range):
            return all(map(self._is_constant, children(node)))
        return isinstance(node, s.Numeral) or (
            isinstance(node, s.Name) and node.key in self.constants
        )

    def _blanked(self, node: s.Expr) -> str:
        if self._is_constant(node):
            return _CONSTANT
        if isinstance(node, s.Chain):
            return f" {node.ops[0]} ".join(map(self._blanked, node.operands))
        names = {name.key: _CONSTANT for name in free_names(node) if name.key in self.constants}
        return substituted(node, names)

    def _is_content(self, node: s.Expr) -> bool:
        if isinstance(node, s.Call) and node.name.key in ("kind", "colour"):
            return True
        return isinstance(node, s.Name) and node.key in self.contents

    def _is_spot(self, node: s.Expr, points: Container[str], looped: Container[str]) -> bool:
        """A named point, a loop's, or one that lies a fixed way from another."""
        if isinstance(node, s.Name):
            return node.key in looped or node.key in self.constants
        if not (isinstance(node, s.Call) and node.name.key in _OFFSETS):
            return False
        return all(
            self._is_constant(part)
            or (isinstance(part, s.Name) and part.key in points)
            or self._is_spot(part, points, looped)
            for part in (argument.value for argument in node.arguments)
        )
