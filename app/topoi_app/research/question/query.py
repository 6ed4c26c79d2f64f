"""A historian's question, as it stands in a URL."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Annotated, Any, Literal, Self
from urllib.parse import parse_qs, urlencode

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    StringConstraints,
    model_validator,
)

from topoi.filters import Fields, Filter
from topoi.names import Kind
from topoi.steps import Unit

MAX_TEXT = 1000
# Keywords or a concept: room for a gazetteer.
MAX_WORDS_TEXT = 10_000
MAX_CONCEPTS = 8
MAX_FILTERS = 100
MAX_HELD = 2
MAX_ROWS = 1000
MAX_START = 100_000
MAX_SPAN = 20
MAX_STRUCK = 300
GROUPS = "abcdef"

Text = Annotated[str, StringConstraints(max_length=MAX_TEXT)]
Words = Annotated[str, StringConstraints(max_length=MAX_WORDS_TEXT)]
Rank = Literal["blend", "paper", "keywords"]
Measure = Literal["share", "rate", "proportion"]
Order = Literal["left", "right", "date", "-date", "random"]
Year = Annotated[int, Field(ge=-9999, le=9999)]
# With a point, or with a comma as Germans type it.
Fraction = Annotated[
    float,
    Field(ge=0, le=1),
    BeforeValidator(lambda text: text.replace(",", ".") if isinstance(text, str) else text),
]
# Room for a field's name, and for keywords as its value.
Conditions = Annotated[
    list[Annotated[str, StringConstraints(max_length=MAX_WORDS_TEXT + MAX_TEXT)]],
    Field(max_length=MAX_FILTERS),
]
# In JSON, and so in all stored questions, it is a list only where there are two.
Held = Annotated[
    list[Text],
    Field(max_length=MAX_HELD),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    PlainSerializer(lambda names: names if len(names) > 1 else "".join(names), return_type=str | list[str]),
]


class Query(BaseModel):
    """Every view takes all of these, so that the question follows her from one view to the next."""

    model_config = ConfigDict(frozen=True, populate_by_name=True, allow_inf_nan=False)

    q: Words = Field("", description='Keywords: "a phrase", AND, OR, NEAR/5, -minus, (brackets), wild*cards.')
    concept: list[Words] = Field(
        [], max_length=MAX_CONCEPTS, description="Seeds and topic ids with commas between. A minus excludes."
    )
    off: Conditions = Field([], description="Forms to switch off in every concept.")
    build: Text = Field("", description="The build whose topic ids are meant. Default: the current one.")
    rank: Rank = Field("blend", description="How evidence is scored.")
    cut: Fraction | None = Field(None, description="The evidence needed to match each concept.")
    missed: bool = Field(False, description="Only pages that a keyword search for the seeds misses.")
    filter: Conditions = Field(
        [], description="field:value. OR within a field, AND between; a minus excludes."
    )
    year_from: Year | None = Field(None, alias="from", description="The first year.")
    year_to: Year | None = Field(None, alias="to", description="The last year.")
    reprints: Literal["fold", "list", "once"] | None = Field(
        None, description="Fold reprints into one hit, list each, or leave them out of every count."
    )
    rows: int = Field(20, ge=0, le=MAX_ROWS, description="How many hits.")
    start: int = Field(0, ge=0, le=MAX_START, description="How many hits to skip.")
    sort: Literal["score", "date", "-date"] = Field("score", description="The order of hits.")
    line_order: Order | None = Field(
        None, description="Sort all lines of a concordance; `rows` then counts lines."
    )
    draw: int = Field(1, ge=1, le=9999, description="Which random order of lines.")
    near: Text = Field("", description="Only the lines that have this word within `span`.")
    phrase: Text = Field("", description="Only the lines whose word is part of this phrase.")
    span: int = Field(5, ge=1, le=MAX_SPAN, description="How many words on either side count as near.")
    sample: int = Field(
        1, ge=1, le=10**6, description="Read only one page in so many for lines and neighbours."
    )
    struck: list[Text] = Field(
        [], max_length=MAX_STRUCK, description="Words to strike from the lexicon of tone."
    )
    facet: Text = Field("", description="One metadata field to list at length among the facets.")
    measure: Measure = Field(
        "share",
        description="Share of pages that match, occurrences in 10,000 words, or mean topic proportion.",
    )
    bin: Unit | None = Field(
        None, description="The steps of the time axis. Default: those that suit the span of the pages."
    )
    window: int | None = Field(
        None, ge=1, le=51, description="Bins to pool for the smoothed line. Default: 5 years."
    )
    apart: bool = Field(False, description="Chart each concept by itself as well.")
    a: Conditions = Field([], description="A group: field:value, year:1871..1918, q:keywords.")
    b: Conditions = Field([], description="The group to compare it with. Default: the other pages.")
    c: Conditions = Field([], description="A third group.")
    d: Conditions = Field([], description="A fourth group.")
    e: Conditions = Field([], description="A fifth group.")
    f: Conditions = Field([], description="A sixth group.")
    split: Text = Field("", description="Make one group for each value of this field, or of a step of time.")
    hold: Held = Field([], description="Hold this field, or a step of time, constant in comparisons.")
    audit: Text = Field("", description="An audit of this question, which corrects charts and comparisons.")
    kind: Kind | None = Field(None, description="List only the names of this kind.")
    name: Text = Field("", description="The one name that a download or finding of names is about.")

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: dict[str, Any]) -> dict[str, Any]:
        """A form sends its empty inputs too."""

        def filled(value: Any) -> bool:
            return not isinstance(value, str) or bool(value.strip())

        return {
            name: list(dict.fromkeys(filter(filled, value))) if isinstance(value, list) else value
            for name, value in given.items()
            if filled(value)
        }

    @classmethod
    def from_link(cls, address: str) -> Self:
        """From a view's address, or just its parameters."""
        parameters = address.partition("?")[2] if re.match(r"[^?=]*\?", address) else address
        lists = {name for name, _parameter, default in _FIELDS if default == []}
        return cls.model_validate(
            {name: each if name in lists else each[-1] for name, each in parse_qs(parameters).items()}
        )

    @property
    def filters(self) -> list[Filter]:
        return [Filter.parse(text) for text in self.filter]

    @property
    def asks(self) -> bool:
        return bool(self.concept or self.q)

    def but(self, **changes: Any) -> Self:
        """Another question, which starts at its first hit unless `start` is among the changes."""
        # Each ranking has a scale of its own.
        cut = self.cut if changes.get("rank", self.rank) == self.rank else None
        return self.model_copy(update={"start": 0, "cut": cut, **changes})

    def with_concept(self, position: int, text: str) -> Self:
        concepts = [*self.concept[:position], text, *self.concept[position + 1 :]]
        return self.but(concept=[concept for concept in concepts if concept])

    def toggled(self, name: str, value: str) -> Self:
        values = getattr(self, name)
        return self.but(**{name: [v for v in values if v != value] if value in values else [*values, value]})

    def within(self, conditions: list[str]) -> Self:
        """Narrowed to the pages that also pass `conditions`, which are no alternatives to its own filters."""
        ordered = sorted(self.filters, key=lambda each: each.layer)
        layers = {each.field.lstrip("."): each.layer + 1 for each in ordered}
        added = (
            replace(each, layer=each.layer + layers.get(each.field.lstrip("."), 0))
            for each in map(Filter.parse, conditions)
        )
        # An audit is of the pages that it was drawn from.
        return self.but(filter=[*self.filter, *map(str, added)], audit="" if conditions else self.audit)

    def as_filters(self, fields: Fields, *, keywords: bool) -> Self:
        """The same pages, with the years and perhaps the keywords among the filters."""
        years = ["" if year is None else str(year) for year in (self.year_from, self.year_to)]
        added = [fields.ours("year", "..".join(years))] * any(years)
        added += [fields.ours("q", self.q)] * bool(keywords and self.q)
        return self.within(added).but(year_from=None, year_to=None, q="" if keywords else self.q)

    def pairs(self, *left_out: str) -> list[tuple[str, str]]:
        """The parameters that differ from their defaults."""
        pairs, own = [], vars(self)
        for name, parameter, default in _FIELDS:
            if (value := own[name]) != default and parameter not in left_out:
                values = value if isinstance(value, list) else [value]
                pairs += [(parameter, "true" if each is True else str(each)) for each in values]
        return pairs

    def link(self, view: str) -> str:
        """An address relative to the portal's root."""
        return f"{view}?{'&'.join(map(_encoded, self.pairs()))}".removesuffix("?")


_FIELDS = [(name, field.alias or name, field.default) for name, field in Query.model_fields.items()]


# The hundreds of links on a page repeat a few parameters.
@lru_cache(512)
def _encoded(pair: tuple[str, str]) -> str:
    return urlencode([pair], safe=":,")
