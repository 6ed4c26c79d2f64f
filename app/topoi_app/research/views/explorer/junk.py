"""Signs that a topic is about the printing or the scanning, and not about a theme.

A flag is a hint: it hides nothing. Only the abbreviations of coins depend on a language.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topoi.i18n import _, number, percent
from topoi_app.research.corpus.build import Build
from topoi_app.research.corpus.memory import remembered
from topoi_app.research.corpus.topics import TopicId
from topoi_app.research.views.explorer.weights import at_even_steps

# This many of a topic's pages are read, and of each this many characters. Not its top pages: those are often
# lists, however sound the topic.
_PAGES, _CHARACTERS = 11, 1500
_BATCH = 1000
# How far the OCR quality of a topic's pages must lie below that of the model's pages.
_OCR_GAP = 0.1
# An index at the back of a volume needs fewer numbers to be known than a table in the middle.
_NUMBERS, _NUMBERS_AT_ENDS = 0.25, 0.08
_PRICES = 0.01
# Volumes of some length have an outer tenth at either end, where indexes and advertisements are bound.
_LONG_VOLUME, _OUTER, _AT_ENDS = 20, 0.1, 0.55
# A work must hold this much of a topic, and this many times its share of the corpus.
_ONE_WORK, _LIFT = 0.8, 3
_COINS = r"M\.|Mk|Mark\b|Pfg?\b|S?[gG]r\.|Ngr|R?[tT]hlr|fl\.|[kK]r\.|[fF]r\.|francs?\b|[sd]\.|cents?\b|cts\b"
_PRICE = rf"\p{{Sc}} ?\d|\d ?(?:\p{{Sc}}|{_COINS})|\b(?:M|Mk|[fF]r)\. ?\d"


@dataclass(frozen=True)
class Flag:
    kind: Literal["ocr", "index", "advertisement", "volume"]
    name: str
    reason: str


@dataclass(frozen=True)
class Signs:
    """What is measured of one topic."""

    ocr: float
    usual_ocr: float
    # Medians over its pages, as shares of their words.
    numbers: float
    prices: float
    # Shares of the words that it holds.
    at_ends: float
    in_one_work: float
    # That work's share of all the model's words.
    work_size: float


def flags(build: Build, topic: TopicId) -> list[Flag]:
    return judge(signs(build, topic.model)[topic.number])


def judge(seen: Signs) -> list[Flag]:
    found = []
    if seen.ocr <= seen.usual_ocr - _OCR_GAP:
        reason = _(
            "Its pages have an OCR quality of %(own)s, against %(usual)s in the corpus.",
            own=number(seen.ocr, 2),
            usual=number(seen.usual_ocr, 2),
        )
        found.append(Flag("ocr", _("OCR debris"), reason))
    if seen.prices >= _PRICES and seen.at_ends >= _AT_ENDS:
        reason = _(
            "Its pages are full of prices, and %(share)s of it is at the front or back of volumes.",
            share=percent(seen.at_ends),
        )
        found.append(Flag("advertisement", _("advertisements"), reason))
    elif seen.numbers >= (_NUMBERS_AT_ENDS if seen.at_ends >= _AT_ENDS else _NUMBERS):
        reason = _(
            "On a typical page of it, %(share)s of the words are numbers.", share=percent(seen.numbers)
        )
        found.append(Flag("index", _("index or table"), reason))
    if seen.in_one_work >= max(_ONE_WORK, _LIFT * seen.work_size):
        reason = _(
            "%(share)s of it comes from one volume and its editions, which make up %(size)s of the corpus.",
            share=percent(seen.in_one_work),
            size=percent(seen.work_size),
        )
        found.append(Flag("volume", _("one volume"), reason))
    return found


@remembered()
def signs(build: Build, model: str) -> list[Signs]:
    topics = build.models[model]
    lengths, works = topics.model.lengths, build.bundle.column("work")
    ocr, at_ends = np.nan_to_num(build.bundle.column("ocr"), nan=1), _at_ends(build)
    usual_ocr, work_sizes = _mean(ocr, lengths), np.bincount(works, lengths) / lengths.sum()
    pages = [build.pages_of(TopicId(model, topic)) for topic in range(topics.model.topics)]
    samples: list[list[int]] = [
        rows[at_even_steps(held, _PAGES)].tolist() if len(rows) else [] for rows, held in pages
    ]
    densities = _densities(build, sorted({row for sample in samples for row in sample}))
    found = []
    for (rows, held), sample in zip(pages, samples, strict=True):
        numbers, prices = np.median([densities[row] for row in sample] or [(0, 0)], axis=0).tolist()
        by_work = np.bincount(works[rows], held, 1)
        work = by_work.argmax()
        found.append(
            Signs(
                _mean(ocr[rows], held) if sample else usual_ocr,
                usual_ocr,
                numbers,
                prices,
                _mean(at_ends[rows], held),
                float(by_work[work] / by_work.sum()) if sample else 0.0,
                float(work_sizes[work]),
            )
        )
    return found


def _mean(values: np.ndarray, weights: np.ndarray) -> float:
    return float(np.average(values, weights=weights)) if weights.any() else 0.0


def _at_ends(build: Build) -> np.ndarray:
    volume = build.cells.volume[build.bundle.column("cell")]
    sizes = np.bincount(volume)
    place = np.empty(len(volume))
    place[np.argsort(volume, kind="stable")] = np.arange(len(volume))
    place = (place - (np.cumsum(sizes) - sizes)[volume] + 0.5) / sizes[volume]
    return (sizes[volume] >= _LONG_VOLUME) & (np.minimum(place, 1 - place) < _OUTER)


def _densities(build: Build, rows: list[int]) -> dict[int, tuple[float, float]]:
    """Numbers and prices for each word of these pages."""
    batches = (build.bundle.texts(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH))
    texts = pa.array([text[:_CHARACTERS] for batch in batches for text in batch], pa.string())
    letters, numbers, prices = (
        pc.count_substring_regex(texts, pattern).to_numpy()
        for pattern in (r"\pL[\pL\pM\pN]*", r"(?:^|[^\pL\pN])\p{Nd}+(?:[.,]\p{Nd}+)*", _PRICE)
    )
    total = np.maximum(letters + numbers, 1)
    return dict(
        zip(rows, zip((numbers / total).tolist(), (prices / total).tolist(), strict=True), strict=True)
    )
