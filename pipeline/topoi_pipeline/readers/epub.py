"""EPUB 2 and 3: the documents of the spine, with the print's pages where the book marks them."""

import posixpath
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import unquote

from lxml import etree

from topoi.corpus import Aside, Date, Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers.archives import check_document
from topoi_pipeline.readers.chunking import chunks
from topoi_pipeline.readers.dates import DIGITAL_AGE, parse_date
from topoi_pipeline.readers.decoding import decode, squeeze
from topoi_pipeline.readers.html import html_text, is_note_mark
from topoi_pipeline.readers.markup import (
    Element,
    attribute,
    content,
    contents,
    find_all,
    html_tree,
    local,
    parse_bytes,
)
from topoi_pipeline.readers.source import Leaf, Options, Reading, Source, chapter_name, chunked, paged

# A character that no text has stands on both sides of a mark's number.
_EDGE = "\ufdd0"
_MARK = re.compile(rf"{_EDGE}(\d+){_EDGE}")
_IN_A_WORD = re.compile(rf"(?<=\w)({_EDGE}\d+{_EDGE})(\w[^\s{_EDGE}]*)")
_PAGE_BREAK = {"pagebreak", "doc-pagebreak", "x-ebookmaker-pageno"}
_PAGE_NUMBER = {"pagenum", "pageno"}
_NOTE_MARK = {"noteref", "doc-noteref", "backlink", "doc-backlink"}
_BOILERPLATE = {"pgheader", "pgfooter", "pg-boilerplate"}
# What calibre writes for an unknown date.
_NO_DATE = "0101-01-01"


class _Mark(NamedTuple):
    """Where a page or a chapter begins."""

    page: str | None = None
    chapter: tuple[str, ...] = ()


class _Book:
    def __init__(self, archive: zipfile.ZipFile):
        self._archive = archive
        self._names = {name.lower(): name for name in archive.namelist()}
        rootfiles = find_all(self.xml("META-INF/container.xml"), "rootfiles/rootfile")
        path = unquote(rootfiles[0].get("full-path", "")) if rootfiles else "content.opf"
        self.package = self.xml(path)
        self.items = {
            item.get("id"): (item, _target(path, item.get("href", ""))[0])
            for item in find_all(self.package, "manifest/item")
        }
        locks = self.xml("META-INF/encryption.xml") if self.has("META-INF/encryption.xml") else []
        self.locked = {
            unquote(one.get("URI", "")) for lock in locks for one in lock.iter("{*}CipherReference")
        }
        # By document, and by the id within it.
        self.targets: dict[str, dict[str, list[_Mark]]] = defaultdict(lambda: defaultdict(list))
        self.marks: list[_Mark] = []
        self.asides: list[Aside] = []

    def has(self, name: str) -> bool:
        return name.lower() in self._names

    def read(self, name: str) -> bytes:
        if not self.has(name):
            raise TopoiError(f"The EPUB lacks its file {name}; get a whole copy of it.")
        return self._archive.read(self._names[name.lower()])

    def xml(self, name: str) -> Element:
        return parse_bytes(self.read(name).lstrip())

    def note(self, base: str, link: str, mark: _Mark) -> None:
        document, anchor = _target(base, link)
        self.targets[document][anchor].append(mark)

    def sign(self, marks: list[_Mark]) -> str:
        self.marks += marks
        return "".join(f"{_EDGE}{n}{_EDGE}" for n in range(len(self.marks) - len(marks), len(self.marks)))


def _target(base: str, link: str) -> tuple[str, str]:
    document, _, anchor = link.partition("#")
    path = posixpath.join(posixpath.dirname(base), unquote(document)) if document else base
    return posixpath.normpath(path), unquote(anchor)


def _kinds(element: Element) -> set[str]:
    return set(" ".join(element.get(name, "") for name in ("epub:type", "role", "class")).split())


def _follow_navigation(book: _Book) -> None:
    """EPUB 3 has a navigation document, EPUB 2 an NCX file, and many books both."""
    present = [(item, path) for item, path in book.items.values() if book.has(path)]
    for item, path in present:
        if "nav" in item.get("properties", "").split():
            for nav in html_tree(decode(book.read(path))).iter("nav"):
                for link in nav.iter("a"):
                    above = [content(entry[0]) for entry in link.iterancestors("li")][::-1]
                    if "toc" in _kinds(nav):
                        book.note(path, link.get("href", ""), _Mark(chapter=tuple(above)))
                    elif "page-list" in _kinds(nav):
                        book.note(path, link.get("href", ""), _Mark(content(link)))
    for item, path in [] if book.targets else present:
        if item.get("media-type") == "application/x-dtbncx+xml":
            for link in book.xml(path).iter("{*}content"):
                entries = list(link.iterancestors("{*}navPoint", "{*}pageTarget"))[::-1]
                labels = tuple("".join(contents(entry, "navLabel")[:1]) for entry in entries)
                if entries:
                    is_page = local(entries[-1]) == "pageTarget"
                    book.note(
                        path, link.get("src", ""), _Mark(labels[-1]) if is_page else _Mark(chapter=labels)
                    )


def _marked_text(book: _Book, path: str) -> str:
    if path in book.locked:
        raise TopoiError("The EPUB is locked with DRM; get a copy without it.")
    root, targets = html_tree(decode(book.read(path))), book.targets[path]
    etree.strip_elements(root, "head", "script", "style", "nav", "del", "rt", "rp", with_tail=False)
    for element in list(root.iter("*")):
        if not element.attrib:
            continue
        kinds, marks = _kinds(element), targets.pop(element.get("id") or element.get("name") or "#", [])
        if element.tag == "a" and is_note_mark(element):
            kinds.add("noteref")
        if kinds & (_PAGE_BREAK | _PAGE_NUMBER | _NOTE_MARK | _BOILERPLATE):
            inner = [mark for one in element.iter("*") for mark in targets.pop(one.get("id") or "#", [])]
            marks, words = marks + inner, html_text(element) if kinds & _BOILERPLATE else content(element)
            if kinds & _PAGE_BREAK and not any(mark.page for mark in marks):
                marks.append(_Mark(element.get("title") or element.get("aria-label") or words))
            if kinds & _BOILERPLATE:
                book.asides.append(Aside("boilerplate", words))
            if kinds & _BOILERPLATE or len(words) < 20:
                element.clear(keep_tail=True)
        if marks:
            element.text = book.sign(marks) + (element.text or "")
    return book.sign(targets.get("", [])) + html_text(root)


def _pieces(text: str, marks: list[_Mark]) -> Iterator[tuple[_Mark, str]]:
    """Each mark with the text up to the next. A word stays on the page on which it begins."""
    first, *rest = _MARK.split(_IN_A_WORD.sub(r"\2\1", text))
    yield _Mark(), first
    yield from ((marks[int(number)], piece) for number, piece in zip(rest[::2], rest[1::2], strict=True))


def _leaves(pieces: Iterator[tuple[_Mark, str]], by_page: bool) -> list[Leaf]:
    """One for each page, or else for each chapter."""
    leaves = [Leaf("")]
    running: tuple[str, ...] = ()
    beginning: list[tuple[str, ...]] = []
    for mark, text in pieces:
        if mark.page if by_page else (mark.chapter and leaves[-1].text.strip()):
            label = re.sub(r"(?i)^\W*(?:page|pg|p)\b\W*|^[\[{ ]+|[\]} ]+$", "", squeeze(mark.page or ""))
            leaves.append(Leaf("", label or None))
            beginning = []
        if mark.chapter:
            beginning.append(running := mark.chapter)
        leaves[-1].text += text
        leaves[-1].chapter = chapter_name(beginning, running)
    return leaves


def _date(about: Element) -> Date | None:
    """An EPUB's own date is that of the e-book, unless it is earlier than e-books are."""
    stated = [(attribute(one, "event"), content(one)) for one in about.iter("{*}date")]
    stated += [(one.get("property", ""), content(one)) for one in about.iter("{*}meta")]
    for event, text in sorted(stated, key=lambda pair: "original" not in pair[0]):
        is_dating = re.fullmatch(r"|.*publication|creation|dcterms:(?:created|issued|date)", event)
        if is_dating and not text.startswith(_NO_DATE):
            # Programs that need a moment take the first of the year.
            date = parse_date(re.sub(r"-01-01T.*", "", text))
            if date and ("original" in event or date.year_to < DIGITAL_AGE):
                return date
    return None


def _volume(volume_id: str, package: Element) -> Volume:
    about = next(package.iter("{*}metadata"), package)
    refined = {
        (one.get("refines", "")[1:], one.get("property")): content(one) for one in about.iter("{*}meta")
    }
    metadata: dict[str, list[str]] = defaultdict(list)
    for person in about.iter("{*}creator", "{*}contributor"):
        role = attribute(person, "role") or refined.get((person.get("id"), "role"))
        roles = {"aut": "author", "edt": "editor", "trl": "translator"}
        if (name := roles.get(role or ("aut" if local(person) == "creator" else ""))) and content(person):
            metadata[name].append(content(person))
    for name in ("publisher", "subject", "language", "identifier"):
        metadata[name] = contents(about, f".//{name}")
    return Volume(
        volume_id,
        next(iter(contents(about, ".//title")), volume_id),
        tuple(metadata.pop("author", ())),
        _date(about),
        metadata={name: held for name, held in metadata.items() if held},
        dated_by="the EPUB's metadata",
        datable=not any("gutenberg.org" in name for name in metadata["identifier"]),
    )


def read(source: Source, options: Options) -> Reading:
    if not zipfile.is_zipfile(source.path):
        raise TopoiError("This is no EPUB file, or only a part of one; get a whole copy of it.")
    check_document(source.path)
    with zipfile.ZipFile(source.path) as archive:
        book = _Book(archive)
        _follow_navigation(book)
        spine = [book.items.get(one.get("idref")) for one in find_all(book.package, "spine/itemref")]
        paths = dict.fromkeys(
            path
            for item, path in filter(None, spine)
            if "nav" not in item.get("properties", "").split() and "image" not in item.get("media-type", "")
        )
        text = "\n\n".join(_marked_text(book, path) for path in paths)
    volume, by_page = _volume(source.id, book.package), sum(bool(mark.page) for mark in book.marks) > 1
    leaves = _leaves(_pieces(text, book.marks), by_page)
    for leaf in leaves:
        leaf.text = re.sub(r" *\n\n\s*", "\n\n", leaf.text).replace("  ", " ")
    next((leaf for leaf in leaves if leaf.text.strip()), leaves[0]).asides = tuple(book.asides)
    if not by_page:
        yield from chunked(volume, leaves, options)
        return
    # What stands before the first page has no page number.
    front = [
        replace(leaves[0], text=chunk, key=f"0.{n}", asides=leaves[0].asides if n == 1 else ())
        for n, chunk in enumerate(chunks([leaves[0].text], options.chunk_words), 1)
    ]
    yield from paged(volume, front, options, chunk=True)
    yield from paged(volume, leaves[1:], options)
