"""METS with its ALTO, PAGE, hOCR, ABBYY or text files."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Set
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from topoi.corpus import Volume
from topoi.errors import TopoiError
from topoi_pipeline.readers import alto, hathitrust, mets_articles, mods, page_xml
from topoi_pipeline.readers.issues import Issue, wanted_ids
from topoi_pipeline.readers.markup import contents, sniff
from topoi_pipeline.readers.mets_structure import Link, Mets, division_type
from topoi_pipeline.readers.names import suffix, web_address
from topoi_pipeline.readers.page_files import SHEETS
from topoi_pipeline.readers.printed import printed
from topoi_pipeline.readers.sheets import Sheet
from topoi_pipeline.readers.source import NoText, Options, Reading, Source, listing

_SIZES = ("default", "max", "")
# The formats in which an article can name its text.
_WITH_IDS = {"alto": alto.sheets, "page": page_xml.sheets}


class Linked(NamedTuple):
    # The files that belong to its volume, and so are no sources of their own.
    files: tuple[Path, ...] = ()
    # Its page files, those in the folder above included, though it may not read them itself.
    pages: frozenset[Path] = frozenset()
    has_pages: bool = False


def linked_files(path: Path) -> Linked:
    try:
        mets = Mets(path)
    except (TopoiError, OSError):
        # Reading it will report the cause.
        return Linked()
    links = [link for page in mets.pages for link in mets.files(page, "text")]
    texts = [link.path for link in links if link.path]
    above = [
        Path(os.path.normpath(path.parent / one.address))
        for one in links
        if not one.path and ".." in one.address
    ]
    # Without page files, a PDF or TEI file that it names is all the text there is.
    others = [link.path for link in mets.links.values() if link.path and (texts or link.kind == "image")]
    return Linked(tuple(dict.fromkeys([*texts, *others])), frozenset(texts + above), mets.has_pages)


def _image(links: list[Link]) -> str | None:
    """What a browser can show, in a size fit for reading; the copy on disk before that on the web."""

    def rank(link: Link, address: str) -> tuple[bool, bool, bool, int]:
        group = link.group.lower()
        small = bool(re.search("thumb|min|teaser", group))
        size = _SIZES.index(group if group in _SIZES else "")
        return suffix(address) in (".tif", ".tiff", ".jp2"), small, "://" in address, size

    offers = [
        (link, address) for link in links for address in (link.path, web_address(link.address)) if address
    ]
    return min(((rank(link, str(address)), str(address)) for link, address in offers), default=(0, None))[1]


class _PageFiles:
    """Gives each page the text of the best of its files. `wanted` are the ids that articles name in each."""

    def __init__(self, wanted: Mapping[Path, Set[str]], shared: Counter[Path | None]) -> None:
        self.faults: list[str] = []
        self.missing: list[str] = []
        self.found = 0
        self._wanted, self._shared = wanted, shared
        self._uses: Counter[Path] = Counter()
        self._last: tuple[Path | None, list[Sheet]] = None, []

    def sheet(self, links: list[Link]) -> tuple[Sheet, Path | None]:
        present = [(link, link.path, _format(link.path)) for link in links if link.path]
        if links and not present:
            self.missing.append(links[0].address or links[0].id)
        # Corrected text first. Each step of a workflow adds a group, so the last has the most.
        present.reverse()
        present.sort(key=lambda one: ("GT" not in one[0].group.split("-"), list(SHEETS).index(one[2])))
        present.sort(key=lambda one: not self._wanted.get(one[1]))
        faults, sound = [], False
        for _, path, file_format in present:
            try:
                sheet = self._read(path, file_format)
            except TopoiError as error:
                faults.append(f"{path.name}: {error}")
                continue
            sound = True
            if not sheet.blank:
                self.found += 1
                return sheet, path
        self.found += sound
        self.faults += faults
        return Sheet(), None

    def _read(self, path: Path, file_format: str) -> Sheet:
        if self._last[0] != path:
            ids = self._wanted.get(path) if file_format in _WITH_IDS else None
            self._last = path, list(_WITH_IDS[file_format](path, ids) if ids else SHEETS[file_format](path))
        sheets = self._last[1]
        self._uses[path] += 1
        if self._shared[path] > 1:
            # One file for several pages: each takes the next.
            return sheets[self._uses[path] - 1] if self._uses[path] <= len(sheets) else Sheet()
        return sheets[0] if len(sheets) == 1 else Sheet.of_several(sheets)


def _format(path: Path) -> str:
    found = "text" if suffix(path.name) == ".txt" else sniff(path)
    return found if found in SHEETS else "hocr" if found == "html" else "xml"


def _volume(volume_id: str, path: Path, every: list[Mets]) -> Volume:
    """A second METS file fills what the first leaves open."""
    descriptions = [mets.description() for mets in every]
    records = [record for own, _ in descriptions for record in own]
    label = next((label for _, label in descriptions if label), None)
    volume = mods.describe(volume_id, descriptions[0][0] or records, label)
    volume = volume if volume.date else replace(volume, date=mods.describe(volume_id, records, label).date)
    if (date := mods.narrowed(volume.date, every[0].day())) != volume.date:
        volume = replace(volume, date=date)
    if not any(record.find(".//{*}title") is not None for record in records):
        volume = hathitrust.described(volume, path, [mets.root for mets in every])
    root = every[0].root
    viewers = [
        *contents(root, "amdSec//presentation"),
        *contents(root, "mdSec//presentation"),
        root.get("OBJID"),
    ]
    volume = replace(volume, url=volume.url or next(filter(None, map(web_address, viewers)), None))
    types = {division_type(one) for mets in every for one in (mets.root, *mets.root.iter("{*}div"))}
    is_issue = not types.isdisjoint(("newspaper", "issue")) and not (volume.date and not volume.date.day)
    if is_issue and (name := mods.periodical(records, label)):
        return replace(volume, metadata=volume.metadata | {"newspaper": [name]})
    return volume


def _check_text(mets: Mets, texts: list[list[Link]]) -> None:
    if not mets.pages:
        raise NoText(
            "This METS file lists no pages, as is usual for a whole series; add those of its volumes."
        )
    if division_type(mets.root) == "microfilmreel":
        raise NoText("This METS file describes a reel of microfilm and its test charts, and no issue.")
    if not any(texts):
        cause = (
            f"This METS file names no full text for its {len(texts):,} pages; get the OCR files, or run OCR."
        )
        is_read_apart = any(link.path and link.kind == "other" for link in mets.links.values())
        raise NoText(cause) if is_read_apart else TopoiError(cause)


def read(source: Source, options: Options) -> Reading:
    every = [mets := Mets(source.path), *(Mets(file.path, source.path) for file in source.files[1:])]
    texts = [mets.files(page, "text") for page in mets.pages]
    _check_text(mets, texts)
    volume = _volume(source.id, source.path, every)
    items = [] if options.sheets else next(filter(None, map(mets_articles.items, every)), [])
    files = _PageFiles(wanted_ids(items), Counter(link.path for links in texts for link in links))
    sheets, paths = [], []
    for page, links in zip(mets.pages, texts, strict=True):
        sheet, path = files.sheet(links)
        sheet.label, sheet.image = mets.label(page) or sheet.label, _image(mets.files(page, "image"))
        sheet.url = next(filter(None, map(web_address, page.get("CONTENTIDS", "").split())), None)
        sheets.append(sheet)
        paths.append(path)
    if (issue := Issue(items, sheets, paths)).marks_articles:
        yield from issue.read(source, volume, options)
    elif files.found:
        for sheet, chapter in zip(sheets, mets.chapters(), strict=True):
            sheet.chapter = chapter
        yield from printed(volume, sheets, options)
        if not options.sheets and any(map(mets_articles.are_only_outlined, every)):
            yield source.problem(
                "Its articles are marked only on the scans, so its pages are whole sheets.", False
            )
    yield from (source.problem(fault, fatal=True) for fault in files.faults)
    if files.missing:
        yield source.problem(
            f"The files of {len(files.missing):,} of its {len(sheets):,} pages are missing from its folder: "
            f"{listing(files.missing)}; put them there.",
            fatal=True,
        )
    if mets.unplaced:
        names = listing(link.address for link in mets.unplaced)
        yield source.problem(
            f"No page of its structure has these files, so each is a page of its own: {names}.", False
        )
