"""A reference manager keeps a web page about a work beside the work itself."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from topoi.archives import DAMAGE
from topoi.errors import TopoiError
from topoi_pipeline.readers.columns import cell, values
from topoi_pipeline.readers.decoding import head
from topoi_pipeline.readers.discovery import format_by_name
from topoi_pipeline.readers.source import File
from topoi_pipeline.readers.tables import ROWS, described_rows


def _place(link: str) -> tuple[str, ...]:
    """The folder and the name, which stay the same on another computer."""
    return tuple(cell(link).casefold().replace("\\", "/").split("/")[-2:])


def _items(path: Path, mapping: Mapping[str, str]) -> Iterator[list[str]]:
    """The attachments of each item, if the file is such an export."""
    file_format = format_by_name(path.name)
    if file_format in ("rdf", "ris", "bibtex") or (
        file_format == "csv" and b"attachments" in head(path).lower()
    ):
        # Reading it as the catalogue will report any fault.
        with suppress(TopoiError, OSError, *DAMAGE):
            for _, row, columns in described_rows(path, file_format, mapping):
                if not isinstance(row, str) and "file" in columns.fields:
                    yield values(row[columns.fields["file"]])


def snapshots(files: Sequence[File], catalogue: Path | None, mapping: Mapping[str, str]) -> list[File]:
    """The saved web pages of those items that also have a file of another kind."""
    if not any(file.format == "html" for file in files):
        return []
    by_place = {_place(str(file.name)): file for file in files if file.format not in ("image", "unknown")}
    found = []
    for path in filter(None, [catalogue, *(file.path for file in files if file.format in ROWS)]):
        for links in _items(path, mapping):
            present = [by_place[place] for place in map(_place, links) if place in by_place]
            if any(file.format != "html" for file in present):
                found += [file for file in present if file.format == "html"]
    return found
