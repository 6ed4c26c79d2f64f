"""Figures with a time axis."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from topoi.i18n import _, number, percent, written_date
from topoi_app.figures.layout import (
    COLOURS,
    DASHES,
    GREY,
    LINE_HEIGHT,
    LONGEST_NAME,
    Figure,
    axis,
    figure,
    lines,
    measure_axis,
    share_axis,
    text,
)
from topoi_app.research.stats.estimates import MIN_MATCHING_WORKS, Estimate
from topoi_app.research.views.counting import measures
from topoi_app.research.views.counting.axis import WHEN, Dated
from topoi_app.research.views.overview import Overview
from topoi_app.research.views.timeline import Series, Timeline, TopicCourse

Step = float | str
# More curves than have a dash of their own cannot be told apart, and get a panel each.
_MOST_CURVES, _COLUMNS = len(DASHES), 3
# In pixels, and in letters.
_PANEL_HEIGHT, _NAME_WIDTH = 90, 36
# On its axis, where Plotly measures dates in milliseconds.
_DAY = 86_400_000
_WIDTHS = {"day": _DAY, "week": 7 * _DAY, "month": 30 * _DAY, "year": 1, "decade": 10}


def _time(bins: Sequence[Dated]) -> list[int | str]:
    """Plotly's dates have a year 0, which is 1 BC."""
    return [
        f"{each.year + (each.year < 0):0{4 + (each.year < -1)}}-{each.month:02}-{each.day or 1:02}"
        if each.month
        else each.year
        for each in bins
    ]


def _early_ticks(bins: Sequence[Dated]) -> dict[str, Any]:
    """Plotly has no words for the time before the era."""
    if bins[0].month:
        marked = bins[:: len(bins) // 5 + 1]
        return {"tickvals": _time(marked), "ticktext": [written_date(each.when) for each in marked]}
    first, last = bins[0].year, bins[-1].year
    apart = next(
        each * 10**power for power in range(5) for each in (1, 2, 5) if last - first < 6 * each * 10**power
    )
    years = list(dict.fromkeys(year or 1 for year in range(first + -first % apart, last + 1, apart)))
    return {"tickvals": years, "ticktext": [written_date(str(year)) for year in years]}


def _time_axis(bins: Sequence[Dated], few: int = 12, **more: Any) -> dict[str, Any]:
    """Up to `few` bins get a tick each, since Plotly would put ticks between them."""
    ticks = {"tickvals": _time(bins)} if len(bins) <= few else {}
    if bins and bins[0].year < 0:
        ticks = _early_ticks(bins)
    if not (bins and bins[0].month):
        return axis(showgrid=False, type="linear", tickformat="d", **ticks, **more)
    codes = {"year": "%Y", "month": "%m", "day": "%d"}
    form = _("%(year)s-%(month)s-%(day)s", **codes) if bins[0].day else _("%(year)s-%(month)s", **codes)
    return axis(showgrid=False, type="date", tickformat=form, **ticks, **more)


def _pages(when: str, pages: int) -> str:
    return _("%(when)s: %(pages)s pages", when=written_date(when), pages=number(pages))


def _of_corpus(overview: Overview, trace: dict[str, Any], yaxis: dict[str, Any]) -> Figure:
    bins = overview.bins
    trace |= {
        "x": _time(bins),
        "meta": f"search?filter=.{overview.bin}:{WHEN}",
        "customdata": [each.when for each in bins],
    }
    return figure([trace], 240, xaxis=_time_axis(bins, 6), yaxis=yaxis)


def corpus_size(overview: Overview) -> Figure:
    bars = {
        "type": "bar",
        # Bins without pages are not listed, so Plotly cannot tell how wide one is.
        "width": 0.85 * _WIDTHS[overview.bin],
        "y": [each.pages for each in overview.bins],
        "marker": {"color": "#7b7466"},
        "hovertext": [_pages(each.when, each.pages) for each in overview.bins],
    }
    return _of_corpus(overview, bars, axis(_("pages")))


def ocr_over_time(overview: Overview) -> Figure:
    dots = {
        "mode": "markers",
        "y": [each.ocr for each in overview.bins],
        "marker": {"color": COLOURS[0]},
        "hovertext": [f"{written_date(each.when)}: {number(each.ocr, 2)}" for each in overview.bins],
    }
    return _of_corpus(overview, dots, axis(_("mean OCR quality"), range=[0, 1.05]))


def _moment(moment: np.datetime64) -> str:
    """NumPy writes the year -43 in three digits, and Plotly reads four."""
    return re.sub(r"^-(?=\d{3}-)", "-0", str(moment)).replace("T", " ")


def _widened(step: Step, estimate: Estimate, steps: list[int | str]) -> list[tuple[Step, Estimate]]:
    """A lone interval as a narrow box, since a line would pass for a spike of the curve."""
    if isinstance(step, str):
        middle, first, second = (np.datetime64(str(each), "s") for each in (step, *steps[:2]))
        return [(_moment(middle + side * (second - first) / 5), estimate) for side in (-1, 1)]
    reach = 0.2 * (int(steps[1]) - int(steps[0]))
    return [(step - reach, estimate), (step + reach, estimate)]


def _band(steps: list[int | str], estimates: list[Estimate], colour: str, group: str) -> dict[str, Any]:
    """One closed shape for each run of bins that have an interval, so that gaps stay empty."""
    outline: list[tuple[Step | None, float | None]] = []
    run: list[tuple[Step, Estimate]] = []
    for step, estimate in zip([*steps, 0], [*estimates, Estimate(None)], strict=True):
        if estimate.low is not None:
            run.append((step, estimate))
        elif run:
            if len(run) == 1 and len(steps) > 1:
                run = _widened(*run[0], steps)
            outline += [(s, e.high) for s, e in run] + [(s, e.low) for s, e in reversed(run)]
            outline += [(run[0][0], run[0][1].high), (None, None)]
            run = []
    return {
        "x": [x for x, _y in outline],
        "y": [y for _x, y in outline],
        "mode": "lines",
        "fill": "toself",
        "fillcolor": f"{colour}26",
        "line": {"width": 1.5, "color": f"{colour}59"},
        "hoverinfo": "skip",
        "showlegend": False,
        "legendgroup": group,
    }


def _curve(series: Series, measure: str, style: int, *, banded: bool = True) -> list[dict[str, Any]]:
    """Raw points under a smoothed line and its band."""
    colour, bins, steps = COLOURS[style % len(COLOURS)], series.bins, _time(series.bins)
    values, smoothed = (
        [getattr(each, measures.column(measure)) for each in bins],
        [each.smoothed for each in bins],
    )
    shared = {
        "x": steps,
        "legendgroup": str(style),
        "meta": series.link,
        "customdata": [each.when for each in bins],
        "hovertext": [
            f"{text(series.name)}, {written_date(each.when)}: {measures.amount(value, measure)}<br>"
            + _(
                "%(matches)s of %(pages)s pages match", matches=number(each.matches), pages=number(each.pages)
            )
            if each.pages
            else ""
            for each, value in zip(bins, values, strict=True)
        ],
    }
    line = {"color": colour, "width": 2.5, "dash": DASHES[style % len(DASHES)]}
    dots = {"color": colour, "opacity": 0.4, "size": 5, "symbol": style}
    if banded and any(each.audited for each in bins):
        return _corrected(series, shared, line, dots)
    return [
        *([] if series.kind == "keywords" or not banded else [_band(steps, smoothed, colour, str(style))]),
        shared | {"y": values, "mode": "markers", "marker": dots, "showlegend": False},
        shared
        | {
            "y": [each.value for each in smoothed],
            "mode": "lines",
            "line": line,
            "name": text(series.name, LONGEST_NAME),
        },
    ]


def _corrected(
    series: Series, shared: dict[str, Any], line: dict[str, Any], dots: dict[str, Any]
) -> list[dict[str, Any]]:
    """The corrected curve in its two bands, beside the matches as a thin line."""
    bins, name = series.bins, text(series.name, LONGEST_NAME)
    pooled = [each.audited_smoothed for each in bins]
    inner = [Estimate(each.value, each.low, each.high) if each else Estimate(None) for each in pooled]
    outer = [each.with_works if each else Estimate(None) for each in pooled]
    values = [each.audited.value if each.audited else None for each in bins]
    told = [
        said and f"{said}<br>" + _("Corrected: %(share)s", share=percent(value))
        for said, value in zip(shared["hovertext"], values, strict=True)
    ]
    shared, colour, group = shared | {"hovertext": told}, line["color"], shared["legendgroup"]
    return [
        # Neither has a solid outline, which would pass for the thin line.
        _band(shared["x"], outer, colour, group)
        | {"fillcolor": f"{colour}0d", "line": {"width": 1, "dash": "dot", "color": f"{colour}80"}},
        _band(shared["x"], inner, colour, group) | {"line": {"width": 0}},
        shared | {"y": values, "mode": "markers", "marker": dots, "showlegend": False},
        shared
        | {
            "y": [each.value for each in inner],
            "mode": "lines",
            "line": line,
            "name": _("%(name)s (corrected)", name=name),
        },
        shared
        | {
            "y": [each.smoothed.value for each in bins],
            "mode": "lines",
            "line": line | {"width": 1},
            "name": _("%(name)s (matches)", name=name),
        },
    ]


def lines_caption(window: int, *, corrected: bool = False) -> str:
    """What the lines and bands are."""
    said = [_("Points are single steps; a line pools %(window)s of them.", window=window)] * (window > 1)
    if corrected:
        bands = _(
            "The thick line is corrected by the audit, and the thin one counts matches. "
            "The inner band is a 95%% interval for these very pages, given the matcher’s error. The outer "
            "adds the error clustered by work, where at least %(least)s works match.",
            least=MIN_MATCHING_WORKS,
        )
    else:
        bands = _(
            "The band is a 95%% interval clustered by work, drawn where at least %(least)s works match.",
            least=MIN_MATCHING_WORKS,
        )
    return " ".join([*said, bands])


def curves(timeline: Timeline) -> list[tuple[str, str, Figure]]:
    """Each figure with its measure and basis; that which decides first.

    A curve at equal page length lies over the plain one. Several, or a rate, get a figure apart.
    """
    level, plain = timeline.level, (timeline.measure, "plain")
    if not level:
        return [(*plain, _curves(timeline))]
    if level.measure == timeline.measure and len(level.series) == 1:
        first, *others = timeline.series
        pair = [level.series[0], first][:: 1 if level.decides else -1]
        return [(level.measure, level.basis, _curves(replace(timeline, series=pair + others), bare=pair[1]))]
    levelled = _curves(replace(timeline, measure=level.measure, series=level.series))
    return [(level.measure, level.basis, levelled), (*plain, _curves(timeline))][
        :: 1 if level.decides else -1
    ]


def _curves(timeline: Timeline, bare: Series | None = None) -> Figure:
    """All series, with the size of the corpus beneath. The `bare` one has no band."""
    if len(timeline.series) > _MOST_CURVES and timeline.series[0].kind == "group":
        return _panels(timeline)
    traces = [
        trace
        for i, each in enumerate(timeline.series)
        for trace in _curve(each, timeline.measure, i, banded=each is not bare)
    ]
    size = {
        "type": "bar",
        "x": _time(timeline.bins),
        "y": [each.pages for each in timeline.bins],
        "yaxis": "y2",
        "marker": {"color": GREY},
        "showlegend": False,
        "hovertext": [_pages(each.when, each.pages) for each in timeline.bins],
        "meta": timeline.scope_link,
        "customdata": [each.when for each in timeline.bins],
    }
    return figure(
        [*traces, size],
        470,
        showlegend=True,
        xaxis=_time_axis(timeline.bins, anchor="y2"),
        yaxis=measure_axis(timeline.measure, measures.title(timeline.measure), domain=[0.22, 1]),
        yaxis2=axis(_("all pages"), domain=[0, 0.16], nticks=3),
    )


def _panels(timeline: Timeline) -> Figure:
    """Small multiples: one panel a group, all on the same scales, in the order in which their pages begin."""
    count = len(timeline.bins)
    dated = [[i for i, each in enumerate(series.bins) if each.pages] or [count] for series in timeline.series]
    longest = max(own[-1] - own[0] + 1 for own in dated)
    # Groups that follow one another, as reigns do, would each be a speck on the whole axis.
    width = longest if longest < count / 4 else count
    traces, axes, names = [], {}, []
    for i, (positions, series) in enumerate(
        sorted(zip(dated, timeline.series, strict=True), key=lambda pair: pair[0][0])
    ):
        own, first = str(i + 1) if i else "", min(positions[0], count - width)
        series = replace(series, bins=series.bins[first : first + width])
        traces += [
            each | {"xaxis": f"x{own}", "yaxis": f"y{own}"} for each in _curve(series, timeline.measure, 0)
        ]
        same = {"automargin": False, "nticks": 4, "tickfont": {"size": 11}}
        axes[f"xaxis{own}"] = _time_axis(series.bins, 3, tickangle=0) | same
        axes[f"yaxis{own}"] = measure_axis(timeline.measure, "") | same | ({"matches": "y"} if i else {})
        names.append(
            {
                "text": "<br>".join(lines(series.name, _NAME_WIDTH)),
                "xref": f"x{own} domain",
                "yref": f"y{own} domain",
            }
            | {"x": 0, "y": 1, "xanchor": "left", "yanchor": "bottom", "align": "left", "showarrow": False}
        )
    rows = -(-len(timeline.series) // _COLUMNS)
    # Between two panels stand the ticks of one and the name of the next.
    above = 12 + LINE_HEIGHT * max(len(lines(each.name, _NAME_WIDTH)) for each in timeline.series)
    pitch = _PANEL_HEIGHT + above + 30
    grid = {"rows": rows, "columns": _COLUMNS, "pattern": "independent", "xgap": 0.18}
    grid["ygap"] = 1 - _PANEL_HEIGHT / pitch
    margin = {"l": 50, "r": 30, "t": above, "b": 30}
    return figure(traces, pitch * rows, grid=grid, annotations=names, margin=margin, **axes)


def topic_course(course: TopicCourse, colour: str) -> Figure:
    """Figure 3 of Schnober and Gurevych: bars count pages, the line is the mean proportion."""
    shared = {"x": _time(course.bins), "customdata": [each.when for each in course.bins]}
    bars = shared | {
        "type": "bar",
        "y": [each.strongest if each.pages else None for each in course.bins],
        "name": _("pages where it is the strongest topic"),
        "marker": {"color": GREY},
        "hovertext": [_pages(each.when, each.strongest) for each in course.bins],
        "meta": course.strongest_link,
    }
    line = shared | {
        "y": [each.smoothed for each in course.bins],
        "yaxis": "y2",
        "mode": "lines+markers",
        "name": _("mean proportion, window of %(window)s", window=course.window),
        "line": {"color": colour, "width": 2.5},
        "marker": {"size": 3},
        "hovertext": [f"{written_date(each.when)}: {percent(each.smoothed)}" for each in course.bins],
        "meta": course.link,
    }
    whole_numbers = {"dtick": 1} if max((each.strongest for each in course.bins), default=0) < 5 else {}
    right = share_axis(_("mean proportion"), overlaying="y", side="right", showgrid=False, tickmode="auto")
    return figure(
        [bars, line],
        320,
        showlegend=True,
        xaxis=_time_axis(course.bins),
        yaxis=axis(_("pages"), rangemode="tozero", **whole_numbers),
        yaxis2=right,
    )
