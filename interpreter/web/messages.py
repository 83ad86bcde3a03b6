"""What the page asks, and how it is refused."""

from __future__ import annotations

from typing import Any, TypeVar

from attrs import frozen

from ruleboard.dsl.errors import RuleboardError, Span

Json = dict[str, Any]
_T = TypeVar("_T", str, int, bool)
_KINDS = {str: "text", int: "a whole number", bool: "true or false"}


class RequestError(RuleboardError):
    """A request that cannot be met, with the HTTP status that says so."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message)
        self.status = status


def no_such_table() -> RequestError:
    return RequestError("there is no such table: it has been closed, or the link is wrong", 404)


def moved_on() -> RequestError:
    return RequestError("the table had moved on, so that was not done: have another look", 409)


def around(span: Span) -> tuple[str, str, str]:
    """The line that a span starts on: what is before the span, in it, and after it."""
    line = span.source.line(span.line)
    start = span.column - 1
    end = span.end_column - 1 if span.end_line == span.line else len(line)
    return line[:start], line[start:end], line[end:]


def own_failure(error: Exception) -> str:
    return f"Ruleboard itself has failed ({type(error).__name__}: {error})"


@frozen
class Asked:
    """The body of a request. Whatever is read from it has been checked."""

    body: Json

    def has(self, name: str) -> bool:
        return self.body.get(name) is not None

    def get(self, name: str, kind: type[_T], default: _T | None = None) -> _T:
        value = self.body[name] if self.has(name) else default
        if not isinstance(value, kind):
            raise RequestError(f"'{name}' must be {_KINDS[kind]}")
        return value

    def words(self, name: str) -> list[str]:
        value = self.body.get(name) or []
        if not (isinstance(value, list) and all(isinstance(each, str) for each in value)):
            raise RequestError(f"'{name}' must be a list of texts")
        return value

    def named(self, name: str) -> dict[str, str]:
        value = self.body.get(name) or {}
        if not (isinstance(value, dict) and all(isinstance(v, str) for v in value.values())):
            raise RequestError(f"'{name}' must give a text for each name")
        return value


@frozen
class Reply:
    status: int
    content: bytes
    """JSON."""
