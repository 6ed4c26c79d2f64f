"""Hold what Topoi reads of e-books, archive items, plain text and catalogues against a reading of its own.

    python bench/books.py DATA

DATA holds `formats/` and `twain-poe/`. The second reading shares no code with the readers: it uses regular
expressions and the standard library. Words are runs of letters and digits.
"""

import ast
import csv
import html
import re
import sys
import tempfile
import unicodedata
import zipfile
from collections import Counter
from pathlib import Path

from topoi.project import Project
from topoi.settings import Settings
from topoi_pipeline.readers.read import stream
from topoi_pipeline.readers.tables import date_order, described_rows
from topoi_pipeline.runner import Runner

_LICENCE = re.compile(
    r"(?s).*?\*\*\* ?START OF[^*]*\*\*\*(.*?)(?:\*\*\* ?)?END OF (?:THE |THIS )?PROJECT GUT", re.I
)


def words(text: str) -> Counter[str]:
    return Counter(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text)))


def tag(name: str, text: str) -> str:
    return html.unescape(re.findall(rf"<{name}\b[^>]*>([^<]*)", text)[0])


def epub(path: Path) -> tuple[str, str | None, Counter[str]]:
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode(errors="replace") for name in archive.namelist()}
    pages = [
        text.partition("<body")[2].partition(">")[2] for name, text in parts.items() if name.endswith("html")
    ]
    text = re.sub(r"</?(?:a|b|i|big|small|span|sup|em)\b[^>]*>", "", " ".join(pages))
    text = _LICENCE.match(html.unescape(re.sub(r"<[^>]*>", " ", text)))[1]
    # Project Gutenberg states when it released a book, and not when the book was printed.
    return (
        tag("dc:title", next(text for name, text in parts.items() if name.endswith(".opf"))),
        None,
        words(text),
    )


def item(folder: Path) -> tuple[str, str | None, Counter[str]]:
    meta, djvu = (next(folder.glob(f"*_{name}.xml")).read_text("utf-8") for name in ("meta", "djvu"))
    return tag("title", meta), tag("date", meta), words(" ".join(re.findall(r"<WORD[^>]*>([^<]*)", djvu)))


def gutenberg(path: Path) -> tuple[str, str | None, Counter[str]]:
    text = path.read_text("utf-8", "replace")
    return re.search(r"Title: *(.*)", text)[1].strip(), None, words(_LICENCE.match(text)[1])


def compare(path: Path, title: str, date: str | None, expected: Counter[str]) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch), Settings(language="en", sources=[str(path)]))
        pages = [page for page in stream(project, Runner(project.cache), False) if isinstance(page, dict)]
    read = words("\n".join(page["text"] for page in pages))
    same = pages[0]["title"].startswith(unicodedata.normalize("NFC", title)) and pages[0]["date"] == date
    lost, added = (expected - read).total(), (read - expected).total()
    print(
        f"{path.name[:22]:<23}{'same' if same else 'DIFFER':>7}{expected.total():>10,}{read.total():>10,}"
        f"{lost:>7}{added:>7}"
    )
    return same and lost + added <= expected.total() / 500


def catalogue(path: Path) -> bool:
    """Its rows, and the year of each whose date has exactly one number of four digits."""
    with path.open(encoding="utf-8-sig", newline="") as file:
        dialect = max("\t,;", key=file.readline().count)
        file.seek(0)
        expected = [row for row in csv.DictReader(file, delimiter=dialect, restval="") if any(row.values())]
    rows = [(row, columns) for _, row, columns in described_rows(path, "csv", {})]
    order, dated, wrong = date_order(path, "csv", {}), 0, 0
    for plain, (row, columns) in zip(expected, rows, strict=True):
        cells = " ".join(plain[columns.fields[name]] for name in ("date", "year") if name in columns.fields)
        if len(years := set(re.findall(r"\b\d{4}\b", cells))) == 1:
            date = columns.date(row, order)[0]
            dated, wrong = dated + 1, wrong + (not date or date.year_from != int(*years))
        if "title" in columns.fields:
            title = plain[columns.fields["title"]]
            title = ast.literal_eval(title)[0] if title.startswith(("['", '["')) else title
            wrong += words(html.unescape(title)) != words(columns.title(row))
    print(f"{path.name[:40]:<41}{len(rows):>6,} rows{dated:>6,} dated{wrong:>4} with another year or title")
    return not wrong


if __name__ == "__main__":
    data = Path(sys.argv[1]).resolve()
    books = data / "formats/books"
    print(f"{'':<17}{'title, date':>13}{'words':>10}{'read':>10}{'lost':>7}{'added':>7}")
    results = [compare(path, *epub(path)) for path in books.glob("*.epub")]
    results += [compare(meta.parent, *item(meta.parent)) for meta in books.glob("*/*_meta.xml")]
    results += [compare(path, *gutenberg(path)) for path in sorted((data / "twain-poe").rglob("*.txt"))]
    results += [catalogue(path) for path in sorted((data / "formats/tables").rglob("*.[ct]sv"))]
    sys.exit(not all(results))
