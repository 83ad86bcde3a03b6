"""A rulebook as a document. Every `str` in it is plain text; only a `Picture` holds markup."""

from __future__ import annotations

from attrs import frozen

from ruleboard.interpreter.drawing.markup import Markup


@frozen
class Picture:
    """An SVG drawing, and the size in millimetres at which it is printed."""

    drawing: Markup
    view: tuple[float, float, float, float]
    """The part that shows: left, top, width and height, in the drawing's own units."""
    width: float
    alt: str

    @property
    def height(self) -> float:
        return self.width * self.view[3] / self.view[2]


@frozen
class Paragraph:
    text: str
    lead: str = ""
    """A word or two that it explains, which stand out before it."""
    points: tuple[Paragraph, ...] = ()
    """A list under it."""


@frozen
class Numbered:
    items: tuple[Paragraph, ...]


@frozen
class Heading:
    text: str


@frozen
class Figure:
    picture: Picture
    caption: tuple[str, ...] = ()


@frozen
class Plate:
    """Pictures side by side, which stay on one page if they have a title."""

    figures: tuple[Figure, ...]
    title: str = ""
    note: str = ""


@frozen
class Tabular:
    """A table. Each row starts with its name, and an empty entry is there to be written in."""

    title: str
    head: tuple[str, ...]
    rows: tuple[tuple[str | Picture, ...], ...]


@frozen
class Cutouts:
    """Pictures to print at exactly their size, each in a frame to cut along."""

    pictures: tuple[Picture, ...]


Block = Paragraph | Numbered | Heading | Plate | Tabular | Cutouts


@frozen
class Section:
    title: str
    blocks: tuple[Block, ...]
    to_cut: bool = False
    """It starts a page of its own, and is of use only on paper."""


@frozen
class Booklet:
    title: str
    credit: str
    sections: tuple[Section, ...]
