"""Sizes past which a file is refused. docs/corpus.md lists them."""

MB = 1 << 20

# A file that is parsed whole: XML, JSON, a spreadsheet, a word list.
DOCUMENT_BYTES = 512 * MB
# One line or one cell.
FIELD_CHARACTERS = 100_000_000
# Text packs to about a fifth and ALTO to a twentieth.
PACKING_RATIO = 200
ALWAYS_UNPACKED_BYTES = 256 * MB
ARCHIVE_MEMBERS = 2_000_000
ARCHIVE_DEPTH = 3
FOLDER_DEPTH = 100
# The files that one TEI document includes.
INCLUDES, INCLUDE_DEPTH = 20_000, 20
# Anything longer is no printed page, and is cut into chunks.
PAGE_WORDS = 12_000
PAGE_CHARACTERS = 120_000


def unpacked_bytes(packed: int) -> int:
    """The most that a compressed file of this size may grow to."""
    return max(ALWAYS_UNPACKED_BYTES, PACKING_RATIO * packed)
