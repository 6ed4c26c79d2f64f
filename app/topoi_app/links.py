"""Addresses that templates need, relative to the portal's root."""

import re
from html import escape
from urllib.parse import quote, urlencode

from markupsafe import Markup

from topoi.i18n import written_date
from topoi_app.research.corpus.build import Build
from topoi_app.research.question.query import Query
from topoi_app.research.views.counting.axis import WHEN

_NO_QUESTION = Query()


def path(kind: str, name: str, query: Query | None = None) -> str:
    """The view of one page, volume, topic or word, keeping the question if one is given."""
    return (query or _NO_QUESTION).link(f"{kind}/{quote(name, safe=':')}")


def page(build: str, page_id: str, query: Query | None = None) -> str:
    """With the build in which the page has that id, so that the link follows its text."""
    return path("pages", page_id, _as_of(build, query))


def volume(build: str, volume_id: str, query: Query | None = None) -> str:
    return path("volumes", volume_id, _as_of(build, query))


def _as_of(build: str, query: Query | None) -> Query:
    return query.but(build=build, start=query.start) if query else Query(build=build)


def topic(build: Build, topic_id: str, query: Query | None = None) -> str:
    return path("topics", topic_id, (query or _NO_QUESTION).but(build=build.id))


def reworded(build: Build, query: Query, position: int, wording: object, view: str) -> str:
    """The question with one concept changed."""
    return query.with_concept(position, str(wording)).but(build=build.id).link(view)


def about_concept(query: Query, view: str, position: int) -> str:
    """A view that works on one of the question's concepts."""
    return with_params(query.link(view), position=position) if position else query.link(view)


def with_params(address: str, **params: object) -> str:
    return f"{address}{'&' if '?' in address else '?'}{urlencode(params, safe=':,')}"


def when(address: str, time: str) -> Markup:
    """A link to the pages of one bin of a time chart."""
    return Markup(f'<a href="{escape(time.join(address.rsplit(WHEN, 1)))}">{escape(written_date(time))}</a>')


def days(build: Build, conditions: list[str]) -> str:
    """The first filter that two date inputs can show, if there is one."""
    shape = re.escape(build.fields.ours("day")) + r"(?=.)(\d{4}-\d\d-\d\d)?(\.\.(\d{4}-\d\d-\d\d)?)?"
    return next((each for each in conditions if re.fullmatch(shape, each)), "")


def ticks(build: Build, choices: dict[str, list[str]]) -> dict[str, list[tuple[str, str]]]:
    """For each field, the conditions that a form of groups offers, with their words."""
    listed = {field: [f"{field}:{value}" for value in values] for field, values in choices.items()}
    return {field: [(each, build.fields.describe([each])) for each in own] for field, own in listed.items()}


def group_parts(
    build: Build, conditions: list[str], choices: dict[str, list[str]]
) -> dict[str, str | list[str]]:
    """A group's conditions, sorted by the input of the form that shows them."""
    listed = {f"{field}:{value}" for field, values in choices.items() for value in values}
    dates = days(build, conditions)
    others = [condition for condition in conditions if condition not in listed and condition != dates]
    typed = {}
    for field in ("year", "q"):
        prefix = build.fields.ours(field)
        first = next((each for each in others if each.startswith(prefix) and each != prefix), "")
        others = [each for each in others if each != first]
        typed[field] = first.removeprefix(prefix)
    return {"year": typed["year"].replace("..", "–"), "days": dates, "q": typed["q"], "others": others}
