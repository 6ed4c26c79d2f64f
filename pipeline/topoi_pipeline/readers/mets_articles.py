"""The articles and other items of a METS file's logical map, and where their text stands."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from topoi_pipeline.readers import mods
from topoi_pipeline.readers.issues import ARTICLE, OTHER, Area, Item, kind_named
from topoi_pipeline.readers.markup import Element, contents, number
from topoi_pipeline.readers.mets_structure import Mets, division_type

# These are items even within another; an illustration or a table is part of its article.
_ALWAYS = (ARTICLE, "advertisement", "family notice")
_HEADING = re.compile(r"heading|headline|(?:sub)?title|subheadline|overline")
_PART = re.compile(
    r"|body.*|paragraph|text.*|.*heading|author|byline|caption|footnote.*|image|list|item|.*zone"
)
_SECTION = re.compile(r"(?:sub)?section|rubric|rubri(?:k|que)|chapter")


@dataclass
class _Holder:
    """What holds items: an issue, a supplement or a section."""

    # The headings of the sections that lead to it.
    path: tuple[str, ...] = ()
    kind: str = ARTICLE
    heading: list[Area] = field(default_factory=list)


def items(mets: Mets) -> list[Item]:
    """None unless the map has articles."""
    divisions = [] if mets.logical is None else list(mets.logical.iter("{*}div"))
    kinds = {name: kind_named(name) for name in set(map(division_type, divisions))}
    marked = [one for one in divisions if kinds[division_type(one)] in _ALWAYS]
    if not marked:
        return []
    holders = {above for one in marked for above in one.iterancestors("{*}div")}
    found: list[Item] = []

    def begin(division: Element, kind: str, holder: _Holder) -> Item:
        item = _described(mets, division, holder.kind if kind == ARTICLE else kind)
        item.metadata |= {"section": [holder.path[0]]} if holder.path else {}
        found.append(item)
        return item

    def visit(division: Element, holder: _Holder, own: list[Area], within: bool) -> None:
        """`own` takes the text of what is no item itself. `within` says that it is an item's."""
        name = division_type(division)
        kind, section = kinds[name], None
        if kind in _ALWAYS or not (
            within or division in holders or _is_part(name) or _SECTION.fullmatch(name)
        ):
            item = begin(division, kind or re.sub(r"[_-]", " ", name), holder)
            item.kind = OTHER if item.kind == "publishing stmt" else item.kind
            own, within = item.areas, True
            holder = _Holder(holder.path, item.kind if item.kind in _ALWAYS else holder.kind)
        elif not within and _SECTION.fullmatch(name):
            section = begin(division, ARTICLE, holder)
            path = (*holder.path, section.heading) if section.heading else holder.path
            own, holder, place = section.areas, _Holder(path, section.kind), len(found)
        elif not within and _HEADING.fullmatch(name):
            own = holder.heading
        own += mets.areas(division)
        for inner in _in_order(division):
            visit(inner, holder, own, within)
        if section:
            # A section's heading is printed above whatever it begins with.
            first = next(
                (item for item in found[place - 1 :] if any(area.begin for area in item.areas)), section
            )
            first.areas[:0] = holder.heading

    assert mets.logical is not None
    for top in mets.logical.iterchildren("{*}div"):
        visit(top, _Holder(), [], False)
    return [item for item in found if item.areas]


def are_only_outlined(mets: Mets) -> bool:
    """Whether it marks articles by their place on the scan, and never by their text."""
    areas = list(mets.root.iterfind(".//{*}structMap//{*}area"))
    if mets.logical is None or not areas or any(area.get("BEGIN") for area in areas):
        return False
    kinds = {kind_named(division_type(one)) for one in mets.logical.iter("{*}div")}
    return ARTICLE in kinds and any(area.get("COORDS") for area in areas)


def _is_part(name: str) -> bool:
    return bool(_PART.fullmatch(name) or _HEADING.fullmatch(name))


def _in_order(division: Element) -> Iterator[Element]:
    """docWorks counts each type for itself, so ORDER decides only where no number stands twice."""
    inner = list(division.iterchildren("{*}div"))
    orders = {number(one.get("ORDER")) for one in inner} - {float("inf")} if inner[1:] else set()
    if len(orders) == len(inner):
        inner.sort(key=lambda one: number(one.get("ORDER")))
    return iter(inner)


def _described(mets: Mets, division: Element, kind: str) -> Item:
    item = Item(kind, mets.heading(division)[:200] or None)
    for record in mets.records(division)[:1]:
        genres = map(kind_named, [*contents(record, "genre"), *contents(record, "classification")])
        if kind == ARTICLE:
            item.kind = next((genre for genre in genres if genre and genre != ARTICLE), ARTICLE)
        item.authors, item.url = tuple(mods.authors(record)), mods.link([record])
        item.metadata = {"language": spoken} if (spoken := mods.languages(record)) else {}
    return item
