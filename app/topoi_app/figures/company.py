"""Figures of a word's neighbours and of their tone."""

from typing import Any

import numpy as np

from topoi.i18n import _, number, percent
from topoi_app.figures.layout import COLOURS, GREY, LINE_HEIGHT, Figure, axis, figure, lines, share_axis, text
from topoi_app.research.stats.uncertainty import divide
from topoi_app.research.views.company.collocates import Collocate, Collocates, Company
from topoi_app.research.views.company.tone import Tone
from topoi_app.research.views.counting.axis import WHEN

_ROW = 21
_LARGEST = 18
_LINES = 100


def _dots(group: Company, cells: list[Collocate], symbol: str, **marker: Any) -> dict[str, Any]:
    def hover(cell: Collocate) -> str:
        figures = {
            "count": number(cell.count),
            "lines": number(group.occurrences),
            "works": number(cell.works),
        }
        said = _("%(count)s in %(lines)s lines; works: %(works)s", **figures)
        return f"{text(cell.word)}, {text(group.name)}<br>{said}"

    return {
        "mode": "markers",
        "name": text(group.name),
        "y": list(range(len(cells))),
        "marker": {"symbol": [symbol + "-open" * cell.confined for cell in cells], **marker},
        "hovertext": list(map(hover, cells)),
        "meta": WHEN,
        "customdata": [cell.link if cell.count else None for cell in cells],
    }


def neighbours(result: Collocates) -> tuple[str, Figure]:
    """A row for each word. Two groups share one scale; more have a column each. With its caption.

    It shows rates, which are what is tested. logDice also moves with how common her own words are in a group.
    """
    rows, groups = result.across, [result.groups[at] for at in result.pictured]
    columns = [list(cells) for cells in zip(*(each.cells for each in rows), strict=True)]
    counts = np.array([[cell.count for cell in cells] for cells in columns])
    rates = _LINES * counts / [[group.occurrences] for group in groups]
    changed = {each.word for each in result.changes.words} if result.changes else set()
    # Unlike `ticktext`, aliases stay beside their rows on a phone.
    labels = {str(row): text(each.word, 24) + " *" * (each.word in changed) for row, each in enumerate(rows)}
    words = axis(
        tickvals=list(range(len(rows))), labelalias=labels, range=[len(rows) - 0.4, -0.6], zeroline=False
    )
    height = 110 + _ROW * len(rows)
    marks = _(
        "Only words with * differ beyond chance. A hollow mark rests on too few works, or mostly on one."
    )
    if len(groups) < len(result.groups):
        marks += " " + _("Groups with few lines are left out.")
    if len(groups) == 2:
        links = {
            "mode": "lines",
            "x": [rate for pair in rates.T.tolist() for rate in (*pair, None)],
            "y": [row for row in range(len(rows)) for _point in range(3)],
            "line": {"color": GREY, "width": 2},
            "hoverinfo": "skip",
            "showlegend": False,
        }
        dots = [
            _dots(groups[at], columns[at], symbol, color=COLOURS[at], size=11) | {"x": rates[at].tolist()}
            for at, symbol in enumerate(("circle", "diamond"))
        ]
        caption = _("How often the strongest neighbours of either group stand near your words.")
        scale = axis(_("occurrences in 100 lines"), rangemode="tozero")
        return f"{caption} {marks}", figure([links, *dots], height, xaxis=scale, yaxis=words, showlegend=True)
    sizes = _LARGEST * np.sqrt(divide(rates, rates.max(axis=0)))
    dots = [
        _dots(group, columns[at], "circle", color=COLOURS[0], size=sizes[at].tolist(), opacity=1)
        | {"x": [result.pictured[at]] * len(rows)}
        for at, group in enumerate(groups)
    ]
    names = axis(
        tickvals=result.pictured,
        ticktext=[text(group.name, 30) for group in groups],
        range=[result.pictured[0] - 0.5, result.pictured[-1] + 0.5],
        side="top",
        zeroline=False,
    )
    caption = _(
        "The strongest neighbours of each group. Within a row, a dot’s area is how often a line has the word."
    )
    return f"{caption} {marks}", figure(dots, height, xaxis=names, yaxis=words)


def tone(result: Tone) -> tuple[str, Figure]:
    """A row for each group, named with its commonest words of either tone. With its caption."""
    levels = [each for each in result.groups or [result] if each.share.value is not None]
    places = list(range(len(levels)))
    bounded = [(row, each.share) for row, each in enumerate(levels) if each.share.low is not None]
    bars = {
        "mode": "none",
        "hoverinfo": "skip",
        "showlegend": False,
        "y": [row for row, _share in bounded],
        "x": [share.value for _row, share in bounded],
        "error_x": {
            "array": [(share.high or 0) - (share.value or 0) for _row, share in bounded],
            "arrayminus": [(share.value or 0) - (share.low or 0) for _row, share in bounded],
            "color": COLOURS[0],
        },
    }
    usual = {
        "mode": "markers",
        "name": _("elsewhere"),
        "y": places,
        "x": [each.usual.value for each in levels],
        "marker": {"symbol": "line-ns-open", "size": 18, "color": COLOURS[1], "line": {"width": 3}},
        "hovertext": [f"{text(each.name)}: {percent(each.usual.value)}" for each in levels],
    }
    symbols = ["circle-open" if each.share.low is None else "circle" for each in levels]
    near = {
        "mode": "markers",
        "name": _("near your words"),
        "y": places,
        "x": [each.share.value for each in levels],
        "marker": {"symbol": symbols, "size": 11, "color": COLOURS[0]},
        "hovertext": [f"{text(each.name)}: {percent(each.share.value)}" for each in levels],
        "meta": WHEN,
        "customdata": [each.link for each in levels],
    }
    # Above their rows, where a phone has room for them too.
    above = {"xref": "paper", "x": 0, "xanchor": "left", "yanchor": "bottom", "yshift": 10, "align": "left"}
    labels = [
        "<br>".join(
            [
                *lines(each.name, 45),
                f"+ {text(each.approving.named, 45)}",
                f"− {text(each.disapproving.named, 45)}",
            ]
        )
        for each in levels
    ]
    notes = [above | {"y": row, "text": label, "showarrow": False} for row, label in enumerate(labels)]
    names = axis(tickvals=places, showticklabels=False, range=[len(levels) - 0.8, -0.85], zeroline=False)
    row_height = 34 + LINE_HEIGHT * max((1 + label.count("<br>") for label in labels), default=1)
    scale = share_axis(_("approving, of the lexicon’s words"), range=[0, 1], zeroline=False)
    caption = _(
        "The share of the lexicon’s words that approve, near your words and elsewhere, with 95%% intervals "
        "clustered by work. Above each: its commonest approving (+) and disapproving (−) words."
    )
    drawn = figure(
        [bars, usual, near],
        110 + row_height * len(levels),
        xaxis=scale,
        yaxis=names,
        showlegend=True,
        annotations=notes,
    )
    return caption, drawn
