"""Letters, trials and speeches within a TEI text, and what a division says of itself."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from lxml import etree

from topoi.corpus import Date, Volume, field_name
from topoi_pipeline.readers.dates import parse_date
from topoi_pipeline.readers.markup import Element, find_all, local
from topoi_pipeline.readers.tei import dating
from topoi_pipeline.readers.tei.header import GENERATION, Document, correspondence, distinct, has
from topoi_pipeline.readers.tei.prose import DIVISIONS, prose
from topoi_pipeline.readers.tei.register import NAMES, own_id, pointers, regular_name

DIVISION_TAGS = [f"{{*}}{name}" for name in (*DIVISIONS, "text")]
DATED = "//div[dateline//date or opener//date or closer//date or head/date]"
_OWN = "a division's own date"
_ENTRY = re.compile(r"(?:diary|journal)?.?(?:entry|day)|(?:tagebuch)?eintrag", re.I)
_UNIT = re.compile(
    r"letter|brief|lettre|lettera|carta|telegram|trial(?:.?account)?|speech|rede|charter|urkunde|document|dokument"
    rf"|{_ENTRY.pattern}",
    re.I,
)
# What belongs to a letter, though it stands before or after its body.
_OF_THE_LETTER = re.compile(
    r"ad+ress|envelope|umschlag|post.?scri|nachschr|enclos|attach|beilage|dors|seal", re.I
)
# A print within so many years of its letters reports them, and does not edit them.
_CONTEMPORARY = 2
_CAMEL = re.compile("(?<=[a-z])(?=[A-Z])")
# Anything longer, on average, is a pamphlet in the form of a letter, and better read by its pages.
_LONGEST = 30_000
_NO_FIELDS = {
    "date",
    "year",
    "month",
    "day",
    "uri",
    "url",
    "id",
    "title",
    "volume",
    "page",
    "chapter",
    "text",
}
# Attributes that serve the encoding, and say nothing that one would filter by.
_TECHNICAL = re.compile(
    r"\{.*|id|n|who|name|ana|decls|corresp|rend.*|style|facs|next|prev|part|org|sample|resp|cert|source|change|hand"
    r"|start|end|dur|trans|synch|sameAs|copyOf|lang|TEIform|(?:when|from|to|notBefore|notAfter).*"
)


def length(elements: Iterable[Element]) -> int:
    """In characters, but for spaces."""
    texts = (etree.tostring(one, method="text", encoding="utf-8", with_tail=False) for one in elements)
    return sum(len(text.translate(None, b" \t\n")) for text in texts)


def outermost(elements: list[Element]) -> list[Element]:
    every = set(elements)
    return [one for one in elements if every.isdisjoint(one.iterancestors())]


def _candidates(document: Document) -> Iterator[tuple[str, list[Element]]]:
    if len(document.letters) == 1:
        yield "/TEI", [document.element]
    divisions = document.landmarks.named(*DIVISIONS, "text")
    for name in ("u", "sp"):
        speeches = document.landmarks.named(name)
        if speeches and (document.is_meeting or speeches[0].get("party")):
            yield f"//{name}", speeches
    for name in ("type", "subtype"):
        if typed := [one for one in divisions if _UNIT.fullmatch(one.get(name, ""))]:
            yield " | ".join(sorted({f"//{local(one)}[@{name}='{one.get(name)}']" for one in typed})), typed
    if document.letters:
        yield "//*[@decls]", [one for one in divisions if one.get("decls")]
    if has(document.texts, "date", "docDate"):
        dates = ((one, dating.opening_date(one)) for one in divisions if local(one) == "div")
        yield DATED, [one for one, date in dates if date and date.day]
        grouped = [one for text in document.texts for one in find_all(text, "group//text")]
        yield "//group/text[front/docDate]", [one for one in grouped if find_all(one, "front/docDate")]
    # A charter, or a letter that its header does not describe.
    if document.volume.dated_by in (dating.ORIGIN, dating.DATELINE) and getattr(
        document.volume.date, "day", None
    ):
        yield "/TEI", [document.element]


class FoundUnits(NamedTuple):
    """The letters, trials or speeches that make up most of a text."""

    elements: list[Element]
    # An XPath for them, if they are short enough to be pages.
    unit: str | None


def find_units(document: Document) -> FoundUnits:
    long: list[Element] = []
    for path, elements in _candidates(document):
        if units := outermost(elements):
            bodies = outermost(document.landmarks.named("body"))
            whole = length(bodies or document.texts)
            own = whole if units == [document.element] else min(length(units), whole)
            if whole <= 2 * own <= 2 * _LONGEST * len(units):
                return FoundUnits(units, path)
            long = long or (units if whole <= 2 * own else [])
    return FoundUnits(long, None)


def _value(interpretation: Element) -> str:
    return interpretation.get("value") or prose(interpretation)


def _kind(interpretation: Element) -> str:
    if own := interpretation.get("type"):
        return own
    group = interpretation.getparent()
    return group.get("type", "") if group is not None and local(group) == "interpGrp" else ""


def _interpretations(division: Element, is_unit: bool) -> Iterator[Element]:
    """Those of the division itself; in a unit also those of its passages, but not of its persons."""
    for holder in (division, *division.iter("{*}rs", "{*}seg")) if is_unit else (division,):
        for child in holder.iterchildren("{*}interp", "{*}interpGrp") if len(holder) else ():
            for one in child.iter("{*}interp") if len(child) else (child,):
                if (about := one.get("inst")) is None or about.lstrip("#") == own_id(holder):
                    yield one


class Divisions:
    """Describes a document's parts. `units` are pages; those `found` keep their dates however it is cut."""

    def __init__(self, document: Document, units: list[Element], found: list[Element]) -> None:
        self._document, self.units = document, set(units)
        self._whole = self.units | set(found)
        units = outermost([*self._whole])
        self._above = {one for unit in self._whole for one in unit.iterancestors()}
        self._letters = defaultdict(list)
        for letter in document.letters:
            for key in pointers(letter.get("corresp")):
                self._letters[key].append(letter)
        self._dates = {unit: self._date(unit) for unit in self._whole}
        self.are_dated = self._are_edited([self._dates[unit][0] for unit in units])

    def _are_edited(self, dates: list[Date | None]) -> bool:
        """Whether the units have dates of their own, beside which the print's is that of a later edition."""
        known, volume = list(filter(None, dates)), self._document.volume
        most = bool(known) and 2 * len(known) >= len(dates)
        years = [date.year for date in known if date.year]
        if not (
            years and volume.date and volume.date.year and volume.dated_by in (dating.PRINT, dating.FIRST)
        ):
            return most
        delay = volume.date.year - median(years)
        died = dating.death(find_all(self._document.element, "teiHeader"))
        if abs(delay) <= _CONTEMPORARY or (died and volume.date.year <= died):
            return False
        return most or delay > GENERATION

    def _correspondence(self, division: Element) -> list[Element]:
        if not self._document.letters:
            return []
        entries = map(
            self._document.register.entry,
            pointers(f"{division.get('decls', '')} {division.get('corresp', '')}"),
        )
        return [one for one in entries if one is not None and local(one) == "correspDesc"] or self._letters[
            own_id(division) or ""
        ]

    def _date(self, division: Element) -> tuple[Date | None, str | None]:
        is_unit = division in self._whole
        if sent := next(filter(None, map(dating.sending, self._correspondence(division))), None):
            return sent, dating.SENT
        stated = {_kind(one): _value(one) for one in _interpretations(division, False)}
        date = dating.stated_date(division) or parse_date(stated.get("date") or stated.get("year") or "")
        if not date and (is_unit or division in self._above) and not self._document.is_fiction:
            # A whole letter's dateline is in its body, or in the one division of that.
            holders = (
                [division]
                if local(division) in (*DIVISIONS, "u", "sp")
                else division.iter("{*}front", "{*}body", *DIVISION_TAGS)
            )
            date = (
                next(filter(None, (dating.opening_date(one, is_unit) for one in holders)), None)
                if is_unit
                else dating.opening_date(division)
            )
            if not date and is_unit and _ENTRY.fullmatch(division.get("type", "")):
                date = dating.entry_date(division)
        return date, _OWN

    def _fields(self, division: Element) -> dict[str, list[str]]:
        is_unit, register = division in self._whole, self._document.register
        found = defaultdict(list)
        for one in _interpretations(division, is_unit):
            found[_kind(one)].append(_value(one))
        if is_unit and division is not self._document.element:
            for name, value in division.items():
                if not _TECHNICAL.fullmatch(name):
                    found["kind" if name == "type" else name].append(value)
            for key in pointers(division.get("ana")):
                entry = register.entry(key)
                is_interpretation = entry is not None and local(entry) == "interp"
                found[(entry is not None and is_interpretation and _kind(entry)) or "category"].append(
                    register.label(key) or key
                )
            for opening in division.iterchildren(*dating.OPENINGS, "{*}byline", "{*}docAuthor"):
                for line in opening.iter("{*}dateline"):
                    places = (one for one in dating.unnoted(line, *(f"{{*}}{name}" for name in NAMES)))
                    found["place"] += [
                        register.called(one)
                        for one in places
                        if (name := register.name(one, local(one))) and name.kind == "place"
                    ][:1]
                found["author"] += map(regular_name, opening.iter("{*}docAuthor"))
                for field, tag in (("sender", "{*}signed"), ("recipient", "{*}salute")):
                    names = (
                        one
                        for part in opening.iter(tag)
                        for one in dating.unnoted(part, "{*}persName", "{*}name", "{*}rs")
                    )
                    if field not in self._document.volume.metadata or len(self._document.letters) != 1:
                        found[field] += [
                            register.called(one)
                            for one in names
                            if (name := register.name(one, local(one))) and name.kind != "place"
                        ]
        fields = {field_name(_CAMEL.sub(" ", name)): distinct(values) for name, values in found.items()}
        fields = {
            name: values for name, values in fields.items() if name and values and name not in _NO_FIELDS
        }
        return fields | correspondence(self._correspondence(division), register)

    def describe(self, division: Element, outer: Volume) -> Volume:
        """`outer` describes what it is a part of."""
        is_unit = division in self._whole
        if not (is_unit or division in self._above or self._document.letters or _says_something(division)):
            return outer
        date, dated_by = self._dates[division] if is_unit else self._date(division)
        is_printed = outer.dated_by in (dating.PRINT, dating.FIRST)
        # The editors have weighed a single document's dateline already.
        if not date or (
            outer.date and len(self._whole) == 1 and outer.dated_by not in (_OWN, dating.PRINT, dating.FIRST)
        ):
            date, dated_by = (
                (None, None) if is_unit and is_printed and self.are_dated else (outer.date, outer.dated_by)
            )
        metadata, fields = dict(outer.metadata), self._fields(division)
        if is_unit and is_printed and outer.date and date != outer.date:
            metadata.setdefault("printed", [str(outer.date)])
        if is_unit and is_printed and (self.are_dated or "place" in fields) and "place" in metadata:
            metadata["printed in"] = metadata.pop("place")
        # The header names the correspondents of all its letters.
        for name in (
            ("sender", "recipient", "destination", "place") if is_unit and self._document.letters[1:] else ()
        ):
            metadata.pop(name, None)
        authors = fields.pop("author", None) or (
            fields.get("sender") if self._correspondence(division) else None
        )
        described = replace(
            outer,
            authors=tuple(authors or outer.authors),
            date=date,
            dated_by=dated_by,
            metadata=metadata | fields,
            # The year in the file's name is the edition's too.
            datable=outer.datable and not (is_unit and self.are_dated and len(self._whole) > 1),
        )
        return outer if described == outer else described

    def frame(self) -> list[Element]:
        """What stands in the `front` and `back` around an edition's letters, which is its editors'."""
        document = self._document
        holders = [one for text in document.texts for one in text.iterchildren("{*}front", "{*}back")]
        if self.are_dated and len(self._whole) > 1:
            return [part for one in holders if one not in self._above for part in one if local(part) != "pb"]
        if not (document.element in self._whole and document.is_edition):
            return []
        return [
            part
            for holder in holders
            for part in holder.iterchildren(*DIVISION_TAGS)
            if not _OF_THE_LETTER.search(part.get("type", ""))
            and not has([part], "address", "opener", "closer", "postscript")
        ]


def _says_something(division: Element) -> bool:
    return next(division.iterchildren("{*}interp", "{*}interpGrp"), None) is not None or bool(
        dating.stated_date(division)
    )
