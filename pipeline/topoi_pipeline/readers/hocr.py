"""hOCR."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from topoi_pipeline.readers.html import mark_ends, marked_lines
from topoi_pipeline.readers.markup import Element, parse_html
from topoi_pipeline.readers.sheets import Block, Line, Sheet, printed_number, role_named

_FLOATS = {"ocr_pageno": "page number", "ocr_header": "header", "ocr_footer": "footer"}


def sheets(path: Path) -> Iterator[Sheet]:
    root = parse_html(path)
    about = " ".join(meta.get("content", "") for meta in root.iterfind("head/meta")).lower()
    # Tesseract has only `ocr_header`, and means any heading by it.
    floats = {} if "tesseract" in about else _FLOATS
    # `del` holds the readings that the engine rejected.
    etree.strip_elements(root, "head", "script", "style", "del", with_tail=False)
    pages = [
        page for page in root.iter("div", "body", "section") if "ocr_page" in page.get("class", "").split()
    ]
    for page in pages or [root]:
        title = page.get("title", "")
        label = re.search(r"""\blpageno +["']?([^;"']+)""", title)
        image = re.search(r"""\b(?:image|file) +["']?([^;"']+)""", title)
        heads = list(_take_heads(mark_ends(page), floats))
        blocks = heads + [Block([*lines]) for lines in marked_lines(page)]
        yield Sheet(blocks, label[1].strip() if label else printed_number(heads), image and image[1].strip())


def _take_heads(elements: list[Element], floats: dict[str, str]) -> Iterator[Block]:
    for element in elements if floats else ():
        for name in filter(None, map(floats.get, element.get("class", "").split())):
            lines: list[Line] = [line for lines in marked_lines(element) for line in lines]
            if lines and (role := role_named(name, lines)) != "text":
                for inner in list(element.iter()):
                    inner.clear(keep_tail=True)
                yield Block(lines, role)
