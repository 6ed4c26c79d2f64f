"""Excel and OpenDocument spreadsheets."""

import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from topoi.errors import TopoiError
from topoi_pipeline.readers.archives import check_document
from topoi_pipeline.readers.grids import Remark, Row, filled, named_rows
from topoi_pipeline.readers.old_cells import mend_old_dates


def rows(path: Path, mapping: Mapping[str, str]) -> Iterator[Row]:
    """The rows of every visible sheet."""
    if zipfile.is_zipfile(path):
        check_document(path)
    try:
        with path.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
            for sheet in sorted(sheets, key=lambda sheet: sheet.visible != SheetVisibleEnum.Visible):
                grid = enumerate(_cells(book, sheet.name, path), 1)
                if sheet.visible == SheetVisibleEnum.Visible:
                    yield from named_rows(
                        ((f"row {n} of sheet {sheet.name}", row) for n, row in grid), mapping
                    )
                elif any(filled(row) for _, row in grid):
                    yield (
                        f"sheet {sheet.name}",
                        Remark("is hidden, and is left out; unhide it to have it read"),
                    )
    except CalamineError as error:
        raise TopoiError(f"This is no readable spreadsheet ({error}); save it again as .xlsx.") from None


def _cells(book: CalamineWorkbook, name: str, path: Path) -> list[list[Any]]:
    """A cell that is merged over several rows holds for each of them."""
    # The library knows no merged cells in OpenDocument.
    knows_merges = path.suffix.lower() != ".ods"
    sheet = book.get_sheet_by_name(name, load_merged_cells=knows_merges)
    cells = sheet.to_python(skip_empty_area=False)
    mend_old_dates(cells, path, name)
    for (top, left), (bottom, _) in (knows_merges and sheet.merged_cell_ranges) or ():
        for row in cells[top + 1 : bottom + 1]:
            row[left : left + 1] = cells[top][left : left + 1]
    return cells
