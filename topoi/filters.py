"""`field:value`, the one way to name part of a corpus: in addresses and in `train_on`.

A corpus's own columns keep their names. Ours can always be written with a dot before them (`.decade`), which
no column has, and without it where no column is called the same.
"""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import TypeAdapter, ValidationError

from topoi import steps
from topoi.errors import TopoiError
from topoi.i18n import _, written_date, written_span
from topoi.names import Name
from topoi.steps import STEPS, TIME_FIELDS, Step

Pages = TypeVar("Pages")
_LIST = TypeAdapter(list[str])


@dataclass(frozen=True)
class Filter:
    field: str
    # Empty: the pages that have no value in this field.
    value: str
    # Written with a leading minus.
    excludes: bool = False
    # The number of leading plus signs. Filters of one field are alternatives only within a layer.
    layer: int = 0

    @classmethod
    def parse(cls, text: str) -> "Filter":
        field, colon, value = text.partition(":")
        if not colon or not field.strip():
            raise TopoiError(
                _("“%(text)s” is not a filter; write it as field:value, such as author:Twain.", text=text)
            )
        signed = field.strip().lower()
        name = signed.lstrip("+")
        return cls(name.removeprefix("-"), value.strip(), name.startswith("-"), len(signed) - len(name))

    def __str__(self) -> str:
        return f"{'+' * self.layer}{'-' * self.excludes}{self.field}:{self.value}"

    def bounds(self) -> tuple[float | None, float | None]:
        """The value as a range, both ends included: `1871`, `1871..1918`, `1871..` or `..1918`."""
        number = r"(-?\d{1,9}(?:\.\d{1,9})?)"
        if not (match := re.fullmatch(rf"{number}?(\.\.){number}?|{number}", self.value, re.ASCII)):
            raise TopoiError(_("“%(filter)s” needs a number or a range, such as 1871..1918.", filter=self))
        low, high = (match[1], match[3]) if match[2] else (match[4], match[4])
        if low and high and float(low) > float(high):
            raise TopoiError(_("“%(filter)s” ends before it begins; swap the two numbers.", filter=self))
        return (float(low) if low else None, float(high) if high else None)

    def days(self) -> tuple[int, int]:
        """Its first and last day: `1918-10-15`, `1918-10..1918-11-11`, `1918-10..` or `..1918`."""
        low, dots, high = (part.strip() for part in self.value.partition(".."))
        try:
            first = steps.stretch(low)[0] if low else steps.FIRST_DAY
            last = steps.stretch(high if dots else low)[1] if high or not dots else steps.LAST_DAY
        except ValueError:
            raise TopoiError(
                _(
                    "“%(filter)s” needs a date or a range, such as 1918-10-15 or 1918-09..1918-11.",
                    filter=self,
                )
            ) from None
        if first > last:
            raise TopoiError(_("“%(filter)s” ends before it begins; swap the two dates.", filter=self))
        return first, last

    def listed(self) -> list[str]:
        """The value as further filters: `outside:["school:Lyzeum","year:1871.."]`."""
        try:
            return _LIST.validate_json(self.value)
        except ValidationError:
            raise TopoiError(_("“%(filter)s” needs a list of filters in JSON.", filter=self)) from None


@dataclass(frozen=True)
class Fields:
    """What the pages of one corpus can be filtered by."""

    own: Sequence[str]
    # A volume's title, by its id.
    title: Callable[[str], str] = str

    def meant(self, field: str) -> str:
        """A column of the corpus, or else one of ours with its dot."""
        return field if field in self.own else f".{field.removeprefix('.')}"

    def written(self, field: str) -> str:
        """The reverse: without the dot if that changes nothing."""
        return field if field[1:] in self.own else field.removeprefix(".")

    def ours(self, kind: str, value: object = "") -> str:
        """A filter of the table below, whatever the corpus's columns are called."""
        return f"{self.written(f'.{kind}')}:{value}"

    def spoken(self, field: str) -> str:
        """In the reader's language if it is one of ours; columns keep the catalogue's names."""
        meant = self.meant(field)
        if meant in TIME_FIELDS:
            return TIME_FIELDS[meant].name()
        return {".volume": _("volume"), ".chapter": _("chapter")}.get(meant, field)

    def alternatives(self, conditions: Iterable[str]) -> list[list[Filter]]:
        """A page must pass one filter of each list. A field's values are alternatives; exclusions are not."""
        groups: dict[object, list[Filter]] = {}
        for each in map(Filter.parse, conditions):
            groups.setdefault(each if each.excludes else (self.meant(each.field), each.layer), []).append(
                each
            )
        return list(groups.values())

    def flat(self, conditions: Iterable[str]) -> Iterator[Filter]:
        """Every filter, those within others too, under the field that it means."""
        for each in map(Filter.parse, conditions):
            field = self.meant(each.field)
            yield from self.flat(each.listed()) if field == ".outside" else [replace(each, field=field)]

    def describe(self, conditions: Iterable[str]) -> str:
        """In words: "Lesebuch or Geschichte, 1871–1918"."""
        return ", ".join(_(" or ").join(map(self._phrase, group)) for group in self.alternatives(conditions))

    def _phrase(self, condition: Filter) -> str:
        field = self.meant(condition.field)
        if condition.value:
            phrase = KINDS[field].phrase(condition, self) if field in KINDS else condition.value
        elif field == ".ocr":
            return _("without blank pages") if condition.excludes else _("blank pages")
        else:
            timed = field in (".year", ".decade")
            phrase = _("undated") if timed else _("%(field)s unknown", field=self.spoken(condition.field))
        return _("not %(phrase)s", phrase=phrase) if condition.excludes else phrase


class Sieve(ABC, Generic[Pages]):
    """What filters need of whatever holds the pages: Solr for the portal, a table for `train_on`."""

    def __init__(self, fields: Fields) -> None:
        self.fields = fields

    @abstractmethod
    def equal(self, field: str, value: str) -> Pages:
        """Without a value: the pages that have none."""

    @abstractmethod
    def between(self, field: str, low: float | None, high: float | None) -> Pages: ...

    @abstractmethod
    def vague(self, step: Step) -> Pages:
        """The pages whose date, if they have one, is not exact enough for a step."""

    @abstractmethod
    def all_of(self, sets: list[Pages], but: list[Pages]) -> Pages: ...

    @abstractmethod
    def any_of(self, sets: list[Pages]) -> Pages: ...

    @abstractmethod
    def copies(self, page: str) -> Pages: ...

    @abstractmethod
    def keywords(self, text: str) -> Pages: ...

    @abstractmethod
    def strongest(self, topic: str) -> Pages: ...

    @abstractmethod
    def described(self, text: str) -> Pages: ...

    @abstractmethod
    def bearing(self, name: Name, spelling: str | None) -> Pages:
        """The pages with a name: in one spelling, or in any."""

    def passing(self, conditions: Iterable[str]) -> Pages:
        return self.all_of([pages for _field, pages in self.by_field(conditions)], [])

    def by_field(self, conditions: Iterable[str]) -> Iterator[tuple[str, Pages]]:
        """The sets that a page must all be in, each with the field that it is about."""
        for group in self.fields.alternatives(conditions):
            pages = self.any_of([self.named(each) for each in group])
            yield self.fields.meant(group[0].field), self.all_of([], [pages]) if group[0].excludes else pages

    def named(self, condition: Filter) -> Pages:
        """The pages that a filter names, be it to exclude them."""
        if condition.field in self.fields.own:
            return self.equal(condition.field, condition.value)
        if kind := KINDS.get(self.fields.meant(condition.field)):
            return kind.pages(condition, self)
        known = ", ".join([*self.fields.own, *map(self.fields.written, KINDS)])
        raise TopoiError(
            _(
                "Pages cannot be filtered by “%(filter)s”; the fields are %(known)s.",
                filter=condition,
                known=known,
            )
        )


def _years(condition: Filter, sieve: Sieve[Pages], more: int = 0) -> Pages:
    if not condition.value:
        return sieve.equal(".year", "")
    low, high = condition.bounds()
    first, last = None if low is None else math.ceil(low), None if high is None else math.floor(high) + more
    return sieve.between(".year", first, last)


def _days(condition: Filter, sieve: Sieve[Pages]) -> Pages:
    """The pages whose date lies wholly within the range, so "1918" is in no month of that year."""
    field = sieve.fields.meant(condition.field)
    if not condition.value:
        return sieve.vague(TIME_FIELDS[field])
    low, high, vague = steps.numbers(*(_weeks(condition) if field == ".week" else condition.days()))
    return sieve.all_of(
        [sieve.between(".day", low, high)], [sieve.between(".day", each, each) for each in vague]
    )


def _weeks(condition: Filter) -> tuple[int, int]:
    """Widened to a Monday and a Sunday."""
    first, last = condition.days()
    return max(first - (first - 1) % 7, steps.FIRST_DAY), min(last + -last % 7, steps.LAST_DAY)


def _span(span: str) -> str:
    first, dots, last = (part.strip() for part in span.partition(".."))
    if not (first and last):
        return written_date(f"{first}{'–' * bool(dots)}{last}")
    # Dates have hyphens of their own.
    return written_span(first, last, " – " if "-" in first[1:] + last[1:] else "–")


def _week_span(condition: Filter) -> str:
    ends = zip(_weeks(condition), (steps.FIRST_DAY, steps.LAST_DAY), strict=True)
    return _span("..".join("" if day == never else STEPS["day"].when(day) for day, never in ends))


def _decade(start: str) -> str:
    """Before the era a decade runs from 50 to 41 BC, which no one calls the 50s."""
    if re.fullmatch(r"-[0-9]{1,4}|0", start):
        return _span(f"{int(start) or 1}..{int(start) + 9}")
    return _("the %(decade)ss", decade=start)


def _spelt(condition: Filter) -> tuple[Name, str]:
    """place:Köln|Cöln."""
    name, bar, spelling = condition.value.rpartition("|")
    if not bar:
        raise TopoiError(
            _("“%(filter)s” needs a name and a spelling, such as place:Köln|Cöln.", filter=condition)
        )
    return Name.parse(name), spelling


class Kind(NamedTuple):
    pages: Callable[[Filter, Sieve], Any]
    phrase: Callable[[Filter, Fields], str] = lambda each, fields: each.value


KINDS = {
    ".volume": Kind(
        lambda each, sieve: sieve.equal(".volume", each.value), lambda each, fields: fields.title(each.value)
    ),
    ".described": Kind(
        lambda each, sieve: sieve.described(each.value),
        lambda each, fields: _("volumes with “%(words)s” in their title or details", words=each.value),
    ),
    ".chapter": Kind(lambda each, sieve: sieve.equal(".chapter", each.value)),
    ".year": Kind(_years, lambda each, fields: _span(each.value)),
    ".decade": Kind(
        lambda each, sieve: _years(each, sieve, 9),
        lambda each, fields: _decade(each.value),
    ),
    ".month": Kind(_days, lambda each, fields: _span(each.value)),
    ".week": Kind(_days, lambda each, fields: _week_span(each)),
    ".day": Kind(_days, lambda each, fields: _span(each.value)),
    ".ocr": Kind(
        lambda each, sieve: sieve.between(".ocr", *each.bounds()) if each.value else sieve.equal(".ocr", ""),
        lambda each, fields: _("OCR quality %(span)s", span=each.value.replace("..", "–")),
    ),
    ".q": Kind(
        lambda each, sieve: sieve.keywords(each.value),
        lambda each, fields: _("pages with %(keywords)s", keywords=each.value),
    ),
    ".strongest": Kind(
        lambda each, sieve: sieve.strongest(each.value),
        lambda each, fields: _("strongest topic %(topic)s", topic=each.value),
    ),
    ".name": Kind(
        lambda each, sieve: sieve.bearing(Name.parse(each.value), None),
        lambda each, fields: _("pages with %(keywords)s", keywords=Name.parse(each.value).described()),
    ),
    ".spelling": Kind(
        lambda each, sieve: sieve.bearing(*_spelt(each)),
        lambda each, fields: _(
            "%(name)s spelt “%(spelling)s”", name=_spelt(each)[0].described(), spelling=_spelt(each)[1]
        ),
    ),
    ".copies": Kind(
        lambda each, sieve: sieve.copies(each.value),
        lambda each, fields: _("copies of page %(page)s", page=each.value),
    ),
    ".outside": Kind(
        lambda each, sieve: sieve.all_of([], [sieve.passing(each.listed())]),
        lambda each, fields: _("not %(phrase)s", phrase=fields.describe(each.listed()).join("()")),
    ),
}
