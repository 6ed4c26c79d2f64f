"""A volume's description from MARC 21 in XML."""

import re

from topoi.corpus import OPEN, Date, Volume
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.markup import Element, content, find_all


def is_record(element: Element) -> bool:
    return element.find(".//{*}datafield") is not None


def _bare(text: str) -> str:
    """Without the punctuation that leads to the next subfield. An initial keeps its full stop."""
    return re.sub(r"(?<=[\w\])]{3})(?<!\.\.)\.$", "", text.rstrip(" ,;:/="))


def _fields(record: Element, tags: str, codes: str, between: str = " ") -> list[str]:
    """One text for each field. In 264, only publication counts, and not copyright or manufacture."""
    found = (
        between.join(content(part) for part in find_all(field, "subfield") if part.get("code", "-") in codes)
        for tag in tags.split()
        for field in find_all(record, f".//datafield[@tag='{tag}']")
        if tag != "264" or field.get("ind2") in ("0", "1")
    )
    return list(dict.fromkeys(filter(None, map(_bare, found))))


def _date(record: Element) -> Date | None:
    """Field 008 has the years in our calendar, where the imprint may give another."""
    fixed = "".join(field.text or "" for field in find_all(record, ".//controlfield[@tag='008']")[:1])
    kind, first, second = fixed[6:7], parse_date(fixed[7:11]), parse_date(fixed[11:15])
    if kind == "r" and second and _fields(record, "533 534", "an"):
        # A microfilm or scan, with the original's date in second place.
        return second
    if first and kind in ("c", "d", "i", "k", "m", "q", "u"):
        # One volume of a serial or set is dated by its own field, if at all.
        last = second or (Date.of(OPEN) if kind in "cu" or fixed[11:15] == "9999" else first)
        return Date.spanning(first, last)
    stated = next(filter(None, map(parse_date, _fields(record, "260 264", "c"))), None)
    return (stated if stated and first and stated.year == first.year else first) or stated


def describe(volume_id: str, record: Element) -> Volume:
    metadata = {
        "place": _fields(record, "260 264", "a", " ")[:1],
        "publisher": _fields(record, "260 264", "b")[:1],
        "edition": _fields(record, "250", "a"),
        "subject": _fields(record, "600 610 650 651", "a"),
        "series": _fields(record, "440 490", "a"),
    }
    return Volume(
        volume_id,
        next(iter(_fields(record, "245", "abnp")), volume_id),
        tuple(_fields(record, "100 110 111", "ab")),
        _date(record),
        metadata={name: held for name, held in metadata.items() if held},
        dated_by="the MARC record",
    )
