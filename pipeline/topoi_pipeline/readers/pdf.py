"""The text layer of a PDF."""

import re

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import press
from topoi_pipeline.readers.decoding import clean, squeeze
from topoi_pipeline.readers.pdf_order import lines_of
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Block, Sheet
from topoi_pipeline.readers.source import Options, Reading, Source, chapter_name, listing

# What programs put in place of a title.
_NO_TITLE = re.compile(r"untitled|unbenannt|microsoft word.*|.*\.(?:pdf|docx?|tiff?|indd|qxd|tex|dvi)", re.I)


def read(source: Source, options: Options) -> Reading:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(source.path) as document:
            sheets, texts, scans = [], [], []
            for index, page in enumerate(document):
                texts.append(text := clean("\n".join(lines_of(page.get_textpage()))))
                sheets.append(Sheet([Block([*text.split("\n")])], squeeze(document.get_page_label(index))))
                if not text.strip() and any(page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])):
                    scans.append(index + 1)
                page.close()
            outline = [(mark.level, mark.get_title(), mark.get_dest()) for mark in document.get_toc()]
            _name_chapters(sheets, [(level, title, to.get_index()) for level, title, to in outline if to])
            title, author = (squeeze(document.get_metadata_value(name)) for name in ("Title", "Author"))
    except pypdfium2.PdfiumError as error:
        remedy = "save it without its password" if "password" in str(error) else "get a sound copy of it"
        raise TopoiError(f"The PDF cannot be opened ({str(error).rstrip('.')}); {remedy}.") from None
    with_text = sum(map(bool, texts))
    if not with_text:
        raise TopoiError("The PDF has no text layer, only images; run OCR on it first.")
    # A library's cover sheet gives even a bare scan one page of text.
    is_scan = with_text <= 2 and len(scans) > 3 * with_text
    if scans:
        cause = f"These pages are images with no text layer: {listing(scans)}; run OCR if they have text."
        yield source.problem(cause, fatal=is_scan)
    # The file's own dates say when it was scanned, so it stays undated.
    title = source.id if not title or _NO_TITLE.fullmatch(title) else title
    volume = Volume(source.id, title, tuple(filter(None, re.split(r" *; *", author))))
    yield from press.articles(source, "\n".join(texts), options) or printed(volume, sheets, options)


def _name_chapters(sheets: list[Sheet], outline: list[tuple[int, str, int | None]]) -> None:
    beginning: dict[int | None, list[tuple[str, ...]]] = {}
    path: tuple[str, ...] = ()
    for level, title, index in outline:
        path = (*path[:level], squeeze(title))
        beginning.setdefault(index, []).append(path)
    path = ()
    for index, sheet in enumerate(sheets):
        sheet.chapter = chapter_name(beginning.get(index, []), path)
        path = beginning.get(index, [path])[-1]
