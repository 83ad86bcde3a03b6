"""Text to syntax tree."""

from ruleboard.dsl.parse.parser import Parsed, parse, parse_position

__all__ = ["Parsed", "parse", "parse_position"]
