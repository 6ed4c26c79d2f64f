"""One reader a format. A new format is one new file and one line in `READERS`."""

from collections.abc import Callable

from topoi_pipeline.readers import didl, docx, html, iiif, mets, page_files, pdf, tables, tei, text
from topoi_pipeline.readers.source import Options, Reading, Source

# Each format's reader and file extensions; those without any are told by their content.
# Of the copies of one volume in several formats, the one that stands first here is read.
READERS: dict[str, tuple[Callable[[Source, Options], Reading], str]] = {
    "mets": (mets.read, ""),
    "didl": (didl.read, ""),
    "articletext": (didl.read_articles, ""),
    "tei": (tei.read, ""),
    "pages": (page_files.read, ""),
    "text": (text.read, ".txt .text .md"),
    "docx": (docx.read, ".docx"),
    "pdf": (pdf.read, ".pdf"),
    "html": (html.read, ""),
    "csv": (tables.read, ".csv .tsv .tab"),
    "json": (tables.read, ".json .jsonl .ndjson"),
    "spreadsheet": (tables.read, ".xlsx .xlsm .xlsb .xls .ods"),
    "parquet": (tables.read, ".parquet"),
    "iiif": (iiif.read, ""),
    "xml": (page_files.refuse, ".xml .alto .page .mets .tei .hocr .html .htm .xhtml"),
}
SUFFIXES = {suffix: name for name, (_, suffixes) in READERS.items() for suffix in suffixes.split()}
