"""`field:value`, the one way to name part of a corpus: in URLs and in `train_on`."""

import re
from dataclasses import dataclass

from topoi.errors import TopoiError


@dataclass(frozen=True)
class Filter:
    field: str
    # Empty: the pages that have no value in this field.
    value: str

    @classmethod
    def parse(cls, text: str) -> "Filter":
        field, colon, value = text.partition(":")
        if not colon or not field.strip():
            raise TopoiError(f"“{text}” is not a filter; write it as field:value, such as author:Twain.")
        return cls(field.strip().lower(), value.strip())

    def __str__(self) -> str:
        return f"{self.field}:{self.value}"

    def bounds(self) -> tuple[float | None, float | None]:
        """The value as a range, both ends included: `1871`, `1871..1918`, `1871..` or `..1918`."""
        number = r"(-?\d{1,9}(?:\.\d{1,9})?)"
        if not (match := re.fullmatch(rf"{number}?(\.\.){number}?|{number}", self.value, re.ASCII)):
            raise TopoiError(f"“{self}” needs a number or a range, such as {self.field}:1871..1918.")
        low, high = (match[1], match[3]) if match[2] else (match[4], match[4])
        return (float(low) if low else None, float(high) if high else None)
