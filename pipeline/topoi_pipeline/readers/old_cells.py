"""A spreadsheet's dates before March 1900, which LibreOffice can hold and Excel cannot."""

import io
import re
import zipfile
from datetime import date, datetime, time, timedelta
from pathlib import Path
from typing import Any

from python_calamine import CalamineWorkbook

# Excel has a 29 February 1900, so its days before this one are counted otherwise.
_AGREED = date(1900, 3, 1).toordinal()
_GREGORIAN = date(1582, 10, 15).toordinal()


def mend_old_dates(cells: list[list[Any]], path: Path, sheet: str) -> None:
    """The library takes a day before 1900, which is a negative number, for a time of day."""
    places = [
        (row, number, column)
        for number, row in enumerate(cells)
        for column, value in enumerate(row)
        if type(value) is time or (type(value) in (date, datetime) and value.toordinal() < _AGREED)
    ]
    counted = _serial_numbers(path, sheet) if places else None
    for row, number, column in places:
        value = row[column]
        if counted:
            serials, epoch, is_excel = counted
            serial = serials[number][column]
            # A fraction of a day is a time after all.
            if (
                isinstance(serial, float | int)
                and -epoch < serial
                and (serial < 0 or (serial >= 1 and not is_excel))
            ):
                value = date.fromordinal(max(1, epoch + int(serial // 1)))
        row[column] = _julian(value) if type(value) is not time and value.toordinal() < _GREGORIAN else value


def _serial_numbers(path: Path, sheet: str) -> tuple[list[list[Any]], int, bool] | None:
    """Of an xlsx file: the cells without their formats, its day 0, and whether it counts as Excel does."""
    if not zipfile.is_zipfile(path):
        return None
    bare = io.BytesIO()
    with zipfile.ZipFile(path) as archive, zipfile.ZipFile(bare, "w") as copy:
        if "xl/workbook.xml" not in archive.namelist():
            return None
        about = archive.read("xl/workbook.xml")
        for name in archive.namelist():
            if name.endswith((".xml", ".rels")) and name != "xl/styles.xml":
                copy.writestr(name, archive.read(name))
    bare.seek(0)
    with CalamineWorkbook.from_filelike(bare) as book:
        cells = book.get_sheet_by_name(sheet, load_merged_cells=False).to_python(skip_empty_area=False)
    epoch = date(1904, 1, 1) if re.search(rb'date1904="(?:1|true)"', about) else date(1899, 12, 30)
    return cells, epoch.toordinal(), b'appName="Calc"' not in about


def _julian(day: date) -> str:
    """As it was typed and is shown; it is stored in today's calendar."""
    cycles, rest = divmod(day.toordinal() + 1, 4 * 365 + 1)
    # The years 1 to 4 have the days of 2001 to 2004.
    alike = date(2001, 1, 1) + timedelta(rest)
    return f"{4 * cycles + alike.year - 2000:04}-{alike:%m-%d}"
