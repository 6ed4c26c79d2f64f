"""The parts of a METS file: its pages and their files, its chapters and its description."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

from lxml import etree

from topoi.corpus import Date
from topoi.errors import TopoiError
from topoi_pipeline.readers import mods
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.issues import Area
from topoi_pipeline.readers.markup import Element, attribute, contents, find_all, number, parse, sniff
from topoi_pipeline.readers.mets_links import Locator
from topoi_pipeline.readers.names import IMAGES, stem, suffix
from topoi_pipeline.readers.page_files import LAYOUTS
from topoi_pipeline.readers.source import chapter_name

_TEXT_GROUP = re.compile(r"fulltext|alto|ocr(?!-d-img)|text|txt|transcr", re.I)
_CONTAINER = re.compile(r"multi.?volume.*|periodical|newspaper|journal|serial|series|year|month|day", re.I)
_UNCOUNTED = ("", "uncounted", "np", "n.p.")
# docWorks describes the digital copy, with the day it was made, in a record of its own.
_OF_THE_COPY = re.compile(r"MODSMD_ELEC\d*")


@dataclass(frozen=True, slots=True)
class Link:
    id: str
    address: str
    group: str
    # "text", "image" or "other"
    kind: str
    path: Path | None


def _kind(address: str, media_type: str, group: str) -> str:
    ending = suffix(address.partition("?")[0])
    if media_type.startswith("image/") or ending in IMAGES:
        return "image"
    if ending in (".pdf", ".zip", ".json") or re.search("pdf|tei|iiif", media_type + group, re.I):
        return "other"
    is_text = re.search("xml|html|text/", media_type) or ending in (".xml", ".hocr", ".txt")
    return "text" if is_text or _TEXT_GROUP.search(group) else "other"


def division_type(division: Element) -> str:
    """Without the prefix of NDNP's `np:page`."""
    return division.get("TYPE", "").lower().rpartition(":")[2]


def _file_ids(division: Element) -> list[str]:
    pointers = (one for fptr in division.iterchildren("{*}fptr") for one in fptr.iter("{*}fptr", "{*}area"))
    return list(dict.fromkeys(filter(None, (pointer.get("FILEID") for pointer in pointers))))


def _page_file_ids(page: Element) -> list[str]:
    return _file_ids(page) or [name for inner in page.iter("{*}div") for name in _file_ids(inner)]


def _names_parts(structure: Element | None) -> bool:
    areas = [] if structure is None else structure.iter("{*}area")
    return any(
        area.get("BEGIN") and "page" not in division_type(next(area.iterancestors("{*}div"), area))
        for area in areas
    )


def _page_of(link: Link) -> Element:
    page = etree.Element("div")
    etree.SubElement(page, "fptr", FILEID=link.id)
    return page


class Mets:
    """Of version 1 or 2. `beside` is the delivery's first METS file, if this is a second."""

    def __init__(self, path: Path, beside: Path | None = None):
        if (root := next(parse(path, blanks_matter=False).iter("{*}mets"), None)) is None:
            raise TopoiError("The file holds no METS record; get a new copy.")
        self.root = root
        self._locator = Locator(beside, beside.parent != path.parent) if beside else Locator(path)
        self.links = {link.id: link for link in map(self._link, root.iterfind("{*}fileSec//{*}file"))}
        maps = find_all(root, "structMap") + find_all(root, "structSec/structMap")
        kinds = [(one.get("TYPE") or one.get("LABEL", "")).lower() for one in maps]
        ranked = sorted(
            zip(kinds, maps, strict=True), key=lambda pair: ("physical" not in pair[0], "logic" in pair[0])
        )
        self._physical = ranked[0][1] if ranked else None
        # TYPE is optional. A map without it is known by the parts of pages that it names.
        self.logical = next((one for kind, one in ranked if "logic" in kind), None)
        if self.logical is None:
            self.logical = next(
                (one for kind, one in ranked[::-1] if "physical" not in kind and _names_parts(one)), None
            )
        self.has_pages = self._physical is not self.logical or not _names_parts(self._physical)
        self.pages = self._pages() if self.has_pages else self._pages_of_files()
        self.unplaced = self._place_files()
        sections = find_all(root, "dmdSec") + find_all(root, "mdSec//md")
        self._records = {
            section.get("ID"): record
            for section in sections
            if not _OF_THE_COPY.fullmatch(section.get("ID", ""))
            and (record := self._record(section)) is not None
        }
        # Princeton describes all the articles within the record of their issue.
        parts = (one for record in self._records.values() for one in record.iterchildren("{*}relatedItem"))
        self._records |= {one.get("ID"): one for one in parts if one.get("ID")}

    def _link(self, file: Element) -> Link:
        group = file.get("USE") or next(filter(None, (one.get("USE") for one in file.iterancestors())), "")
        places = file.iterchildren("{*}FLocat")
        addresses = [attribute(place, "href") or attribute(place, "LOCREF") for place in places] or [""]
        name, kind = file.get("ID", ""), _kind(addresses[0], file.get("MIMETYPE", ""), group)
        paths = (self._locator.find(address, group, name, kind == "image") for address in addresses)
        return Link(name, addresses[0], group, kind, next(filter(None, paths), None))

    @staticmethod
    def _record(section: Element) -> Element | None:
        title = next(section.iter("{*}title"), None)
        return next(section.iter("{*}mods"), None if title is None else title.getparent())

    def _pages(self) -> list[Element]:
        divisions = [] if self._physical is None else list(self._physical.iter("{*}div"))
        pages = [one for one in divisions if division_type(one) == "page"]
        if not pages or any(
            one.get("TYPE", "").lower().endswith("_page") and _file_ids(one) for one in divisions
        ):
            pages = [one for one in divisions if _file_ids(one) and one.find("{*}div/{*}fptr") is None]
        orders = [number(page.get("ORDER")) for page in pages]
        # Where the count starts again in each part, it orders the pages of that part only.
        parts = {
            parent: rank for rank, parent in enumerate(dict.fromkeys(page.getparent() for page in pages))
        }
        restarts = len(set(orders)) < len(orders)
        return sorted(
            pages, key=lambda page: (restarts and parts[page.getparent()], number(page.get("ORDER")))
        )

    def _pages_of_files(self) -> list[Element]:
        """Where there is only a logical map, each page file that it names is a page."""
        assert self.logical is not None
        named = {area.get("FILEID") for area in self.logical.iter("{*}area") if area.get("BEGIN")}
        groups = {link.group for link in self.links.values() if link.id in named and link.kind == "text"}
        return [
            _page_of(link) for link in self.links.values() if link.kind == "text" and link.group in groups
        ]

    def _place_files(self) -> list[Link]:
        """Give pages the page files that no division names. Those that no page can have become pages."""
        named = {name for page in self.pages for name in _page_file_ids(page)}
        loose = [
            link for link in self.links.values() if link.kind == "text" and link.path and link.id not in named
        ]
        if not (loose and self.pages and self.has_pages):
            return []
        own = [[link for link in self.files(page, "text") if link.path] for page in self.pages]
        used = {link.path for links in own for link in links}
        if used and self.logical is not None:
            # An article's own file has the pages' text again.
            whole = (area for one in self.logical.iter("{*}div") for area in self._own_areas(one))
            used |= {area.path for area in whole if not area.begin}
        loose = [link for link in loose if link.path not in used and sniff(link.path) in LAYOUTS]  # type: ignore[arg-type]
        unplaced: list[tuple[int, Link]] = []
        for group in dict.fromkeys(link.group for link in loose):
            files = [link for link in self.links.values() if link.group == group and link.kind == "text"]
            places = {link: at for at, links in enumerate(own) for link in links if link.group == group}
            if any(own) and not places:
                continue
            # A run of files belongs to the pages between those of its neighbours, if they are as many.
            marks = [(-1, -1), *((at, places[one]) for at, one in enumerate(files) if one in places)]
            for (start, after), (end, before) in pairwise([*marks, (len(files), len(own))]):
                run, between = files[start + 1 : end], range(after + 1, before)
                if len(run) == len(between) and not any(own[at] for at in between):
                    for link, at in zip(run, between, strict=True):
                        own[at].append(link)
                        etree.SubElement(self.pages[at], "fptr", FILEID=link.id)
                else:
                    unplaced += [(after + 1 if places else len(own), link) for link in run if link in loose]
        for at, link in sorted(unplaced, key=lambda pair: pair[0])[::-1]:
            self.pages.insert(at, _page_of(link))
            self.pages[at].set("ORDERLABEL", f"[{stem(link.address)}]")
        return [link for _, link in unplaced]

    def label(self, page: Element) -> str | None:
        numbers = (contents(one, "part/detail[@type='page number']/number") for one in self.records(page))
        label = squeeze(page.get("ORDERLABEL", "")) or next((found[0] for found in numbers if found), "")
        return None if label.strip("-[] ").lower() in _UNCOUNTED else label

    def records(self, division: Element) -> list[Element]:
        names = (division.get("DMDID") or division.get("MDID", "")).split()
        return [self._records[name] for name in names if name in self._records]

    def heading(self, division: Element) -> str:
        return squeeze(division.get("LABEL", "")) or next(map(mods.title_of, self.records(division)), "")

    @cached_property
    def _targets(self) -> dict[str, list[str]]:
        """The physical divisions that each logical one is linked to."""
        targets = defaultdict(list)
        for link in self.root.iterfind("{*}structLink/{*}smLink"):
            targets[attribute(link, "from")].append(attribute(link, "to"))
        for group in self.root.iterfind("{*}structLink/{*}smLinkGrp"):
            locators = list(group.iterchildren("{*}smLocatorLink"))
            names = [attribute(one, "href").rpartition("#")[2] for one in locators]
            starts = [name for name in names if name not in self._divisions]
            if len(starts) == 1:
                targets[starts[0]] += [name for name in names if name in self._divisions]
                continue
            labelled = defaultdict(list)
            for locator, name in zip(locators, names, strict=True):
                labelled[attribute(locator, "label")].append(name)
            for arc in group.iterchildren("{*}smArcLink"):
                for name in labelled[attribute(arc, "from")]:
                    targets[name] += labelled[attribute(arc, "to")]
        return targets

    @cached_property
    def _divisions(self) -> dict[str | None, Element]:
        return {one.get("ID"): one for page in self.pages for one in page.iter("{*}div")}

    def areas(self, division: Element) -> list[Area]:
        """The text that a logical division names, by itself or through the divisions it is linked to."""
        found = self._own_areas(division)
        for name in self._targets.get(division.get("ID", ""), ()):
            if (target := self._divisions.get(name)) is None:
                continue
            if target in self.pages:
                found += [Area(link.path) for link in self.files(target, "text") if link.path]
            else:
                found += [area for one in target.iter("{*}div") for area in self._own_areas(one)]
        return found

    def _own_areas(self, division: Element) -> list[Area]:
        pointers = (
            one for fptr in division.iterchildren("{*}fptr") for one in list(fptr.iter("{*}area")) or [fptr]
        )
        return [
            Area(link.path, one.get("BEGIN"), one.get("END"))
            for one in pointers
            if (link := self.links.get(one.get("FILEID", ""))) and link.kind == "text" and link.path
            # Coordinates and counts of bytes name no element.
            if one.get("BETYPE", "IDREF") == "IDREF" and (one.get("BEGIN") or not one.get("COORDS"))
        ]

    def files(self, page: Element, kind: str) -> list[Link]:
        links = [self.links[name] for name in dict.fromkeys(_page_file_ids(page)) if name in self.links]
        found = [link for link in links if link.kind == kind]
        if kind == "text" and not any(link.path for link in found):
            paths = (path for link in links for path in self._locator.named_like(link.address))
            found += [Link("", path.name, path.parent.name, "text", path) for path in dict.fromkeys(paths)]
        return found

    def _chain(self) -> list[Element]:
        """The logical divisions from the series down to this volume."""
        chain: list[Element] = []
        inner = [] if self.logical is None else find_all(self.logical, "div")
        while inner:
            chain.append(next((one for one in inner if one.find("{*}mptr") is None), inner[0]))
            inner = find_all(chain[-1], "div")
            holds_issue = len(inner) == 1 and inner[0].get("TYPE", "").lower() in ("issue", "volume")
            is_container = _CONTAINER.fullmatch(chain[-1].get("TYPE", "")) and (
                len(inner) == 1 or not self.records(chain[-1])
            )
            if not (holds_issue or is_container or chain[-1].find("{*}mptr") is not None):
                break
        return chain

    def day(self) -> Date | None:
        """In the DFG Viewer's profile, an issue stands within its day."""
        days = (one.get("ORDERLABEL", "") for one in self._chain() if division_type(one) == "day")
        return next((date for date in map(parse_date, days) if date and date.day), None)

    def description(self) -> tuple[list[Element], str | None]:
        """The records that describe the volume, its own first, and its label."""
        chain = self._chain()[::-1]
        # The BnF has the issue as a group within its title.
        above = list(self.pages[0].iterancestors("{*}div")) if self.pages else []
        tops = [] if self._physical is None else find_all(self._physical, "div")
        tops = [*(one for one in above[:-1] if division_type(one) in ("group", "issue", "volume")), *tops]
        records = []
        for division in [*chain, *tops]:
            records += sorted(self.records(division), key=lambda record: record.find("{*}originInfo") is None)
        labels = (one.get("LABEL") for one in [*chain[::-1], self.root])
        return list(dict.fromkeys(records)) or list(self._records.values())[:1], next(
            filter(None, labels), None
        )

    def chapters(self) -> list[str | None]:
        """For each page. The logical map reaches it by a link, or through one of its files."""
        position: dict[str | None, int] = {}
        for index, page in enumerate(self.pages):
            position |= dict.fromkeys(
                [*(one.get("ID") for one in page.iter("{*}div")), *_file_ids(page)], index
            )
        beginning: list[list[tuple[str, ...]]] = [[] for _ in self.pages]
        running: list[tuple[str, ...]] = [() for _ in self.pages]

        def visit(division: Element, above: tuple[str, ...]) -> None:
            heading = self.heading(division)
            path = (*above, heading) if heading and heading not in above else above
            if path != above:
                inner = division.iter("{*}div")
                names = [
                    name
                    for one in inner
                    for name in (*self._targets.get(one.get("ID", ""), ()), *_file_ids(one))
                ]
                indices = sorted({position[name] for name in names if name in position})
                for index in indices:
                    running[index] = path
                for index in indices[:1]:
                    beginning[index].append(path)
            for child in division.iterchildren("{*}div"):
                visit(child, path)

        for volume in self._chain()[-1:]:
            for division in volume.iterchildren("{*}div"):
                visit(division, ())
        return list(map(chapter_name, beginning, running))
