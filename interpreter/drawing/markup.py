"""SVG and HTML elements. Every attribute and all text is escaped here, and nowhere else."""

from __future__ import annotations

from functools import lru_cache
from html import escape

from rich.cells import cell_len

from ruleboard.dsl.errors import printable

_NOT_XML = {0xFFFE: 0xFFFD, 0xFFFF: 0xFFFD}


class Markup(str):
    """Text that is already SVG."""


def _escaped(value: object) -> str:
    if isinstance(value, Markup):
        return value
    if isinstance(value, float):
        return f"{value:.2f}".rstrip("0").rstrip(".")
    return escape(printable(str(value)).translate(_NOT_XML))


@lru_cache(maxsize=8192, typed=True)
def _attribute(key: str, value: object) -> str:
    return "" if value is None else f' {key.strip("_").replace("_", "-")}="{_escaped(value)}"'


def tag(name: str, *children: str, **attributes: object) -> Markup:
    """An element. `data_point=` gives `data-point`, `class_=` gives `class`, None is left out."""
    given = "".join(map(_attribute, attributes, attributes.values()))
    inside = "".join(map(_escaped, children))
    return Markup(f"<{name}{given}>{inside}</{name}>" if inside else f"<{name}{given}/>")


def placed(x: float, y: float, *children: str, scale: float = 1, **attributes: object) -> Markup:
    """A group, drawn about its own origin, moved to a spot."""
    transform = f"translate({x:.1f} {y:.1f})" + (f" scale({scale:.3f})" if scale != 1 else "")
    return tag("g", *children, transform=transform, **attributes)


def label(
    text: str,
    x: float,
    y: float,
    size: float,
    colour: str,
    anchor: str = "middle",
    /,
    **more: object,
) -> Markup:
    """Text whose middle is at height `y`."""
    y += size * 0.35
    return tag("text", text, x=x, y=y, font_size=size, fill=colour, text_anchor=anchor, **more)


def text_width(text: str, size: float) -> float:
    """A generous guess, since the font is the reader's."""
    return cell_len(text) * size * 0.6


def standalone(title: str, style: str, body: Markup) -> str:
    """A whole HTML page, which the browser is told may fetch nothing and run nothing."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name_="viewport", content="width=device-width, initial-scale=1"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("title", title),
        tag("style", Markup(style)),
    )
    return f"<!doctype html>\n{tag('html', head, tag('body', body), lang='en-GB')}\n"
