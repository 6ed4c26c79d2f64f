"""hOCR, and ordinary HTML."""

import re
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from topoi.corpus import Volume
from topoi_pipeline.readers.hyphens import flow
from topoi_pipeline.readers.markup import Element, contents, parse_html
from topoi_pipeline.readers.source import Leaf, Options, Reading, Source, chunked

_LINE, _PARAGRAPH = "\u2028", "\u2029"
_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block", "ocr_block", "ocr_column"}
_AFTER_TAG = (
    {"br": _LINE, "td": " ", "th": " "}
    | dict.fromkeys(["p", "div", "li", "tr", "dt", "dd", "pre", "blockquote", "section"], _PARAGRAPH)
    | {f"h{level}": _PARAGRAPH for level in range(1, 7)}
)


def leaves(path: Path) -> Iterator[Leaf]:
    root = parse_html(path)
    # `del` holds the readings that the engine rejected.
    etree.strip_elements(root, "head", "script", "style", "del", with_tail=False)
    pages = [
        page for page in root.iter("div", "body", "section") if "ocr_page" in page.get("class", "").split()
    ]
    for page in pages or [root]:
        title = page.get("title", "")
        label = re.search(r"""\blpageno +["']?([^;"']+)""", title)
        image = re.search(r"""\b(?:image|file) +["']?([^;"']+)""", title)
        yield Leaf(_text(page), label and label[1].strip(), image=image and image[1].strip())


def read_html(source: Source, options: Options) -> Reading:
    root = parse_html(source.path)
    title = next(iter(contents(root, "head/title")), source.id)
    etree.strip_elements(root, "head", "script", "style", "nav", "del", with_tail=False)
    return chunked(Volume(source.id, title), [Leaf(_text(root))], options)


def _text(page: Element) -> str:
    """Mark the ends of words, lines and paragraphs in the tree, then take its text in one go."""
    for element in list(page.iter()):
        kind = element.get("class", "")
        classes = kind.split() if " " in kind else (kind,)
        if not _WORDS.isdisjoint(classes):
            if len(element):
                _close_up(element)
            if not element.tail:
                element.tail = " "
        elif not _LINES.isdisjoint(classes):
            element.tail = _LINE + (element.tail or "")
        elif end := _AFTER_TAG.get(element.tag) if _BLOCKS.isdisjoint(classes) else _PARAGRAPH:
            element.tail = end + (element.tail or "")
            if end == _PARAGRAPH:
                element.text = end + (element.text or "")
    text = etree.tostring(page, method="text", encoding="unicode", with_tail=False)
    return flow([[" ".join(line.split()) for line in block.split(_LINE)] for block in text.split(_PARAGRAPH)])


def _close_up(word: Element) -> None:
    """Tesseract can give each letter an element on a line of its own, followed by its rejected readings."""
    for inner in word.findall(".//*[@id]"):
        if inner.get("id").startswith(("lstm_choices", "timestep", "symbol")):
            inner.clear(keep_tail=True)
    word.text = "".join(piece.strip() for piece in word.itertext())
    del word[:]
