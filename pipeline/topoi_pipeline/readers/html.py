"""Ordinary HTML, and the text of any HTML, hOCR included."""

import re

from lxml import etree

from topoi.corpus import Volume
from topoi_pipeline.readers import press
from topoi_pipeline.readers.hyphens import flow
from topoi_pipeline.readers.markup import Element, content, contents, parse_html
from topoi_pipeline.readers.source import Leaf, Options, Reading, Source, chunked

_LINE, _PARAGRAPH = "\u2028", "\u2029"
_WORDS = {"ocrx_word", "ocr_word"}
_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_par", "ocr_carea", "ocrx_block", "ocr_block", "ocr_column"}
# What a browser sets apart, by the rendering rules of the HTML standard.
_BLOCK_TAGS = (
    "address article aside blockquote caption center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre search section "
    "summary table tr ul"
)
_AFTER_TAG = (
    {"br": _LINE}
    | dict.fromkeys(["td", "th", "option", "button", "label"], " ")
    | dict.fromkeys(_BLOCK_TAGS.split(), _PARAGRAPH)
)


def read(source: Source, options: Options) -> Reading:
    root = parse_html(source.path)
    title = next(iter(contents(root, "head/title")), source.id)
    etree.strip_elements(root, "head", "script", "style", "nav", "del", with_tail=False)
    for link in list(filter(is_note_mark, root.iter("a"))):
        link.clear(keep_tail=True)
    paragraphs = html_lines(root)
    text = "\n\n".join(filter(None, ("\n".join(lines).strip() for lines in paragraphs)))
    return press.articles(source, text, options) or chunked(
        Volume(source.id, title), [Leaf(flow(paragraphs))], options
    )


def is_note_mark(link: Element) -> bool:
    """A footnote's number, which would cling to the word before it, or the arrow that leads back."""
    if "#" not in link.get("href", ""):
        return False
    parent = link.getparent()
    is_raised = (parent is not None and parent.tag == "sup") or link.find("sup") is not None
    number = r"\W*\d{1,4}\W*|↩.?" if is_raised or "note" in link.get("class", "") else r"\[\d{1,4}\]"
    return bool(re.fullmatch(number, content(link)))


def html_text(element: Element) -> str:
    """With a blank line between paragraphs. It uses the tree up."""
    return flow(html_lines(element))


def html_lines(element: Element) -> list[list[str]]:
    mark_ends(element)
    return marked_lines(element)


def mark_ends(page: Element) -> list[Element]:
    """Mark the ends of words, lines and paragraphs in the tree. Gives the elements that are no words."""
    others = []
    for element in list(page.iter()):
        kind = element.get("class", "")
        if kind in _WORDS or not _WORDS.isdisjoint(classes := kind.split()):
            if len(element):
                _close_up(element)
            if not element.tail:
                element.tail = " "
            continue
        others.append(element)
        if not _LINES.isdisjoint(classes):
            element.tail = _LINE + (element.tail or "")
        elif end := _AFTER_TAG.get(element.tag) if _BLOCKS.isdisjoint(classes) else _PARAGRAPH:
            element.tail = end + (element.tail or "")
            if end == _PARAGRAPH:
                element.text = end + (element.text or "")
    return others


def marked_lines(page: Element) -> list[list[str]]:
    text = etree.tostring(page, method="text", encoding="unicode", with_tail=False)
    paragraphs = (
        [" ".join(words) for line in block.split(_LINE) if (words := line.split())]
        for block in text.split(_PARAGRAPH)
    )
    return list(filter(None, paragraphs))


def _close_up(word: Element) -> None:
    """Tesseract can give each letter an element on a line of its own, followed by its rejected readings."""
    for inner in word.findall(".//*[@id]"):
        if inner.get("id").startswith(("lstm_choices", "timestep", "symbol")):
            inner.clear(keep_tail=True)
    word.text = "".join(piece.strip() for piece in word.itertext())
    del word[:]
