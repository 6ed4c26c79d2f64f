"""Time the full export of a built project's pages, and watch the portal's memory meanwhile.

python -m bench.exports PROJECT WORD

WORD is a common word of the corpus, for a ranked list and a concordance.
"""

import sys
import time

import psutil

from tests.running import serving

LISTS = ["search.csv", "search.xlsx", "search.json", "texts.csv"]
CITATIONS = ["citations/search.ris", "citations/search.bib", "citations/search.csl.json"]


def own_memory(process: psutil.Process) -> int:
    """Without the mapped files, which the system takes back when it needs to."""
    held = process.memory_info()
    return held.rss - getattr(held, "shared", 0)


def main(project: str, word: str) -> None:
    runs: list[tuple[str, dict[str, str]]] = [(name, {}) for name in LISTS + CITATIONS]
    runs += [(name, {"q": word}) for name in ("search.csv", "concordance.csv")]
    with serving(project) as portal:
        process = psutil.Process(portal.process.pid)
        print(f"{'export':28}{'pages':>9}{'MB':>7}{'seconds':>9}{'CPU':>7}{'MB grown':>10}")
        for name, question in runs:
            pages, size = portal.total(**question), 0
            before = peak = own_memory(process)
            started, used = time.perf_counter(), sum(process.cpu_times()[:2])
            reply = portal.get(f"export/{name}", params=question, stream=True)
            reply.raise_for_status()
            for piece in reply.iter_content(None):
                size, peak = size + len(piece), max(peak, own_memory(process))
            seconds, used = time.perf_counter() - started, sum(process.cpu_times()[:2]) - used
            label = " ".join([name, *question.values()])
            print(
                f"{label:28}{pages:9,}{size / 1e6:7.1f}{seconds:9.1f}{used:7.1f}{(peak - before) / 1e6:10.0f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
