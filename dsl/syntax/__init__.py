"""The syntax tree: a file as it was written, each node with its span."""

# A new node is exported as soon as it is written, with no list here to keep in step.
# ruff: noqa: F403
from ruleboard.dsl.syntax.declarations import *
from ruleboard.dsl.syntax.expressions import *
from ruleboard.dsl.syntax.nodes import *
from ruleboard.dsl.syntax.statements import *
