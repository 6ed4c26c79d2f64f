"""The parts of a METS file: its pages and their files, its chapters and its description."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from topoi.errors import TopoiError
from topoi_pipeline.readers import mods
from topoi_pipeline.readers.decoding import squeeze
from topoi_pipeline.readers.markup import Element, find_all, number, parse
from topoi_pipeline.readers.mets_links import Locator
from topoi_pipeline.readers.names import IMAGES, suffix
from topoi_pipeline.readers.source import chapter_name

_TEXT_GROUP = re.compile(r"fulltext|alto|ocr(?!-d-img)|text|txt|transcr", re.I)
_CONTAINER = re.compile(r"multi.?volume.*|periodical|newspaper|journal|serial|series|year|month|day", re.I)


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
    if ending in (".pdf", ".zip", ".json") or re.search("pdf|tei|abbyy|iiif", media_type + group, re.I):
        return "other"
    is_text = re.search("xml|html|text/", media_type) or ending in (".xml", ".hocr", ".txt")
    return "text" if is_text or _TEXT_GROUP.search(group) else "other"


def _attribute(element: Element, name: str) -> str:
    """An xlink attribute; older files give it another namespace."""
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), "").strip()


def _file_ids(division: Element) -> list[str]:
    pointers = (one for fptr in division.iterchildren("{*}fptr") for one in fptr.iter("{*}fptr", "{*}area"))
    return list(dict.fromkeys(filter(None, (pointer.get("FILEID") for pointer in pointers))))


class Mets:
    def __init__(self, path: Path):
        if not (found := list(parse(path).iter("{*}mets"))):
            raise TopoiError("The file holds no METS record; get a new copy.")
        self.root = found[0]
        self._locator = Locator(path)
        self.links = {link.id: link for link in map(self._link, self.root.iterfind("{*}fileSec//{*}file"))}
        maps = find_all(self.root, "structMap")
        kinds = [one.get("TYPE", "").lower() for one in maps]
        self._logical = next((one for one, kind in zip(maps, kinds, strict=True) if "logic" in kind), None)
        ranked = sorted(
            zip(kinds, maps, strict=True), key=lambda pair: ("physical" not in pair[0], "logic" in pair[0])
        )
        self._physical = ranked[0][1] if ranked else None
        self.pages = self._pages()
        self._records = {
            section.get("ID"): record
            for section in find_all(self.root, "dmdSec")
            if (record := self._record(section)) is not None
        }

    def _link(self, file: Element) -> Link:
        group = file.get("USE") or next(filter(None, (one.get("USE") for one in file.iterancestors())), "")
        addresses = [_attribute(place, "href") for place in file.iterchildren("{*}FLocat")] or [""]
        paths = (self._locator.find(address, group, file.get("ID", "")) for address in addresses)
        kind = _kind(addresses[0], file.get("MIMETYPE", ""), group)
        return Link(file.get("ID", ""), addresses[0], group, kind, next(filter(None, paths), None))

    @staticmethod
    def _record(section: Element) -> Element | None:
        title = next(section.iter("{*}title"), None)
        return next(section.iter("{*}mods"), None if title is None else title.getparent())

    def _pages(self) -> list[Element]:
        divisions = [] if self._physical is None else list(self._physical.iter("{*}div"))
        pages = [one for one in divisions if one.get("TYPE", "").lower() == "page"]
        if not pages or any(
            _file_ids(one) and one.get("TYPE", "").lower().endswith("_page") for one in divisions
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

    def files(self, page: Element, kind: str) -> list[Link]:
        names = _file_ids(page) or [name for inner in page.iter("{*}div") for name in _file_ids(inner)]
        links = [self.links[name] for name in dict.fromkeys(names) if name in self.links]
        found = [link for link in links if link.kind == kind]
        if kind == "text" and not any(link.path for link in found):
            paths = (path for link in links for path in self._locator.named_like(link.address))
            found += [Link("", path.name, path.parent.name, "text", path) for path in dict.fromkeys(paths)]
        return found

    def _chain(self) -> list[Element]:
        """The logical divisions from the series down to this volume."""
        chain: list[Element] = []
        inner = [] if self._logical is None else find_all(self._logical, "div")
        while inner:
            chain.append(next((one for one in inner if one.find("{*}mptr") is None), inner[0]))
            inner = find_all(chain[-1], "div")
            holds_issue = len(inner) == 1 and inner[0].get("TYPE", "").lower() in ("issue", "volume")
            is_container = _CONTAINER.fullmatch(chain[-1].get("TYPE", "")) and (
                len(inner) == 1 or not chain[-1].get("DMDID")
            )
            if not (holds_issue or is_container or chain[-1].find("{*}mptr") is not None):
                break
        return chain

    def description(self) -> tuple[list[Element], str | None]:
        """The records that describe the volume, its own first, and its label."""
        chain = self._chain()[::-1]
        tops = [] if self._physical is None else find_all(self._physical, "div")
        records = []
        for division in [*chain, *tops]:
            own = [self._records[name] for name in division.get("DMDID", "").split() if name in self._records]
            records += sorted(own, key=lambda record: record.find("{*}originInfo") is None)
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
        targets = defaultdict(list)
        for link in self.root.iterfind("{*}structLink/{*}smLink"):
            targets[_attribute(link, "from")].append(_attribute(link, "to"))
        for group in self.root.iterfind("{*}structLink/{*}smLinkGrp"):
            names = [_attribute(one, "href").lstrip("#") for one in group.iterchildren("{*}smLocatorLink")]
            for name in set(names) - position.keys():
                targets[name] += names
        beginning: list[list[tuple[str, ...]]] = [[] for _ in self.pages]
        running: list[tuple[str, ...]] = [() for _ in self.pages]

        def visit(division: Element, above: tuple[str, ...]) -> None:
            record = self._records.get(division.get("DMDID", "").partition(" ")[0])
            heading = squeeze(division.get("LABEL", "")) or (
                mods.title_of(record) if record is not None else ""
            )
            path = (*above, heading) if heading and heading not in above else above
            if path != above:
                inner = division.iter("{*}div")
                names = [name for one in inner for name in (*targets[one.get("ID", "")], *_file_ids(one))]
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
