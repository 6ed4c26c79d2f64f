"""OpenDocument text, through odfdo. It has no fixed pages, so its text is cut into chunks."""

import zipfile
from collections.abc import Iterator
from typing import Any

from lxml import etree

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import press
from topoi_pipeline.readers.archives import check_document
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.headings import headed
from topoi_pipeline.readers.source import Options, Reading, Source, chunked

# Comments, deleted text, a footnote's number, what is said of a picture, and the headings over again.
_NO_TEXT = (
    "//office:annotation | //text:tracked-changes | //text:note-citation | //svg:title | //svg:desc"
    " | //text:table-of-content | //office:binary-data | //text:ruby-text | //text:number"
)


def _paragraphs(parent: Any) -> Iterator[tuple[int, str]]:
    """Each with its level as a heading. Footnotes and text boxes follow the paragraph that holds them."""
    for element in parent.children:
        if element.tag not in ("text:p", "text:h"):
            yield from _paragraphs(element)
            continue
        level = element.get_attribute_integer("text:outline-level") or 1 if element.tag == "text:h" else 0
        inner: list[tuple[int, str]] = []
        yield level, _text(element, inner).strip()
        yield from inner


def _text(element: Any, inner: list[tuple[int, str]]) -> str:
    pieces = [(element.text or "").replace("\n", " ")]
    for child in element.children:
        if child.tag in ("text:s", "text:tab", "text:line-break"):
            pieces.append("\n" if child.tag == "text:line-break" else " ")
        elif child.tag == "text:note" or (child.tag.startswith("draw:") and child.tag != "draw:a"):
            inner += _paragraphs(child)
        else:
            pieces.append(_text(child, inner))
        pieces.append((child.tail or "").replace("\n", " "))
    return "".join(pieces)


def read(source: Source, options: Options) -> Reading:
    from odfdo import Document

    if not zipfile.is_zipfile(source.path):
        raise TopoiError("This is no OpenDocument file; save it again as .odt.")
    check_document(source.path)
    try:
        document = Document(source.path)
        for element in document.body.get_elements(_NO_TEXT):
            element.delete()
        paragraphs = list(_paragraphs(document.body))
        title = squeeze(document.meta.title or "") if "meta.xml" in document.parts else ""
    except (KeyError, TypeError, ValueError, etree.XMLSyntaxError) as error:
        raise TopoiError(
            f"The document is broken or has a password ({error}); save it again without one."
        ) from None
    # The document's creator and date are those of whoever typed it.
    return press.articles(source, "\n\n".join(text for _, text in paragraphs if text), options) or chunked(
        Volume(source.id, title or source.id), headed(paragraphs), options
    )
