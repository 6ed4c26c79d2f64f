"""What a text looks like when its file is read in the wrong encoding."""

import unicodedata
from collections.abc import Iterator
from contextlib import suppress

_ENCODINGS = (
    *(f"cp{number}" for number in (437, 850, 852, 866, 874, *range(1250, 1259))),
    *(f"iso8859-{number}" for number in (*range(1, 11), 13, 14, 15, 16)),
    *("koi8-r", "koi8-u", "mac-roman", "mac-cyrillic", "mac-greek", "mac-latin2", "utf-8"),
)


def garbled(text: str) -> Iterator[str]:
    saved = set()
    for encoding in () if text.isascii() else _ENCODINGS:
        with suppress(UnicodeError):
            saved.add(text.encode(encoding))
    for content in saved:
        for encoding in _ENCODINGS:
            with suppress(UnicodeError):
                yield unicodedata.normalize("NFC", content.decode(encoding)).replace("\u00ad", "").strip()
