"""How often audited bands hold the truth, through a running portal, with labels standing in for the judge.

    python -m bench.audits PORTAL_URL PAGES.jsonl.xz labels.csv concepts.csv

The files are those of `retrieval.py`. Each concept is taught by `--taught` judgements, audited `--repeats`
times, and charted. The truth is the plain share of a step's pages that have the label; steps without such a
page are left out. The priors were chosen on the concepts in odd positions, and checked on the others.
"""

import argparse
from collections import Counter
from contextlib import closing
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import orjson
import requests

from bench.retrieval import questions
from bench.teaching import lessons, pages
from topoi_pipeline.readers.decoding import lines

COLUMNS = ["holds", "width", "with works", "its width", "raw holds", "error", "raw error"]
TOTALS = ["precision", "recall", "count"]


def call(url: str, path: str, body: dict | None = None, **params: object) -> dict:
    address = f"{url.rstrip('/')}/api/{path}"
    reply = requests.get(address, params) if body is None else requests.post(address, json=body)
    assert reply.ok, reply.text
    return reply.json()


def holds(estimate: dict | None, truth: float) -> bool:
    """No band holds nothing."""
    return (
        bool(estimate)
        and estimate["low"] is not None
        and estimate["low"] - 1e-9 <= truth <= estimate["high"] + 1e-9
    )


def width(estimate: dict, truth: float) -> float:
    return np.inf if estimate["low"] is None else (estimate["high"] - estimate["low"]) / truth


def audited(
    url: str, question: dict, relevant: set[str], dates: dict[str, str], seed: int
) -> tuple[list, list]:
    """A row for each step of time, and whether the limits of precision, recall and count hold."""
    drawn = call(url, "audits", {"question": urlencode(question, doseq=True), "seed": seed})
    verdicts = {each["id"]: each["id"] in relevant for each in drawn["pages"]}
    found = call(url, f"audits/{drawn['id']}", {"judgements": verdicts})
    matches = pages(url, **question)
    right = len(matches & relevant)
    truths = right / max(len(matches), 1), right / len(relevant), len(relevant)
    digits = {"decade": 3, "month": 7}[question["bin"]]
    true = Counter(dates[page][:digits] for page in relevant)
    rows = []
    for each in call(url, "timeline", **question, audit=drawn["id"])["bins"]:
        if count := true[each["when"][:digits]]:
            share, own = count / each["pages"], each["audited"]
            both = own["with_works"]
            errors = (abs(value - share) * each["pages"] for value in (own["value"], each["share"]))
            with_works = holds(both, share) if both["low"] is not None else np.nan
            rows.append(
                [
                    holds(own, share),
                    width(own, share),
                    with_works,
                    width(both, share),
                    holds(each, share),
                    *errors,
                    count,
                ]
            )
    return rows, [holds(found[name], truth) for name, truth in zip(TOTALS, truths, strict=True)]


def show(name: str, results: list[tuple[list, list]]) -> None:
    steps = np.array([row for rows, _totals in results for row in rows], float).T
    figures = [
        steps[0].mean(),
        np.median(steps[1]),
        np.nanmean(steps[2]),
        np.median(steps[3]),
        steps[4].mean(),
    ]
    figures += [*steps[5:7].sum(1) / steps[7].sum(), *np.mean([totals for _rows, totals in results], axis=0)]
    print(f"{name:22}", *(f"{each:10.2f}" for each in figures), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("url", "pages", "labels", "concepts"):
        parser.add_argument(name)
    parser.add_argument("--taught", type=int, default=100, help="judgements; 0 for the seeds alone")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--bin", choices=["decade", "month"], default="decade")
    given = parser.parse_args()
    with closing(lines(Path(given.pages))) as file:
        dates = {row["id"]: row["date"] for row in map(orjson.loads, file)}
    blank = pages(given.url, filter=".ocr:")
    asked, labelled = questions(given.labels, given.concepts)
    print(" " * 22, *(f"{each:>10}" for each in COLUMNS + TOTALS))
    results = []
    for name, concepts in asked.items():
        relevant = labelled[name] - blank
        question = {"concept": [",".join(seeds) for seeds in concepts], "bin": given.bin}
        if given.taught:
            rounds = lessons(given.url, ",".join(question["concept"]), relevant)
            question["concept"] = list(islice(rounds, given.taught // 10))[-1][0]["concept"]
        results.append([audited(given.url, question, relevant, dates, seed) for seed in range(given.repeats)])
        show(name, results[-1])
    for name, part in (("odd positions", results[::2]), ("even positions", results[1::2]), ("all", results)):
        show(name, [each for own in part for each in own])


if __name__ == "__main__":
    main()
