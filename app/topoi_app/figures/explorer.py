"""The explorer's Plotly figures and sparklines."""

from functools import lru_cache
from math import sqrt

from topoi.i18n import _, ngettext, percent
from topoi_app import links
from topoi_app.figures.layout import Figure, axis, figure, model_colour, text
from topoi_app.research.corpus.build import Build
from topoi_app.research.question.query import Query
from topoi_app.research.views.counting.axis import WHEN
from topoi_app.research.views.explorer.atlas import Atlas, Place
from topoi_app.research.views.explorer.volume import Stretch, VolumeView

# The room that a letter and a line of a name take on the map, as shares of its width and height.
_LETTER, _LINE = 0.0075, 0.03
_FEW_TOPICS = 40


def sparkline(course: list[float | None]) -> str:
    """An SVG path with one bar a period, in a box as wide as the periods are many and 20 high."""
    return _bars(tuple(course))


@lru_cache(8192)
def _bars(course: tuple[float | None, ...]) -> str:
    most = max((value or 0 for value in course), default=0)
    heights = (round(20 * value / most) if value else 0 for value in course)
    return "".join(f"M{step} 20v-{height}h1V20" for step, height in enumerate(heights) if height)


def _names_that_fit(places: list[Place]) -> list[str]:
    """Labelled topics first and then the largest, as long as no name covers another."""
    taken: list[tuple[Place, float]] = []
    names = {}
    for place in sorted(places, key=lambda place: not place.card.label):
        name = (place.card.label or ", ".join(place.name[: 2 if len(places) <= _FEW_TOPICS else 1]))[:30]
        reach = (len(name) + 2) * _LETTER / 2
        if all(
            abs(place.y - other.y) > _LINE or abs(place.x - other.x) > reach + room for other, room in taken
        ):
            taken.append((place, reach))
            names[place.card.id] = text(name)
    return [names.get(place.card.id, "") for place in places]


def topic_map(build: Build, atlas: Atlas, query: Query) -> Figure:
    places = atlas.places
    widest = 46 if len(places) <= _FEW_TOPICS else 26
    dots = {
        "mode": "markers+text",
        "x": [round(place.x, 4) for place in places],
        "y": [round(place.y, 4) for place in places],
        "text": _names_that_fit(places),
        "textposition": "top center",
        "textfont": {"size": 12},
        "marker": {
            "color": model_colour(build, atlas.model),
            "opacity": 0.45,
            "size": [round(max(5, widest * sqrt(place.size / places[0].size)), 1) for place in places],
        },
        "hovertext": [
            f"{place.card.id} {text(place.card.label or '')}<br>{text(', '.join(place.card.words[:7]), 100)}"
            for place in places
        ],
        "meta": WHEN,
        "customdata": [links.topic(build, place.card.id, query) for place in places],
    }
    return figure(
        [dots],
        480 if len(places) <= _FEW_TOPICS else 760,
        margin=dict.fromkeys("lrtb", 8),
        xaxis={"visible": False, "range": [-0.08, 1.08]},
        yaxis={"visible": False, "range": [-0.08, 1.12]},
    )


def pages_in(stretch: Stretch) -> str:
    if not (stretch.first or stretch.last):
        return ngettext("%(num)s unnumbered page", "%(num)s unnumbered pages", stretch.pages) % {
            "num": stretch.pages
        }
    first, last = stretch.first or "?", stretch.last or "?"
    if stretch.pages == 1:
        return _("chunk %(page)s", page=first) if stretch.chunk else _("p. %(page)s", page=first)
    if stretch.chunk:
        return _("chunks %(first)s–%(last)s", first=first, last=last)
    return _("pp. %(first)s–%(last)s", first=first, last=last)


def through_volume(build: Build, volume: VolumeView, query: Query) -> Figure:
    """One row of bars for each topic, all on one scale."""
    steps, stretches = list(range(len(volume.stretches))), volume.stretches
    most = max(value or 0 for thread in volume.topics for value in thread.course)
    back = links.with_params(links.path("volumes", volume.id), model=volume.model)
    addresses = [
        links.with_params(links.page(build.id, stretch.page, query), back=back) for stretch in stretches
    ]
    places = [text(pages_in(stretch)) for stretch in stretches]
    rows = [
        {
            "type": "bar",
            "x": steps,
            "y": [round(0.62 * (value or 0) / most, 4) for value in thread.course],
            "base": -row,
            "marker": {"color": model_colour(build, volume.model)},
            "hovertext": [
                f"{place}: {percent(value)}" for place, value in zip(places, thread.course, strict=True)
            ],
            "meta": WHEN,
            "customdata": addresses,
        }
        for row, thread in enumerate(volume.topics)
    ]
    names = [
        {
            "text": f"{thread.card.id} · {text(thread.card.label or ', '.join(thread.card.words[:5]), 44)}",
            "xref": "paper",
            "x": 0,
            "y": 0.78 - row,
            "xanchor": "left",
            "showarrow": False,
        }
        for row, thread in enumerate(volume.topics)
    ]
    ticks = steps[:: 1 + len(steps) // 9]
    return figure(
        rows,
        70 + 64 * len(rows),
        barmode="overlay",
        bargap=0.1,
        annotations=names,
        margin={"l": 16, "r": 16, "t": 8, "b": 45},
        xaxis=axis(
            _("page"), zeroline=False, tickvals=ticks, ticktext=[text(stretches[i].first, 12) for i in ticks]
        ),
        yaxis=axis(showticklabels=False, dtick=1, zeroline=False, range=[0.95 - len(rows), 1]),
    )
