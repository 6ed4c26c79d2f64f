"""One reader a format. A new format is one new file and one line in `READERS`."""

from collections.abc import Callable

from pipeline.readers import tables, text
from pipeline.readers.source import Options, Reading, Source

# Each format's reader and file extensions. XML and HTML files are told apart by their content.
READERS: dict[str, tuple[Callable[[Source, Options], Reading], str]] = {
    "text": (text.read, ".txt .text .md"),
    "csv": (tables.read, ".csv .tsv .tab"),
    "json": (tables.read, ".json .jsonl .ndjson"),
    "spreadsheet": (tables.read, ".xlsx .xlsm .xlsb .xls .ods"),
    "parquet": (tables.read, ".parquet"),
}
SUFFIXES = {suffix: name for name, (_, suffixes) in READERS.items() for suffix in suffixes.split()}
