"""A position as terminal text or SVG, from what its `.game` file declares."""

from ruleboard.interpreter.drawing.scene import status
from ruleboard.interpreter.drawing.svg import to_svg
from ruleboard.interpreter.drawing.text import to_text

__all__ = ["status", "to_svg", "to_text"]
