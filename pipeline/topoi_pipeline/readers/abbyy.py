"""ABBYY FineReader's XML. It has an element for each letter, so a book is parsed a page at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from topoi_pipeline.readers.markup import Element, local, stream
from topoi_pipeline.readers.sheets import Block, Line, Sheet, role_named

_STYLES = {"rt": "running title", "footnote": "footnote"}
_INDENT = re.compile(r"\s*\n\s*")


def sheets(path: Path) -> Iterator[Sheet]:
    styles: dict[str | None, str | None] = {}
    for element in stream(path, "{*}page", "{*}paragraphStyle"):
        if local(element) == "paragraphStyle":
            styles[element.get("id")] = _STYLES.get(element.get("role", ""))
            continue
        # The readings that the engine rejected.
        etree.strip_elements(element, "{*}charRecVariants", "{*}wordRecVariants", with_tail=False)
        yield Sheet([_block(paragraph, styles) for paragraph in element.iter("{*}par")])


def _block(paragraph: Element, styles: dict[str | None, str | None]) -> Block:
    elements = list(paragraph.iter("{*}line"))
    lines: list[Line] = [_text(line) for line in elements]
    top, foot = (elements[0].get("t", ""), elements[-1].get("b", "")) if elements else ("", "")
    extent = (int(top), int(foot)) if top.isdecimal() and foot.isdecimal() else None
    return Block(lines, role_named(styles.get(paragraph.get("style")), lines), extent)


def _text(line: Element) -> str:
    pieces = []
    for run in line.iterchildren("{*}formatting"):
        # A program that indents XML empties the element of a space.
        letters = [(letter.text or "").strip() or " " for letter in run.iterchildren("{*}charParams")]
        pieces += letters or [_INDENT.sub(" ", run.text or "")]
    return " ".join("".join(pieces).split())
