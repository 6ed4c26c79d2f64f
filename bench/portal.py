"""How fast a running portal answers questions that it has not seen before, alone and to twenty readers.

    python bench/portal.py PROJECT URL... [--questions 100]

Seeds are drawn at random from the top words of random topics, so they are words that one would ask for,
common ones included. Every request has seeds of its own, so no cache helps it. Several portals with the same
pages, such as two releases, get the same questions in turn. `bench/routes.py` times all other views.
"""

import argparse
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import numpy as np
import requests

from topoi.builds import current_bundle
from topoi.bundle import Bundle
from topoi.project import Project

Request = tuple[str, dict[str, object]]
READERS, LOAD_SECONDS = 20, 20
# Java compiles the code that a view runs, and a portal starts its workers, only when they are used.
WARMING_QUESTIONS, WARMING_SECONDS = 10, 20


class Questions:
    def __init__(self, bundle: Bundle, seed: int) -> None:
        self.bundle, self.rng = bundle, random.Random(seed)
        self.topics = [(model, number) for model in bundle.models.values() for number in range(model.topics)]
        self.years = int(np.nanmin(bundle.column("year"))), int(np.nanmax(bundle.column("year")))

    def seeds(self) -> str:
        model, number = self.rng.choice(self.topics)
        words = [model.bags.words[column] for column in model.top_words(number, 15)[0]]
        return ",".join(self.rng.sample(words, min(len(words), self.rng.randint(1, 3))))

    def concepts(self) -> dict[str, object]:
        return {"concept": [self.seeds() for _ in range(self.rng.randint(1, 2))]}

    def groups(self) -> dict[str, object]:
        year = self.rng.randint(*self.years)
        return {"a": f"year:..{year}", "b": f"year:{year + 1}.."}

    def page(self) -> str:
        page = self.bundle.pages["id"][self.rng.randrange(self.bundle.manifest.pages)].as_py()
        return f"pages/{quote(page, safe='')}"

    def views(self) -> dict[str, Callable[[], Request]]:
        return {
            "search, keywords": lambda: ("search", {"q": self.seeds().replace(",", " ")}),
            "search, blend": lambda: ("search", self.concepts()),
            "time chart": lambda: ("timeline", self.concepts()),
            "comparison": lambda: ("compare", self.concepts() | self.groups()),
            "search, paper": lambda: ("search", self.concepts() | {"rank": "paper"}),
        }

    def mixed(self) -> Iterator[Request]:
        """A reader asks, looks at chart and comparison, and reads some pages."""
        while True:
            asked = self.concepts()
            yield from [("search", asked), ("timeline", asked), ("compare", asked | self.groups())]
            yield from ((self.page(), asked) for _ in range(3))


def milliseconds(session: requests.Session, url: str, request: Request) -> float:
    started = time.perf_counter()
    session.get(url + request[0], params=request[1], timeout=120).raise_for_status()  # type: ignore[arg-type]
    return 1000 * (time.perf_counter() - started)


def latencies(questions: Questions, urls: list[str], count: int, prefix: str) -> None:
    """The views take turns too, so that a slow spell of the machine meets them all."""
    views = questions.views()
    times = np.zeros((WARMING_QUESTIONS + count, len(views), len(urls)))
    with requests.Session() as session:
        for own in times:
            for at, make in enumerate(views.values()):
                request = make()
                own[at] = [milliseconds(session, url + prefix, request) for url in urls]
    median, slow = np.percentile(times[WARMING_QUESTIONS:], [50, 95], axis=0)
    print(
        f"{'JSON' if prefix else 'HTML'}: median and 95th percentile in ms, and the median over the keywords'"
    )
    for name, *columns in zip(views, median, slow, median / median[0], strict=True):
        print(
            f"{name:18}",
            *(f"{a:9.0f} {b:5.0f} {c:4.1f}x" for a, b, c in zip(*columns, strict=True)),
            flush=True,
        )


def load(bundle: Bundle, url: str, seconds: float) -> float:
    """Requests a second. Any error ends the run."""
    started = time.perf_counter()

    def reader(seed: int) -> int:
        with requests.Session() as session:
            for done, request in enumerate(Questions(bundle, seed).mixed()):
                if time.perf_counter() > started + seconds:
                    return done
                milliseconds(session, url, request)
        return 0

    with ThreadPoolExecutor(READERS) as pool:
        done = sum(pool.map(reader, [random.randrange(2**32) for _ in range(READERS)]))
    return done / (time.perf_counter() - started)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("project", type=Path)
    parser.add_argument("urls", nargs="+")
    parser.add_argument("--questions", type=int, default=100)
    parser.add_argument(
        "--only", nargs="+", choices=["json", "html", "load"], default=["json", "html", "load"]
    )
    given = parser.parse_args()
    bundle, urls = current_bundle(Project.open(given.project)), [url.rstrip("/") + "/" for url in given.urls]
    print(f"{bundle.manifest.pages:,} pages")
    for kind, prefix in (("json", "api/"), ("html", "")):
        if kind in given.only:
            latencies(Questions(bundle, random.randrange(2**32)), urls, given.questions, prefix)
    for url in urls if "load" in given.only else ():
        load(bundle, url, WARMING_SECONDS)
        print(
            f"{READERS} readers at {url}: {load(bundle, url, LOAD_SECONDS):.0f} requests a second", flush=True
        )


if __name__ == "__main__":
    main()
