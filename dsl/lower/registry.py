"""The built-in functions and effects. Each is one `@builtin`, on the function that lowers it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import Any, TypeVar

from attrs import frozen

F = TypeVar("F", bound=Callable[..., Any])

EFFECT = "effect"
SEVERAL = ("values",)
"""The parameters of a function that takes a list of values, or `VALUE for name in SET`."""


@frozen
class Builtin:
    parameters: tuple[str, ...]
    required: int
    result: str
    """The noun for what it gives, or `EFFECT`; empty where that depends on what it is given."""
    wording: str
    """Its English, with a `{slot}` for a parameter. Where one template cannot say it, this is
    empty and `dsl/english` has a case for it."""
    lower: Callable[..., Any]
    needs: type | None = None
    """The declaration without which a game does not have it, and may use its name freely."""


BUILTINS: dict[str, Builtin] = {}


def builtin(
    usage: str, result: str = "", wording: str = "", *, needs: type | None = None
) -> Callable[[F], F]:
    """`usage` is such as `next(points, directions?)`, where `?` marks what may be left out."""
    name, *parameters = re.findall(r"\w+", usage)

    def register(lower: F) -> F:
        required = len(parameters) - usage.count("?")
        BUILTINS[name] = Builtin(tuple(parameters), required, result, wording, lower, needs)
        return lower

    return register
