"""How often audited bands hold the truth, through a running portal, with labels standing in for the judge.

    python -m bench.audits PORTAL_URL PAGES.jsonl.xz labels.csv concepts.csv [--taught 0] [--groups]

The files are those of `bench/retrieval.py`. Each concept is taught, audited `--repeats` times, and charted.
The truth is the plain share of a step's pages that have the label; steps without such a page are left out,
and blank pages count nowhere.

`--groups` compares a random half of the volumes with the rest: as they are (a placebo), and with a judge who
rejects two thirds of the labelled pages of that half, other than those of the lesson (a planted difference).
"""

import argparse
import random
from collections import Counter, defaultdict
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import orjson
import requests

from bench.retrieval import questions
from bench.teaching import lessons, pages
from topoi_pipeline.readers.decoding import lines

Figures = dict[str, list[float]]
_DIGITS = {"decade": 3, "month": 7}


def holds(estimate: dict, truth: float) -> bool:
    """No band holds nothing."""
    return estimate["low"] is not None and estimate["low"] - 1e-9 <= truth <= estimate["high"] + 1e-9


def width(estimate: dict, truth: float) -> float:
    return np.inf if estimate["low"] is None else (estimate["high"] - estimate["low"]) / truth


@dataclass
class Asked:
    url: str
    question: dict
    relevant: set[str]
    # Those that are not blank, by their ids.
    rows: dict[str, dict]

    def call(self, path: str, body: dict | None = None, **params: object) -> dict:
        address = f"{self.url}/api/{path}"
        reply = requests.post(address, json=body) if body else requests.get(address, self.question | params)
        assert reply.ok, reply.text
        return reply.json()

    def audit(self, meant: set[str], seed: int) -> dict:
        drawn = self.call("audits", {"question": urlencode(self.question, doseq=True), "seed": seed})
        verdicts = {each["id"]: each["id"] in meant for each in drawn["pages"]}
        return self.call(f"audits/{drawn['id']}", {"judgements": verdicts})

    def chart(self, found: dict, matches: set[str], figures: Figures) -> None:
        right, count = len(matches & self.relevant), len(self.relevant)
        if matches:
            figures["precision"].append(holds(found["precision"], right / len(matches)))
        figures["recall"].append(holds(found["recall"], right / count))
        figures["count"].append(holds(found["count"], count))
        figures["or beyond"].append(
            found["count"]["low"] <= count <= found["count"]["high"] + found["beyond"]["high"]
        )
        digits = _DIGITS[self.question["bin"]]
        true = Counter(self.rows[page]["date"][:digits] for page in self.relevant)
        for each in self.call("timeline", audit=found["id"])["bins"]:
            if share := true[each["when"][:digits]] / max(each["pages"], 1):
                own = each["audited"]
                figures["holds"].append(holds(own, share))
                figures["width"].append(width(own, share))
                figures["raw holds"].append(holds(each, share))
                if own["with_works"]["low"] is not None:
                    figures["outer holds"].append(holds(own["with_works"], share))
                    figures["outer width"].append(width(own["with_works"], share))

    def groups(self, found: dict, seed: int, taught: set[str], figures: Figures) -> None:
        rng, volumes = random.Random(seed), sorted({row["volume"] for row in self.rows.values()})
        half = set(rng.sample(volumes, len(volumes) // 2))
        inside = {page for page, row in self.rows.items() if row["volume"] in half}
        rejected = {page for page in sorted(self.relevant & inside - taught) if rng.random() < 2 / 3}
        planted = self.relevant - rejected
        for name, meant, audit in (
            ("placebo", self.relevant, found),
            ("planted", planted, self.audit(planted, seed)),
        ):
            compared = self.call("compare", audit=audit["id"], a=[f".volume:{each}" for each in sorted(half)])
            truth = len(meant & inside) / len(inside) - len(meant - inside) / (len(self.rows) - len(inside))
            figures[f"{name} uneven"].append(compared["audit"]["groups"]["differs"])
            if (gap := compared["audited"])["low"] is not None:
                figures[f"{name} holds"].append(holds(gap, truth))
                figures[f"{name} differs"].append(not holds(gap, 0))


def show(name: str, results: list[Figures]) -> None:
    """Widths are medians, and all else the share of cases."""
    names = dict.fromkeys(key for each in results for key in each)
    pooled = {key: [value for each in results for value in each.get(key, [])] for key in names}
    cells = (f"{key} {(np.median if 'width' in key else np.mean)(own):.2f}" for key, own in pooled.items())
    print(f"{name}:", ", ".join(cells), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("url", "pages", "labels", "concepts"):
        parser.add_argument(name)
    parser.add_argument("--taught", type=int, default=100, help="judgements; 0 for the seeds alone")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--bin", choices=_DIGITS, default="decade")
    parser.add_argument("--groups", action="store_true")
    given = parser.parse_args()
    url, results = given.url.rstrip("/"), []
    blank = pages(url, filter=".ocr:")
    with closing(lines(Path(given.pages))) as file:
        rows = {row["id"]: row for row in map(orjson.loads, file) if row["id"] not in blank}
    seeds, labelled = questions(given.labels, given.concepts)
    for number, (name, concepts) in enumerate(seeds.items()):
        relevant, concept, taught = labelled[name] & rows.keys(), list(map(",".join, concepts)), set()
        if given.taught:
            *_earlier, (last, _seconds) = islice(
                lessons(url, ",".join(concept), relevant), given.taught // 10
            )
            concept = [last["concept"]]
            taught = {
                row["id"] for row in requests.get(f"{url}/teach/judgements.json", {"concept": concept}).json()
            }
        asked, matches = (
            Asked(url, {"concept": concept, "bin": given.bin}, relevant, rows),
            pages(url, concept=concept),
        )
        results.append(figures := defaultdict(list))
        for seed in range(number * given.repeats, (number + 1) * given.repeats):
            asked.chart(found := asked.audit(relevant, seed), matches, figures)
            if given.groups:
                asked.groups(found, seed, taught, figures)
        show(name, [figures])
    for name, part in (("odd positions", results[::2]), ("even positions", results[1::2]), ("all", results)):
        show(name, part)


if __name__ == "__main__":
    main()
