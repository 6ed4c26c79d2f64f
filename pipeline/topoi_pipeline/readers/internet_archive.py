"""An item of the Internet Archive: one book in many formats, and the files that describe it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import epub, marc, pdf, text
from topoi_pipeline.readers.dates import date_of_part, parse_date
from topoi_pipeline.readers.decoding import head
from topoi_pipeline.readers.json_rows import load
from topoi_pipeline.readers.markup import contents, find_all, parse
from topoi_pipeline.readers.page_files import SHEETS
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import File, NoText, Options, Reading, Source
from topoi_pipeline.shards import Problem

# The endings of the files with a book's text, and their formats. Those that know its pages come first.
_TEXTS = {
    "_djvu.xml": "djvu",
    "_hocr.html": "hocr",
    "_abbyy.gz": "abbyy",
    "_abbyy": "abbyy",
    "_chocr.html.gz": "hocr",
    "_text.pdf": "pdf",
    ".pdf": "pdf",
    "_bw.pdf": "pdf",
    "_djvu.txt": "text",
    ".epub": "epub",
    "_hocr_searchtext.txt.gz": "text",
}
_WHOLE = {"pdf": pdf.read, "text": text.read, "epub": epub.read}
_ABOUT = ("_meta.xml", "_marc.xml", "_scandata.xml", "_page_numbers.json")
_PACKED = re.compile(r"_(?:(?:orig_|raw_)?(?:jp2|jpg|tif)|images|daisy|flippy|abbyy)\.(?:zip|tar)$")
_OTHERS = (
    r"_(?:files|dc|reviews|metasource|toc|cloth_detection)\.\w+|_meta\.(?:sqlite|mrc)|_archive\.torrent|_events\.json"
    r"|_hocr_pageindex\.json\.gz|_(?:lcp|encrypted)\.(?:epub|pdf)|_slip(?:_thumb)?\.\w+|\.djvu|\.gif"
)
_NAME = re.compile(
    rf"(.+?)({'|'.join(map(re.escape, [*_TEXTS, *_ABOUT]))}|{_OTHERS}|{_PACKED.pattern})", re.I
)
# No one else gives a file such a name.
_TELLING = re.compile(r"_djvu\.\w+|_abbyy\.gz|_chocr.*|_hocr_.*|_scandata\.xml")


def holds_scans(archive: Path) -> bool:
    """Whether this is one of an item's archives, which are large and not worth unpacking."""
    return bool(_PACKED.search(archive.name)) and any(
        path.name.lower().endswith(("_meta.xml", "_djvu.xml", "_djvu.txt"))
        for path in archive.parent.iterdir()
    )


def items(files: Sequence[File]) -> tuple[list[Source], list[File]]:
    """A source for each book, and all the files that belong to them."""
    folders: dict[Path, dict[str, dict[str, File]]] = defaultdict(lambda: defaultdict(dict))
    for file in files:
        if match := _NAME.fullmatch(file.path.name):
            folders[file.path.parent][match[1]][match[2].lower()] = file
    sources: list[Source] = []
    claimed: list[File] = []
    for folder, books in folders.items():
        described = {name: its for name, its in books.items() if _is_meta(its.get("_meta.xml"))}
        for name, its in books.items():
            # An item may have named its files otherwise, and may hold several books.
            item = described.get(name) or _holder(folder, name, described)
            if not (item or any(map(_TELLING.fullmatch, its))):
                continue
            claimed += its.values()
            about = tuple(
                one[end].path for end in _ABOUT for one in (item | its if item else its,) if end in one
            )
            texts = [replace(its[end], format=kind) for end, kind in _TEXTS.items() if end in its]
            if texts:
                sources.append(Source(name, texts[0].name, "internet archive", (texts[0],), about))
        for name, its in described.items():
            if not any(its["_meta.xml"].path in source.linked for source in sources[-len(books) :]):
                sources.append(Source(name, its["_meta.xml"].name, "internet archive", (its["_meta.xml"],)))
    if sources:
        claimed += [file for file in files if file.path.name == "__ia_thumb.jpg"]
    return sources, claimed


def _is_meta(file: File | None) -> bool:
    return bool(file and re.search(rb"<metadata>.*<(?:identifier|title|mediatype)>", head(file.path), re.S))


def _holder(folder: Path, book: str, described: dict[str, dict[str, File]]) -> dict[str, File] | None:
    for name, its in described.items():
        listed = "_files.xml" in its and f'name="{book}'.encode() in head(its["_files.xml"].path)
        if name == folder.name or listed:
            return {end: file for end, file in its.items() if end in ("_meta.xml", "_marc.xml")}
    return None


def _volume(name: str, about: dict[str, Path]) -> Volume:
    record = parse(about["_marc.xml"]) if "_marc.xml" in about else None
    volume = Volume(name, name) if record is None else marc.describe(name, record)
    if "_meta.xml" not in about:
        return volume
    meta = parse(about["_meta.xml"])
    names = ("identifier", "publisher", "subject", "language", "collection", "contributor")
    metadata = {name: held for name in names if (held := contents(meta, name))}
    if subjects := metadata.get("subject"):
        metadata["subject"] = [part.strip() for each in subjects for part in each.split(";") if part.strip()]
    # `date` is the print's; `publicdate`, `addeddate` and `scandate` are the scan's.
    stated = [*contents(meta, "date"), *contents(meta, "year")]
    date = next(filter(None, (parse_date(re.sub(r"-01-01[T ]00:00.*", "", one)) for one in stated)), None)
    # Where the imprint counts from the Hijra, the catalogue's fixed field has the year of our calendar.
    if volume.date and volume.date.year and (not date or date.year_to < 1450):
        date = None
    # The `date` of a serial's volume is mostly that of the first.
    date = date_of_part("".join(contents(meta, "volume")[:1]), date or volume.date) or date
    title = ", ".join(contents(meta, "title")[:1] + contents(meta, "volume")[:1])
    identifier = next(iter(metadata.get("identifier", ())), None)
    return Volume(
        name,
        title or volume.title,
        tuple(contents(meta, "creator")) or volume.authors,
        date or volume.date,
        identifier and f"https://archive.org/details/{quote(identifier)}",
        volume.metadata | metadata,
        "the item's _meta.xml" if date else volume.dated_by,
        # Its name is an identifier, which may have the year of the scan.
        datable=False,
    )


def _labels(about: dict[str, Path], count: int) -> list[str]:
    """The printed page numbers. Leaves such as colour cards are scanned, but are in no file of text."""
    offers = []
    if "_scandata.xml" in about:
        leaves = find_all(parse(about["_scandata.xml"]), "pageData/page")
        shown = [leaf for leaf in leaves if contents(leaf, "addToAccessFormats") != ["false"]]
        offers += [["".join(contents(leaf, "pageNumber")) for leaf in some] for some in (shown, leaves)]
    if "_page_numbers.json" in about and isinstance(found := load(about["_page_numbers.json"]), dict):
        pages = [page for page in found.get("pages") or () if isinstance(page, dict)]
        offers.append([str(page.get("pageNumber") or "") for page in pages])
    return next((labels for labels in offers if len(labels) == count and any(labels)), [""] * count)


def read(source: Source, options: Options) -> Reading:
    file = source.files[0]
    if file.path.name.lower().endswith("_meta.xml"):
        raise NoText("This item has no file with its text; download the one that ends in _djvu.xml.")
    about = {end: path for path in source.linked for end in _ABOUT if path.name.lower().endswith(end)}
    try:
        volume = _volume(source.id, about)
    except TopoiError as error:
        raise TopoiError(f"Its description cannot be read. {error}") from None
    if file.format in _WHOLE:
        for item in _WHOLE[file.format](source, options):
            yield (
                item
                if isinstance(item, Problem) or "_meta.xml" not in about
                else replace(item, volume=volume)
            )
        return
    yield from printed(volume, _sheets(source, volume, about), options)


def _sheets(source: Source, volume: Volume, about: dict[str, Path]) -> Iterator[Sheet]:
    sheets = list(SHEETS[source.files[0].format](source.path))
    # The addresses of an item's further books have their names in them.
    is_only = volume.metadata.get("identifier") == [source.id]
    for number, (sheet, label) in enumerate(zip(sheets, _labels(about, len(sheets)), strict=True)):
        sheet.label, sheet.image = label or sheet.label, None
        if volume.url and is_only:
            sheet.url = f"{volume.url}/page/n{number}"
            sheet.image = f"{volume.url.replace('/details/', '/download/')}/page/n{number}.jpg"
        yield sheet
