"""How well a concept is learnt through a running portal, with labels standing in for the judge.

    python -m bench.teaching PORTAL_URL labels.csv concepts.csv [--errs 0.1] [--rounds 10]

The concepts are those of `bench/retrieval.py`; a query of two is taught as one. `more-concepts.csv` has
twelve further offences of the Old Bailey, with model-written seeds. Settings were chosen on the concepts in
odd positions (the first, the third, ...) and checked on the others. Blank pages count as not relevant.
"""

import argparse
import random
import time
from collections.abc import Iterator
from itertools import count

import numpy as np
import requests

from bench.retrieval import questions


def pages(url: str, **asked: object) -> set[str]:
    reply = requests.get(f"{url}/export/search.json", asked, timeout=300)
    reply.raise_for_status()
    return {page["id"] for page in reply.json()}


def f1(found: set[str], relevant: set[str]) -> float:
    return 2 * len(found & relevant) / (len(found) + len(relevant))


def lessons(url: str, concept: str, relevant: set[str], errs: float = 0) -> Iterator[tuple[dict, float]]:
    """The reply after each round of judgements, with its seconds. It stays the same once no page is left."""
    judge, judgements = random.Random(concept), {}
    for number in count():
        begun = time.perf_counter()
        reply = requests.post(
            f"{url}/api/teach", json={"concept": concept, "judgements": judgements}, timeout=300
        )
        reply.raise_for_status()
        if number:
            yield reply.json(), time.perf_counter() - begun
        concept = reply.json()["concept"]
        judgements = {
            page["id"]: (page["id"] in relevant) != (judge.random() < errs) for page in reply.json()["pages"]
        }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("url", "labels", "concepts"):
        parser.add_argument(name)
    parser.add_argument("--errs", type=float, default=0, help="the share of verdicts that are wrong")
    parser.add_argument("--rounds", type=int, default=10)
    given = parser.parse_args()
    url, (queries, labelled) = given.url.rstrip("/"), questions(given.labels, given.concepts)
    blank, marks, scores, seconds = pages(url, filter="ocr:"), sorted({1, 5, given.rounds}), [], []
    print(f"{'F1':22} {'seeds':>6}", *(f"{10 * mark:6}" for mark in marks), " first settled at")
    for name, concepts in queries.items():
        relevant, seeds, settled = labelled[name] - blank, [",".join(each) for each in concepts], []
        own = [f1(pages(url, concept=seeds), relevant)]
        taught = lessons(url, ",".join(seeds), relevant, given.errs)
        for number, (reply, took) in zip(range(1, given.rounds + 1), taught, strict=False):
            seconds.append(took)
            settled += [10 * number] * reply["settled"]
            if number in marks:
                own.append(f1(pages(url, concept=reply["concept"]), relevant))
        scores.append(own)
        print(f"{name:22}", *(f"{each:6.2f}" for each in own), "", *settled[:1], flush=True)
    for name, part in (("chosen on", scores[::2]), ("checked on", scores[1::2]), ("all", scores)):
        print(f"{name:22}", *(f"{each:6.3f}" for each in np.mean(part, axis=0)))
    print("seconds a round: median {:.2f}, 95th percentile {:.2f}".format(*np.percentile(seconds, [50, 95])))


if __name__ == "__main__":
    main()
