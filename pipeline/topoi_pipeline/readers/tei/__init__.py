"""TEI, by its Guidelines: the source's words, under the source's date. docs/editions.md has the rules."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from lxml import etree

from topoi.corpus import Page
from topoi_pipeline.readers.markup import Element, find_all, local
from topoi_pipeline.readers.names import image_address
from topoi_pipeline.readers.source import NoText, Options, Reading, Source
from topoi_pipeline.readers.tei import paths
from topoi_pipeline.readers.tei.header import Document, describe
from topoi_pipeline.readers.tei.includes import load
from topoi_pipeline.readers.tei.matter import editors_matter
from topoi_pipeline.readers.tei.register import XML_ID, Referents, placeholders
from topoi_pipeline.readers.tei.sheets import pages_of
from topoi_pipeline.readers.tei.units import Divisions, find_units, outermost
from topoi_pipeline.readers.tei.walk import Walker, page_breaks

_DOCUMENTS = ("{*}TEI", "{*}TEI.2", "{*}tei")
# The headers around a document, the nearest first, and what they list.
_Corpora = tuple[tuple[Element, ...], Referents | None]


def read(source: Source, options: Options) -> Reading:
    # Most elements are line breaks, highlighting or links, which lxml is rid of sooner than the walk.
    has_paths = options.tei.has_paths
    root, included = load(source.path, line_break=None if has_paths else "<lb/>")
    if has_paths:
        paths.drop_namespaces(root)
    else:
        etree.strip_tags(root, "{*}hi", "{*}join", "{*}xptr", "{*}link", "{*}q", "{*}foreign", "{*}emph")
    yield from (source.problem(cause, fatal) for cause, fatal in included.faults)
    has_pages = has_matter = False
    for document in documents(source, root, detach=has_paths):
        has_matter |= any(piece.strip() for text in document.texts for piece in text.itertext())
        for page in _pages(document, source.path.parent, options):
            has_pages = True
            yield page
    if has_matter and not has_pages:
        raise NoText("The file holds only the editors' words; if they are to count, name them in `tei.keep`.")


def documents(source: Source, root: Element, detach: bool = False) -> Iterator[Document]:
    """With `detach`, each member of a corpus is the root of a tree, so that `//` stays within it."""
    around: _Corpora = (), None
    for path in reversed(source.within):
        around = _including(path, tuple(one.stat().st_mtime_ns for one in source.linked), around)
    members = list(_members(root, around))
    for number, (tei, (headers, outer)) in enumerate(members, 1):
        volume_id = f"{source.id}-{tei.get(XML_ID, number)}" if members[1:] else source.id
        own = deepcopy(tei) if detach and tei is not root else tei
        yield describe(volume_id, own, headers, Referents(own, outer))


def _enclosed(corpus: Element, around: _Corpora) -> _Corpora:
    headers, register = around
    for holder in corpus.iterchildren("{*}teiHeader", "{*}standOff"):
        register = Referents(holder, register)
    return (*find_all(corpus, "teiHeader"), *headers), register


@lru_cache(4)
def _including(path: Path, _stamps: tuple[int, ...], around: _Corpora) -> _Corpora:
    """Thousands of members may share one header, with its list of speakers."""
    return _enclosed(load(path)[0], around)


def _members(element: Element, around: _Corpora) -> Iterator[tuple[Element, _Corpora]]:
    if next(element.iterchildren("{*}text", "{*}sourceDoc"), None) is not None:
        yield element, around
    if inner := list(element.iterchildren(*_DOCUMENTS, "{*}teiCorpus", "{*}teiCorpus.2")):
        around = _enclosed(element, around)
        for member in inner:
            yield from _members(member, around)


def _pages(document: Document, folder: Path, options: Options) -> Iterator[Page]:
    tei, settings = document.element, options.tei
    breaks = page_breaks(document)
    found = find_units(document)
    units = found.elements if found.unit else []
    if settings.unit:
        units = paths.elements(tei, "unit", [settings.unit])
        if units and all(local(one) in ("pb", "milestone") for one in units):
            breaks, units = set(units), []
    divisions = Divisions(document, outermost(units), found.elements)
    matter = editors_matter(document, divisions)
    # What she has asked for by name is read, wherever it stands.
    asked = [*(set(units) - set(found.elements)), *paths.elements(tei, "keep", settings.keep)]
    for element in asked:
        matter.pop(element, None)
    matter |= dict.fromkeys(paths.elements(tei, "skip", settings.skip), "skipped")
    fields = partial(paths.with_fields, settings, document.register)
    sheets = Walker(document, divisions, breaks, matter, fields).sheets
    pages = list(pages_of(sheets, bool(breaks), partial(_image, _images(tei), folder), options))
    named = (
        (one.key, page.text[one.start : one.end])
        for page in pages
        for one in page.tagged
        if one.key and not one.name
    )
    unknown = placeholders(named)
    for page in pages:
        if unknown and page.tagged:
            tagged = tuple(one._replace(key=None) if one.key in unknown else one for one in page.tagged)
            yield replace(page, tagged=tagged)
        else:
            yield page


def _graphic(element: Element) -> str | None:
    return next((one.get("url") for one in element.iter("{*}graphic")), None)


def _images(tei: Element) -> dict[str, str | None]:
    """The address behind each id in `facsimile`; a zone has that of its surface."""
    return {
        f"#{element.get(XML_ID)}": _graphic(element)
        or next(map(_graphic, element.iterancestors("{*}surface")), None)
        for holder in tei.iterchildren("{*}facsimile", "{*}sourceDoc")
        for element in holder.iter("{*}surface", "{*}graphic", "{*}zone")
        if element.get(XML_ID)
    }


def _image(images: dict[str, str | None], folder: Path, page: Element) -> str | None:
    link = page.get("facs")
    return image_address(images.get(link, link) if link else _graphic(page), folder)
