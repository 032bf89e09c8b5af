"""An explanation as one HTML page, which runs no script and fetches nothing.

The page is built as a tree of elements, so that whatever is given as text can only be text.
"""

import base64
from collections.abc import Iterable
from importlib.resources import files
from xml.etree.ElementTree import Element, SubElement, tostring

from milkit.cli.explain import pictures
from milkit.cli.explain.explanation import Explanation
from milkit.cli.explain.sections import Section
from milkit.estimator import training_of
from milkit.text import printable

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def render(explanation: Explanation) -> str:
    """Return the whole page."""
    page, title = Element("html", lang="en"), f"What {explanation.model.name} learnt"
    head = SubElement(page, "head")
    SubElement(head, "meta", charset="utf-8")
    SubElement(head, "meta", name="viewport", content="width=device-width, initial-scale=1")
    SubElement(head, "meta", {"http-equiv": "Content-Security-Policy", "content": _POLICY})
    _add(head, "title", title)
    SubElement(head, "style").text = files(__package__).joinpath("page.css").read_text("utf-8")
    main = _add(_add(page, "body"), "main")
    header = _add(main, "header")
    _add(header, "p", "milkit", "brand")
    _add(header, "h1", title)
    _add_pairs(header, explanation.facts, "facts")
    _add_predictions(main, explanation)
    for lesson in explanation.lessons:
        _add_section(main, lesson.sections[0], "h2")
        _add_pictures(main, pictures.of_findings(lesson.found, training_of(explanation.model)))
        for section in lesson.sections[1:]:
            _add_section(main, section, "h3")
    if explanation.bags is not None:
        _add_section(main, explanation.bags, "h2")
    return f"<!DOCTYPE html>\n{tostring(page, 'unicode', 'html')}\n"


def _add_predictions(main: Element, explanation: Explanation) -> None:
    if (predictions := explanation.predictions) is None:
        return
    _add(main, "h2", "On the training data" if explanation.trained_on else "On this data")
    caution = _add(main, "p", style="caution trained" if explanation.trained_on else "caution")
    for index, words in enumerate(explanation.caution.split("`")):
        _add(caution, "code" if index % 2 else "span", words)
    _add_pairs(main, explanation.metrics, "metrics")
    _add_pictures(main, pictures.of_predictions(predictions))
    if found := pictures.heat_maps(predictions, explanation.top):
        heading, scale, maps = found
        _add_section(main, heading, "h2")
        _add_image(_add(main, "div", style="scale"), scale, "The colour of each instance score")
        _add_pictures(main, maps, "pictures small")


def _add_section(parent: Element, section: Section, heading: str) -> None:
    _add(parent, heading, section.title)
    for note in section.notes:
        _add(parent, "p", note, "note")
    if section.table is None:
        return
    table = _add(_add(parent, "div", style="table"), "table")
    header, *rows = section.table.cells
    for part, tag, lines in (("thead", "th", [header]), ("tbody", "td", rows)):
        group = _add(table, part)
        for line in lines:
            row = _add(group, "tr")
            for column, cell in enumerate(line):
                _add(row, tag, cell, "text" if column < section.table.text_columns else "")


def _add_pairs(parent: Element, pairs: dict[str, str], style: str) -> None:
    terms = _add(parent, "dl", style=style)
    for name, value in pairs.items():
        if value:
            pair = _add(terms, "div")
            _add(pair, "dt", name)
            _add(pair, "dd", value)


def _add_pictures(
    parent: Element, drawn: Iterable[pictures.Picture], style: str = "pictures"
) -> None:
    grid = _add(parent, "div", style=style)
    for picture in drawn:
        figure = _add(grid, "figure")
        caption = _add(figure, "figcaption")
        _add(caption, "strong", picture.title)
        _add(caption, "span", picture.caption)
        _add_image(figure, picture.svg, picture.title)


def _add_image(parent: Element, svg: bytes, description: str) -> None:
    source = "data:image/svg+xml;base64," + base64.b64encode(svg).decode()
    SubElement(parent, "img", src=source, alt=description)


def _add(parent: Element, tag: str, text: str = "", style: str = "") -> Element:
    element = SubElement(parent, tag, {"class": style} if style else {})
    element.text = printable(text)
    return element
