"""A booklet as HTML that fetches nothing and runs nothing. `tag` escapes all of its text."""

from __future__ import annotations

from ruleboard.interpreter.booklet import document as d
from ruleboard.interpreter.drawing.markup import Markup, standalone, tag

STYLE = """
.booklet { font: 10.5pt/1.4 Georgia, 'Liberation Serif', serif; color: #1d1a16;
  orphans: 1; widows: 1; overflow-wrap: anywhere;
  print-color-adjust: exact; -webkit-print-color-adjust: exact }
.booklet :is(h1, h2, h3, h4, svg, figcaption, table, .note) {
  font-family: system-ui, 'Segoe UI', 'Liberation Sans', sans-serif }
.booklet h1 { font-size: 26pt; line-height: 1.1; margin: 0 }
.booklet h2 { font-size: 14pt; margin: 5mm 0 2mm; border-bottom: .4mm solid #b9975b }
.booklet h3 { font-size: 11pt; margin: 3mm 0 1mm }
.booklet h4 { font-size: 9pt; margin: 0 0 1mm }
.booklet :is(h2, h3, h4, p:has(+ :is(.figures, .chart, .cutouts, .example, ul))) {
  break-after: avoid }
.booklet p { margin: 0 0 1.6mm; break-inside: avoid }
.booklet :is(ol, ul) { margin: 0 0 1.6mm; padding-left: 7mm }
.booklet li { margin-bottom: 1mm; break-inside: avoid }
.booklet .credit { color: #5b5346; font-style: italic; margin-top: 1mm }
.booklet :is(figcaption, .note) { font-size: 8.5pt; line-height: 1.25; color: #463f35 }
.booklet .figures { display: flex; flex-wrap: wrap; gap: 2mm 4mm; margin-bottom: 3mm }
.booklet .example { display: inline-block; vertical-align: top; max-width: 100%;
  margin: 1mm 4mm 1mm 0; break-inside: avoid }
.booklet .example > :is(h4, .note) { width: 0; min-width: 100% }
.booklet figure { margin: 0; max-width: 100%; break-inside: avoid }
.booklet svg { display: block; max-width: 100%; height: auto; margin: auto }
.booklet svg.strut { height: 0 }
.booklet figcaption { margin-top: 1mm; text-align: center; width: 0; min-width: 100% }
.booklet figcaption span { display: block }
.booklet .chart { overflow-x: auto; break-inside: avoid; margin: 1mm 0 3mm }
.booklet table { border-collapse: collapse; font-size: 9pt; overflow-wrap: normal }
.booklet :is(th, td) { border: .2mm solid #b5ab99; padding: 1mm 2mm; text-align: center }
.booklet th { background: #f3ecdd; font-weight: 600 }
.booklet td:empty { width: 18mm; height: 7mm }
.booklet .cut { break-before: page }
.booklet .cut h2 { margin-top: 0 }
.booklet .cutouts { font-size: 0; line-height: 0; margin-bottom: 3mm }
.booklet .cutouts svg { display: inline-block; outline: .2mm dashed #8d8576;
  outline-offset: -.1mm; break-inside: avoid }
"""
_PAGE_STYLE = """
@page { size: A4; margin: 10mm 10mm 12mm;
  @bottom-center { content: counter(page); font: 8pt sans-serif } }
body { max-width: 190mm; margin: 0 auto; background: white }
@media screen { body { padding: 8mm 4mm } .booklet .cut { margin-top: 10mm } }
"""
_NOTHING = Markup("<!---->")
"""`tag` writes an element with no content in the short form, which HTML does not have."""


def page(booklet: d.Booklet) -> str:
    return standalone(f"{booklet.title}: the rules", _PAGE_STYLE + STYLE, article(booklet))


def article(booklet: d.Booklet) -> Markup:
    """The booklet as one element, for a page that has `STYLE`."""
    credit = [_text("p", booklet.credit, class_="credit")] if booklet.credit else []
    sections = (
        tag(
            "section",
            _text("h2", section.title),
            *map(_block, section.blocks),
            class_="cut" if section.to_cut else None,
        )
        for section in booklet.sections
    )
    return tag("article", _text("h1", booklet.title), *credit, *sections, class_="booklet")


def _text(name: str, *children: str, **attributes: object) -> Markup:
    return tag(name, *(children if any(children) else [_NOTHING]), **attributes)


def _block(block: d.Block) -> Markup:
    match block:
        case d.Heading():
            return _text("h3", block.text)
        case d.Paragraph():
            return Markup(_text("p", *_words(block)) + _points(block))
        case d.Numbered():
            return _text("ol", *map(_item, block.items))
        case d.Plate():
            return _figures(block)
        case d.Tabular():
            return _chart(block)
    return _text("div", *map(_picture, block.pictures), class_="cutouts")


def _words(paragraph: d.Paragraph) -> list[str]:
    lead = [tag("strong", f"{paragraph.lead}."), " "] if paragraph.lead else []
    return [*lead, paragraph.text]


def _points(paragraph: d.Paragraph) -> Markup:
    return tag("ul", *map(_item, paragraph.points)) if paragraph.points else Markup()


def _item(paragraph: d.Paragraph) -> Markup:
    return _text("li", *_words(paragraph), _points(paragraph))


def _picture(picture: d.Picture) -> Markup:
    return tag(
        "svg",
        picture.drawing,
        viewBox=" ".join(f"{number:.1f}" for number in picture.view),
        width=f"{picture.width:.2f}mm",
        height=f"{picture.height:.2f}mm",
        stroke_linejoin="round",
        role="img",
        aria_label=picture.alt,
    )


def _figures(block: d.Plate) -> Markup:
    # A small picture still needs room for the words over and under it.
    least = 90 / len(block.figures) - 2 if block.title else 20
    # An empty picture holds that room open, since the browser table allows no inline style.
    strut = _text("svg", width=f"{least:.1f}mm", height=0, class_="strut", aria_hidden="true")
    figures = (
        tag(
            "figure",
            _picture(figure.picture),
            strut,
            _text("figcaption", *(_text("span", line) for line in figure.caption)),
        )
        for figure in block.figures
    )
    row = _text("div", *figures, class_="figures")
    if not block.title:
        return row
    note = [tag("p", block.note, class_="note")] if block.note else []
    return tag("div", tag("h4", block.title), *note, row, class_="example")


def _chart(chart: d.Tabular) -> Markup:
    def entry(name: str, content: str | d.Picture) -> Markup:
        return _text(name, _picture(content) if isinstance(content, d.Picture) else content)

    head = [tag("tr", *(entry("th", title) for title in chart.head))] if chart.head else []
    rows = (
        tag("tr", entry("th", name), *(entry("td", each) for each in entries))
        for name, *entries in chart.rows
    )
    title = [tag("h4", chart.title)] if chart.title else []
    return tag("div", *title, _text("table", *head, *rows), class_="chart")
