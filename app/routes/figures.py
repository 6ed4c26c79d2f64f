"""Plotly figures, as the plain dictionaries that Plotly's script takes.

A point's `customdata` fills the place of WHEN in its trace's `meta` address, which a click opens.
"""

from html import escape
from textwrap import shorten
from typing import Any

from app.i18n import _, number, percent, points
from app.research.build import Build
from app.research.challenge import Challenge
from app.research.compare import Comparison
from app.research.estimates import Estimate
from app.research.overview import Overview
from app.research.timeline import WHEN, Bin, Timeline, TopicBin, TopicCourse

Figure = dict[str, Any]
# Okabe and Ito's colours, which colour-blind readers can tell apart; dashes tell curves apart in print.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c6d31"]
DASHES = ["solid", "dash", "dot", "dashdot", "longdash", "longdashdot"]
GREY = "#b9b2a5"


def text(label: str, width: int = 70) -> str:
    """Plotly reads labels as HTML."""
    return escape(label if len(label) <= width else shorten(label, width, placeholder="…"), quote=False)


def model_colour(build: Build, model: str) -> str:
    return COLOURS[list(build.models).index(model) % len(COLOURS)]


def axis(title: str = "", /, **more: Any) -> dict[str, Any]:
    return {
        "title": {"text": title, "font": {"size": 13}, "standoff": 8},
        "ticklabelstandoff": 4,
        "gridcolor": "#ebe6dc",
        "zerolinecolor": GREY,
        "automargin": True,
        **more,
    }


def share_axis(title: str, **more: Any) -> dict[str, Any]:
    return axis(title, tickformat="~%", rangemode="tozero", **more)


def figure(traces: list[dict[str, Any]], height: int, **layout: Any) -> Figure:
    common = {
        "height": height,
        "margin": {"l": 70, "r": 20, "t": 30, "b": 45},
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#2b2823"},
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "separators": number(1000.5, 1)[5] + number(1000)[1],
        "hovermode": "closest",
        "showlegend": False,
    }
    return {"data": [{"hoverinfo": "text", **trace} for trace in traces], "layout": common | layout}


def _time(bins: list[Bin] | list[TopicBin]) -> list[int | str]:
    return [f"{each.year:04}-{each.month:02}" if each.month else each.year for each in bins]


def _time_axis(steps: list[int | str], **more: Any) -> dict[str, Any]:
    by_month = bool(steps) and isinstance(steps[0], str)
    ticks = {"tickvals": steps} if len(steps) <= 12 else {}
    return axis(
        showgrid=False,
        type="date" if by_month else "linear",
        tickformat="%m/%Y" if by_month else "d",
        **ticks,
        **more,
    )


def corpus_size(overview: Overview) -> Figure:
    years: list[int | str] = [each.year for each in overview.years]
    bars = {
        "type": "bar",
        "x": years,
        "y": [each.pages for each in overview.years],
        "marker": {"color": "#7b7466"},
        "hovertext": [
            _("%(when)s: %(pages)s pages", when=each.year, pages=number(each.pages))
            for each in overview.years
        ],
        "meta": f"search?filter=year:{WHEN}",
        "customdata": years,
    }
    return figure([bars], 240, xaxis=_time_axis(years), yaxis=axis(_("pages")))


def ocr_by_year(overview: Overview) -> Figure:
    years: list[int | str] = [each.year for each in overview.years]
    dots = {
        "mode": "markers",
        "x": years,
        "y": [each.ocr for each in overview.years],
        "marker": {"color": COLOURS[0]},
        "hovertext": [f"{each.year}: {number(each.ocr, 2)}" for each in overview.years],
        "meta": f"search?filter=year:{WHEN}",
        "customdata": years,
    }
    return figure([dots], 240, xaxis=_time_axis(years), yaxis=axis(_("mean OCR quality"), range=[0, 1.05]))


def measure_title(measure: str) -> str:
    return _("share of pages") if measure == "share" else _("mean topic proportion")


def _band(steps: list[int | str], estimates: list[Estimate], colour: str, group: str) -> dict[str, Any]:
    """One closed shape for each run of bins that have an interval, so that gaps stay empty."""
    outline: list[tuple[int | str | None, float | None]] = []
    run: list[tuple[int | str, Estimate]] = []
    for step, estimate in zip([*steps, 0], [*estimates, Estimate(None)], strict=True):
        if estimate.low is not None:
            run.append((step, estimate))
        elif run:
            outline += [(s, e.high) for s, e in run] + [(s, e.low) for s, e in reversed(run)] + [(None, None)]
            run = []
    return {
        "x": [x for x, _y in outline],
        "y": [y for _x, y in outline],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": f"{colour}26",
        "line": {"width": 1, "color": f"{colour}26"},
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": group,
    }


def curves(timeline: Timeline) -> Figure:
    """Raw points under a smoothed line and its band, with the size of the corpus beneath."""
    steps, traces = _time(timeline.bins), []
    for i, series in enumerate(timeline.series):
        colour, bins = COLOURS[i % len(COLOURS)], series.bins
        values = [getattr(each, timeline.measure) for each in bins]
        shared = {
            "x": steps,
            "legendgroup": str(i),
            "meta": series.link,
            "customdata": [each.when for each in bins],
        }
        shared["hovertext"] = [
            f"{text(series.name)}, {each.when}: {percent(value)}<br>"
            + _(
                "%(matches)s of %(pages)s pages match", matches=number(each.matches), pages=number(each.pages)
            )
            for each, value in zip(bins, values, strict=True)
        ]
        smoothed = [each.smoothed for each in bins]
        if series.kind != "keywords":
            traces.append(_band(steps, smoothed, colour, str(i)))
        line = {"color": colour, "width": 2.5, "dash": DASHES[i % len(DASHES)]}
        dots = {"color": colour, "opacity": 0.4, "size": 5, "symbol": i}
        traces.append(shared | {"y": values, "mode": "markers", "marker": dots, "showlegend": False})
        traces.append(
            shared
            | {
                "y": [each.value for each in smoothed],
                "mode": "lines",
                "line": line,
                "name": text(series.name),
            }
        )
    size = {
        "type": "bar",
        "x": steps,
        "y": [each.pages for each in timeline.bins],
        "yaxis": "y2",
        "marker": {"color": GREY},
        "showlegend": False,
        "hovertext": [
            _("%(when)s: %(pages)s pages", when=each.when, pages=number(each.pages)) for each in timeline.bins
        ],
        "meta": timeline.scope_link,
        "customdata": [each.when for each in timeline.bins],
    }
    return figure(
        [*traces, size],
        470,
        showlegend=True,
        xaxis=_time_axis(steps, anchor="y2"),
        yaxis=share_axis(measure_title(timeline.measure), domain=[0.22, 1]),
        yaxis2=axis(_("all pages"), domain=[0, 0.16], nticks=3),
    )


def topic_course(course: TopicCourse, colour: str) -> Figure:
    """Figure 3 of Schnober and Gurevych: bars count pages, the line is the mean proportion."""
    steps = _time(course.bins)
    shared = {"x": steps, "customdata": [each.when for each in course.bins]}
    bars = shared | {
        "type": "bar",
        "y": [each.strongest if each.pages else None for each in course.bins],
        "name": _("pages where it is the strongest topic"),
        "marker": {"color": GREY},
        "hovertext": [
            _("%(when)s: %(pages)s pages", when=each.when, pages=number(each.strongest))
            for each in course.bins
        ],
        "meta": course.strongest_link,
    }
    line = shared | {
        "y": [each.smoothed for each in course.bins],
        "yaxis": "y2",
        "mode": "lines+markers",
        "name": _("mean proportion, window of %(window)s", window=course.window),
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 3},
        "hovertext": [f"{each.when}: {percent(each.smoothed)}" for each in course.bins],
        "meta": course.link,
    }
    right = share_axis(_("mean proportion"), overlaying="y", side="right", showgrid=False, tickmode="auto")
    return figure(
        [bars, line],
        320,
        showlegend=True,
        xaxis=_time_axis(steps),
        yaxis=axis(_("pages"), rangemode="tozero"),
        yaxis2=right,
    )


def _intervals(rows: list[tuple[str, Estimate, str]], title: str, *, differences: bool) -> Figure:
    scale, shown = (100, lambda value: points(value, signed=True)) if differences else (1, percent)
    estimates = [estimate for _name, estimate, _link in rows]

    def reach(limit: float | None, value: float | None) -> float | None:
        return None if limit is None or value is None else scale * abs(limit - value)

    dots = {
        "mode": "markers",
        "y": list(range(len(rows))),
        "x": [None if each.value is None else scale * each.value for each in estimates],
        "error_x": {
            "array": [reach(each.high, each.value) for each in estimates],
            "arrayminus": [reach(each.low, each.value) for each in estimates],
        },
        "marker": {
            "color": COLOURS[0],
            "size": 11,
            "symbol": ["circle-open" if e.low is None else "circle" for e in estimates],
        },
        "hovertext": [f"{text(name)}: {shown(estimate.value)}" for name, estimate, _link in rows],
        "meta": WHEN,
        "customdata": [link for _name, _estimate, link in rows],
    }
    names = axis(
        tickvals=dots["y"],
        ticktext=[text(name, 45) for name, *_rest in rows],
        range=[len(rows) - 0.5, -0.5],
        zeroline=False,
    )
    values = axis(title, rangemode="tozero", zerolinewidth=2) if differences else share_axis(title)
    return figure([dots], 110 + 38 * len(rows), xaxis=values, yaxis=names)


def groups(comparison: Comparison) -> Figure:
    rows = [(group.name, getattr(group, comparison.measure), group.link) for group in comparison.groups]
    if adjusted := comparison.adjusted:
        for group, estimate in zip(comparison.groups, (adjusted.a, adjusted.b), strict=False):
            rows.append(
                (
                    _("%(name)s (adjusted)", name=shorten(group.name, 30, placeholder="…")),
                    estimate,
                    group.link,
                )
            )
    return _intervals(
        rows,
        _("%(measure)s, with 95%% interval", measure=measure_title(comparison.measure)),
        differences=False,
    )


def trials(challenge: Challenge) -> Figure:
    rows = [
        (_("As asked"), challenge.original, challenge.link),
        *((t.name, t.difference, t.link) for t in challenge.trials),
    ]
    return _intervals(list(rows), _("difference in percentage points, with 95%% interval"), differences=True)
