"""What a corpus holds, found without training."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import compute

from topoi.corpus import Date
from topoi_pipeline.annotate.tokens import shard_tokens, token_cache
from topoi_pipeline.readers.read import metadata_column, metadata_names
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Corpus, Shard


@dataclass(frozen=True)
class Coverage:
    """How well one metadata name describes the corpus."""

    name: str
    pages: int
    values: int
    # The most frequent values, with their pages.
    common: list[tuple[str, int]]


@dataclass(frozen=True)
class Survey:
    volumes: int
    pages: int
    blank_pages: int
    words: int
    years: tuple[int, int] | None
    undated_pages: int
    vague_pages: int
    coverage: list[Coverage]


def _coverage(pages: pa.Table, name: str) -> Coverage:
    column = metadata_column(pages, name)
    counts = compute.value_counts(compute.list_flatten(column))
    top = counts.take(compute.array_sort_indices(counts.field("counts"), order="descending")[:20]).to_pylist()
    common = [(entry["values"], entry["counts"]) for entry in top]
    return Coverage(name, len(column) - column.null_count, len(counts), common)


def _lengths(cache: Path, shard: Shard) -> np.ndarray:
    return shard_tokens(cache, shard).lengths


def report(corpus: Corpus, runner: Runner) -> Survey:
    """Words are counted as a build counts them, which then finds its tokens in the cache."""
    pages, counting = corpus.pages, partial(_lengths, token_cache(corpus.shards, runner))
    lengths = np.concatenate(list(runner.map("Splitting into words", counting, corpus.shards)))
    ends = pa.chunked_array([*pages["year_from"].chunks, *pages["year_to"].chunks], pa.int32())
    first, last = compute.min(ends).as_py(), compute.max(ends).as_py()
    return Survey(
        volumes=compute.count_distinct(pages["volume"]).as_py(),
        pages=len(pages),
        blank_pages=int((lengths == 0).sum()),
        words=int(lengths.sum()),
        years=None if first is None else (first, last),
        undated_pages=pages["date"].null_count,
        vague_pages=pages["year"].null_count - pages["date"].null_count,
        coverage=[_coverage(pages, name) for name in metadata_names(pages)],
    )


def summary(found: Survey) -> list[str]:
    dates = " to ".join(str(Date.of(year)) for year in dict.fromkeys(found.years)) if found.years else "none"
    vague = f", {found.vague_pages:,} too vague for a time axis" if found.vague_pages else ""
    return [
        f"Volumes  {found.volumes:,}",
        f"Pages    {found.pages:,} ({found.blank_pages:,} blank)",
        f"Words    {found.words:,}",
        f"Dates    {dates} ({found.undated_pages:,} pages undated{vague})",
    ]


def coverage_lines(found: Survey, facets: list[str]) -> list[str]:
    chosen = {facet.strip().lower() for facet in facets}
    return [
        f"{'Facet' if entry.name in chosen else 'Field':<9}{entry.name}: on {entry.pages:,} pages "
        f"({entry.pages / found.pages:.0%}), "
        + (f"{entry.values:,} values, such as " if entry.values > 1 else "always ")
        + entry.common[0][0][:40]
        for entry in sorted(found.coverage, key=lambda entry: entry.name not in chosen)
    ]
