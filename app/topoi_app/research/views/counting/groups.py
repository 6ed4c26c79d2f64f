"""Sub-collections that are set side by side: those that she defines, or one for each value of a field."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import orjson

from topoi.errors import TopoiError
from topoi.filters import Filter
from topoi.i18n import _, number
from topoi.steps import TIME_FIELDS
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.matching.selection import Selection
from topoi_app.research.question.query import GROUPS
from topoi_app.research.stats.estimates import Sums
from topoi_app.research.views.counting import tally

MAX_SPLIT = 100
MAX_CHOICES = 200
_NAMED = 5
# The fields that are held constant: pages are compared with those that agree with them in all.
Hold = tuple[str, ...]


@dataclass(frozen=True)
class Group:
    name: str
    # The filters that define it.
    conditions: list[str]
    # Its pages are those of `selection`, within `cells` if one request serves many groups.
    selection: Selection
    cells: np.ndarray | None = None

    def sliced(self, quantity: tally.Quantity) -> Sums:
        whole, slices = tally.sliced(self.selection, quantity), tally.slices(self.selection.build)
        return whole if self.cells is None else whole.within(self.cells[slices.cell])

    def sums(self, quantity: tally.Quantity) -> Sums:
        """By cell."""
        whole = tally.measured(self.selection, quantity)
        return whole if self.cells is None else whole.within(self.cells)

    def link(self, view: str, *conditions: str) -> str:
        query = self.selection.query if self.cells is None else self.selection.query.within(self.conditions)
        return query.within(list(conditions)).but(split="", **{name: [] for name in GROUPS}).link(view)


def check_field(selection: Selection, field: str) -> str:
    """The field that pages are to be grouped by."""
    fields = selection.build.fields
    known = [*fields.own, *reversed(TIME_FIELDS), ".volume"]
    if (name := fields.meant(field.strip().lower())) not in known:
        listed = ", ".join(map(fields.written, known))
        raise TopoiError(
            _("There is no field “%(field)s”; the fields are %(known)s.", field=field, known=listed)
        )
    return name


def held_fields(selection: Selection) -> Hold:
    return tuple(dict.fromkeys(check_field(selection, field) for field in selection.query.hold))


def groups(selection: Selection, most: int = MAX_SPLIT) -> list[Group]:
    """Of a split into more than `most`, the largest; `left_out` tells of the others."""
    query = selection.query
    if query.split:
        return _split(selection, check_field(selection, query.split), most)
    defined = [conditions for name in GROUPS if (conditions := getattr(query, name))]
    found = [
        Group(selection.build.fields.describe(each), each, selection.but(query.within(each)))
        for each in defined
    ]
    if len(found) == 1:
        found.append(_rest(selection, found[0]))
    return found


def known_cells(selection: Selection, conditions: list[str]) -> dict[str, np.ndarray]:
    """For each field that defines a group, the cells that have a value in it."""
    cells, fields = selection.build.cells, selection.build.fields
    return {
        each.field: np.array(list(map(bool, cells.values(field))))
        for each in map(Filter.parse, conditions)
        if (field := fields.meant(each.field)) in fields.own or field in TIME_FIELDS
    }


def doubtful(selection: Selection, group: Group) -> dict[str, np.ndarray]:
    """The same for the fields that some pages lack. Those may belong to the group, so are not its rest."""
    meant = {each.field for each in map(Filter.parse, group.conditions) if each.excludes or not each.value}
    pages, known = tally.pages(selection), known_cells(selection, group.conditions)
    return {field: cells for field, cells in known.items() if field not in meant and pages[~cells].any()}


def _rest(selection: Selection, group: Group) -> Group:
    fields = doubtful(selection, group)
    opposite = [selection.build.fields.ours("outside", orjson.dumps(group.conditions).decode())]
    opposite += [f"-{field}:" for field in fields]
    known = ", ".join(map(selection.build.fields.spoken, fields))
    name = _("other pages of known %(fields)s", fields=known) if fields else _("all other pages")
    return Group(name, opposite, selection.but(selection.query.within(opposite)))


def _sizes(selection: Selection, field: str) -> Counter[str]:
    """The pages of the scope that have each value."""
    values, pages, sizes = selection.build.cells.values(field), tally.pages(selection), Counter[str]()
    for cell in np.flatnonzero(pages).tolist():
        for value in values[cell]:
            sizes[value] += int(pages[cell])
    return sizes


def _split(selection: Selection, field: str, most: int) -> list[Group]:
    """The values with the most pages first; times in their order."""
    fields, cells = selection.build.fields, selection.build.cells
    chosen = [value for value, _size in _sizes(selection, field).most_common(most)]
    if field in TIME_FIELDS:
        chosen.sort(key=lambda value: value.zfill(len("1918-10-15")))
    members = {value: np.zeros(cells.count, bool) for value in chosen}
    for cell, values in enumerate(cells.values(field)):
        for value in members.keys() & values:
            members[value][cell] = True
    conditions = {value: [f"{fields.written(field)}:{value}"] for value in chosen}
    return [Group(fields.describe(own), own, selection, members[value]) for value, own in conditions.items()]


def left_out(selection: Selection, shown: list[Group]) -> list[str]:
    """A sentence on the values of `split` that got no group, if there are any."""
    if not selection.query.split:
        return []
    field, fields = check_field(selection, selection.query.split), selection.build.fields
    sizes, kept = _sizes(selection, field), {Filter.parse(group.conditions[0]).value for group in shown}
    if len(sizes) <= len(shown):
        return []
    others = [value for value, _size in sizes.most_common() if value not in kept]
    lacking = np.array([not kept.issuperset(values) for values in selection.build.cells.values(field)])
    names = [fields.describe([f"{fields.written(field)}:{value}"]) for value in others[:_NAMED]]
    return [
        _(
            "“%(field)s” has %(count)s values here, and only the %(shown)s with the most pages are shown. "
            "The others have %(pages)s pages: %(names)s. Filter the pages to see them.",
            field=fields.spoken(selection.query.split),
            count=number(len(sizes)),
            shown=number(len(shown)),
            pages=number(tally.pages(selection)[lacking].sum()),
            names="; ".join(names + ["…"] * (len(others) > _NAMED)),
        )
    ]


@remembered()
def choices(build: Build) -> dict[str, list[str]]:
    """The facets with their commonest values, for forms that define a group; without facets, the volumes."""
    names = build.facets or [".volume"] * (1 < len(build.cells.volume_ids) <= MAX_CHOICES)
    found = {name: Counter(value for own in build.cells.values(name) for value in own) for name in names}
    return {
        build.fields.written(name): sorted(value for value, _cells in counts.most_common(MAX_CHOICES))
        for name, counts in found.items()
    }
