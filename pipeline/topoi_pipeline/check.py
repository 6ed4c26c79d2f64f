"""What a corpus holds, found without training, and told so that a wrong reading is plain."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from textwrap import wrap

import numpy as np
import pyarrow as pa
from pyarrow import compute

from topoi.corpus import Date, field_name
from topoi_pipeline.annotate.tokens import shard_tokens, token_cache
from topoi_pipeline.readers.read import metadata_column, metadata_names
from topoi_pipeline.readers.source import listing
from topoi_pipeline.runner import Runner
from topoi_pipeline.shards import Corpus, Problem, Shard
from topoi_pipeline.terminal import problem_line

# How long a list may be, unless she asks for all.
SHORT = 8
_SAMPLES, _SAMPLE_CHARACTERS, _NAME_CHARACTERS = 4, 190, 60
_INDENT = " " * 9


@dataclass(frozen=True)
class Coverage:
    """How well one metadata name describes the corpus."""

    name: str
    pages: int
    values: int
    # The most frequent values, with their pages.
    common: list[tuple[str, int]]


@dataclass(frozen=True)
class Dating:
    """The pages whose dates stood in one kind of place."""

    place: str
    pages: int
    # The earliest and the latest date, each with its source: where a wrong one is likeliest to show.
    ends: list[tuple[str, str]]


@dataclass(frozen=True)
class UndatedSource:
    source: str
    pages: int
    # The source's pages, dated or not.
    among: int


@dataclass(frozen=True)
class Survey:
    volumes: int
    pages: int
    blank_pages: int
    articles: int
    chunks: int
    # The words of each page.
    lengths: np.ndarray
    # Words that are not counted, by their kind.
    left_out: Counter[str]
    # Sources by their format.
    formats: Counter[str]
    years: tuple[int, int] | None
    datings: list[Dating]
    undated: list[UndatedSource]
    vague_pages: int
    coverage: list[Coverage]

    @property
    def words(self) -> int:
        return int(self.lengths.sum())


def _coverage(pages: pa.Table, name: str) -> Coverage:
    column = metadata_column(pages, name)
    counts = compute.value_counts(compute.list_flatten(column))
    top = counts.take(compute.array_sort_indices(counts.field("counts"), order="descending")[:20]).to_pylist()
    common = [(entry["values"], entry["counts"]) for entry in top]
    return Coverage(name, len(column) - column.null_count, len(counts), common)


def _lengths(cache: Path, shard: Shard) -> np.ndarray:
    return shard_tokens(cache, shard).lengths


def _sources(corpus: Corpus) -> np.ndarray:
    """Each page's position in `corpus.origins`."""
    return np.repeat(np.arange(len(corpus.origins)), [origin.pages for origin in corpus.origins])


def _left_out(pages: pa.Table) -> Counter[str]:
    found: Counter[str] = Counter()
    for kinds in filter(None, pages["left_out"].drop_null().to_pylist()):
        found.update(dict(kinds))
    return +found


def _datings(corpus: Corpus) -> list[Dating]:
    pages, sources = corpus.pages, _sources(corpus)
    places = pages["dated_by"].fill_null("the source's metadata").combine_chunks().dictionary_encode()
    dated = pages["date"].is_valid().to_numpy()
    year, month, day = (
        column.fill_null(0).to_numpy().astype(int)
        for column in (compute.coalesce(pages["year_from"], pages["year_to"]), pages["month"], pages["day"])
    )
    moments, found = year * 10_000 + month * 100 + day, []
    for number, place in enumerate(places.dictionary.to_pylist()):
        if len(rows := np.flatnonzero(dated & (places.indices.to_numpy() == number))):
            extremes = dict.fromkeys(rows[[moments[rows].argmin(), moments[rows].argmax()]].tolist())
            ends = [(pages["date"][row].as_py(), corpus.origins[sources[row]].name) for row in extremes]
            found.append(Dating(place, len(rows), ends))
    return sorted(found, key=lambda each: -each.pages)


def _undated(corpus: Corpus) -> list[UndatedSource]:
    """The most pages first."""
    counts = Counter(_sources(corpus)[corpus.pages["date"].is_null().to_numpy()].tolist())
    return [
        UndatedSource(corpus.origins[n].name, pages, corpus.origins[n].pages)
        for n, pages in counts.most_common()
    ]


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
        articles=compute.sum(pages["article"]).as_py() or 0,
        chunks=compute.sum(pages["chunk"]).as_py() or 0,
        lengths=lengths,
        left_out=_left_out(pages),
        formats=Counter(origin.format for origin in corpus.origins if origin.pages),
        years=None if first is None else (first, last),
        datings=_datings(corpus),
        undated=_undated(corpus),
        vague_pages=pages["year"].null_count - pages["date"].null_count,
        coverage=[_coverage(pages, name) for name in metadata_names(pages)],
    )


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _share(part: int, whole: int) -> str:
    share = part / whole
    return "under 1%" if 0 < share < 0.01 else "over 99%" if 0.99 < share < 1 else f"{share:.0%}"


def _short(source: str) -> str:
    return source if len(source) <= _NAME_CHARACTERS else f"…{source[-_NAME_CHARACTERS:]}"


def _labelled(label: str, lines: Sequence[str], most: int | None = None) -> list[str]:
    shown = [
        *lines[:most],
        *[f"and {len(lines) - len(lines[:most]):,} more"] * (len(lines) > len(lines[:most])),
    ]
    return [f"{'' if number else label:<9}{line}" for number, line in enumerate(shown)]


def summary(found: Survey, most: int | None = SHORT) -> list[str]:
    dates = " to ".join(str(Date.of(year)) for year in dict.fromkeys(found.years)) if found.years else "none"
    vague = f", {found.vague_pages:,} too vague for a time axis" if found.vague_pages else ""
    undated = _counted(sum(each.pages for each in found.undated), "page")
    pages = [f"{found.pages:,} ({found.blank_pages:,} blank)"]
    pages += [f"{_counted(found.articles, 'article')}, such as letters or a newspaper's items"] * bool(
        found.articles
    )
    pages += [f"{_counted(found.chunks, 'chunk')} of text that has no pages"] * bool(found.chunks)
    words = [f"{found.words:,}"]
    if len(written := found.lengths[found.lengths > 0]) > 1:
        words.append(
            f"from {written.min():,} to {written.max():,} a page, typically {np.median(written):,.0f}"
        )
    everything = found.words + found.left_out.total()
    left_out = [
        f"{_counted(count, 'word')} of {kind} ({_share(count, everything)} of all)"
        for kind, count in found.left_out.most_common()
    ]
    datings = [
        f"{_counted(each.pages, 'page')} from {each.place}: "
        + " to ".join(f"{date} ({_short(source)})" for date, source in each.ends)
        for each in found.datings
    ]
    files = [
        f"{each.source} ({f'{each.pages:,} of ' * (each.pages < each.among)}{_counted(each.among, 'page')})"
        for each in found.undated
    ]
    return [
        *_labelled(
            "Sources", [", ".join(f"{count:,} read as {name}" for name, count in found.formats.most_common())]
        ),
        *_labelled("Volumes", [f"{found.volumes:,}"]),
        *_labelled("Pages", pages),
        *_labelled("Words", words),
        *_labelled("Left out", left_out or ["no words"]),
        *_labelled("Dates", [f"{dates} ({undated} undated{vague})", *datings], most and most + 1),
        *_labelled("Undated", files, most),
    ]


def coverage_lines(found: Survey, facets: list[str], most: int | None = SHORT) -> list[str]:
    """Every facet, and the other fields that most pages have."""
    chosen = set(map(field_name, facets))

    def line(entry: Coverage) -> str:
        values = f"{entry.values:,} values, such as" if entry.values > 1 else "always"
        covered = f"{_counted(entry.pages, 'page')} ({_share(entry.pages, found.pages)})"
        return f"{entry.name}: on {covered}, {values} {entry.common[0][0][:40]}"

    entries = sorted(found.coverage, key=lambda entry: -entry.pages)
    others = [entry for entry in entries if entry.name not in chosen]
    unshown = (
        [f"also {listing((entry.name for entry in others[most:]), 20)}"] if most and others[most:] else []
    )
    return [
        *_labelled("Facets", [line(entry) for entry in entries if entry.name in chosen]),
        *_labelled("Fields", [*map(line, others[:most]), *unshown]),
    ]


def _sampled(corpus: Corpus, lengths: np.ndarray) -> list[int]:
    """A page of each format, since each has a reader of its own, and more from all through the corpus."""
    written = np.flatnonzero(lengths)
    formats = np.unique([origin.format for origin in corpus.origins], return_inverse=True)[1][
        _sources(corpus)[written]
    ]
    rows: list[int] = []
    for number in np.unique(formats):
        own = written[formats == number]
        count = min(len(own), max(1, round(_SAMPLES * len(own) / len(written))))
        # At even steps through the words, so that scraps are shown only as often as they count.
        running = np.cumsum(lengths[own], dtype=np.int64)
        rows += own[np.searchsorted(running, (np.arange(count) + 0.5) * running[-1] / count)].tolist()
    return sorted(set(rows))


def sample_lines(corpus: Corpus, found: Survey) -> list[str]:
    """The start of a few pages, each under all that describes it."""
    sources, lines = _sources(corpus), []
    ends = np.cumsum([shard.pages for shard in corpus.shards])
    for row in _sampled(corpus, found.lengths):
        part = int(np.searchsorted(ends, row, "right"))
        text = corpus.shards[part].texts()[row - (ends[part] - corpus.shards[part].pages)].as_py()
        (page,) = corpus.pages.slice(row, 1).to_pylist()
        number = page["page"] and f"{'chunk' if page['chunk'] else 'page'} {page['page']}"
        where = [_short(corpus.origins[sources[row]].name), number, page["date"] or "undated"]
        called = [", ".join(dict(page["metadata"]).get("author", [])), page["title"], page["chapter"]]
        start = " ".join(text[: 10 * _SAMPLE_CHARACTERS].split())
        start = start if len(start) <= _SAMPLE_CHARACTERS else f"{start[:_SAMPLE_CHARACTERS]} …"
        described = [
            " · ".join(filter(None, where)),
            " · ".join(each[:70] for each in called if each) or "no title",
        ]
        lines += ["", *_labelled("Sample", [*described, *(f"| {line}" for line in wrap(start, 100))])]
    return lines


def problem_lines(problems: Sequence[Problem], most: int | None = SHORT) -> list[str]:
    """Notes, then errors. In a short list a cause stands once, so that a common one hides no other."""
    if not most:
        return list(map(problem_line, sorted(problems, key=lambda problem: problem.fatal)))
    lines = []
    for fatal, noun in ((False, "note"), (True, "error")):
        alike: dict[str, list[Problem]] = defaultdict(list)
        for problem in problems:
            if problem.fatal == fatal:
                alike[re.sub(r"\d+", "", problem.cause)].append(problem)
        for first, *others in list(alike.values())[:most]:
            lines.append(problem_line(first))
            lines += [f"{_INDENT}Likewise {listing((each.source for each in others), 3)}"] * bool(others)
        if rest := sum(map(len, list(alike.values())[most:])):
            lines.append(f"And {_counted(rest, f'more {noun}')}; `topoi check --all` lists every one.")
    return lines
