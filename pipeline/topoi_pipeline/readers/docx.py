"""Word documents. They have no fixed pages, so their text is cut into chunks."""

import re
import zipfile

from lxml import etree

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import press
from topoi_pipeline.readers.archives import check_document
from topoi_pipeline.readers.headings import headed
from topoi_pipeline.readers.markup import Element, contents, local, parse_bytes
from topoi_pipeline.readers.source import Options, Reading, Source, chunked

_SIGNS = {"tab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def _value(element: Element | None, name: str = "val") -> str:
    return "" if element is None else element.get(element.tag.rpartition("}")[0] + "}" + name, "")


def _text(paragraph: Element) -> str:
    pieces = (
        (piece.text or "") if local(piece) == "t" else _SIGNS.get(local(piece), "")
        for run in paragraph.iter("{*}r")
        # A text box holds paragraphs of its own.
        if next(run.iterancestors("{*}p")) is paragraph
        for piece in run
    )
    return "".join(pieces).strip()


def read(source: Source, options: Options) -> Reading:
    if not zipfile.is_zipfile(source.path):
        raise TopoiError("This is no Word document, or it has a password; save it again as .docx.")
    check_document(source.path)
    with zipfile.ZipFile(source.path) as archive:

        def part(pattern: str) -> Element:
            names = [name for name in archive.namelist() if re.fullmatch(pattern, name)]
            root = parse_bytes(archive.read(names[0])) if names else etree.Element("none")
            # Deleted text, and the second copy of a text box that is kept for old programs.
            etree.strip_elements(root, "{*}del", "{*}moveFrom", "{*}Fallback")
            return root

        body, styles, about = (
            part(r"word/document\d?\.xml"),
            part(r"word/styles\.xml"),
            part(r"docProps/core\.xml"),
        )
        notes = {kind: part(rf"word/{kind}s\.xml") for kind in ("footnote", "endnote")}
    # A style's id is translated, as in "berschrift1"; its name is not.
    names = {_value(style, "styleId"): _value(style.find("{*}name")) for style in styles.iter("{*}style")}
    note_texts = {
        (f"{kind}Reference", _value(note, "id")): [_text(paragraph) for paragraph in note.iter("{*}p")]
        for kind, root in notes.items()
        for note in root
    }
    paragraphs: list[tuple[int, str]] = []
    for paragraph in body.iter("{*}p"):
        style = _value(paragraph.find("{*}pPr/{*}pStyle"))
        # A table of contents has the headings over again.
        if style and re.fullmatch(r"toc ?(?:\d|heading)", names.get(style, style), re.I):
            continue
        heading = style and re.fullmatch(r"heading ?([1-9])", names.get(style, style), re.I)
        paragraphs.append((int(heading[1]) if heading else 0, _text(paragraph)))
        for reference in paragraph.iter("{*}footnoteReference", "{*}endnoteReference"):
            paragraphs += [
                (0, note) for note in note_texts.pop((local(reference), _value(reference, "id")), ())
            ]
    if articles := press.articles(source, "\n\n".join(text for _, text in paragraphs if text), options):
        return articles
    # The document's creator and date are those of whoever typed it.
    return chunked(
        Volume(source.id, next(iter(contents(about, "title")), source.id)), headed(paragraphs), options
    )
