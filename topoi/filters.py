"""`field:value`, the one way to name part of a corpus: in URLs and in `train_on`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from topoi.errors import TopoiError


def field_name(column: str) -> str:
    """A column's name in a form that can stand before a filter's colon: `dc:Subject` is `dc.subject`."""
    return column.lower().replace(":", ".").strip(" .+-")


@dataclass(frozen=True)
class Filter:
    field: str
    # Empty: the pages that have no value in this field.
    value: str
    # Written with a leading minus.
    excludes: bool = False
    # The number of leading plus signs. Filters of one field are alternatives only within a layer.
    layer: int = 0

    @classmethod
    def parse(cls, text: str) -> "Filter":
        field, colon, value = text.partition(":")
        if not colon or not field.strip():
            raise TopoiError(f"“{text}” is not a filter; write it as field:value, such as author:Twain.")
        signed = field.strip().lower()
        name = signed.lstrip("+")
        return cls(name.removeprefix("-"), value.strip(), name.startswith("-"), len(signed) - len(name))

    def __str__(self) -> str:
        return f"{'+' * self.layer}{'-' * self.excludes}{self.field}:{self.value}"

    def bounds(self) -> tuple[float | None, float | None]:
        """The value as a range, both ends included: `1871`, `1871..1918`, `1871..` or `..1918`."""
        number = r"(-?\d{1,9}(?:\.\d{1,9})?)"
        if not (match := re.fullmatch(rf"{number}?(\.\.){number}?|{number}", self.value, re.ASCII)):
            raise TopoiError(f"“{self}” needs a number or a range, such as {self.field}:1871..1918.")
        low, high = (match[1], match[3]) if match[2] else (match[4], match[4])
        if low and high and float(low) > float(high):
            raise TopoiError(f"“{self}” ends before it begins; swap the two numbers.")
        return (float(low) if low else None, float(high) if high else None)


def alternatives(filters: Iterable[Filter]) -> list[list[Filter]]:
    """A page must pass one filter of each list: a field's values are alternatives, exclusions all apply."""
    groups: dict[object, list[Filter]] = {}
    for each in filters:
        groups.setdefault(each if each.excludes else (each.field, each.layer), []).append(each)
    return list(groups.values())
