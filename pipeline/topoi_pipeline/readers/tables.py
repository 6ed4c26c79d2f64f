"""Tables with a text column, whatever their file format."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from topoi.corpus import Date, Page, Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import delimited, json_rows, parquet_rows, references, spreadsheet
from topoi_pipeline.readers.cell_markup import without_markup
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.columns import Columns, Order, cell
from topoi_pipeline.readers.dates import day_comes_first, is_swappable
from topoi_pipeline.readers.decoding import clean
from topoi_pipeline.readers.grids import Remark, Row
from topoi_pipeline.readers.hyphens import join_hyphens
from topoi_pipeline.readers.names import image_address, stem, web_address
from topoi_pipeline.readers.source import NoText, Options, Reading, Source, bounded, listing
from topoi_pipeline.shards import Problem

ROWS: dict[str, Callable[[Path, Mapping[str, str]], Iterator[Row]]] = {
    "csv": delimited.rows,
    "json": json_rows.rows,
    "spreadsheet": spreadsheet.rows,
    "parquet": parquet_rows.rows,
    "rdf": references.rdf_rows,
    "ris": references.ris_rows,
    "bibtex": references.bibtex_rows,
}
_MOST_FAULTS = 100


def described_rows(
    path: Path, file_format: str, mapping: Mapping[str, str]
) -> Iterator[tuple[str, dict[str, Any] | str, Columns]]:
    """Each row with the meaning of its columns, which in JSON may change from row to row."""
    known: dict[tuple[str, ...], Columns] = {}
    for place, row in ROWS[file_format](path, mapping):
        names = () if isinstance(row, str) else tuple(row)
        if names not in known:
            known[names] = Columns.of(names, mapping)
        yield place, row, known[names]


def date_order(path: Path, file_format: str, mapping: Mapping[str, str]) -> Order:
    """The table is read a second time only if some date needs it."""

    @cache
    def order(column: str) -> bool | None:
        rows = ROWS[file_format](path, mapping)
        return day_comes_first(cell(row.get(column)) for _, row in rows if not isinstance(row, str))

    return order


def row_problem(table: str, place: str, cause: str) -> Problem:
    return Problem(table, f"{place[:1].upper()}{place[1:]} {cause}.", fatal=not isinstance(cause, Remark))


def read(source: Source, options: Options) -> Reading:
    faults, textless = 0, []
    odd_dates: dict[str, str] = {}
    names: list[str] = []
    taken: Counter[str] = Counter()
    volume, last = None, None
    number, order = 0, date_order(source.path, source.format, options.columns)
    for place, row, columns in described_rows(source.path, source.format, options.columns):
        if isinstance(row, str):
            yield (problem := row_problem(str(source.name), place, row))
            if (faults := faults + problem.fatal) == _MOST_FAULTS:
                raise TopoiError(f"Reading stopped after {faults} faulty rows; correct them first.")
        elif "text" not in columns.fields:
            textless.append(place)
            names = names or list(row)
        elif not row[columns.fields["text"]] and not any(columns.get(row, field) for field in columns.fields):
            yield row_problem(str(source.name), place, Remark("has no text, id or title, and is left out"))
        else:
            number += 1
            # The rows of one volume mostly repeat what they say of it.
            said = columns, [row[column] for column in columns.of_volume]
            if not volume or said != last or not columns.get(row, "volume"):
                date, odd = columns.date(row, order)
                if odd:
                    odd_dates.setdefault(odd, place)
                volume, last = _volume(row, columns, date, f"{source.id}-{number}"), said
            yield from _pages(row, columns, volume, taken, source, options)
    if textless and not number:
        raise NoText(
            f"The table has no text column among {listing(names)}; "
            "name one under `[columns]` in corpus.toml, or give the table as `metadata`."
        )
    if textless:
        yield source.problem(f"No text column in {listing(textless)}; add one.", source.format == "json")
    yield from (source.problem(note, fatal=False) for note in date_notes(odd_dates))


def _volume(row: dict[str, Any], columns: Columns, date: Date | None, fallback_id: str) -> Volume:
    metadata, file = columns.metadata(row), columns.get(row, "file")
    return Volume(
        columns.get(row, "volume")
        or (file and columns.get(row, "page") and stem(file))
        or columns.get(row, "id")
        or (file and stem(file))
        or fallback_id,
        columns.title(row) or None,
        tuple(metadata.pop("author", ())),
        date,
        metadata=metadata | {"file": [file]} if file else metadata,
        dated_by=columns.dated_by,
        datable=not columns.dated_by,
    )


def date_notes(odd_dates: Mapping[str, str]) -> Iterator[str]:
    """`odd_dates` has the first place of each date that could not be read in full."""

    def named(swappable: bool) -> str:
        return listing(
            f"“{text[:40]}” ({place})" for text, place in odd_dates.items() if is_swappable(text) == swappable
        )

    if dates := named(False):
        yield f"No date could be read from {dates}, so those rows are undated; write the year in four digits."
    if dates := named(True):
        yield f"Day and month could be swapped in {dates}, so only the year counts; write them as 1871-02-01."


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "\n\n".join(map(_text, value))
    return join_hyphens(clean(without_markup(value))).strip() if isinstance(value, str) else cell(value)


def _pages(
    row: dict[str, Any],
    columns: Columns,
    volume: Volume,
    taken: Counter[str],
    source: Source,
    options: Options,
) -> Iterator[Page]:
    """`taken` counts the pages of each volume, and the uses of each id that was made from a page number."""
    page_id, label = columns.get(row, "id"), columns.get(row, "page")
    url, image = columns.get(row, "url"), columns.get(row, "image")
    is_whole = bool(page_id or label)
    taken[volume.id] += is_whole
    if label and not page_id:
        page_id = f"{volume.id}-{label}"
        taken[f"\0{page_id}"] += 1
        page_id += f"_{uses}" if (uses := taken[f"\0{page_id}"]) > 1 else ""
    page = Page(
        page_id,
        volume,
        label,
        _text(row[columns.fields["text"]]),
        columns.get(row, "chapter") or None,
        web_address(url) if url else None,
        image_address(image, source.path.parent) if image else None,
        chunk=not is_whole,
    )
    if is_whole:
        yield from bounded(page, options)
        return
    # The rows of one volume may be spread over several tables.
    prefix = f"{volume.id}-{source.id}" if columns.get(row, "volume") else volume.id
    for chunk in list(chunks([page.text], options.chunk_words)) or [""]:
        taken[volume.id] += 1
        yield replace(page, id=f"{prefix}-{taken[volume.id]}", label=str(taken[volume.id]), text=chunk)
