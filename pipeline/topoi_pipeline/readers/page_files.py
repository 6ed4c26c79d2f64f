"""A folder of page files, read as one volume."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import abbyy, alto, djvu, hocr, markdown, page_xml
from topoi_pipeline.readers.decoding import read_text
from topoi_pipeline.readers.markup import local, parse
from topoi_pipeline.readers.names import image_address, page_key
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import NoText, Options, Reading, Source
from topoi_pipeline.shards import Problem


def _text_sheets(path: Path) -> Iterator[Sheet]:
    yield Sheet.of_text(read_text(path).replace("\f", "\n"))


def unknown_xml(path: Path) -> Iterator[Sheet]:
    root = local(parse(path))
    raise NoText(
        f"XML that begins with <{root}> is not METS, ALTO, PAGE, ABBYY or TEI; convert it if it holds text."
    )


# Best first, for a page that is offered in several formats.
SHEETS: dict[str, Callable[[Path], Iterator[Sheet]]] = {
    "alto": alto.sheets,
    "page": page_xml.sheets,
    "hocr": hocr.sheets,
    "abbyy": abbyy.sheets,
    "djvu": djvu.sheets,
    "text": _text_sheets,
    "markdown": markdown.sheets,
    "xml": unknown_xml,
}
LAYOUTS = ("alto", "page", "hocr", "abbyy", "djvu")
# A file with more pages than a double spread is a volume by itself.
_SPREAD = 2


def _labels(keys: list[str]) -> list[str]:
    """The numbers that end the files' names where those count the pages, and else their positions."""
    parts = [re.fullmatch(r"(.*\D|)0*(\d{1,4})", key) for key in keys]
    if len({part and part[1] for part in parts}) == 1 and parts[0]:
        return [part[2] for part in parts if part]
    return [str(position) for position in range(1, len(keys) + 1)]


def read(source: Source, options: Options) -> Reading:
    keys = [page_key(file.path) for file in source.files]
    images = {page_key(image): str(image) for image in source.linked}
    loose = []
    for file, key, label in zip(source.files, keys, _labels(keys), strict=True):
        try:
            found = list(SHEETS[file.format](file.path))
        except TopoiError as error:
            yield Problem(str(file.name), str(error), fatal=True)
            found = [Sheet()] if keys[1:] else []
        for sheet in found:
            sheet.image = image_address(sheet.image, file.path.parent) or (
                None if found[1:] else images.get(key)
            )
        if key == source.id and not keys[1:]:
            loose += found
        elif len(found) > _SPREAD:
            yield from printed(Volume(f"{source.id}-{key}", key, metadata={"file": [key]}), found, options)
        else:
            for number, sheet in enumerate(found):
                sheet.key, sheet.label = f"{key}.{number + 1}" if number else key, sheet.label or label
            loose += found
    yield from printed(Volume(source.id, source.id), loose, options)


def refuse(source: Source, options: Options) -> Reading:
    """Say whether an XML file is broken or of a kind that Topoi does not know."""
    return printed(Volume(source.id), unknown_xml(source.path), options)
