"""One reader a format. A new format is one new file and one line in `READERS`."""

from collections.abc import Callable

from topoi_pipeline.readers import (
    didl,
    docx,
    epub,
    html,
    iiif,
    internet_archive,
    markdown,
    mets,
    odt,
    page_files,
    pdf,
    rtf,
    tables,
    tei,
    text,
)
from topoi_pipeline.readers.source import Options, Reading, Source

# Each format's reader and file extensions; those without any are told by their content.
# Of the copies of one volume in several formats, the one that stands first here is read.
READERS: dict[str, tuple[Callable[[Source, Options], Reading], str]] = {
    "mets": (mets.read, ""),
    "didl": (didl.read, ""),
    "articletext": (didl.read_articles, ""),
    "internet archive": (internet_archive.read, ""),
    "tei": (tei.read, ""),
    "pages": (page_files.read, ""),
    "text": (text.read, ".txt .text"),
    "markdown": (markdown.read, ".md .markdown"),
    "docx": (docx.read, ".docx"),
    "odt": (odt.read, ".odt"),
    "rtf": (rtf.read, ".rtf"),
    "pdf": (pdf.read, ".pdf"),
    "epub": (epub.read, ".epub"),
    "html": (html.read, ""),
    "csv": (tables.read, ".csv .tsv .tab"),
    "json": (tables.read, ".json .jsonl .ndjson"),
    "spreadsheet": (tables.read, ".xlsx .xlsm .xlsb .xls .ods"),
    "parquet": (tables.read, ".parquet"),
    "rdf": (tables.read, ".rdf"),
    "ris": (tables.read, ".ris"),
    "bibtex": (tables.read, ".bib"),
    "iiif": (iiif.read, ""),
    "xml": (page_files.refuse, ".xml .alto .page .mets .tei .hocr .html .htm .xhtml"),
}
SUFFIXES = {suffix: name for name, (_, suffixes) in READERS.items() for suffix in suffixes.split()}
