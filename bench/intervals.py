"""Do 95% intervals mislead 5% of the time? Random splits of the textbooks, where no difference is real.

python bench/intervals.py DATA/textbooks [--splits 2000] [--portal URL]
"""

import argparse
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import requests

from topoi import words
from topoi.project import Project
from topoi.settings import Settings
from topoi_app.research.stats.estimates import Contrast, Estimate, Sums, adjusted, contrast, mean
from topoi_pipeline.annotate.reprints import find_reprints
from topoi_pipeline.annotate.tokens import Tokens, annotate
from topoi_pipeline.annotate.works import find_works
from topoi_pipeline.readers.read import read_corpus
from topoi_pipeline.runner import Runner

CONCEPTS = ["Kaiser", "China", "Napoleon", "Afrika", "Sklaven", "Japan", "Luther", "Eisenbahn"]

Sides = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Books:
    """`volume` has one entry a page; the other arrays one a volume."""

    pages: pa.Table
    tokens: Tokens
    volume: np.ndarray
    work: np.ndarray
    decade: np.ndarray
    titles: list[str]

    def sums(self, matching: np.ndarray) -> Sums:
        matches = np.bincount(self.volume, matching)
        return Sums(self.work, np.bincount(self.volume), matches, matches, self.decade)


def matching_pages(books: Books, concept: str, portal: str | None) -> np.ndarray:
    """Whether each page matches in a portal of the same pages or, without one, holds the word."""
    if portal:
        hits = requests.get(
            f"{portal.rstrip('/')}/export/search.json", {"concept": concept}, timeout=120
        ).json()
        return pc.is_in(books.pages["id"], pa.array([hit["id"] for hit in hits])).to_numpy()
    is_word = pc.equal(books.tokens.keys, words.key(concept)).fill_null(False).to_numpy(zero_copy_only=False)
    return books.tokens.page_sums(is_word.astype(np.int32)) > 0


def load(folder: Path) -> Books:
    with tempfile.TemporaryDirectory() as scratch:
        project = Project(Path(scratch), Settings(language="de", sources=[str(folder.resolve())]))
        runner = Runner(project.cache)
        corpus = read_corpus(project, runner)
        tokens, pages = annotate(corpus.shards, runner), corpus.pages
        years = pages["year"].to_numpy().astype(float)
        works = find_works(pages, find_reprints(tokens, years, runner), None)
    _, first, volume = np.unique(pages["volume"].to_numpy(), return_index=True, return_inverse=True)
    decade = np.nan_to_num(years[first]) // 10
    return Books(pages, tokens, volume, works[first], decade, pages["title"].take(first).to_pylist())


def units(books: Books) -> dict[str, np.ndarray]:
    """What is dealt to a side as a whole. The titles are cut without regard to how works are found."""
    cuts = {
        "volume": range(len(books.titles)),
        # Authors and main title; then the main title alone, which joins different authors' books.
        "title": [re.match(r".*?: [^.;]*|.*", title)[0] for title in books.titles],
        "bare title": [re.match(r"[^.;]*", title.partition(": ")[2])[0] for title in books.titles],
    }
    return {name: np.unique(cut, return_inverse=True)[1] for name, cut in cuts.items()}


def splits(unit: np.ndarray, sizes: tuple[int, int], count: int) -> Iterator[Sides]:
    """The volumes of two disjoint random sets of units."""
    random = np.random.default_rng(1)
    for _ in range(count):
        place = random.permutation(unit.max() + 1)[unit]
        yield np.flatnonzero(place < sizes[0]), np.flatnonzero((place >= sizes[0]) & (place < sum(sizes)))


def misses(estimates: list[Estimate], truth: float) -> str:
    """The share of drawn intervals that miss the truth; in brackets how many were drawn, unless all were."""
    drawn = [(estimate.low, estimate.high) for estimate in estimates if estimate.low is not None]
    if any(low >= high for low, high in drawn):
        raise SystemExit("An interval has no width.")
    rate = f"{np.mean([not low <= truth <= high for low, high in drawn]):.1%}" if drawn else "–"
    return rate if len(drawn) == len(estimates) else f"{rate} ({len(drawn)})"


def row(label: str, cells: list[str]) -> None:
    print("|", " | ".join([label, *cells]), "|", flush=True)


def differences(
    label: str,
    concepts: list[Sums],
    sides: Iterable[Sides],
    compare: Callable[[Sums, Sums], Contrast] = contrast,
) -> None:
    found = [[compare(sums.take(a), sums.take(b)).difference for sums in concepts] for a, b in sides]
    row(label, [misses(list(column), 0) for column in zip(*found, strict=True)])


def means(books: Books, concepts: list[Sums], count: int) -> None:
    """Draw works with replacement, so that the corpus's own share is the truth."""
    random = np.random.default_rng(1)
    for size in (30, 100, 1000):
        cells = []
        for sums in concepts:
            pages, matches = np.bincount(books.work, sums.pages), np.bincount(books.work, sums.matches)
            draws = random.integers(len(pages), size=(count, size))
            found = [mean(Sums(np.arange(size), pages[d], matches[d], matches[d])) for d in draws]
            cells.append(misses(found, matches.sum() / pages.sum()))
        row(f"share in {size} works", cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("textbooks", type=Path)
    parser.add_argument("--splits", type=int, default=2000)
    parser.add_argument("--concepts", nargs="+", default=CONCEPTS)
    parser.add_argument("--portal")
    arguments = parser.parse_args()
    books = load(arguments.textbooks)
    print(f"{len(books.work)} volumes in {books.work.max() + 1} works")
    concepts = [
        books.sums(matching_pages(books, concept, arguments.portal)) for concept in arguments.concepts
    ]
    row("intervals that miss", arguments.concepts)
    row("share of pages", [f"{mean(sums).value:.2%}" for sums in concepts])
    count, unit = arguments.splits, units(books)
    halves = {name: list(splits(each, ((each.max() + 1) // 2,) * 2, count)) for name, each in unit.items()}
    for name, sides in halves.items():
        differences(f"halves by {name}", concepts, sides)
    differences("halves by title, decade held constant", concepts, halves["title"], adjusted)
    nested = ((a, np.concatenate([a, b])) for a, b in halves["title"])
    differences("a half by title against the whole", concepts, nested)
    for sizes in [(10, 10), (50, 50), (30, 1000)]:
        differences(f"{sizes[0]} works against {sizes[1]}", concepts, splits(books.work, sizes, count))
    sides = splits(books.work, (50, 50), count)
    differences("50 works against 50, decade held constant", concepts, sides, adjusted)
    means(books, concepts, count)


if __name__ == "__main__":
    main()
