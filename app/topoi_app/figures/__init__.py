"""Plotly figures, as the plain dictionaries that Plotly's script takes.

A point's `customdata` fills the place of WHEN in its trace's `meta` address, which a click opens.
"""

from topoi_app.figures import captions, company
from topoi_app.figures.intervals import groups, trials
from topoi_app.figures.layout import Figure, model_colour
from topoi_app.figures.over_time import corpus_size, curves, ocr_over_time, topic_course

__all__ = [
    "Figure",
    "captions",
    "company",
    "corpus_size",
    "curves",
    "groups",
    "model_colour",
    "ocr_over_time",
    "topic_course",
    "trials",
]
