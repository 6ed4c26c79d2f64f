"""Pages as RIS, BibTeX and CSL-JSON, and as the tags that Zotero reads: each as a part of its volume."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from dataclasses import dataclass
from typing import Any, Literal
from urllib.parse import quote

from topoi import i18n
from topoi.corpus import Date
from topoi.files import fingerprint
from topoi.i18n import _
from topoi_app import links
from topoi_app.exports.tables import batches, json_array
from topoi_app.research.corpus.build import Build
from topoi_app.research.matching.references import Reference
from topoi_app.research.views.page import PageView, find_row

CitationFormat = Literal["ris", "bib", "csl.json"]
# BibTeX counts a brace even after a backslash.
_NAMED = {
    "\\": "backslash",
    "{": "braceleft",
    "}": "braceright",
    "~": "asciitilde",
    "^": "asciicircum",
    "<": "less",
    ">": "greater",
    "|": "bar",
}
# pdfLaTeX stops at a long s, and under Babel a straight quote begins an umlaut.
_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_"}
    | {mark: f"\\text{name}{{}}" for mark, name in _NAMED.items()}
    | {"ſ": "s", '"': '"{}'}
)
_SPACE = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_PRINTED = re.compile(r"\d{4}(?:-\d\d){0,2}|\d{4}–\d{4}")
_OPENING_WORDS = 8


@dataclass(frozen=True)
class Citation:
    """Every text is one line, and empty where it is unknown."""

    id: str
    title: str
    # The volume's title, where `title` is that of a chapter or an article.
    container: str
    authors: list[str]
    editors: list[str]
    publisher: str
    place: str
    edition: str
    # The page's number, or else the chunk's, called so.
    page: str
    date: Date | None
    url: str
    language: str
    note: str
    # A chunk's number.
    chunk: str
    # The first words, where there is no page number.
    opening: str
    is_newspaper: bool = False

    @property
    def years(self) -> str:
        """`1871`, `1871–1873`, `1871–` or `44 BC`."""
        return str(Date(self.date.year_from, self.date.year_to)) if self.date else ""

    @property
    def day(self) -> str:
        """The first day or year in figures, which the formats have only for dates of our era."""
        date = self.date
        if not date or date.year_from < 0 or date.is_open:
            return ""
        return "/".join([f"{date.year_from:04}", *(f"{part:02}" for part in (date.month, date.day) if part)])


def _line(text: str | None) -> str:
    return _SPACE.sub(" ", unicodedata.normalize("NFC", text)).strip() if text else ""


def openings(build: Build, pages: Iterable[Reference]) -> dict[str, str]:
    """The first words of those pages that have no page number, by which they are found in any edition."""
    wanted = [page for page in pages if page.chunk or not page.page]
    texts = {page.id: page.text for page in wanted if isinstance(page, PageView)}
    rows = {page.id: find_row(build, page.id) for page in wanted if page.id not in texts}
    texts |= zip(rows, build.bundle.texts(list(rows.values())), strict=True)
    return {page: " ".join(text[:200].split()[:_OPENING_WORDS]) for page, text in texts.items()}


def _speak(language: str) -> None:
    """A citation is in the corpus's language, whoever downloads it."""
    i18n.language.set(language if language in i18n.LANGUAGES else "en")


def _written(date: str, language: str) -> str:
    _speak(language)
    return _("Date of the text: %(date)s.", date=date)


def _place(page: Reference, opening: str, language: str) -> tuple[str, str]:
    """Its locator and a note."""
    _speak(language)
    locator = _("chunk %(page)s", page=page.page) if page.chunk else page.page
    return locator, opening and _("Begins: “%(words)s …”", words=opening)


def cite(
    page: Reference, language: str, portal: str | None, build: str = "", note: str = "", opening: str = ""
) -> Citation:
    """The address is the library's own, or else the page's in the portal at `portal`, as of `build`."""

    def values(english: str, german: str) -> list[str]:
        return [_line(value) for value in page.metadata.get(english) or page.metadata.get(german, [])]

    address = page.url or (portal + links.page(build, page.id) if portal else "")
    locator, begins = copy_context().run(_place, page, opening, language)
    date = Date.stored(page.date) if page.date else None
    # The page number and the publisher are those of a later print, which is then what is cited.
    if printed := next(filter(_PRINTED.fullmatch, values("printed", "printed")), None):
        note = f"{copy_context().run(_written, page.date, language)} {note}" if page.date else note
        date = Date.stored(printed)
    # A newspaper is cited by its name and day, without the number.
    paper = values("newspaper", "zeitung")
    whole = paper[0] if paper else page.title
    return Citation(
        page.id,
        _line(page.chapter or whole),
        _line(whole) if page.chapter else "",
        values("author", "verfasser"),
        values("editor", "herausgeber"),
        "; ".join(values("publisher", "verlag")),
        "; ".join(values("printed in", "verlagsort") or values("place", "verlagsort")),
        "; ".join(values("edition", "auflage")),
        _line(locator),
        date,
        quote(address, safe="%/:?#[]@!$&'()*+,;="),
        language,
        _line(f"{begins} {note}"),
        _line(page.page) if page.chunk else "",
        _line(opening),
        is_newspaper=bool(paper),
    )


def _ris(each: Citation) -> str:
    tags = [
        ("TY", "NEWS" if each.is_newspaper else "CHAP"),
        ("TI", each.title),
        ("T2", each.container),
        *(("AU", name) for name in each.authors),
        *(("A2", name) for name in each.editors),
        ("PY", each.day[:4] or each.years),
        ("DA", each.day if "/" in each.day else ""),
        ("PB", each.publisher),
        ("CY", each.place),
        ("ET", each.edition),
        ("SP", each.page),
        ("UR", each.url),
        ("LA", each.language),
        ("ID", _line(each.id)),
        ("N1", each.note),
    ]
    return "".join(f"{tag}  - {value}\r\n" for tag, value in tags if value) + "ER  - \r\n\r\n"


def _bibtex_names(names: list[str]) -> str:
    """Braces keep a name whole that BibTeX would take for several."""
    escaped = (name.translate(_LATEX) for name in names)
    return " and ".join(
        f"{{{name}}}" if re.search(r"(?i)\band\b|,.*,|,$", name) else name for name in escaped
    )


def _bibtex(each: Citation) -> str:
    key = re.sub(r"[^A-Za-z0-9.:-]", "-", each.id)
    if key != each.id:
        key += f"-{fingerprint(each.id)[:8]}"
    texts = {
        "booktitle": "" if each.is_newspaper else each.container,
        "journal": (each.container or each.title) if each.is_newspaper else "",
        "year": each.years.replace("–", "--"),
        "date": each.day.replace("/", "-") if "/" in each.day else "",
        "publisher": each.publisher,
        "address": each.place,
        "edition": each.edition,
        "pages": each.page.replace("–", "--"),
        "language": each.language,
        "annote": each.note,
    }
    fields = {
        # A second pair of braces keeps the capitals.
        "title": f"{{{each.title.translate(_LATEX)}}}",
        "author": _bibtex_names(each.authors),
        "editor": _bibtex_names(each.editors),
        **{name: text.translate(_LATEX) for name, text in texts.items() if text},
        # Styles print an address as it stands, where a dollar sign would begin a formula.
        "url": each.url.replace("$", "%24"),
    }
    listed = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    kind = "article" if each.is_newspaper else "incollection" if each.container else "inbook"
    return f"@{kind}{{{key},\n{listed}}}\n\n"


def _csl_name(name: str) -> dict[str, str]:
    family, _comma, given = name.partition(", ")
    return {"family": family, "given": given} if given else {"literal": name}


def _csl_date(date: Date) -> dict[str, Any]:
    if date.is_open:
        return {"literal": str(date)}
    first = [part for part in (date.year_from, date.month, date.day) if part]
    return {"date-parts": [first] if date.year_to == date.year_from else [first, [date.year_to]]}


def _csl(each: Citation) -> dict[str, Any]:
    item = {
        "id": each.id,
        "type": "article-newspaper" if each.is_newspaper else "chapter",
        "title": each.title,
        "container-title": each.container,
        "author": list(map(_csl_name, each.authors)),
        "editor": list(map(_csl_name, each.editors)),
        "issued": each.date and _csl_date(each.date),
        "publisher": each.publisher,
        "publisher-place": each.place,
        "edition": each.edition,
        "page": each.page,
        "URL": each.url,
        "language": each.language,
        "note": each.note,
    }
    return {name: value for name, value in item.items() if value}


def meta_tags(each: Citation) -> list[tuple[str, str]]:
    """Highwire Press tags. The book's title is what makes Zotero file a part of a book, with its page."""
    tags = [
        ("title", each.title),
        ("journal_title" if each.is_newspaper else "book_title", each.container or each.title),
        *(("author", name) for name in each.authors),
        *(("editor", name) for name in each.editors),
        ("publication_date", each.day),
        ("publisher", each.publisher),
        ("firstpage", each.page),
        ("public_url", each.url),
        ("language", each.language),
    ]
    return [(f"citation_{name}", value) for name, value in tags if value]


def records(record: Callable[[Citation], str], citations: Iterable[Citation]) -> Iterator[bytes]:
    return ("".join(map(record, batch)).encode() for batch in batches(citations))


CITATION_WRITERS: dict[CitationFormat, Callable[[Iterable[Citation]], Iterator[bytes]]] = {
    "ris": lambda citations: records(_ris, citations),
    "bib": lambda citations: records(_bibtex, citations),
    "csl.json": lambda citations: json_array(map(_csl, citations)),
}
