"""The seconds of a round of teaching, and of an audit, on a corpus without labels.

    python -m bench.rounds PORTAL_URL SEEDS...

The judge says yes to the pages that the seeds match at twice the usual cut.
"""

import sys
import time
from itertools import islice

import numpy as np
import requests

from bench.teaching import lessons, pages

if __name__ == "__main__":
    url = sys.argv[1].rstrip("/")
    for seeds in sys.argv[2:]:
        relevant = pages(url, concept=seeds, cut=0.36)
        replies, seconds = zip(*islice(lessons(url, seeds, relevant), 8), strict=True)
        begun, question = time.perf_counter(), f"concept={replies[-1]['concept']}"
        requests.post(f"{url}/api/audits", json={"question": question}, timeout=300).raise_for_status()
        print(
            f"{seeds:24} {replies[-1]['matches']:7,} matches; a round: median {np.median(seconds):.2f}, "
            f"longest {max(seconds):.2f}; drawing an audit: {time.perf_counter() - begun:.2f}",
            flush=True,
        )
